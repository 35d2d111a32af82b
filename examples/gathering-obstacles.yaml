# Gathering among rocks and walls.
# Waves flow round obstacles, so whoever follows one back takes the shortest way.
steps: 5000
world:
  size: [100, 100]
  edges: walls
  obstacles:
    rocks: {kind: scatter, fill: 0.1}
    pond: {kind: circle, at: [-22, 20], radius: 12}
    fence: {kind: wall, from: [15, -50], to: [15, 15]}
medium: {transmission: 1}
groups:
  amoebae:
    body: lattice
    start: {fill: 0.1}
    behaviors:
      chemotaxis: {emission: 0.01, agitation: 0.1}
