# Swarmalators, which both swarm and sync, sort themselves into a rainbow ring that churns.
# Try K = -0.1 for splinters and 0 for a still ring. With J = 0.1, K = 1 gives one colour and K = -1 confetti.
# The model is O'Keeffe, Hong and Strogatz's (2017). S is 1 when the phase follows the bearing round the ring.
steps: 3000
dt: 0.1
parameters: {J: 1, K: -0.75}
groups:
  bugs:
    count: 400
    body: direct
    start: {size: [2, 2]}
    state:
      phase: {start: 2 * pi * uniform(), period: 2 * pi}
    behaviors:
      rule:
        radius: all
        let: {lag: other.phase - phase}
        steer: mean(direction * (1 + J * cos(lag) - 1 / distance))
        rate: {phase: K * mean(sin(lag) / distance)}
    look: {color_by: phase, glyph: disc}
measures:
  - bugs.speed
  - coherence: length(bugs.mean(polar(phase)))
  - S: >
      max(length(bugs.mean(polar(angle(position - bugs.center) - phase))),
          length(bugs.mean(polar(angle(position - bugs.center) + phase))))
record: {measures: 10}
