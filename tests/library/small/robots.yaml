world: {size: [4, 4], edges: walls, lights: {lamp: {at: [1, 1]}}, floor: {file: map.pgm}}
groups:
  robots:
    count: 3
    body: foot-bot
    radio: {bytes: 100}
    behaviors:
      script: {file: busy.bzz, globals: {HEARD: [1]}, columns: [turns], limits: {call_depth: 20}}
  faulty:
    count: 1
    body: e-puck
    behaviors: {script: {file: faulty.bzz, on_error: halt, ids: [40], limits: {call_depth: 20}}}
  birds: {count: 5}
events:
  - {step: 2, set: {groups.robots.behaviors.script.globals.HEARD: {a: b}}, fail: {group: robots, count: 1, what: motors}}
measures: [robots.turns.mean, robots.bytes_queued]
