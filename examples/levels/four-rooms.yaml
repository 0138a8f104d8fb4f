version: 1
description: Four rooms with painted landmarks. It has no props, so the environment brings its own.
plan: |
  ##RR#####BB##
  #.....#.....#
  R...........B
  #.....#.....#
  #.....###.###
  ##.####.....#
  #.....#.....#
  G...........Y
  #.....#.....#
  ##GG#####YY##
walls: {R: red, B: blue, G: green, Y: yellow}
