"""What a sound that is never twice the same still keeps in time: its length, and whether its pitch rises or falls."""

from collections.abc import Sequence

import numpy as np

from soundrobot.core.settings import Settings
from soundrobot.core.types import samples_in
from soundrobot.recognition.utterance import LONGEST_S, Utterance

_LENGTH_FACTOR = 3.0
_ECHO_S = 0.7
_CLEAR_SEMITONES = 1.5
_FEWEST_TO_SHOW_A_GLIDE = 3
_SPECTRUM_SAMPLES = 2**14
_LOWEST_BIN = 200


class Outline(Settings):
    shortest_s: float
    longest_s: float
    glide: int  # 1 if the pitch of every example rises, -1 if it falls, or else 0

    @classmethod
    def of(cls, examples: Sequence[Utterance]) -> "Outline":
        lengths_s = [each.duration_s for each in examples]
        glides = np.array([_glide_semitones(each) for each in examples])
        glide = int(all(glides > _CLEAR_SEMITONES)) - int(all(glides < -_CLEAR_SEMITONES))
        return cls(
            shortest_s=min(lengths_s),
            longest_s=max(lengths_s),
            glide=glide if len(examples) >= _FEWEST_TO_SHOW_A_GLIDE else 0,
        )

    def admits(self, heard: Utterance) -> bool:
        # Takes that all go on for seconds do not show how long the sound is.
        shortest_s = min(self.shortest_s, LONGEST_S) / _LENGTH_FACTOR
        is_too_long = self.longest_s < LONGEST_S and heard.duration_s > _LENGTH_FACTOR * self.longest_s + _ECHO_S
        if heard.duration_s < shortest_s or is_too_long:
            return False
        return not self.glide or self.glide * _glide_semitones(heard) > 0


def _glide_semitones(utterance: Utterance) -> float:
    """From the strongest frequency of its first third to that of its last."""
    sound = utterance.clip[samples_in(utterance.lead_s) :][: samples_in(min(utterance.duration_s, LONGEST_S))]
    first, _, last = (
        _LOWEST_BIN + np.abs(np.fft.rfft(part, _SPECTRUM_SAMPLES, axis=0))[_LOWEST_BIN:].sum(axis=1).argmax()
        for part in np.array_split(sound, 3)
    )
    return float(12 * np.log2(last / first))
