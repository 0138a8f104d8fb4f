version: 1
description: A level in format 1.
cell: 3
plan: |
  ###RR###
  #S..g..#
  #.p##..#
  #x.##tt#
  ########
walls: {R: red}
floors: {t: gold}
start: {zone: S, facing: east}
props:
  green:
    type: flag
    colour: green
    zone: g
    reward: 2.5
    then: vanish
  post: {type: pillar, colour: blue, pattern: squares, zone: p}
  prize: {type: pedestal, object: lamp, zone: [t], count: 1}
  pit: {type: disk, zone: x, end: failure}
rules:
  order: [green, post, prize]
  too_early: {reward: -3, end: never}
  wall: -0.5
  step: -0.01
  patience: 300
spacing: 2.5
max_steps: 500
