version: 1
description: Find the striped pillar, then carry on to the trophy. The black disks are pits.
cell: 3
plan: |
  ###########
  #S..#..p..#
  #S..x...#.#
  #.#.#.x.#.#
  #.......#t#
  ###########
floors: {S: cyan, t: gold}
props:
  pit: {type: disk, zone: x, count: 2, end: failure}
  key: {type: pillar, pattern: right-stripes, colour: [red, blue], zone: p, then: vanish}
  trophy: {type: pedestal, object: trophy, zone: t}
rules:
  order: [key, trophy]
  too_early: {end: failure}
spacing: 4
