# A ring of drones escorts a ship past rocks, with a wedge ahead that turns with its course.
steps: 1200
dt: 0.05
world:
  size: [44, 30]
  obstacles:
    north: {kind: circle, at: [1.5, 11.5], radius: 1.2}
    west: {kind: circle, at: [-17, -2], radius: 1.2}
targets:
  ship: {at: [14 * cos(t / 10), 8 * sin(t / 10)]}
formation:
  rotate: true
  heading: atan2(8 * cos(t / 10), -14 * sin(t / 10))    # the ship's course
  parts:
    guard: {shape: ring, count: 10, radius: 2}
    scouts: {shape: path, points: [[-1.6, -2], [-0.8, -1], [0, 0], [-0.8, 1], [-1.6, 2]]}
  links:
    - [{part: guard, end: centroid, offset: [4, 0]}, {part: scouts, end: centroid}]
  pins:
    - {part: guard, end: centroid, target: ship}
groups:
  drones:
    count: 15
    body: {kind: inertial, max_speed: 4, max_force: 8}
    sight: 1
    behaviors:
      follow: {assign: nearest, gain: 1.5}
      separation: {weight: 2, radius: 0.7, falloff: inverse}
      avoid: 40
measures: [drones.tracking_error, formation.guard.heading]
