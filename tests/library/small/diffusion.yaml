targets: {goal: [t, 0, 1]}
formation: {solve: diffusion, delay: 2, parts: {ring: {count: 4}}, pins: [{part: ring, end: centroid, target: goal}]}
groups: {drones: {count: 4, body: eye-bot, behaviors: {follow: 1}}}
