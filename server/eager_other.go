//go:build !unix

package server

// readable ends the spin at once, on systems that have no poll.
func readable(uintptr) bool { return true }
