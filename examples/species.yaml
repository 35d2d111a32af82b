# Two species keep apart: gulls fly a circuit and land to rest, and starlings attend to their seven nearest.
world: {size: [800, 450], edges: walls}
targets:
  circuit: {at: [[-300, -60], [-250, 150], [250, 150], [300, -60]]}
groups:
  gulls:
    count: 80
    body: {min_speed: 1, max_speed: 2.5, max_force: 0.25}
    sight: 30
    behaviors:
      follow_path: {target: circuit, loop: true, lookahead: 80, weight: 0.4}
      separation: {weight: 1.5, radius: 14, falloff: inverse}
      rest: {after: 500, duration: 150, spread: 0.9, ground: -218, wary_of: starlings, weight: 0.3}
      shun: {kind: evade, from: starlings, radius: 45, weight: 0.15}
  starlings:
    count: 300
    body: {min_speed: 1.5, max_speed: 3, max_force: 0.25}
    sight: 30
    behaviors:
      cohesion: {weight: 0.004, nearest: 7}
      alignment: {weight: 0.2, nearest: 7}
      separation: {weight: 0.4, nearest: 7, falloff: inverse}
      bound: {weight: 0.3, margin: 60}
      shun: {kind: separation, groups: gulls, radius: 50, falloff: inverse, weight: 3}
measures: [gulls.resting, starlings.polarization, starlings.clusters]
