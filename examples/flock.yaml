# The flock of the speed benchmark. Scale it with --agents.
# It is the large flock of the JuliaDynamics framework comparison, with all birds updated at once.
steps: 100
world: {size: [150, 150], edges: wrap}
groups:
  birds:
    count: 400
    body: {kind: inertial, speed: 1}
    sight: 15
    behaviors:
      cohesion: 0.03
      alignment: 0.05
      separation: {weight: 0.015, radius: 1}
measures: [birds.polarization, birds.neighbors]
