# The speech encoder that ships: whisper-base.en's encoder, fine-tuned to give phonemes.
kind: encoder
steps: 7500
synthesis:
  kokoro_voices: voices  # The *.bin files of the npm package kokoro-js
  clips: {kokoro: 4200, piper: 3600, espeak: 1200}
  # Words of the shipped vocabularies, and those that people recorded. Their near misses are synthesized too.
  focus_words: {marvin: 4, cube: 1, sphere: 1, cone: 1, cylinder: 1, come: 1, back: 1, stop: 1, house: 0.5, tree: 0.5,
                go: 0.5, left: 0.5, right: 0.5, up: 0.5, one: 0.5, "no": 0.5}
  focus_share: 0.1
  neighbour_share: 0.2
  common_words: 1500
mixtures:
  # A word or two
  - share: 0.45
    frames: [72, 88, 88, 104, 128]
    sources: {recorded: 17, spliced: 9, read: 32, kokoro: 22, piper: 8, espeak: 2, accented: 1.5, numbers: 0.5,
              foreign: 1, other: 2, everyday: 5}
  # Sentences
  - share: 0.55
    frames: [160, 200, 260, 340, 496]
    sources: {read: 56, accented: 15, numbers: 11, foreign: 6, recorded: 4, kokoro: 5, piper: 1, everyday: 2}
