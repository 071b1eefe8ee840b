wake_word: marvin
sounds:
  home: {words: [house, the red box], command: go_to cube}
  pet: {words: dog, command: navigate 2.5 -1 90}
  spin: {words: [left], command: turn 90}
  reverse: {words: [back], command: drive -0.3}
  lights: {words: [bird], command: publish hall/lights Turn ON}
  thanks: {words: [thank you]}
  rooster: {command: face_sound}
  halt: {words: [freeze], command: stop}
