"""Speech synthesizers, each with as many different voices as it can be made to give."""

import io
import json
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
import onnx
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper.phonemize_espeak import EspeakPhonemizer

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.models import open_session
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in

_phonemizer = cache(EspeakPhonemizer)


class Voices(Protocol):
    def say(self, words: Sequence[str], rng: np.random.Generator) -> list[Array]:
        """One clip for each word."""


def transcribe(text: str, accent: str = "en-us") -> str:
    """IPA, with stress marks."""
    return "".join(symbol for sentence in _phonemizer().phonemize(accent, text) for symbol in sentence)


class Kokoro:
    """Blends Kokoro's voices into a new speaker for each call.

    Kokoro adds a vowel to a word said alone, so it reads a list, which is then cut.
    """

    _REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
    _RATE_HZ = 24_000
    _FRAME = samples_in(0.025)
    _SPELLING = (("aɪ", "I"), ("aʊ", "W"), ("eɪ", "A"), ("oʊ", "O"), ("əʊ", "Q"), ("ɔɪ", "Y"), ("tʃ", "ʧ"), ("dʒ", "ʤ"))
    _AMERICAN_SPELLING = (("ɜː", "ɜɹ"), ("ɚ", "əɹ"), ("ː", ""))

    def __init__(self, voices: Path) -> None:
        files = sorted(voices.glob("*.bin"))
        if not files:
            raise SoundrobotError(f"{voices} holds no Kokoro voice files (*.bin).")
        self._styles = np.stack([np.fromfile(file, np.float32).reshape(-1, 2, 128)[:128] for file in files])
        # English voices begin with a or b. The others lend foreign accents.
        shares = np.array([3.0 if file.name[0] in "ab" else 1.0 for file in files])
        self._shares = shares / shares.sum()
        tokenizer = Path(hf_hub_download(self._REPOSITORY, "tokenizer.json"))
        self._ids = json.loads(tokenizer.read_text(encoding="utf-8"))["model"]["vocab"]
        model = onnx.load(hf_hub_download(self._REPOSITORY, "onnx/model.onnx"))
        # Exposes each phoneme's duration.
        model.graph.output.append(onnx.helper.make_empty_tensor_value_info("/encoder/Clip_output_0"))
        self._session = open_session(model.SerializeToString())

    def say(self, words: Sequence[str], rng: np.random.Generator) -> list[Array]:
        british = rng.random() < 0.15
        spellings = [self._spell(word, british) for word in words]
        ids = [0, *(self._ids[symbol] for symbol in "... ".join(spellings) + "."), 0]
        inputs = {
            "input_ids": np.array([ids]),
            "style": np.concatenate([self._blend(min(len(ids), 127), part, rng) for part in (0, 1)])[None],
            "speed": np.array([rng.uniform(0.82, 1.05)], np.float32),
        }
        waveform, frames = self._session.run(None, inputs)
        speech = _resampled(waveform[0], self._RATE_HZ)
        starts = np.cumsum(frames).astype(int)[np.cumsum([len(spelling) + 4 for spelling in spellings[:-1]], dtype=int)]
        # The sound runs about three frames ahead of the durations.
        return np.split(speech, [self._quietest(speech, start - 5, start - 2) for start in starts])

    def _spell(self, word: str, british: bool) -> str:
        spelling = transcribe(word, "en-gb-x-rp" if british else "en-us")
        for ipa, symbol in self._SPELLING + (() if british else self._AMERICAN_SPELLING):
            spelling = spelling.replace(ipa, symbol)
        return "".join(symbol for symbol in spelling if symbol in self._ids)

    def _quietest(self, speech: Array, first_frame: int, end_frame: int) -> int:
        frames = speech[first_frame * self._FRAME : end_frame * self._FRAME].reshape(-1, self._FRAME)
        return int((first_frame + np.square(frames).sum(axis=1).argmin() + 0.5) * self._FRAME)

    def _blend(self, length: int, part: int, rng: np.random.Generator) -> Array:
        """Part 0 of a style is the timbre, part 1 the prosody."""
        first, second = self._styles[rng.choice(len(self._styles), 2, p=self._shares), length, part]
        blend: Array = first + np.float32(rng.uniform(-0.2, 0.5)) * (second - first)
        return blend


class _WordByWord(ABC):
    def say(self, words: Sequence[str], rng: np.random.Generator) -> list[Array]:
        return [self._say_word(word, rng) for word in words]

    @abstractmethod
    def _say_word(self, text: str, rng: np.random.Generator) -> Array: ...


class Piper(_WordByWord):
    _VOICES = ("en/en_US/ljspeech/medium/en_US-ljspeech-medium", "en/en_US/john/medium/en_US-john-medium")

    def __init__(self) -> None:
        self._voices = [
            (
                open_session(Path(hf_hub_download("rhasspy/piper-voices", f"{voice}.onnx"))),
                json.loads(Path(hf_hub_download("rhasspy/piper-voices", f"{voice}.onnx.json")).read_bytes()),
            )
            for voice in self._VOICES
        ]

    def _say_word(self, text: str, rng: np.random.Generator) -> Array:
        session, config = self._voices[rng.integers(len(self._voices))]
        ids = config["phoneme_id_map"]
        symbols = "^_" + "".join(f"{symbol}_" for symbol in transcribe(text) + ".") + "$"
        sequence = [ids[symbol][0] for symbol in symbols if symbol in ids]
        inputs = {
            "input": np.array([sequence]),
            "input_lengths": np.array([len(sequence)]),
            "scales": np.array([0.6, rng.uniform(1.0, 1.45), 0.6], np.float32),
        }
        return _resampled(session.run(None, inputs)[0].ravel(), config["audio"]["sample_rate"])


class Espeak(_WordByWord):
    _ACCENTS = ("en-us", "en-us", "en-us", "en-gb", "en-gb-x-rp", "en-gb-scotland", "en-029", "en-us-nyc")
    _VARIANTS = ("m1", "m2", "m3", "m4", "m5", "m6", "m7", "f1", "f2", "f3", "f4", "f5", "klatt", "klatt2", "klatt3")

    def _say_word(self, text: str, rng: np.random.Generator) -> Array:
        voice = f"{rng.choice(self._ACCENTS)}+{rng.choice(self._VARIANTS)}"
        options = ["-v", voice, "-s", str(rng.integers(115, 190)), "-p", str(rng.integers(25, 75))]
        wave = subprocess.run(["espeak-ng", *options, "--stdout"], input=text.encode(), capture_output=True, check=True)
        return _resampled(*soundfile.read(io.BytesIO(wave.stdout), dtype="float32"))


def _resampled(samples: Array, rate_hz: int) -> Array:
    resampled: Array = soxr.resample(samples, rate_hz, SAMPLE_RATE)
    return resampled
