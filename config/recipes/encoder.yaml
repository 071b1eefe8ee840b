# The word encoder that ships: whisper-tiny.en's encoder, fine-tuned to give phonemes.
kind: encoder
synthesis:
  kokoro_voices: voices  # The *.bin files of the npm package kokoro-js
  clips: {kokoro: 10200, piper: 4800, espeak: 3600}
  # The words of the shipped vocabularies. Those with no human recordings get more clips.
  focus_words: {house: 2, tree: 2, marvin: 2, cube: 1.2, sphere: 1.2, cone: 1.2, cylinder: 1, bird: 1, dog: 1,
                come: 1, back: 0.6, stop: 0.5, go: 0.3, left: 0.3, right: 0.3}
  trial_word: five  # Synthesized about as often as house is
stages:
  - steps: 8500
    shares: {recorded: 0.25, read: 0.23, kokoro: 0.33, piper: 0.09, espeak: 0.05, other: 0.05}
  # Without barks and cries, it hears words in them.
  - steps: 1800
    pace: 0.4
    shares: {recorded: 0.17, read: 0.22, kokoro: 0.31, piper: 0.09, espeak: 0.05, other: 0.03, everyday: 0.13}
# Their human recordings do not train the model. The recognizer's thresholds were chosen on them.
held_back_words: [five, zero]
fine_tuned_share: 0.65
