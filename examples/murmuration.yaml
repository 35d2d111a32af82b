# Twenty thousand starlings and four hawks.
steps: 900
world: {size: [1600, 1000], edges: wrap}
groups:
  starlings:
    count: 20000
    body: {kind: inertial, min_speed: 1.5, max_speed: 3, max_force: 0.25}
    sight: 14
    behaviors:
      cohesion: 0.008
      alignment: 0.15
      separation: {weight: 0.35, radius: 6, falloff: inverse}
      wander: 0.02
      flee: {kind: evade, from: hawks, radius: 60, weight: 0.6}
    look: {color_by: heading}
  hawks:
    count: 4
    body: {kind: inertial, min_speed: 2, max_speed: 3.4, max_force: 0.08}
    sight: 150
    behaviors:
      pursue: {target: starlings}
    look: {color: white, size: 18}
measures: [starlings.polarization, starlings.speed, starlings.neighbors, starlings.clusters]
