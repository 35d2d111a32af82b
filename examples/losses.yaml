# A ring on patrol loses a third of its agents, and closes ranks each time.
steps: 600
dt: 0.05
world: {size: [36, 16]}
targets:
  route: {at: [t - 15, 3 * sin(t / 4)]}
formation:
  parts:
    patrol: {shape: ring, count: 12, radius: 2.5, close_gaps: true}
  pins:
    - {part: patrol, end: centroid, target: route}
groups:
  drones:
    count: 12
    body: {kind: direct, max_speed: 3}
    start: {at: [-15, 0], size: [5, 5]}
    behaviors:
      follow: {assign: nearest}
events:
  - {step: 200, set: {formation.parts.patrol.lost: [3]}}
  - {step: 400, set: {formation.parts.patrol.lost: [3, 7, 8, 9]}}
measures: [formation.count, formation.patrol.irregularity, drones.tracking_error]
