# Gathering in spite of noise: one move in ten is to a random cell.
# The cluster stays round and alive instead of freezing. With an agitation of 0.4 it is a loose cloud.
steps: 4000
world: {size: [100, 100], edges: walls}
medium: {transmission: 1}
groups:
  amoebae:
    body: lattice
    start: {fill: 0.1}
    behaviors:
      chemotaxis: {emission: 0.01, agitation: 0.1}
