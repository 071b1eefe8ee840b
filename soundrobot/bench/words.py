"""The default vocabulary as shipped, on clean clips."""

import itertools
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import frame_powers, rms
from soundrobot.bench.run import Run
from soundrobot.bench.scenes import Word, sound_of_word
from soundrobot.core.commands import SHAPES
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, mean_of_rates, rate

_CLIPS_OF_ANOTHER_WORD = 150


def measure(run: Run, tested: Collection[str] | None = None) -> Iterator[Figure]:
    commands, recognizer, rng = SpeechCommands(run.data), load_recognizer(run.settings), run.rng()
    known = {phrase: sound for sound in load_vocabulary(run.settings.vocabulary) for phrase in sound.phrases}

    def heard(clip: Array) -> list[Sound]:
        block = AudioBlock(with_its_own_floor(clip, rng)[:, None], 0.0)
        return list(Hearing(run.settings, recognizer=recognizer).listen([block]))

    def is_right(clip: Array, word: str) -> bool:
        sounds = heard(clip)
        once = sound_of_word(sounds, Word.of(np.pad(clip, (SAMPLE_RATE, 0)))) is not None
        return once and [sound.label for sound in sounds if sound.label] == [known[word].label]

    def recognized(name: str, word: str, clips: Iterator[Array]) -> Figure:
        return rate(name, (is_right(clip, word) for clip in progress(clips, name)))

    human = [
        recognized(word, word, map(read_mono, run.some(commands.unheard(word), run.count)))
        for word in tested or known
        if word in commands.words
    ]
    yield from human
    yield mean_of_rates("Mean over these words", human)
    synthetic = {
        word: recognized(f"{word}, from Flite", word, itertools.islice(_flite(word), run.count))
        for word in known
        if word not in commands.words
    }
    yield from synthetic.values()
    if shapes := [figure for word, figure in synthetic.items() if word in SHAPES]:
        yield mean_of_rates("Mean over the shapes' names", shapes)
    wrong = {
        word: [
            any(sound.command for sound in heard(read_mono(clip)))
            for clip in run.some(commands.unheard(word), run.count or _CLIPS_OF_ANOTHER_WORD)
        ]
        for word in progress([word for word in commands.words if word not in known], "Other words")
    }
    yield rate("Wrong word accepted", itertools.chain(*wrong.values()))
    rates = [rate(word, outcomes) for word, outcomes in wrong.items()]
    yield mean_of_rates("The same, with each word counting equally", rates)
    worst = max(rates, key=lambda figure: figure.value)
    yield rate(f"The worst of them, '{worst.name}'", wrong[worst.name])


def with_its_own_floor(clip: Array, rng: np.random.Generator) -> Array:
    """Adds a second on each side: noise with the spectrum and level of the clip's quietest tenth of a second."""
    start = int(np.convolve(frame_powers(clip), np.ones(10), "valid").argmin()) * samples_in(0.01)
    quiet = clip[start : start + samples_in(0.1)]
    spectrum = np.abs(np.fft.rfft((quiet - quiet.mean()) * np.hanning(len(quiet)), 2 * SAMPLE_RATE))
    noise = np.fft.irfft(spectrum * np.exp(2j * np.pi * rng.random(len(spectrum))))
    before, after = np.split(noise * quiet.std() / rms(noise) + quiet.mean(), 2)
    return np.concatenate([before, clip, after], dtype=np.float32)


def _flite(word: str) -> Iterator[Array]:
    """Training never uses Flite. Four voices, at three speeds and three pitches."""
    if not shutil.which("flite"):
        raise SoundrobotError("Words with no human recordings are spoken by Flite: `sudo apt install flite`.")
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        for stretch, shift, voice in itertools.product(
            (1.0, 0.85, 1.25), (1.0, 0.85, 1.2), ("slt", "rms", "awb", "kal16")
        ):
            manner = ["-voice", voice, "--setf", f"duration_stretch={stretch}", "--setf", f"f0_shift={shift}"]
            subprocess.run(["flite", *manner, "-t", word, "-o", file.name], check=True)
            yield read_mono(Path(file.name))
