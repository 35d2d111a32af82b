dt: 0.1
targets: {goals: {count: 3, at: [4 * t * cos(2 * k), 4 * t * sin(2 * k)]}, crowd: {follow: drones}}
formation:
  max_scale: 1.2
  rotate: true
  heading: t
  parts:
    wing: {parts: {a: {count: 3}, b: {points: shape.csv}}, links: [[a, {part: b, end: translation}]]}
    tail: {count: 3, shape: clique}
  links: [[wing, tail]]
  pins: [{part: a, end: each, target: goals}, {part: tail, end: centroid, target: crowd}]
groups: {drones: {count: 7, behaviors: {follow: {assign: nearest}}}}
events: [{step: 2, set: {formation.parts.tail.lost: [2]}}]
measures: [formation.gap, formation.a.scale, drones.tracking_error]
