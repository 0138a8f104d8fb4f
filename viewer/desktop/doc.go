// Package desktop shows a viewer's Seat in a g3n window. It needs the build tag g3n.
package desktop
