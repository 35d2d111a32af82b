# A ring of drones keeps round the centre of a flock, wherever that goes.
steps: 1500
dt: 0.1
world: {size: [140, 90]}
targets:
  pasture: {at: [45 * cos(t / 30), 22 * sin(t / 15)], look: {color: green}}
  middle: {follow: birds}
formation:
  parts:
    guard: {shape: ring, count: 14, radius: 16}
  pins:
    - {part: guard, end: centroid, target: middle}
groups:
  birds:
    count: 300
    body: {kind: inertial, min_speed: 1, max_speed: 2.5, max_force: 3}
    start: {at: [45, 0], ball: 10}
    sight: 4
    behaviors:
      cohesion: 0.2
      alignment: 1
      separation: {weight: 1, radius: 1.2, falloff: inverse}
      wander: 0.5
      seek: {target: pasture, weight: 0.6}
      evade: {from: drones, radius: 2, weight: 1}
    look: {size: 1}
  drones:
    count: 14
    body: {kind: inertial, max_speed: 6, max_force: 6}
    start: {at: [20, -20], grid: 2}
    behaviors:
      follow: {assign: nearest}
    look: {size: 2.5}
measures: [drones.tracking_error, birds.gyration, birds.polarization]
