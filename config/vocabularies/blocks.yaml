# The Kuka's words in Robot Sound Interpretation. Block 1 is the leftmost in the camera's picture.
skip_words: [please, can you, could you]
sounds:
  zero:  {words: [zero],  command: go_to block 1}
  one:   {words: [one],   command: go_to block 2}
  two:   {words: [two],   command: go_to block 3}
  three: {words: [three], command: go_to block 4}
  stop:  {words: [stop],  command: stop}
  block: {sentences: ["((go|move|point) to|point at) block {1..4:number}"], command: "go_to block {number}"}
