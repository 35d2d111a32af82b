# No gathering: waves that miss one cell in ten break up.
# The broken fronts sustain themselves, and drown the signal.
steps: 1000
world: {size: [100, 100], edges: walls}
medium: {transmission: 0.9}
groups:
  amoebae:
    body: lattice
    start: {fill: 0.1}
    behaviors:
      chemotaxis: {emission: 0.01}
