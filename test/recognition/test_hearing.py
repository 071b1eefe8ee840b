import itertools

import numpy as np
import pytest
from scenes import RATE, bursts, from_direction, sample, silence, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import file_blocks, read_mono
from soundrobot.audio.levels import rms
from soundrobot.bench.speech.word_scenes import with_its_own_floor
from soundrobot.core import paths
from soundrobot.core.records import AudioBlock
from soundrobot.datasets import librispeech
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.speech.ctc import PhonemeTree
from soundrobot.recognition.speech.phonemes import PHONEMES
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings
from soundrobot.separation.front_end import FrontEnd


@pytest.fixture
def hear(recognizer):
    def listen(samples, block=800, array=None, lost=()):
        columns = samples.reshape(len(samples), -1)
        starts = [start for start in range(0, len(samples), block) if start // block not in lost]
        blocks = [AudioBlock(columns[start : start + block], start / RATE) for start in starts]
        return list(Hearing(StackSettings(), array, recognizer).listen(blocks))

    return listen


def labels(sounds):
    return [sound.label for sound in sounds if sound.label]


def commands(sounds):
    return [str(sound.command) for sound in sounds if sound.command]


@pytest.mark.parametrize(
    "known", [known for known in load_vocabulary("default") if known.phrases], ids=lambda known: known.label
)
def test_a_word_said_once_gives_exactly_its_command(hear, known):
    (sound,) = hear(with_noise(spoken(known.label)))
    assert (sound.label, sound.command) == (known.label, known.command)
    assert 1.1 < sound.start_s < sound.end_s < 1.3 + len(sample(known.label)) / RATE


@pytest.mark.parametrize("word", paths.shipped_names("resource/sounds", ".flac"))
def test_a_file_that_holds_nothing_but_the_word_is_heard(word):
    holding = [
        name
        for name in ("default", "driving", "blocks", "things")
        if any(word in sound.phrases for sound in load_vocabulary(name))
    ]
    settings = StackSettings(vocabulary=holding[0] if holding else f'{{"sounds": {{"{word}": {{"words": "{word}"}}}}}}')
    assert [sound.label for sound in Hearing(settings).listen([AudioBlock(sample(word)[:, None], 0.0)])] == [word]


@pytest.mark.parametrize("gain", [1e-3, 20])
def test_level_does_not_matter(hear, gain):
    assert labels(hear(np.clip(gain * with_noise(spoken("tree", 1, "stop")), -4, 4))) == ["tree", "stop"]


def test_block_size_does_not_matter(hear):
    array = load_array("stereo")
    samples = with_noise(from_direction(spoken("dog", 0.8, "cone"), array.microphones_m, -35))
    first, *others = [
        [
            (sound.label, round(sound.start_s, 4), round(sound.score, 4), round(sound.bearing.azimuth_rad, 4))
            for sound in sounds
        ]
        for sounds in (hear(samples, block, array) for block in (800, 137, len(samples)))
    ]
    assert [each[0] for each in first] == ["dog", "cone"]
    assert others == [first, first]


def test_a_command_inside_other_speech_does_not_count_but_stop_does(hear):
    assert commands(hear(with_noise(spoken("marvin", "house", "cylinder")))) == []
    assert commands(hear(with_noise(spoken("marvin", "stop", "cylinder")))) == ["stop"]


def test_the_last_word_of_talk_that_never_pauses_does_not_count(hear):
    """Two people talk over each other for long enough to lift the noise floor."""
    first = spoken("marvin", "cylinder", "sphere", "bird", "cone", "dog", "cube")
    second = np.resize(np.pad(spoken(1.1, "cube", "tree", "cylinder", "house", "dog"), (0, RATE)), len(first))
    echoes = np.random.default_rng(0).normal(0, 0.04, 5000) * np.exp(-np.arange(5000) / 900) + np.eye(1, 5000)[0]
    assert commands(hear(with_noise(np.convolve(first + second, echoes)))) == []


def test_stop_is_heard_over_a_motor_that_has_just_started(hear):
    time_s = np.arange(2 * RATE) / RATE
    motor = with_noise(0.01 * np.sin(2 * np.pi * 420 * time_s), 0.01)
    motor[RATE // 2 :][: len(sample("stop"))] += sample("stop")
    assert labels(hear(with_noise(np.concatenate([silence(3), motor])))) == ["stop"]


def test_noise_is_reported_as_unknown_and_silence_not_at_all(hear):
    (sound,) = hear(with_noise(np.concatenate([silence(1.5), bursts(0.5), silence(1)])))
    assert (sound.label, sound.command) == (None, None)
    assert (sound.start_s, sound.end_s) == pytest.approx((1.5, 2.0), abs=0.05)
    assert hear(silence(3)) == hear(with_noise(silence(3))) == []


def test_lost_audio_cannot_make_a_word_in_a_sentence_stand_alone(hear):
    samples = with_noise(spoken("marvin", "house"))
    house_begins = (len(silence(1.2)) + len(sample("marvin"))) // 800
    assert commands(hear(samples, lost=range(20, house_begins))) == []


def test_zeros_in_place_of_audio_cannot_either(hear):
    samples = with_noise(spoken(2, "marvin", "cylinder", "house"))
    house_begins = len(samples) - len(silence(0.8)) - len(sample("house"))
    samples[house_begins - round(0.45 * RATE) : house_begins] = 0
    assert commands(hear(samples)) == []


def test_a_gap_before_the_floor_is_known_gives_no_command(hear):
    assert labels(hear(with_noise(np.concatenate([silence(0.05), bursts(0.1), silence(2)])), lost=(14, 15))) == []


def test_faint_noise_after_a_word_does_not_delay_it(recognizer):
    samples = with_noise(np.concatenate([silence(1.2), sample("house"), 0.04 * bursts(6)]), 1e-5)[:, None]
    hearing = Hearing(StackSettings(), None, recognizer)
    assert labels(hearing.on_audio(AudioBlock(samples[: round(2.5 * RATE)], 0.0))) == ["house"]
    assert labels(hearing.listen([AudioBlock(samples[round(2.5 * RATE) :], 2.5)])) == []


def test_the_tree_gives_the_sum_over_every_alignment():
    frames = np.zeros((6, len(PHONEMES)))
    frames[:, :3] = np.random.default_rng(0).dirichlet(np.ones(3), 6)
    first, second = PHONEMES[1:3]
    expected = dict.fromkeys([first, first + first, first + second, second + first + second], 0.0)
    for path in itertools.product(range(3), repeat=6):
        said = "".join(PHONEMES[phoneme] for phoneme, _ in itertools.groupby(path) if phoneme)
        if said in expected:
            expected[said] += frames[range(6), path].prod()
    assert PhonemeTree(list(expected)).probabilities(frames) == pytest.approx(list(expected.values()))


@pytest.mark.parametrize(("word", "label", "least"), [("bird", "bird", 10), ("house", "house", 9), ("happy", None, 12)])
def test_unheard_people_are_understood(hear, data, word, label, least):
    rng = np.random.default_rng(0)
    heard = [labels(hear(with_its_own_floor(read_mono(clip), rng))) for clip in SpeechCommands(data).unheard(word)[:12]]
    assert heard.count([label] if label else []) >= least


def test_someone_reading_aloud_does_not_start_the_robot(recognizer, data):
    files = librispeech.utterances(data, test=True)[::30]
    sounds = [
        sound for path in files for sound in Hearing(StackSettings(), None, recognizer).listen(file_blocks(path, None))
    ]
    assert len(sounds) >= len(files)
    assert [sound for sound in sounds if sound.label not in (None, "stop")] == []


def test_an_instance_that_was_reset_behaves_like_a_new_one(recognizer):
    array = load_array("stereo")
    first, second = (
        AudioBlock(with_noise(from_direction(spoken(*words), array.microphones_m, degrees), level), 0.0)
        for words, degrees, level in ((("stop", 0.5, "tree"), 60, 0.01), (("dog",), -20, 0.001))
    )
    used = Hearing(StackSettings(), array, recognizer)
    used.on_audio(first)
    used.reset()
    assert list(used.listen([second])) == list(Hearing(StackSettings(), array, recognizer).listen([second])) != []


def test_stop_said_twice_quickly_counts(hear):
    assert set(labels(hear(with_noise(spoken("stop", "stop"))))) == {"stop"}


def test_the_robots_own_motors_and_buzzer_give_no_command_and_no_lasting_source(recognizer):
    array = load_array("stereo")
    time_s = np.arange(30 * RATE) / RATE
    whine = sum(np.sin(2 * np.pi * 310 * order * time_s) / order for order in range(1, 7))
    scale = np.sign(np.sin(2 * np.pi * 262 * 2 ** (np.floor((time_s - 3) / 0.33) / 7) * time_s))
    own = with_noise(0.004 * whine, 0.004) * (time_s > 2) + 0.05 * scale * (abs(time_s - 4.3) < 1.3)
    word = np.pad(sample("house"), (28 * RATE, 2 * RATE - len(sample("house"))))
    scene = with_noise(from_direction(own, array.microphones_m, -70) + from_direction(word, array.microphones_m, 30))
    hearing = Hearing(StackSettings(), array, recognizer)
    assert not any(sound.command for sound in hearing.on_audio(AudioBlock(scene[: 28 * RATE], 0.0)))
    assert hearing.localizer.sources().sources == ()
    (sound,) = hearing.listen([AudioBlock(scene[28 * RATE :], 28.0)])
    assert (sound.label, np.degrees(sound.bearing.azimuth_rad)) == ("house", pytest.approx(30, abs=3))


@pytest.mark.parametrize("before_s", [0.85, 2.0], ids=["before the floor is known", "during a sound"])
def test_hearing_carries_on_when_the_clock_jumps_back(recognizer, before_s):
    hearing = Hearing(StackSettings(), None, recognizer)
    hearing.on_audio(
        AudioBlock(
            with_noise(np.concatenate([silence(before_s - 0.65), bursts(0.1), silence(0.4), bursts(0.15)]))[:, None],
            100.0,
        )
    )
    after = with_noise(np.concatenate([silence(2), bursts(0.5), silence(3)]))
    assert hearing.on_audio(AudioBlock(after[:, None], 5.0))[-1].start_s == pytest.approx(7.0, abs=0.05)


@pytest.mark.parametrize("after_s", [0.3, 1.2, 2.0])
def test_stop_is_heard_over_the_buzzers_scale(hear, after_s):
    time_s = np.arange(round(2.6 * RATE)) / RATE
    scale = rms(sample("stop")) * np.sign(np.sin(2 * np.pi * 262 * 2 ** (time_s // 0.33 / 7) * time_s))
    scene = np.concatenate([silence(1.5), scale, silence(1)])
    scene[round((1.5 + after_s) * RATE) :][: len(sample("stop"))] += sample("stop")
    assert [sound.label for sound in hear(with_noise(scene)) if sound.command] == ["stop"]


def test_a_stop_that_ends_just_before_a_gap_is_not_lost(hear):
    word = sample("stop")
    samples = with_noise(np.concatenate([silence(1.5), word, silence(1)]))
    (whole,) = hear(samples, block=320)
    ends = round(whole.end_s * RATE / 320)
    for first_lost in range(ends - 2, ends + 4):
        assert commands(hear(samples, block=320, lost=range(first_lost, first_lost + 10))) == ["stop"]


@pytest.mark.parametrize(("word", "given"), [("house", []), ("marvin", []), ("stop", ["stop"])])
def test_a_stream_that_ends_in_the_middle_of_an_utterance_gives_no_command_but_stop(recognizer, word, given):
    """What it heard so far may be the start of a sentence that means something else."""
    samples = with_noise(np.concatenate([silence(1.5), sample(word), silence(0.1)]))[:, None]
    hearing = Hearing(StackSettings(), None, recognizer)
    talk = FrontEnd(None, StackSettings().localizer)
    chunks = talk.push(AudioBlock(samples, 0.0))
    sounds = []
    for chunk in hearing.front_end.push(AudioBlock(with_noise(silence(3.5))[:, None], 0.0)):
        voices = talk.streams if next(chunks, None) else []
        for voice in voices:
            voice.id = 1
        sounds += hearing.interpreter.update(chunk, [*hearing.front_end.streams, *voices])
    assert commands(sounds + hearing.flush()) == given
