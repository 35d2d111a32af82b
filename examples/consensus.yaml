# Wandering robots agree on one value through virtual stigmergy, though a fifth of their packets are lost.
steps: 300
world: {size: [8, 8], edges: walls}
groups:
  robots:
    count: 100
    body: foot-bot
    sight: 1
    radio: {bytes: 100, loss: 0.2}
    behaviors:
      script: {file: scripts/consensus.bzz, columns: [hue]}
measures: [robots.hue.min, robots.hue.mean, robots.proposal.max, robots.bytes_sent]
