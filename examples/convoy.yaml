# Foot-bots drive a wedge through a field of pillars, parting round each and closing up again.
steps: 1400
world:
  size: [16, 7]
  edges: walls
  obstacles:
    first: {kind: circle, at: [-3, 0.5], radius: 0.25}
    second: {kind: circle, at: [0, -0.7], radius: 0.3}
    third: {kind: circle, at: [2.8, 0.2], radius: 0.25}
targets:
  route: {waypoints: [[-6, 0], [6, 0]], speed: 0.1}
formation:
  parts:
    wedge:
      shape: path
      points: [[-1.2, -1.6], [-0.9, -1.2], [-0.6, -0.8], [-0.3, -0.4], [0, 0], [-0.3, 0.4], [-0.6, 0.8], [-0.9, 1.2],
               [-1.2, 1.6]]
  pins:
    - {part: wedge, end: centroid, target: route}
groups:
  robots:
    count: 9
    body: {kind: foot-bot, max_speed: 0.25}
    start: {at: [-6.5, 0], size: [2, 3]}
    behaviors:
      follow: {assign: nearest, gain: 0.5, max_correction: 0.12}
      separation: {weight: 0.02, radius: 0.28, falloff: inverse}
      avoid: {weight: 0.3, margin: 0.3}
measures: [robots.tracking_error]
