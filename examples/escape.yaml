# A crowd leaves a room by a door of one metre, and hurrying makes it slower: with a `haste` of 5, arches jam the door.
# A step is a millisecond. The forces are Helbing, Farkas and Vicsek's (2000).
# People find the door by walking down `way`, which is the distance to the street round the walls.
steps: 400000
dt: 0.001
parameters: {haste: 1.5, mass: 80, A: 2000, B: 0.08, stiffness: 1.2e5, friction: 2.4e5}
world:
  size: [18, 15]
  center: [9, 7.5]
  edges: walls
  obstacles:
    below: {kind: wall, from: [15, 0], to: [15, 7], thickness: 0.01}
    above: {kind: wall, from: [15, 8], to: [15, 15], thickness: 0.01}
targets:
  street: {at: [17.5, 7.5]}
fields:
  way: {cell: 0.1, distance_to: street, look: "#24406e"}
groups:
  people:
    count: 196
    start: {grid: 1, at: [7.5, 7.5]}
    sight: 1.4
    state:
      size: {start: 0.25 + 0.1 * uniform()}
      crush: 0  # in newtons
    behaviors:
      walk:
        kind: rule
        steer: (haste * unit(-gradient(way)) - velocity) / 0.5 + 0.3 * normal_vector() / sqrt(dt)
        die_when: x > 16.5
      crowd:
        kind: rule
        let:
          overlap: size + other.size - distance
          squeeze: max(overlap, 0)
          push: A * exp(overlap / B) + stiffness * squeeze
          slip: dot(other.velocity - velocity, perp(direction))
        steer: sum(friction * squeeze * slip * perp(direction) - push * direction) / mass
        set: {crush: sum(push)}
      walls:
        kind: rule
        over: obstacles
        let:
          overlap: size - distance
          squeeze: max(overlap, 0)
          push: A * exp(overlap / B) + stiffness * squeeze
          slip: -dot(velocity, perp(direction))
        steer: sum(friction * squeeze * slip * perp(direction) - push * direction) / mass
    look: {color_by: crush, glyph: disc, size: 0.6}
stop_when: people.count(x < 15) == 0
measures: [people.count, people.speed, people.crush.max]
record: {measures: 250}
