//go:build g3n

package main

import (
	"runtime"

	"github.com/mashgym/mashgym/viewer/desktop"
	"github.com/mashgym/mashgym/world3d/g3nrender"
)

// A window must be opened on the main thread, which only init can claim.
func init() { runtime.LockOSThread() }

var (
	g3nRenderer = g3nrender.Renderer
	openWindow  = g3nrender.OpenWindow
	showWindow  = desktop.Follow
	playWindow  = desktop.Play
)
