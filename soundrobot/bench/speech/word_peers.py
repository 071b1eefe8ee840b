"""PocketSphinx and whisper-tiny on the recorded words, beside the interpreter, on the same scenes."""

import difflib
import re
import time
from collections.abc import Callable, Iterator

import numpy as np
import pocketsphinx
import transformers

from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import strongest_channel
from soundrobot.bench.run import Run
from soundrobot.bench.speech.recorded_words import RECORDED
from soundrobot.bench.speech.word_scenes import InRoom, clean
from soundrobot.bench.speech.word_trials import (
    Answer,
    Condition,
    Trials,
    accuracy,
    other_words,
    typed,
    unheard,
    wrong_words,
)
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.graph.decoding import to_pcm
from soundrobot.scoring.figures import Figure

# The peers have no trigger, so they are given the word's own second, and a little more.
_ROUND_THE_WORD = slice(samples_in(0.8), samples_in(2.3))
_SAME_WORDS = {"0": "zero", "1": "one", "5": "five", "write": "right", "know": "no", "won": "one"}


def measure(run: Run) -> Iterator[Figure]:
    clips = {**unheard(run, RECORDED, 15), **other_words(run, RECORDED, 4)}
    said = [(word, path) for word in clips for path in clips[word]]
    peers = {"PocketSphinx": _sphinx(), "whisper-tiny": _whisper()}
    conditions: dict[str, Condition] = {"clean": clean, "room": InRoom(run.data, run.part)}
    for case, condition in conditions.items():
        for name in ("soundrobot", *peers):
            rng = run.rng()
            trials = Trials(run, typed(RECORDED), condition)
            answers: dict[str, list[Answer]] = {word: [] for word in clips}
            spent_s = []
            for word, path in progress(said, name):
                clip = read_mono(path)
                scene = condition(clip, rng)
                began_s = time.process_time()
                answers[word].append(peers[name](_trimmed(scene)) if name in peers else trials.answer(clip, scene))
                spent_s.append(time.process_time() - began_s)
            yield from accuracy(f"{name}, {case}", {word: answers.pop(word) for word in RECORDED})
            yield next(wrong_words(f"{name}, {case}", answers))
            yield Figure(f"{name}, {case}, CPU time a clip", round(1000 * float(np.mean(spent_s))), " ms", len(spent_s))


def _trimmed(scene: Array) -> Array:
    ear = strongest_channel(scene[_ROUND_THE_WORD])
    return ear * np.float32(0.5 / (np.abs(ear).max() + 1e-9))


def _sphinx() -> Callable[[Array], Answer]:
    """With a grammar, which can only choose. Rescoring the lattice, and wider beams, did no better."""
    decoder = pocketsphinx.Decoder(lm=None, samprate=SAMPLE_RATE, loglevel="FATAL", bestpath=False)
    decoder.add_jsgf_string("words", f"#JSGF V1.0; grammar words; public <word> = {' | '.join(RECORDED)};")
    decoder.activate_search("words")

    def answer(clip: Array) -> Answer:
        decoder.start_utt()
        decoder.process_raw(to_pcm(clip).tobytes(), full_utt=True)
        decoder.end_utt()
        word = decoder.hyp() and decoder.hyp().hypstr
        return Answer(word, (word,) if word else ())

    return answer


def _whisper() -> Callable[[Array], Answer]:
    """It accepts a transcript that is one of the words, and chooses the one that is spelt most like it."""
    transformers.logging.set_verbosity_error()
    transcribe = transformers.pipeline("automatic-speech-recognition", "openai/whisper-tiny", device="cpu")

    def answer(clip: Array) -> Answer:
        text = transcribe(clip, generate_kwargs={"language": "en", "max_new_tokens": 6, "num_beams": 1})["text"]
        said = " ".join(_SAME_WORDS.get(word, word) for word in re.findall(r"\w+", text.lower()))
        return Answer(difflib.get_close_matches(said, RECORDED, 1, 0)[0], (said,) if said in RECORDED else ())

    return answer
