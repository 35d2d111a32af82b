# Couzin's zones: a school mills in a torus. It swarms with an `orientation` of 0, and swims in parallel from 3.
steps: 2000
dt: 0.1
world: {dimensions: 3}
groups:
  fish:
    count: 100
    start: {ball: 6}
    body: {kind: direct, speed: 3, max_turn: 40 deg}
    behaviors:
      couzin: {repulsion: 1, orientation: 1.5, attraction: 14, view: 270 deg, noise: 0.05}
measures: [fish.polarization, fish.milling]
