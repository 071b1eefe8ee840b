"""The search and its doubts, on frames that say known phonemes."""

import itertools

import numpy as np
import pytest

from soundrobot.recognition.speech.ctc import align, probability
from soundrobot.recognition.speech.phonemes import BLANK, PHONEMES, to_ids


@pytest.fixture
def frames_of(recognizer):
    def frames(text, clear=0.97):
        """Each phoneme is one frame, with two blanks after it."""
        phonemes = "".join(recognizer.models.encoder.lexicon[word] for word in text.split())
        said = [BLANK] * 10 + [each for phoneme in to_ids(phonemes) for each in (phoneme, BLANK, BLANK)] + [BLANK] * 10
        table = np.full((len(said), len(PHONEMES)), 1e-5)
        table[range(len(said)), said] = clear
        return table / table.sum(axis=1, keepdims=True)

    return frames


def commands(heard):
    return [str(command) for command in heard.meaning.commands] if heard.meaning else []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("marvin please turn right and then go forward two metres", ["turn -90", "drive 2"]),
        ("go forward for two metres", ["drive 2"]),
        ("marvin could you please not turn right and then go forward two metres", []),
        ("marvin could you please turn right and then go to the tube", []),
        ("turn left tomorrow", []),
        ("turn off", []),
    ],
)
def test_every_word_must_be_heard_and_no_other(recognizer, frames_of, text, expected):
    heard = recognizer.decoder.decode(frames_of(text))
    assert commands(heard) == expected
    assert bool(heard.reason) == (not expected)


def test_an_unclear_number_is_refused_and_gets_no_default(recognizer, frames_of):
    forty, fifty = (frames_of(f"turn left {tens} degrees") for tens in ("forty", "fifty"))
    heard = recognizer.decoder.decode((forty + fifty) / 2)
    assert heard.meaning is None
    assert "too like" in heard.reason


def test_what_may_be_stop_is_never_a_move(recognizer, frames_of):
    heard = recognizer.decoder.decode(0.45 * frames_of("stop") + 0.55 * frames_of("sphere"))
    assert commands(heard) in ([], ["stop"])


def test_the_start_of_a_sentence_is_known_to_be_unfinished(recognizer, frames_of):
    assert recognizer.decoder.decode(frames_of("marvin go to the")).unfinished
    assert not recognizer.decoder.decode(frames_of("it is raining")).unfinished


def test_the_wake_word_is_found_inside_other_speech(recognizer, frames_of):
    assert recognizer.decoder.wake_word_in(frames_of("and so i said marvin is here")).text == "marvin"
    assert recognizer.decoder.wake_word_in(frames_of("and so i said carving is here")) is None


def test_the_alignment_is_the_best_of_every_path():
    frames = np.full((6, len(PHONEMES)), 1e-12)
    frames[:, :3] = np.random.default_rng(1).dirichlet(np.ones(3), 6)
    said = PHONEMES[1] * 2 + PHONEMES[2]
    paths = [
        frames[range(6), path].prod()
        for path in itertools.product(range(3), repeat=6)
        if "".join(PHONEMES[each] for each, _ in itertools.groupby(path) if each) == said
    ]
    best = [to_ids(said)[place] if place >= 0 else BLANK for place in align(frames, said)]
    assert frames[range(6), best].prod() == pytest.approx(max(paths))
    assert probability(frames, said) == pytest.approx(sum(paths))
