# Foot-bots roam a cluttered room, steering by their proximity sensors.
world:
  size: [5, 4]
  edges: walls
  obstacles:
    pillar: {kind: circle, at: [-1, 0.6], radius: 0.4}
    crate: {kind: box, at: [1.1, -0.6], size: [1.2, 0.5], angle: 30 deg}
groups:
  robots:
    count: 20
    body: foot-bot
    behaviors:
      script: scripts/avoidance.bzz
measures: [robots.speed, robots.spacing]
