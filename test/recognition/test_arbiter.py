"""Each sound is reported once."""

import numpy as np
from scenes import sample, silence, with_noise

from soundrobot import Hearing, StackSettings
from soundrobot.core.records import AudioBlock


def test_a_call_that_is_not_understood_in_the_same_breath_is_reported_once(recognizer):
    words = [sample(word) for word in ("marvin", "five", "bed")]
    said = np.concatenate([silence(1.2), *words, silence(5)])
    sounds = list(Hearing(StackSettings(), None, recognizer).listen([AudioBlock(with_noise(said)[:, None], 0.0)]))
    assert [(sound.label, sound.not_understood) for sound in sounds] == [("marvin", False), (None, True)]
