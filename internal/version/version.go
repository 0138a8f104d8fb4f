// Package version says which build of mashgym is running.
package version

import "runtime/debug"

// release is set by the linker in release builds.
var release string

// String is the release's version or, in other builds, the module's.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}
