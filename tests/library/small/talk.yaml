groups:
  robots: {count: 6, body: foot-bot, behaviors: {script: talk.bzz}}
