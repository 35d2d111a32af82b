# The `flock` example, with its three rules written in Buzz.
steps: 100
world: {size: [150, 150], edges: wrap}
groups:
  birds:
    count: 400
    body: {kind: inertial, speed: 1}
    look: {color_by: heading}
    sight: 15
    behaviors:
      script: {file: scripts/boids.bzz, globals: {COHESION: 0.03, ALIGNMENT: 0.05, SEPARATION: 0.015}}
measures: [birds.polarization, birds.neighbors]
