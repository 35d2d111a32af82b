# Vicsek's model: order from alignment alone, until the noise is too strong.
# Each heading becomes the mean heading in sight, own included, plus a uniform angle within half the noise.
steps: 3000
world: {size: [10, 10], edges: wrap}
groups:
  spins:
    count: 400
    body: {kind: direct, speed: 0.03}
    sight: 1
    behaviors:
      vicsek: {noise: 2}
    look: {color_by: heading}
measures: [spins.polarization]
record: {measures: 10}
