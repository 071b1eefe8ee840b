import numpy as np
import pytest
from scenes import RATE, from_direction, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import audio_in, read_audio
from soundrobot.audio.framing import faults_in
from soundrobot.core.angles import for_people
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.localization.calibration import calibrate
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings

PAIR = load_array("stereo")
SQUARE = load_array("respeaker")


def replaced(samples, channel, level):
    broken = samples.copy()
    broken[:, channel] = np.random.default_rng(1).normal(0, level, len(samples))
    return broken


FAULTS = {
    "microphone 2 is dead": lambda samples: replaced(samples, 2, 0),
    "microphone 1 is dead": lambda samples: replaced(samples, 1, 1e-5),
    "microphone 2 gives only noise": lambda samples: replaced(samples, 2, 0.2),
    "microphone 0 is wired with its polarity inverted": lambda samples: samples * [-1, 1, 1, 1],
    "microphones 0 and 1 carry the same signal": lambda samples: with_noise(samples[:, [0, 0, 2, 3]], 1e-5),
}


def listen(samples, array, recognizer):
    hearing = Hearing(StackSettings(), array, recognizer)
    return list(hearing.listen([AudioBlock(samples, 0.0)])), hearing.localizer.fault


@pytest.mark.parametrize("cause", FAULTS)
def test_the_good_microphones_hear_and_place_a_word_and_the_bad_one_is_named(recognizer, cause):
    scene = FAULTS[cause](with_noise(from_direction(spoken("house", 1.0, "stop"), SQUARE.microphones_m, 60)))
    sounds, fault = listen(scene, SQUARE, recognizer)
    assert [sound.label for sound in sounds] == ["house", "stop"]
    assert cause in fault
    for bearing in (sound.bearing for sound in sounds):
        answers = [for_people(each) for each in (bearing.azimuth_rad, bearing.mirror_rad) if each is not None]
        assert pytest.approx(60, abs=5) in answers
    with pytest.raises(SoundrobotError, match=cause):
        calibrate(SQUARE, scene, scene)


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_channel_in_a_real_recording_gives_no_confident_wrong_bearing(data, recognizer, cause):
    recording = read_audio(audio_in(data / "arrays/respeaker/a180e20")[0])
    sounds, fault = listen(FAULTS[cause](recording), SQUARE, recognizer)
    assert sounds
    assert cause in fault
    placed = [sound.bearing for sound in sounds if sound.bearing and sound.bearing.confidence > 0.6]
    assert all(abs(for_people(bearing.azimuth_rad)) > 160 for bearing in placed)


def test_real_recordings_and_a_tone_that_arrives_in_opposite_phase_show_no_fault(data):
    assert not any(faults_in(read_audio(path), SQUARE) for path in audio_in(data / "arrays/respeaker"))
    tone = 0.2 * np.sin(2 * np.pi * 343 / 0.4 * np.arange(2 * RATE) / RATE)
    assert not faults_in(with_noise(from_direction(np.pad(tone, (RATE, 0)), PAIR.microphones_m, 90), 1e-4), PAIR)


@pytest.mark.parametrize(
    ("level", "cause"), [(0.001, "microphone 1 is dead"), (0.2, "microphone 1 gives only noise")], ids=["hiss", "roar"]
)
def test_one_of_a_pair_still_hears_stop_and_gives_no_bearing(recognizer, level, cause):
    scene = replaced(with_noise(from_direction(spoken("house", 1.5, "stop"), PAIR.microphones_m, 50)), 1, level)
    sounds, fault = listen(scene, PAIR, recognizer)
    assert (sounds[-1].label, sounds[-1].bearing) == ("stop", None)
    assert fault == f"there is no bearing, as {cause}"


def test_a_channel_that_is_mended_is_used_again():
    good = with_noise(from_direction(spoken("house"), SQUARE.microphones_m, 60))
    for cause in FAULTS.values():
        assert faults_in(cause(good), SQUARE)
        assert not faults_in(np.concatenate([cause(good), good, good]), SQUARE)


def test_a_noise_gates_last_bit_is_no_copy():
    word = from_direction(spoken("house"), PAIR.microphones_m, 150)
    flicker = np.random.default_rng(0).integers(0, 2, (len(word), 1))
    assert not faults_in((np.rint(word * 2**15) + flicker) / 2**15, PAIR)


def test_audio_that_is_all_zero_is_named(recognizer):
    assert "all zero" in listen(np.zeros((RATE, 4)), SQUARE, recognizer)[1]
