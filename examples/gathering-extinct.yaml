# No gathering: below a transmission of about 0.2, waves die near their source.
# Only small clumps form.
steps: 4000
world: {size: [100, 100], edges: walls}
medium: {transmission: 0.15}
groups:
  amoebae:
    body: lattice
    start: {fill: 0.1}
    behaviors:
      chemotaxis: {emission: 0.01}
