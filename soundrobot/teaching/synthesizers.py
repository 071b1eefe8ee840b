"""Optional programs that spell and speak typed words."""

import itertools
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from soundrobot.audio.files import read_mono, write_audio
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array
from soundrobot.recognition.speech.phonemes import from_arpabet, from_ipa
from soundrobot.recognition.taught import fingerprint

# Flite's voices, which training never uses: each at three pitches, and then at three speeds
MANNERS = tuple(itertools.product((1.0, 0.85, 1.25), (1.0, 0.85, 1.2), ("slt", "rms", "awb", "kal16")))


def spell(word: str) -> str:
    """A word's phonemes by the rules of English. Empty without eSpeak NG."""
    if not shutil.which("espeak-ng"):
        return ""
    said = subprocess.run(
        ["espeak-ng", "-q", "--ipa", "-v", "en-us"], input=word.encode(), capture_output=True, check=True
    )
    return from_ipa(said.stdout.decode())


def can_speak() -> bool:
    return shutil.which("flite") is not None


def require_voices() -> None:
    if not can_speak():
        raise SoundrobotError("Speaking a text needs Flite: `sudo apt install flite`.")


def phonemes_spoken(text: str) -> str:
    """What Flite says for it, which may not be what the lexicon expects."""
    said = subprocess.run(["flite", "-ps", "-t", f"{text} ", "-o", "none"], capture_output=True, check=True)
    return from_arpabet(said.stdout.decode().split())


def speak(text: str, manner: tuple[float, float, str] = MANNERS[0]) -> Array:
    stretch, shift, voice = manner
    options = ["-voice", voice, "--setf", f"duration_stretch={stretch}", "--setf", f"f0_shift={shift}"]
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        subprocess.run(["flite", *options, "-t", f"{text} ", "-o", file.name], check=True)
        return read_mono(Path(file.name))


def spoken(text: str) -> Iterator[Array]:
    return (speak(text, manner) for manner in MANNERS)


def file_saying(text: str) -> Path:
    if not can_speak():
        samples = [
            *paths.shipped_names("resource/sounds", ".flac"),
            *paths.shipped_names("resource/sentences", ".flac"),
        ]
        raise SoundrobotError(
            f"Saying '{text}' needs Flite (`sudo apt install flite`), or a recording of it. "
            f"These need neither: {', '.join(samples).replace('-', ' ')}."
        )
    path = paths.cache_folder() / f"said-{fingerprint(text.encode(errors='replace'))}.wav"
    write_audio(path, [np.round(30_000 * speak(text)[:, None]).astype(np.int16)], channels=1)
    return path
