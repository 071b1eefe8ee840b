# The words of the real robot in Robot Sound Interpretation, and the objects' own names.
sounds:
  house:    {words: [house],    command: go_to cube}
  cube:     {words: [cube],     command: go_to cube}
  dog:      {words: [dog],      command: go_to sphere}
  sphere:   {words: [sphere],   command: go_to sphere}
  bird:     {words: [bird],     command: go_to cone}
  cone:     {words: [cone],     command: go_to cone}
  tree:     {words: [tree],     command: go_to cylinder}
  cylinder: {words: [cylinder], command: go_to cylinder}
  marvin:   {words: [marvin],   command: face_sound}
  come:     {words: [come],     command: come}
  stop:     {words: [stop],     command: stop}
