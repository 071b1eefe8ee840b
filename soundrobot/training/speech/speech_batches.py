"""Batches of real and synthetic speech for the word encoder."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr

from soundrobot.audio.features import LogMelSettings
from soundrobot.audio.files import audio_in, read_mono
from soundrobot.audio.levels import frame_powers, loud_span, rms
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets import librispeech
from soundrobot.datasets.esc50 import everyday_sounds
from soundrobot.datasets.noise import noise_files
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.training.augmentation import Augmenter
from soundrobot.training.speech.spliced_words import Splicer
from soundrobot.training.speech.synthetic_words import pronounce, synthetic_clips
from soundrobot.training.speech.word_times import word_times

NO_CLASS = -1
_FRAMES, _FRAME_SHARES = (72, 88, 104, 128, 200), (0.25, 0.35, 0.25, 0.1, 0.05)
_FEWEST_CLIPS_OF_A_CLASS = 5


@dataclass(frozen=True)
class Speech:
    samples: Array
    phonemes: str


@dataclass(frozen=True)
class Batch:
    features: Array
    phonemes: list[str]
    classes: list[int]


class SpeechBatches:
    """The sources are `recorded`, `spliced`, `read`, each synthesizer, and the wordless `other` and `everyday`."""

    def __init__(
        self,
        data: Path,
        work: Path,
        synthetic: list[Path],
        sources: set[str],
        held_back_words: tuple[str, ...],
        features: LogMelSettings,
        seed: int,
    ) -> None:
        self._rng = np.random.default_rng(seed)
        self._features = features
        recorded = SpeechCommands(data).training
        files = {
            name: [clip for folder in synthetic for clip in synthetic_clips(folder, name)]
            for name in sorted(sources - {"recorded", "spliced", "read", "other", "everyday"})
        }
        files["recorded"] = [
            (word, path) for word in recorded if word not in held_back_words for path in recorded[word]
        ]
        self._clips = {name: _load(clips, name) for name, clips in files.items()}
        spliceable = self._clips["recorded"] if "spliced" in sources else []
        self._splicer = Splicer(((clip.samples, clip.phonemes) for clip in spliceable), self._rng)
        utterances = librispeech.utterances(data, test=False)
        times = word_times(utterances, work / "word_times.json")
        self._read = [(read_mono(path), times[path.stem]) for path in utterances]
        self._read_starts = [
            (number, start) for number, (_, words) in enumerate(self._read) for start in range(len(words))
        ]
        noises = [read_mono(path) for path in noise_files(data, test=False)]
        self._other = [noises, [read_mono(path)[: samples_in(1)] for path in audio_in(data / "nsynth")]]
        self._everyday = (
            [read_mono(path) for path in everyday_sounds(data, "training")] if "everyday" in sources else []
        )
        self._augmenter = Augmenter(noises, [speech for speech, _ in self._read], self._rng)
        counts = Counter(pronounce(word) for clips in files.values() for word, _ in clips)
        frequent = sorted(sound for sound, count in counts.items() if count >= _FEWEST_CLIPS_OF_A_CLASS)
        self.classes = {sound: number for number, sound in enumerate(frequent)}
        # Rare recorded words are drawn more often than their number alone would give.
        weights = np.array([max(len(recorded[word]), 100) ** -0.6 for word, _ in files["recorded"]])
        self._recorded_bounds = np.cumsum(weights) / weights.sum()

    def draw(self, size: int, shares: dict[str, float], snr_db: tuple[float, float, float]) -> Batch:
        frames = int(self._rng.choice(_FRAMES, p=_FRAME_SHARES))
        sources = self._rng.choice(list(shares), size, p=list(shares.values()))
        examples = [self._example(source, frames * self._features.hop_samples) for source in sources]
        # Synthetic and read words are quicker than a word said alone.
        features = [
            self._augmenter.features(
                example.samples, self._features, frames, 1.15 if source in ("recorded", "spliced") else 1.55, snr_db
            )
            for example, source in zip(examples, sources, strict=True)
        ]
        phonemes = [example.phonemes for example in examples]
        return Batch(np.stack(features), phonemes, [self.classes.get(sounds, NO_CLASS) for sounds in phonemes])

    def _example(self, source: str, window: int) -> Speech:
        rng = self._rng
        if source == "other":
            return self._not_speech(window)
        if source == "everyday":
            return self._everyday_sound(window)
        if source == "spliced":
            return Speech(*self._splicer.word())
        if source == "read":
            return self._read_words(int(window * rng.uniform(0.35, 0.95)))
        word = self._word(source)
        room = window - len(word.samples)
        if room > samples_in(0.35) and rng.random() < (0.8 if window > samples_in(1.2) else 0.1):
            in_speech = source == "recorded" or rng.random() < 0.3
            before, after = (self._read_words(room // 2) if in_speech else self._word(source) for _ in range(2))
            phrases = [[before, word, after], [before, word], [word, after]]
            fitting = [parts for parts in phrases if sum(len(part.samples) for part in parts) < window]
            if fitting:
                return self._joined(fitting[rng.integers(len(fitting))])
        return word

    def _word(self, source: str) -> Speech:
        clips = self._clips[source]
        if source == "recorded":
            return clips[int(np.searchsorted(self._recorded_bounds, self._rng.random()))]
        return clips[int(self._rng.integers(len(clips)))]

    def _read_words(self, longest: int) -> Speech:
        while True:
            number, first = self._read_starts[self._rng.integers(len(self._read_starts))]
            speech, words = self._read[number]
            run = [
                word for word in words[first : first + 8] if word[2] - words[first][1] <= max(longest, samples_in(0.3))
            ]
            texts = tuple(text for text, _, _ in run if text)
            if run and len(texts) == len(run) and run[-1][2] - run[0][1] > samples_in(0.15):
                return Speech(speech[run[0][1] : run[-1][2]], "".join(map(pronounce, texts)))

    def _not_speech(self, window: int) -> Speech:
        length = int(window * self._rng.uniform(0.1, 0.9))
        sound = self._augmenter.excerpt(self._other[self._rng.integers(len(self._other))], length)
        return Speech(sound * np.exp(np.linspace(0, -self._rng.uniform(0, 5), length, dtype=np.float32)), "")

    def _everyday_sound(self, window: int) -> Speech:
        """Played faster or slower, a few animals stand for many."""
        rng = self._rng
        recording, speed = self._everyday[rng.integers(len(self._everyday))], 2 ** rng.triangular(-1.4, 0, 0.8)
        powers = frame_powers(recording).astype(float) + 1e-12
        length = int(window * speed * rng.uniform(0.25, 0.9))
        start = max(
            0, samples_in(rng.choice(len(powers), p=powers / powers.sum()) / 100) - int(length * rng.uniform(0.1, 0.6))
        )
        return Speech(soxr.resample(recording[start : start + length], SAMPLE_RATE * speed, SAMPLE_RATE, "LQ"), "")

    def _joined(self, parts: list[Speech]) -> Speech:
        rng = self._rng
        levelled = [part.samples * np.float32(rng.uniform(0.7, 1.4) / rms(part.samples)) for part in parts]
        spaced = [np.pad(samples, (0, int(rng.integers(samples_in(0.05))))) for samples in levelled]
        return Speech(np.concatenate(spaced), "".join(part.phonemes for part in parts))


def _load(clips: list[tuple[str, Path]], source: str) -> list[Speech]:
    loaded = []
    for word, path in progress(clips, f"Reading {source} words"):
        samples = read_mono(path)
        span = loud_span(samples, 28)
        loaded.append(
            Speech(samples[max(0, span.start - samples_in(0.1)) : span.stop + samples_in(0.12)], pronounce(word))
        )
    return loaded
