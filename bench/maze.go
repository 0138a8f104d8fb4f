package main

import (
	"bytes"
	"image"
	"math/rand/v2"
)

// mazeLevel is a level whose plan is a maze of n by n passable cells, with walls between them.
func mazeLevel(n int) string {
	plan := make([][]byte, 2*n+1)
	for row := range plan {
		plan[row] = bytes.Repeat([]byte{'#'}, len(plan))
	}
	random, inside := rand.New(rand.NewPCG(1, 2)), image.Rect(0, 0, 2*n, 2*n)
	var carve func(at image.Point)
	carve = func(at image.Point) {
		plan[at.Y][at.X] = '.'
		for _, i := range random.Perm(4) {
			step := []image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}[i]
			if next := at.Add(step.Mul(2)); next.In(inside) && plan[next.Y][next.X] == '#' {
				plan[at.Y+step.Y][at.X+step.X] = '.'
				carve(next)
			}
		}
	}
	carve(image.Pt(1, 1))
	return "version: 1\nplan: |\n  " + string(bytes.Join(plan, []byte("\n  "))) + "\n"
}
