# Steering by voice, a step at a time.
skip_words: [please, now, can you, could you, would you, will you, i want you to, for me, thanks]
sounds:
  left:
    words: [left]
    sentences:
      - "<turn> (<left> [[by] <angle>]|[by] <angle> <left>)"
      - "turn left {degrees}"
      - "(take a left|make a left [turn])"
    slots: {degrees: 90}
    command: turn {degrees}
  right:
    words: [right]
    sentences:
      - "<turn> (<right> [[by] <angle>]|[by] <angle> <right>)"
      - "turn right {degrees}"
      - "(take a right|make a right [turn])"
    slots: {degrees: 90}
    command: turn -{degrees}
  around:
    sentences: ["(turn|spin) (around|round)"]
    command: turn 180
  go:
    words: [go]
    sentences: ["<move> (<forward> [[by|for] <distance>]|<distance> <forward>)"]
    slots: {metres: 0.5}
    command: drive {metres}
  back:
    words: [back]
    sentences: ["(<move> <back>|back (up|off)|step back|reverse) [[by|for] <distance>]", "<move> <distance> <back>"]
    slots: {metres: 0.3}
    command: drive -{metres}
  stop: {words: [stop], command: stop}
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
  degrees: {range: {from: 1, to: 360}}
  metres: {range: {from: 0.1, to: 3, step: 0.05}}
  centimetres: {range: {from: 1, to: 300, multiplier: 0.01}}
  small_turn: {values: [{in: "(a (bit|little [bit])|slightly)", out: 30}]}
  small_step: {values: [{in: "a (bit|little [bit])", out: 0.3}]}
