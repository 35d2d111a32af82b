# Amoebae with no memory and no sense of direction gather into one cluster.
# Each now and then starts a wave in an excitable lattice, and steps one cell towards every wave that arrives.
steps: 4000
world: {size: [100, 100], edges: walls}
medium: {cell: 1, levels: 2, neighbors: 8, transmission: 1}
groups:
  amoebae:
    body: lattice
    start: {fill: 0.1}
    behaviors:
      chemotaxis: {emission: 0.01, agitation: 0}
measures: [amoebae.box_ratio, amoebae.gyration, amoebae.occupancy, medium.excited]
