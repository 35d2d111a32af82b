# Foot-bots explore offices by lidar, each heading for the floor that has been visited least.
# The floor lights up where they have been, and the score is that `coverage`.
# With `--set groups.robots.behaviors.script.globals.CURIOUS=0` they only keep to open space.
steps: 3000
world:
  size: [12, 7]
  edges: walls
  obstacles:
    offices: {kind: map, file: offices.txt}
  script: scripts/surveyor.bzz
groups:
  robots:
    count: 6
    body: {kind: foot-bot, max_speed: 0.2}
    start: {at: [-5, 0.25], size: [1.5, 0.7]}
    sensors:
      lidar: {rays: 24, range: 3}
    coverage_radius: 0.4
    behaviors:
      script: scripts/exploration.bzz
measures: [robots.coverage, robots.collisions, robots.closest]
