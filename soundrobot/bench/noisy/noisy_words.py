"""Bare words and `stop` over another talker, music and gears, and their bearings."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.files import read_mono
from soundrobot.bench.bearings.scenes import error_deg, word_in
from soundrobot.bench.noisy.scenes import LEAD_S, NoisyRooms, Other, Scene, both_arrays
from soundrobot.bench.run import Run
from soundrobot.bench.speech.recorded_words import RECORDED
from soundrobot.bench.speech.word_trials import typed
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.core.types import Array
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.localization.inference import CONFIDENT_WITHIN_DEG
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, rate

TRIALS = 72
_CASES: tuple[tuple[Other, float], ...] = (("a talker", 10), ("a talker", 0), ("music", 10), ("gears", 10))


class Ears:
    """Hears each scene anew, with one vocabulary."""

    def __init__(self, run: Run, vocabulary: str) -> None:
        self._settings = run.settings.model_copy(update={"vocabulary": vocabulary})
        self._recognizer = load_recognizer(self._settings)

    def commands(self, samples: Array, array: MicrophoneArray | None) -> list[Sound]:
        sounds = Hearing(self._settings, array, self._recognizer).listen([AudioBlock(samples, 0.0)])
        return [sound for sound in sounds if sound.command]


def measure(run: Run) -> Iterator[Figure]:
    ears = Ears(run, typed(RECORDED))
    words = said(run, RECORDED)
    for rooms in both_arrays(run):
        for other, below_db in _CASES:
            name = f"{rooms.name}, over {other} {level_name(below_db)}"
            heard = list(_heard(ears, rooms, words, other, below_db))
            yield rate(f"{name}, right", (is_right(sounds, word) for word, _, sounds in heard))
            yield rate(f"{name}, bearing within {CONFIDENT_WITHIN_DEG}°", _placed(heard))
        stops = _heard(ears, rooms, said(run, ["stop"]), "a talker", 0)
        yield rate(f"{rooms.name}, `stop` over a talker as loud", (is_right(sounds, word) for word, _, sounds in stops))
        together = _heard(ears, rooms, words, "a talker", 0, lead_s=0.0)
        outcomes = (is_right(sounds, word) for word, _, sounds in together)
        yield rate(f"{rooms.name}, over a talker as loud who starts at the same time", outcomes)


def said(run: Run, words: Sequence[str]) -> list[tuple[str, Array]]:
    """Unheard clips of the words in turn."""
    commands = SpeechCommands(run.data)
    clips = {word: itertools.cycle(run.some(commands.held_out(word, run.part), None)) for word in words}
    turns = itertools.islice(itertools.cycle(words), run.count or TRIALS)
    return [(word, read_mono(next(clips[word]))) for word in turns]


def is_right(sounds: list[Sound], word: str) -> bool:
    """The command once, and no other."""
    return [sound.label for sound in sounds] == [word]


def level_name(below_db: float) -> str:
    return f"{below_db:g} dB down" if below_db else "as loud"


def _heard(
    ears: Ears, rooms: NoisyRooms, words: list[tuple[str, Array]], other: Other, below_db: float, lead_s: float = LEAD_S
) -> Iterator[tuple[str, Scene, list[Sound]]]:
    for trial, (word, clip) in enumerate(progress(words, rooms.name)):
        scene = rooms.scene(clip, other, below_db, trial, lead_s, word_in(clip, 25))
        yield word, scene, ears.commands(scene.samples, rooms.array)


def _placed(heard: Iterable[tuple[str, Scene, list[Sound]]]) -> Iterator[bool]:
    """For each time that the word was obeyed."""
    for word, scene, sounds in heard:
        for bearing in (sound.bearing for sound in sounds if sound.label == word):
            yield error_deg(bearing.azimuth_rad if bearing else None, scene.azimuth_rad) <= CONFIDENT_WITHIN_DEG
