version: 1
description: Touch green, then blue, then red, in a maze.
plan: |
  ###############
  #S....#.....#g#
  #.###.#.###.#.#
  #.#b#...#...#.#
  #.#.#####.###.#
  #.#.....#.....#
  #.#####.#.#####
  #.........#..r#
  #.###.###.#.###
  #..r#...#.....#
  ###############
start: {zone: S, facing: east}
props:
  green: {type: flag, colour: green, zone: g}
  blue: {type: flag, colour: blue, zone: b}
  red: {type: flag, colour: red, zone: r} # in either cell marked r
rules:
  order: [green, blue, red]
max_steps: 2000
