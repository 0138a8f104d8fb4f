version: 1
description: Gather eight green flags and keep off the red ones. Every step costs a little.
map: MediumRoom
props:
  food: {type: flag, colour: green, count: 3, reward: 1, then: move}
  poison: {type: flag, colour: red, count: 3, reward: -2, then: move}
rules:
  collect: 8
  step: -0.01
  patience: 300
