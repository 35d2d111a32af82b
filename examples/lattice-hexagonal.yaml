# Foot-bots spread into a hexagonal lattice by the native Lennard-Jones rule, with no script.
steps: 3000
groups:
  robots:
    count: 100
    body: foot-bot
    start: {density: 1}
    sight: 3
    behaviors:
      lennard_jones: {distance: 2.83, epsilon: 0.015}
    look: {size: 0.6}
measures: [robots.spacing, robots.psi6, robots.psi4, robots.clusters]
