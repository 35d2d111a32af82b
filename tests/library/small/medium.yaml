world:
  size: [12, 8]
  edges: wrap
  obstacles:
    text: {kind: map, file: map.txt}
    picture: {kind: map, file: map.png}
    rocks: {kind: scatter, fill: 0.05}
    pillars: {kind: scatter, count: 2, radius: 0.3}
medium: {start_excited: 0.1}
groups:
  swimmers: {count: 5, body: direct, sight: 2, behaviors: {chemotaxis: {emission: 0.5}, avoid: 1}}
  walkers: {count: 30, body: lattice, behaviors: {chemotaxis: {agitation: 0.2}}}
events: [{step: 2, set: {medium.excite: [1, 2]}}]
measures: [walkers.clusters, walkers.occupancy, walkers.gyration, medium.excited]
