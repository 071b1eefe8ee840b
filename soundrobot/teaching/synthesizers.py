"""Optional programs that help with typed words."""

import itertools
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from soundrobot.audio.files import read_mono
from soundrobot.core.types import Array
from soundrobot.recognition.speech.phonemes import from_ipa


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


def spoken(phrase: str) -> Iterator[Array]:
    """By Flite, which training never uses: four voices, at three pitches and then three speeds."""
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        for stretch, shift, voice in itertools.product(
            (1.0, 0.85, 1.25), (1.0, 0.85, 1.2), ("slt", "rms", "awb", "kal16")
        ):
            manner = ["-voice", voice, "--setf", f"duration_stretch={stretch}", "--setf", f"f0_shift={shift}"]
            subprocess.run(["flite", *manner, "-t", f"{phrase} ", "-o", file.name], check=True)
            yield read_mono(Path(file.name))
