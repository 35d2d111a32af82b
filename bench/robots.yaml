# The speed benchmark for scripted robots: about five neighbours each.
steps: 200
groups:
  robots:
    count: 100
    body: foot-bot
    start: {density: 0.2}
    sight: 3
    radio: {occlusion: true, bytes: 100}
    behaviors:
      script: hexagon.bzz
measures: [robots.neighbors]
