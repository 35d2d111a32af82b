world:
  size: [3, 3]
  edges: walls
  lights: {lamp: {at: [1, 1, 1]}}
  floor: {file: maze.txt}
groups:
  robots:
    count: 2
    body: {kind: foot-bot, wheel_bias_spread: 0.01}
    start: {ball: 0.5}
    radio: {bytes: 60, loss: 0.1, noise: 0.01}
    behaviors:
      script: {file: robot.bzz, globals: {GAIN: 4}, columns: [heard], limits: {instructions: 20000}, on_error: halt}
events:
  - {step: 2, set: {groups.robots.behaviors.script.globals.GAIN: 5}}
  - {step: 4, add: {count: 1}}
  - {step: 5, remove: {id: 0}}
measures: [robots.heard.mean, robots.psi6, robots.bytes_queued]
