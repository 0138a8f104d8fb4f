// A module of its own, so that mashgym does not depend on the generator.
module github.com/mashgym/mashgym/world3d/raycast/internal/kernel/avo

go 1.26.0

require (
	github.com/mashgym/mashgym v0.0.0
	github.com/mmcloughlin/avo v0.6.0
)

require (
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/tools v0.54.0 // indirect
)

replace github.com/mashgym/mashgym => ../../../../..
