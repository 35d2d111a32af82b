# Central-place foraging: robots search a patch, and carry food home to the light. The score is what they deliver.
steps: 6000
world:
  size: [8, 8]
  edges: walls
  zones:
    nest: {kind: circle, at: [-2.5, 0], radius: 1, color: gray}
    patch: {kind: box, at: [2, 0], size: [3, 6]}
  lights:
    beacon: {at: [-2.5, 0, 1], intensity: 4}
  script: {file: scripts/judge.bzz}
groups:
  food: {count: 100, body: {speed: 0}, start: {zone: patch}, look: "#b8e062"}
  robots:
    count: 20
    body: foot-bot
    start: {zone: nest}
    behaviors:
      script: {file: scripts/forager.bzz}
      carry: {items: food, radius: 0.15}
measures:
  - world.delivered
  - robots.collisions
  - laden: food.count(carried)
