"""The word encoder and its pronouncing lexicon."""

import difflib
import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from soundrobot.audio.features import DB_A_UNIT, LogMelSettings, log_mel
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.models import ModelFolder
from soundrobot.core.settings import validate
from soundrobot.core.types import Array
from soundrobot.recognition.speech.ctc import PhonemeTree

LEXICON = "lexicon.txt"
FRAME_S = 0.02
_COMMON_WORDS = 3000


@dataclass(frozen=True)
class Encoding:
    frames: Array  # Each phoneme's probability, as (frame, phoneme)
    embedding: Array  # A unit vector, which is alike for the same word
    hiss_db: float  # The background at about 4.5-7 kHz, against the clip's peak


class Encoder:
    def __init__(self, name: str | Path = "encoder") -> None:
        folder = ModelFolder.find(name, "encoder")
        self.id = folder.id
        self._features = validate(LogMelSettings, folder.manifest["features"], folder.path)
        self._session = folder.session()
        entries = (folder.path / LEXICON).read_text(encoding="utf-8").split()
        self.lexicon = dict(zip(entries[::2], entries[1::2], strict=True))  # The most frequent words first
        # By pronunciation, the words that it guesses when in doubt: the usual `embedding`, and the `least` cosine
        self.guessed: dict[str, dict[str, Any]] = folder.manifest.get("guessed", {})

    @cached_property
    def common_words(self) -> PhonemeTree:
        return PhonemeTree(list(dict.fromkeys(itertools.islice(self.lexicon.values(), _COMMON_WORDS))))

    def encode(self, clip: Array) -> Encoding:
        mel = log_mel(clip, self._features)
        log_probabilities, embeddings = self._session.run(None, {"log_mel": mel[None]})
        highs = np.sort(mel[round(0.8 * len(mel)) : round(0.95 * len(mel))].mean(axis=0))
        hiss_db = DB_A_UNIT * float(highs[len(highs) // 4] - mel.max())
        return Encoding(np.exp(log_probabilities[0].astype(float)), embeddings[0], hiss_db)

    def pronounce(self, phrase: str, spellings: Mapping[str, str]) -> str:
        """`spellings` has the phonemes of words that the lexicon lacks."""
        for word in words_in(phrase):
            if word not in self.lexicon and word not in spellings:
                similar = difflib.get_close_matches(word, self.lexicon, 3)
                raise SoundrobotError(
                    f"The word '{word}' is not among the {len(self.lexicon):,} English words of the lexicon"
                    f"{', unlike ' + ', '.join(similar) if similar else ''}. "
                    "If it is spelt as you meant, `soundrobot teach` works it out, with `sudo apt install espeak-ng`."
                )
        return "".join(spellings.get(word) or self.lexicon[word] for word in words_in(phrase))


def words_in(phrase: str) -> list[str]:
    return re.findall(r"[\w']+", phrase.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")) or [phrase]
