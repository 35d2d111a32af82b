# Falcons that a Buzz script flies hunt a hundred thousand native starlings.
steps: 600
world: {size: [3200, 2000], edges: wrap}
groups:
  starlings:
    count: 100000
    body: {kind: inertial, min_speed: 1.5, max_speed: 3, max_force: 0.25}
    sight: 12
    behaviors:
      cohesion: 0.004
      alignment: 0.15
      separation: {weight: 0.5, radius: 6, falloff: inverse}
      flee: {kind: evade, from: falcons, radius: 90, weight: 0.6}
    look: {color_by: heading}
  falcons:
    count: 6
    body: {kind: inertial, max_speed: 5, max_force: 0.4}
    sight: 250
    behaviors:
      script: {file: scripts/falcon.bzz, columns: [stamina]}
      catch: {prey: starlings, radius: 3}
    look: {color: white, size: 45}
measures: [starlings.count, starlings.polarization, falcons.speed, falcons.stamina.mean]
