dt: 0.1
targets:
  route: {at: [t, 1]}
formation:
  solve: diffusion
  rounds: 2
  delay: 2
  parts:
    ring: {shape: ring, count: 4, radius: 2, close_gaps: true}
    tail: {shape: path, points: {file: points.csv}}
  links:
    - [{part: ring, end: centroid}, {part: tail, end: project, member: 2, offset: [1, 0]}]
  pins:
    - {part: ring, end: centroid, target: route}
groups:
  drones:
    count: 4
    body: {kind: direct, max_speed: 3}
    start: {size: [5, 5]}
    behaviors: {follow: {part: ring, assign: nearest}}
events:
  - {step: 2, set: {formation.parts.ring.lost: [3]}}
