# Hawks chase starlings round a rock, and halfway through a lure draws the flock.
seed: 7
steps: 1000
world:
  size: [800, 600]
  edges: walls
  obstacles:
    rock: {kind: circle, at: [0, 0], radius: 60}
    barn: {kind: box, at: [-290, 210], size: [90, 50], angle: 20 deg}
    fence: {kind: wall, from: [230, -240], to: [340, -150], thickness: 4}
targets:
  lure: {at: [250 * cos(t / 100), 200 * sin(t / 100)]}
groups:
  starlings:
    count: 2000
    body: {kind: inertial, min_speed: 1, max_speed: 2.5, max_force: 0.2}
    sight: 20
    behaviors:
      cohesion: 0.005
      alignment: 0.08
      separation: {weight: 0.5, radius: 8, falloff: inverse}
      bound: {weight: 0.2, margin: 40}
      avoid: 0.5
      seek: {weight: 0, target: lure}
      flee: {kind: evade, from: hawks, radius: 70, weight: 1}
  hawks:
    count: 3
    body: {kind: inertial, max_speed: 3, max_force: 0.08}
    sight: 150
    behaviors:
      pursue: {target: starlings, weight: 1}
      bound: {weight: 0.2, margin: 40}
      avoid: {weight: 0.5, margin: 40}
      catch: {prey: starlings, radius: 3}
    look: {size: 16}
events:
  - {step: 500, set: {groups.starlings.behaviors.seek.weight: 0.05}}
measures: [starlings.count, starlings.polarization, starlings.clusters, starlings.largest_cluster]
