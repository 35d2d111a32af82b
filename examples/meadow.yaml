# Wolves eat sheep, sheep eat grass and grass regrows, so their numbers rise and fall in turn.
steps: 2000
world: {size: [160, 100], edges: wrap}
groups:
  grass:
    count: 2500
    body: {speed: 0}
    behaviors:
      regrow: {after: 80}
    look: {color: "#4c9a52", size: 2}
  sheep:
    count: 250
    body: {speed: 0.4, max_turn: 40 deg}
    sight: 4
    behaviors:
      wander: 0.1
      seek: {target: grass, weight: 0.2}
      evade: {from: wolves, weight: 0.05}
      catch: {prey: grass, radius: 0.8, gain: 1}
      energy: {start: 4, spread: 0.5, drain: 0.02, effort: 0.05}
      breed: {min_energy: 6, rate: 0.03}
    look: {color: "#d9b382", size: 2}
  wolves:
    count: 25
    body: {speed: 0.5, max_turn: 20 deg}
    sight: 3
    behaviors:
      wander: 0.1
      pursue: {target: sheep, weight: 0.1}
      catch: {prey: sheep, radius: 0.8, gain: 4}
      energy: {start: 8, spread: 0.5, drain: 0.05}
      breed: {min_energy: 12, rate: 0.02}
      age: {lifespan: 600, spread: 0.5}
    look: {color: "#e5484d", size: 3}
measures: [grass.count, sheep.count, wolves.count, sheep.energy, wolves.energy]
