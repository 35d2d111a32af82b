# Active particles only swim and repel, yet they part into a dense phase and a thin gas.
# That takes some 50,000 steps, so let it run at full speed. Then lower the Peclet number Pe to 20, and it melts.
# Lengths are in diameters, and the swimming speed is 1. The repulsion is that of Weeks, Chandler and Andersen.
steps: 100000
dt: 0.003
parameters: {Pe: 100, area_fraction: 0.6, N: 1600, L: sqrt(N * pi / 4 / area_fraction), Dr: 3 / Pe, Dt: Dr / 3}
world: {size: [L, L], edges: wrap}
groups:
  discs:
    count: N
    body: direct
    start: {grid: L / ceil(sqrt(N))}
    sight: 2^(1/6)
    state:
      theta: {start: 2 * pi * uniform(), period: 2 * pi}
      contacts: 0
    behaviors:
      rule:
        let:
          repulsion: sum(offset * (1 / distance^8 - 2 / distance^14))
        steer: polar(theta) + limit(repulsion, 10) + sqrt(2 * Dt / dt) * normal_vector()
        noise: {theta: sqrt(2 * Dr)}
        rate: {contacts: count() - contacts}  # averaged over the time that a disc takes to swim its length
    look: {color_by: contacts, range: [0, 6], glyph: disc, size: 1}
measures:
  - discs.neighbors
  - jammed: discs.mean(contacts > 5)
record: {measures: 200}
