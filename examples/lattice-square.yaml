# Two kinds of foot-bots form a square lattice, like salt: unlike ones keep a side apart, like ones a diagonal.
steps: 3000
groups:
  red:
    count: 50
    body: foot-bot
    start: {size: [10, 10]}
    behaviors:
      like: &like {kind: lennard_jones, distance: 2.83, epsilon: 0.015}
      unlike: {kind: lennard_jones, groups: blue, distance: 2, epsilon: 0.01}
    look: {color: "#ff6b6b", size: 0.6}
  blue:
    count: 50
    body: foot-bot
    start: {size: [10, 10]}
    behaviors:
      like: *like
      unlike: {kind: lennard_jones, groups: red, distance: 2, epsilon: 0.01}
    look: {color: "#4dabf7", size: 0.6}
measures: [red.spacing, red.psi4, red.psi6]
