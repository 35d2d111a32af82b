# Robots gather by chemotaxis, spread into a hexagonal lattice, and then travel as a formation that grows.
steps: 3600
world: {size: [18, 11], edges: walls}
medium: {cell: 0.2}
targets:
  goals:
    count: 6
    at: [6 + 0.6 * cos((k - 1) * pi / 3), 0.6 * sin((k - 1) * pi / 3)]
formation:
  scale_stiffness: 0.01
  parts:
    inner: {shape: ring, count: 6, radius: 1}
    middle: {shape: ring, count: 12, radius: 2}
    outer: {shape: ring, count: 18, radius: 3}
  links:
    - [{part: inner, end: centroid}, {part: middle, end: centroid}]
    - [{part: inner, end: centroid}, {part: outer, end: centroid}]
  pins:
    - {part: inner, end: each, target: goals}
groups:
  robots:
    count: 36
    body: {kind: foot-bot, max_speed: 0.25}
    start: {at: [-4, 0], size: [9, 9]}
    sight: 1.15
    behaviors:
      chemotaxis: {weight: 0.25, emission: 0.005}
      lennard_jones: {weight: 0, distance: 0.8, epsilon: 0.3}
      follow: {assign: none, gain: 0.5, max_correction: 0.2}
    look: {size: 0.3}
events:
  - when: robots.gyration < 0.8
    set: {groups.robots.behaviors.chemotaxis: 0, groups.robots.behaviors.lennard_jones: 1}
  - step: 1800
    set:
      groups.robots.behaviors.chemotaxis: 0
      groups.robots.behaviors.lennard_jones: 0
      groups.robots.behaviors.follow.assign: nearest
  - step: 2600
    set:
      targets.goals.at:
        - 6 - 0.08 * (t - 260) + (0.6 + 0.01 * (t - 260)) * cos((k - 1) * pi / 3)
        - (0.6 + 0.01 * (t - 260)) * sin((k - 1) * pi / 3)
measures: [robots.gyration, robots.psi6, robots.spacing, robots.tracking_error, formation.scale]
