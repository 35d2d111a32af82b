world:
  size: [12, 6]
  edges: walls
  obstacles: {maze: {kind: map, file: maze.txt}, dust: {kind: scatter, fill: 0.05}}
medium: {levels: 3, transmission: 0.9, start_excited: 0.1}
groups:
  amoebae:
    body: lattice
    start: {fill: 0.2}
    behaviors: {chemotaxis: {emission: 0.1, agitation: 0.1}}
  swimmers:
    count: 2
    body: {kind: direct, max_speed: 1}
    behaviors: {chemotaxis: {emission: 0.1}}
events:
  - {step: 2, set: {medium.excite: [1, 1]}}
