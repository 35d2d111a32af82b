# Fish with weighted rules, kept in view by `bound`. Touch them in the viewer.
world: {size: [800, 450]}
groups:
  fish:
    count: 150
    body: {kind: inertial, min_speed: 1, max_speed: 3, max_turn: 10 deg}
    sight: 50
    behaviors:
      cohesion: {weight: 0.002, view: 270 deg}
      alignment: {weight: 0.1, view: 270 deg}
      separation: {weight: 1.5, radius: 22, falloff: inverse}
      bound: {weight: 0.5, margin: 70}
    look: {glyph: 🐟, size: 18}
