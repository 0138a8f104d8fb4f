//go:build unix

package server

import "golang.org/x/sys/unix"

// readable reports whether a read would return at once.
func readable(fd uintptr) bool {
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
	return n > 0 || err != nil
}
