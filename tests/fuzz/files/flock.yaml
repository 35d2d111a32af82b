world:
  size: [40, 30]
  edges: wrap
  obstacles:
    rock: {kind: circle, at: [9, 0], radius: 2}
    barn: {kind: box, at: [-9, 5], size: [3, 2], angle: 20 deg}
    fence: {kind: wall, from: [0, 9], to: [5, 9], thickness: 1}
    trees: {kind: scatter, count: 3, radius: 1}
targets:
  lure: {count: 2, at: [5 * cos(t + k), 2]}
  tour: {waypoints: [[0, 0], [4, 4]], loop: true, follow: birds}
groups:
  birds:
    count: 6
    body: &bird {kind: inertial, max_speed: 2, max_turn: 30 deg, radius: 0.3}
    start: {gaussian: [3, 3]}
    sight: 6
    behaviors:
      cohesion: 0.03
      alignment: {weight: 0.05, view: 270 deg}
      separation: {radius: 1, falloff: inverse}
      wander: 0.1
      avoid: 1
      seek: {target: lure}
      evade: {from: [hawks, tour]}
  hawks:
    body: {<<: *bird, kind: direct}
    start: {file: points.csv}
    sight: 15
    behaviors:
      pursue: {target: birds}
      lennard_jones: {distance: 2}
      catch: {prey: birds, radius: 0.7}
events:
  - {step: 1, set: {dt: 0.5, groups.birds.sight: 7, targets.lure.at: [k, 1]}}
  - {when: birds.count > 2, fail: {group: birds, share: 0.3}}
  - {step: 4, add: {group: birds, count: 2, start: {grid: 1.5}}}
stop_when: birds.polarization > 2
measures: [birds.clusters, birds.spacing, birds.psi4, birds.irregularity, birds.box_ratio, hawks.milling, lure.gyration]
