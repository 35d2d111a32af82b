# A distance gradient spreads by radio from robot 0, round a wall.
steps: 60
world:
  size: [12, 8]
  edges: walls
  obstacles:
    screen: {kind: box, at: [0, 1], size: [0.3, 6]}
groups:
  robots:
    count: 400
    body: foot-bot
    sight: 1.2
    behaviors:
      script: {file: scripts/gradient.bzz, columns: [distance]}
measures: [robots.informed.mean, robots.distance.max, robots.bytes_sent]
