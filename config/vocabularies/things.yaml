# The benchmark's words: they have enough human recordings to test on.
sounds:
  bed:  {words: [bed],  command: go_to cube}
  dog:  {words: [dog],  command: go_to sphere}
  bird: {words: [bird], command: go_to cone}
  cat:  {words: [cat],  command: go_to cylinder}
  stop: {words: [stop], command: stop}
