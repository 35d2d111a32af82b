world:
  size: [30, 20]
  edges: walls
  obstacles: {circle: {at: [5, 0], radius: 2}, box: {at: [-9, 5], size: [3, 1]}, wall: {from: [9, -9], to: [12, 4]}}
targets: {lure: [9 * cos(t), birds.gyration], middle: {follow: birds}, tour: {waypoints: [[0, 0], [5, 5]]}}
groups:
  birds:
    count: 40
    body: {max_speed: 1}
    sight: 5
    behaviors:
      cohesion: 0.01
      separation: {radius: 2, view: 4}
      wander: 0.1
      avoid: 1
      evade: {from: [hawks, middle]}
      crowd: host
  hawks: {start: {file: start.csv}, sight: 9, behaviors: {pursue: {target: birds}, catch: {prey: birds, radius: 3}}}
  atoms: {count: 8, body: {kind: direct, max_speed: 1, radius: 0.4}, sight: 4,
          behaviors: {lennard_jones: {distance: 1}, vicsek: {noise: 1}, bound: 1}}
events:
  - {step: 1, set: {groups.birds.body.max_speed: 3}, fail: {group: atoms, share: 0.5}}
  - {step: 2, set: {groups.birds.body.min_speed: 2, targets.lure.at.1: t}, remove: {group: birds, id: [2, 999]}}
  - {when: birds.speed > 0 and step > 2, remove: {group: birds, count: 2}, add: {group: atoms, count: 9}}
stop_when: birds.clusters > 99
