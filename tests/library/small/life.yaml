dt: 1
world: {size: [8, 8], edges: wrap}
targets: {way: {at: [[0, 0], [3, 1], [-3, 3]]}}
groups:
  robots: {count: 2, body: e-puck, behaviors: {script: helper.bzz, energy: {effort: 1}, breed: {rate: 0.5, limit: 4}}}
  grass: {count: 15, behaviors: {regrow: {after: 1}, energy: {drain: -0.1, max: 2}}}
  sheep:
    count: 10
    body: {speed: 0.5}
    sight: 2
    behaviors:
      catch: {prey: grass, radius: 1, share: 0.3}
      energy: {spread: 1}
      breed: {rate: 0.3}
      age: {lifespan: 9, mortality: 0.05}
      rest: {after: 2, duration: 2, perch: way, within: 30, wary_of: wolves}
      crowd: {kind: host, nearest: 3, groups: [sheep, wolves]}
      follow_path: {target: way, loop: true}
  wolves:
    count: 2
    body: {max_speed: 1}
    sight: 3
    behaviors: {arrive: {target: sheep}, catch: {prey: sheep, radius: 1}, couzin: {orientation: 1}}
