# The words of the real robot in Robot Sound Interpretation, the objects' own names, and sentences.
skip_words: [please, now, can you, could you, would you, will you, i want you to, for me, thanks]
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
  come:
    words: [come]
    sentences: ["come (here|over [here]|[over] to me|closer)", get over here]
    command: come
  stop:     {words: [stop],     command: stop}
  go_to:
    sentences:
      - "(<move>|head|walk|get) ([over] to|toward[s]|near|up to) the {shape}"
      - "(find|(look|search|head) for|approach) (the|a) {shape}"
    command: go_to {shape}
  face:
    sentences: ["(look (at me|[over] here|this way)|face me|turn (to|toward[s]) me)"]
    command: face_sound
  left:
    sentences:
      - "<turn> (<left> [[by] <angle>]|[by] <angle> <left>)"
      - "turn left {degrees}"
      - "(take a left|make a left [turn])"
    slots: {degrees: 90}
    command: turn {degrees}
  right:
    sentences:
      - "<turn> (<right> [[by] <angle>]|[by] <angle> <right>)"
      - "turn right {degrees}"
      - "(take a right|make a right [turn])"
    slots: {degrees: 90}
    command: turn -{degrees}
  around:
    sentences: ["(turn|spin) (around|round)"]
    command: turn 180
  forward:
    sentences: ["<move> (<forward> [[by|for] <distance>]|<distance> <forward>)"]
    slots: {metres: 0.5}
    command: drive {metres}
  back:
    sentences: ["(<move> <back>|back (up|off)|step back|reverse) [[by|for] <distance>]", "<move> <distance> <back>"]
    slots: {metres: 0.3}
    command: drive -{metres}
expansion_rules:
  move: (go|move|drive)
  turn: (turn|rotate|face|look)
  left: ([to (the|your)] left|counter clockwise)
  right: ([to (the|your)] right|clockwise)
  angle: "({degrees} degree[s]|{small_turn:degrees})"
  forward: (forward[s]|ahead|straight [ahead|on])
  back: back[ward[s]]
  distance: "({metres} met(re|er)[s]|{centimetres:metres} centimet(re|er)s|{small_step:metres})"
lists:
  shape:
    values: [{in: (cube|box), out: cube}, {in: (sphere|ball), out: sphere}, cone, cylinder]
  degrees: {range: {from: 1, to: 360}}
  metres: {range: {from: 0.1, to: 3, step: 0.05}}
  centimetres: {range: {from: 1, to: 300, multiplier: 0.01}}
  small_turn: {values: [{in: "(a (bit|little [bit])|slightly)", out: 30}]}
  small_step: {values: [{in: "a (bit|little [bit])", out: 0.3}]}
