# Amoebae gather in a maze that none of them has a map of.
# The maze is a text file; a PNG or PGM picture would do as well.
steps: 10000
world:
  size: [105, 105]
  edges: walls
  obstacles:
    maze: {kind: map, file: maze.txt}
medium: {transmission: 1}
groups:
  amoebae:
    body: lattice
    start: {fill: 0.05}
    behaviors:
      chemotaxis: {emission: 0.002, agitation: 0.1}
