"""Windows of audio for the models of everyday sounds: labelled clips, among sounds that must not be named."""

from pathlib import Path

import numpy as np
import soxr

from soundrobot.audio.files import audio_in, read_mono
from soundrobot.audio.levels import audible_spans, frame_powers, noise_at, rms
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets import librispeech
from soundrobot.datasets.event_sets import AUDIBLE_DB, LONGEST_PAUSE_S
from soundrobot.datasets.noise import noise_files
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.sounds.event_model import FRAME_SAMPLES, WINDOW_FRAMES, WINDOW_SAMPLES
from soundrobot.training.augmentation import Augmenter
from soundrobot.training.sounds.odd_sounds import odd_sound

OTHER = -1
_EVENTS_THEMSELVES = {"rain", "fireplace"}
_CLIPS_OF_A_WORD = 120
_PEAKED = 100


class EventWindows:
    def __init__(self, data: Path, rng: np.random.Generator) -> None:
        self._rng = rng
        noises = {path.stem: read_mono(path) for path in noise_files(data, test=False)}
        self._noises = [noise for name, noise in noises.items() if name not in _EVENTS_THEMSELVES]
        self._read = [read_mono(path) for path in librispeech.utterances(data, test=False)]
        words = SpeechCommands(data).training.values()
        self._words = [read_mono(path) for clips in words for path in clips[:_CLIPS_OF_A_WORD]]
        self._notes = [read_mono(path) for path in audio_in(data / "nsynth")]
        self._augmenter = Augmenter(self._noises, self._read, rng)

    def draw(self, events: list[tuple[Array, int]]) -> tuple[Array, Array]:
        """A window that holds part of each recording, and the class that can be heard in each of its frames."""
        rng = self._rng
        classes = np.full(WINDOW_SAMPLES, OTHER)
        window = self._background([recording for recording, _ in events])
        clean = rng.random() < 0.33
        others = [(self.other_sound()[0], OTHER) for _ in range(rng.random() < (0.15 if events else 0.8))]
        for recording, label in [*others, *(self._or_impostor(*event) for event in events)]:
            sound, audible = self._excerpt(recording)
            if not audible.any():
                continue
            if rng.random() < 0.6:
                sound = self._augmenter.coloured(np.pad(sound, (0, samples_in(0.2))), reverberant=rng.random() < 0.5)
                audible = np.pad(audible, (0, samples_in(0.2)))
            over_db = rng.uniform(35, 80) if clean else rng.triangular(-2, 8, 30)
            first = self._place(audible)
            window += _pasted(sound * np.float32(10 ** (over_db / 20) / rms(sound[audible])), first)
            classes[_pasted(audible, first)] = label
        return window, classes[FRAME_SAMPLES // 2 :: FRAME_SAMPLES][:WINDOW_FRAMES]

    def _or_impostor(self, recording: Array, label: int) -> tuple[Array, int]:
        """A cry that is played backwards and far too fast is some other creature's. Rain would still be rain."""
        usual, peak = np.quantile(frame_powers(recording), [0.3, 0.98])
        if peak <= _PEAKED * usual or self._rng.random() > 0.16:
            return recording, label
        return soxr.resample(recording[::-1], 2 ** self._rng.uniform(0.6, 1.6), 1, "QQ"), OTHER

    def _background(self, events: list[Array]) -> Array:
        """At a level of one."""
        rng = self._rng
        augmenter = self._augmenter
        noise = self._played(augmenter.noise(2 * WINDOW_SAMPLES))
        if rng.random() < 0.4:
            noise = noise + noise_at(self._crowd(), rng.uniform(-20, 5), rms(noise))
        if events and rng.random() < 0.12:
            # A hum with the event's own spectrum leaves only its level and its texture to mark it by.
            spectrum = np.abs(np.fft.rfft(augmenter.excerpt(events, WINDOW_SAMPLES)))
            smooth = np.convolve(spectrum, np.ones(101), "same") * np.fft.rfft(rng.normal(size=WINDOW_SAMPLES))
            noise = noise + noise_at(np.fft.irfft(smooth), rng.uniform(-12, 5), rms(noise))
        if rng.random() < 0.15:
            # A motor starts, or stops.
            after = noise[rng.integers(WINDOW_SAMPLES) :]
            after += noise_at(augmenter.noise(WINDOW_SAMPLES), rng.uniform(-25, 0), rms(noise))[: len(after)]
            noise = noise[:: rng.choice([-1, 1])]
        return np.asarray(noise / rms(noise) * (rng.random() > 0.06), np.float32)

    def _crowd(self) -> Array:
        """Many people far away, with clatter and music."""
        rng = self._rng
        excerpt = self._augmenter.excerpt
        talkers = [excerpt(self._read, 2 * WINDOW_SAMPLES) for _ in range(rng.integers(4, 24))]
        crowd = np.sum([talker * np.float32(rng.lognormal(0, 0.5) / rms(talker)) for talker in talkers], axis=0)
        for others in (self._noises, self._noises, self._notes):
            crowd += noise_at(excerpt(others, len(crowd)), rng.uniform(0, 25), rms(crowd))
        return self._augmenter.coloured(self._played(crowd, octaves=0.25), reverberant=True)

    def _played(self, noise: Array, octaves: float = 0.9) -> Array:
        """Faster or slower, a few noises stand for many. Takes two windows, and gives one."""
        speed = 2 ** self._rng.uniform(-octaves, octaves)
        played: Array = soxr.resample(noise[: int(speed * WINDOW_SAMPLES) + 8], speed, 1, "QQ")[:WINDOW_SAMPLES]
        return played

    def noise(self, length: int) -> Array:
        """A crowd, or a room's other noises."""
        return np.resize(self._crowd(), length) if self._rng.random() < 0.6 else self._augmenter.noise(length)

    def other_sound(self) -> tuple[Array, bool]:
        """With whether it is speech."""
        rng = self._rng
        kinds = [self._read, self._words, self._notes, self._noises, None]
        kind = rng.choice(len(kinds), p=[0.3, 0.25, 0.08, 0.1, 0.27])
        if (recordings := kinds[kind]) is None:
            return odd_sound(rng), False
        recording = recordings[rng.integers(len(recordings))]
        return self._augmenter.excerpt([recording], min(len(recording), samples_in(5))), bool(kind < 2)

    def as_recorded(self, sound: Array) -> Array:
        """Through a random room and microphone, with a little noise."""
        heard = self._augmenter.coloured(sound, reverberant=self._rng.random() < 0.4)
        recorded: Array = heard + noise_at(self._augmenter.noise(len(sound)), self._rng.uniform(15, 70), rms(heard))
        return recorded

    def _excerpt(self, recording: Array) -> tuple[Array, Array]:
        """Faster or slower, and often cut short. Also gives where it can be heard."""
        rng = self._rng
        sound = soxr.resample(recording, SAMPLE_RATE * 2 ** rng.triangular(-0.3, 0, 0.3), SAMPLE_RATE, "QQ")
        powers = frame_powers(sound).astype(float) + 1e-20
        if rng.random() < 0.6:
            length = samples_in(rng.uniform(0.4, 3.0))
            middle = samples_in(rng.choice(len(powers), p=powers / powers.sum()) / 100)
            sound = sound[max(0, middle - int(length * rng.random())) :][:length]
        audible = np.zeros(len(sound), bool)
        for span in audible_spans(sound, powers.max() * 10 ** (-AUDIBLE_DB / 10) + 1e-16, LONGEST_PAUSE_S):
            audible[span] = True
        return sound, audible

    def _place(self, audible: Array) -> int:
        """Where the sound starts, so that some of what can be heard is in the window."""
        spare = len(audible) - WINDOW_SAMPLES
        first = int(self._rng.integers(WINDOW_SAMPLES) - self._rng.choice(np.flatnonzero(audible)))
        return int(np.clip(first, -spare, 0)) if spare > 0 and self._rng.random() < 0.6 else first


def _pasted(values: Array, first: int) -> Array:
    window = np.zeros(WINDOW_SAMPLES, values.dtype)
    part = values[max(0, -first) : WINDOW_SAMPLES - first]
    window[max(0, first) :][: len(part)] = part
    return window
