version: 1
description: Touch green, then blue, then red, in a new room every episode.
map: SingleRoom
props:
  green: {type: flag, colour: green}
  blue: {type: flag, colour: blue}
  red: {type: flag, colour: red}
rules:
  order: [green, blue, red]
