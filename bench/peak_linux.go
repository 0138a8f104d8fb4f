package main

import (
	"os"
	"syscall"
)

// peakBytes is the most memory that an ended process held.
func peakBytes(p *os.ProcessState) float64 {
	return 1024 * float64(p.SysUsage().(*syscall.Rusage).Maxrss)
}
