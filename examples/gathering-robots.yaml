# Wheeled robots gather by waves in a medium, with no radio and no compass.
# `chemotaxis: {weight: 0.2, emission: 0.005}` in place of the script does the same natively.
steps: 1500
world:
  size: [10, 10]
  edges: walls
  obstacles:
    fence: {kind: wall, from: [1.5, -5], to: [1.5, 1], thickness: 0.2}
medium: {cell: 0.2}
groups:
  robots:
    count: 60
    body: foot-bot
    behaviors:
      script: {file: gathering-robots.bzz}
measures: [robots.gyration, robots.box_ratio, medium.excited]
