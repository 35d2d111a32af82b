# A hundred foot-bots spread into a hexagonal lattice, by a Buzz script.
steps: 3000
groups:
  robots:
    count: 100
    body: foot-bot
    start: {density: 1}
    sight: 3
    radio: {bytes: 100}
    behaviors:
      script: {file: scripts/hexagon.bzz, globals: {SPACING: 283}}
measures: [robots.spacing, robots.psi6, robots.psi4, robots.clusters]
