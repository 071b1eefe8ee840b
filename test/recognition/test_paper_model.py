"""`--model paper`, whose concept comes from the sound itself."""

import json
from dataclasses import replace

import numpy as np
import pytest
import scipy.fft
from scenes import sample, soundrobot, spoken, with_noise

from soundrobot.audio.features import MfccSettings, log_mel, mfcc
from soundrobot.bench.driving.course import Course
from soundrobot.core.commands import STOP, Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.graph.json_records import from_json, to_json
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings
from soundrobot.sim.episodes import run_typed
from soundrobot.sim.scenery import layouts

PAPER = StackSettings(model="paper")


def heard(*parts):
    return list(Hearing(PAPER).listen([AudioBlock(with_noise(spoken(*parts))[:, None], 0.0)]))


def test_mfccs_are_the_cosine_transform_of_the_loudest_second_padded_with_zeros():
    settings = MfccSettings()
    word = with_noise(sample("dog"))
    expected = scipy.fft.dct(log_mel(word, settings).T, norm="ortho")
    features = mfcc(word, settings)
    assert features.shape == (100, 40)
    assert features[: len(expected), 1:] == pytest.approx(expected[:, 1:], abs=1e-4)
    assert not features[len(expected) :].any()
    late = mfcc(with_noise(spoken(3.0, "dog")), settings)
    assert late[:, 0].max() == pytest.approx(features[:, 0].max(), abs=0.3)


def test_only_its_own_words_get_a_concept_and_stop_and_rejection_still_work():
    dog, other, stop = heard("dog", 1.5, "left", 1.5, "stop")
    assert (str(dog.command), len(dog.concept.values)) == ("go_to sphere", 64)
    assert (other.command, other.concept) == (None, None)
    assert (stop.command, stop.concept) == (STOP, None)
    assert from_json(Sound, to_json(dog)) == dog


@pytest.mark.parametrize(("model_id", "reached"), [(None, "cone"), ("another model", "cube")])
def test_the_concept_steers_and_not_the_label_unless_another_model_made_it(model_id, reached):
    (bird,) = heard("bird")
    concept = replace(bird.concept, model_id=model_id or bird.concept.model_id)
    mislabelled = replace(bird, command=Command.parse("go_to cube"), concept=concept)
    with Course(PAPER) as course:
        rng = np.random.default_rng(0)
        assert run_typed(*course.episode(layouts.arena(rng), rng), mislabelled, 12)[1].reached == reached


def test_a_vocabulary_that_contradicts_the_model_is_refused():
    vocabulary = json.dumps({"sounds": {"dog": {"words": "dog", "command": "go_to cone"}}})
    with pytest.raises(SoundrobotError, match="learnt that 'dog' means `go_to sphere`"):
        Hearing(StackSettings(model="paper", vocabulary=vocabulary))


def test_the_graph_drives_by_it():
    ran = soundrobot("sim", "--model", "paper", "--say", "dog", "--json")
    assert json.loads(ran.stdout)["reached"] == "sphere", ran.stderr
