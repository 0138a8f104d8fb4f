// Package g3nrender draws scenes with the g3n engine and OpenGL: off screen for
// observations, and in a window for people. It needs cgo and the build tag g3n.
package g3nrender
