# A fleet of two wings, nested three deep, which stretch as their targets draw apart.
steps: 600
dt: 0.05
world: {size: [36, 36]}
targets:
  east: {at: [(8 + 3 * sin(t / 2)) * cos(t / 5), (8 + 3 * sin(t / 2)) * sin(t / 5)]}
  west: {at: [-(8 + 3 * sin(t / 2)) * cos(t / 5), -(8 + 3 * sin(t / 2)) * sin(t / 5)]}
formation:
  rotate: true
  heading: t / 5
  scale_stiffness: 10
  parts:
    right: &wing
      parts:
        lead: {shape: star, count: 6, radius: 1}
        flight:    # a system's own links are exact, so a wing moves as one body
          parts:
            port: {shape: ring, count: 5, radius: 0.8}
            starboard: {shape: ring, count: 5, radius: 0.8}
          links:
            - [{part: port, end: centroid}, {part: starboard, end: centroid, offset: [0, 5]}]
      links:
        - [{part: lead, end: centroid}, {part: flight, end: centroid}]
    left: *wing
    flagship: {shape: clique, count: 6, radius: 1.5}
  links:    # the formation's own links are springs
    - [{part: flagship, end: centroid, offset: [6, 0]}, {part: right, end: centroid}]
    - [{part: flagship, end: centroid, offset: [-6, 0]}, {part: left, end: centroid}]
  pins:
    - {part: right.lead, end: centroid, target: east}
    - {part: left.lead, end: centroid, target: west}
measures: [formation.flagship.scale, formation.right.scale, formation.energy, formation.gap]
