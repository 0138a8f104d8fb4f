version: 1
description: Blue-then-red with the order reversed.
map: SingleRoom
props:
  red: {type: flag, colour: red}
  blue: {type: flag, colour: blue}
rules:
  order: [red, blue]
