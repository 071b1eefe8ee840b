"""Real and synthetic speech for the encoder, each clip with its phonemes."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import soxr

from soundrobot.audio.files import audio_in, read_mono
from soundrobot.audio.levels import frame_powers, loud_span
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets import librispeech, speech_corpora
from soundrobot.datasets.esc50 import everyday_sounds
from soundrobot.datasets.noise import noise_files
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.speech.phonemes import from_ipa
from soundrobot.training.speech.spliced_words import Splicer
from soundrobot.training.speech.synthetic_words import LEXICON_WORDS, common_words, pronounce, synthetic_clips
from soundrobot.training.speech.voices import transcribe
from soundrobot.training.speech.word_times import word_times

SYNTHESIZERS = ("kokoro", "piper", "espeak")
_CORPORA = {
    "accented": speech_corpora.speechocean,
    "numbers": speech_corpora.an4,
    "foreign": speech_corpora.common_voice,
}
SOURCES = ("recorded", "spliced", "read", "other", "everyday", *SYNTHESIZERS, *_CORPORA)
_FEWEST_CLIPS_OF_A_CLASS = 4
_LONGEST_SENTENCE_S = 7.0
_NEAREST_IN_ENGLISH = str.maketrans({"a": "ɑ", "ɾ": "r", "ɲ": "nj", "ʎ": "lj", "β": "b", "ɣ": "ɡ", "y": "u", "ø": "ɚ"})


@dataclass(frozen=True)
class Speech:
    samples: Array
    phonemes: str


class SpeechSources:
    """Loads the sources that are named. `other` and `everyday` have no words."""

    def __init__(self, data: Path, work: Path, names: Collection[str], rng: np.random.Generator) -> None:
        self._rng = rng
        recorded = SpeechCommands(data).training
        words = {name: list(synthetic_clips(work / "synthetic", name)) for name in SYNTHESIZERS if name in names}
        words["recorded"] = [(word, path) for word, paths in recorded.items() for path in paths]
        self._clips = {name: _words(clips, name) for name, clips in words.items()}
        self._clips |= {name: _sentences(_CORPORA[name](data, "training"), name) for name in _CORPORA if name in names}
        self._splicer = Splicer(((clip.samples, clip.phonemes) for clip in self._clips["recorded"]), rng)
        # Rare recorded words are drawn more often than their number alone would give.
        weights = np.array([max(len(recorded[word]), 100) ** -0.6 for word, _ in words["recorded"]])
        self._recorded_bounds = np.cumsum(weights) / weights.sum()

        transcripts: dict[Path, list[str] | None] = {
            path: librispeech.transcript(path) for path in librispeech.utterances(data, test=False)
        }
        if (data / "resemblyzer").exists():
            transcripts |= dict.fromkeys(speech_corpora.more_readers(data, "training"))
        times = word_times(transcripts, set(common_words(LEXICON_WORDS)), work / "word_times.json")
        self._read = [(read_mono(path), times[path.stem]) for path in progress(transcripts, "Reading speech")]
        self._read_starts = [
            (number, start) for number, (_, timed) in enumerate(self._read) for start in range(len(timed))
        ]

        self.talk = [speech for speech, _ in self._read] + [clip.samples for clip in self._clips.get("foreign", [])]
        self.noises = [read_mono(path) for path in noise_files(data, test=False)]
        self.notes = [read_mono(path)[: samples_in(1)] for path in audio_in(data / "nsynth")]
        self.everyday = [read_mono(path) for path in everyday_sounds(data, "training")] if "everyday" in names else []
        counts = Counter(pronounce(word) for clips in words.values() for word, _ in clips)
        frequent = sorted(sound for sound, count in counts.items() if count >= _FEWEST_CLIPS_OF_A_CLASS)
        self.classes = {sound: number for number, sound in enumerate(frequent)}

    def draw(self, name: str, samples: int) -> Speech:
        """Read speech and wordless sounds are cut to at most `samples`. The others come as they are."""
        cut: dict[str, Callable[[], Speech]] = {
            "read": partial(self._read_words, samples),
            "other": partial(self._sound, self.notes if self._rng.random() < 0.5 else self.noises, samples),
            "everyday": partial(self._sound, self.everyday, samples),
            "spliced": lambda: Speech(*self._splicer.word()),
        }
        if name in cut:
            return cut[name]()
        clips = self._clips[name]
        if name == "recorded":
            return clips[int(np.searchsorted(self._recorded_bounds, self._rng.random()))]
        return clips[int(self._rng.integers(len(clips)))]

    def _read_words(self, longest: int) -> Speech:
        while True:
            number, first = self._read_starts[self._rng.integers(len(self._read_starts))]
            speech, words = self._read[number]
            start = words[first][1]
            run = [word for word in words[first : first + 30] if word[2] - start <= max(longest, samples_in(0.3))]
            texts = [text for text, _, _ in run if text]
            if run and len(texts) == len(run) and run[-1][2] - start > max(samples_in(0.15), 0.6 * longest):
                return Speech(speech[start : run[-1][2]], "".join(map(pronounce, texts)))

    def _sound(self, recordings: list[Array], longest: int) -> Speech:
        """Played faster or slower, a few animals stand for many."""
        rng = self._rng
        recording = recordings[rng.integers(len(recordings))]
        speed = 2 ** rng.triangular(-1.4, 0, 0.8)
        length = int(longest * speed * rng.uniform(0.25, 1))
        start = int(rng.integers(max(1, len(recording) - samples_in(5))))
        powers = frame_powers(recording[start : start + samples_in(5)]).astype(float) + 1e-12
        loud = start + samples_in(rng.choice(len(powers), p=powers / powers.sum()) / 100)
        first = max(0, loud - int(length * rng.uniform(0.1, 0.6)))
        return Speech(soxr.resample(recording[first : first + length], SAMPLE_RATE * speed, SAMPLE_RATE, "LQ"), "")


def _words(clips: list[tuple[str, Path]], source: str) -> list[Speech]:
    return [Speech(_trimmed(path), pronounce(word)) for word, path in progress(clips, f"Reading {source} words")]


def _sentences(sentences: list[speech_corpora.Transcribed], source: str) -> list[Speech]:
    loaded = [Speech(_trimmed(each.path), _phonemes(each)) for each in progress(sentences, f"Reading {source} speech")]
    return [each for each in loaded if len(each.samples) <= samples_in(_LONGEST_SENTENCE_S)]


def _phonemes(sentence: speech_corpora.Transcribed) -> str:
    if sentence.language == "en":
        return "".join(pronounce(word.strip('.,;:!?"')) for word in sentence.text.split())
    return from_ipa(transcribe(sentence.text, sentence.language).translate(_NEAREST_IN_ENGLISH))


def _trimmed(path: Path) -> Array:
    samples = read_mono(path)
    span = loud_span(samples, 28)
    return samples[max(0, span.start - samples_in(0.1)) : span.stop + samples_in(0.12)]
