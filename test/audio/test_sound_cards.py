"""Cards that are missing or awkward."""

import sys
from contextlib import nullcontext
from itertools import count, cycle, islice, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from scenes import from_direction, soundrobot, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.audio.capture import SoundCard, in_real_time
from soundrobot.audio.files import file_blocks
from soundrobot.audio.levels import Meter
from soundrobot.checkup.microphones import from_card
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings

ON_CHANNEL_40 = "microphones_m: [[0, 0.05, 0], [0, -0.05, 0]]\nchannels: [0, 40]"


def test_a_missing_card_is_an_error_that_lists_the_others(sound_card):
    ran = soundrobot("robot", "--device", "ReSpeaker")
    assert (ran.returncode, "matches 'ReSpeaker'" in ran.stderr, ": default" in ran.stderr) == (2, True, True)


def test_too_few_channels_are_named_beside_what_is_needed(sound_card, tmp_path):
    (tmp_path / "array.yaml").write_text(ON_CHANNEL_40)
    assert (
        "needs 41 channels, but the microphone 'default' has 32"
        in soundrobot("robot", "--array", tmp_path / "array.yaml").stderr
    )


@pytest.fixture
def plug_in(monkeypatch):
    """Stands in for PortAudio, with one card that hears 1 kHz."""

    class Refusal(Exception):
        pass

    def plug(rate_hz=16_000, name="USB", channels=1, overflows_at=(), chosen=None):
        def check(_index, _channels, samplerate):
            if samplerate != rate_hz:
                raise Refusal

        def stream(opened_hz, _frames, _index, opened_channels, **_):
            tone = np.sin(2 * np.pi * 1000 * np.arange(opened_hz) / opened_hz).astype(np.float32).reshape(20, -1, 1)
            blocks = cycle(tone.repeat(opened_channels, 2))
            reads = ((block, number in overflows_at) for number, block in enumerate(blocks))
            return nullcontext(SimpleNamespace(read=lambda _: next(reads), read_available=0))

        card = {"name": f"{name} (hw:2,0)", "index": 2, "max_input_channels": channels}
        card["default_samplerate"] = rate_hz or 44_100
        portaudio = SimpleNamespace(
            PortAudioError=Refusal,
            check_input_settings=check,
            InputStream=stream,
            query_devices=lambda *asked: card | {"name": chosen or card["name"]} if asked else [card],
        )
        monkeypatch.setitem(sys.modules, "sounddevice", portaudio)

    return plug


@pytest.mark.parametrize("rate_hz", [44_100, 12_000])
def test_a_card_that_offers_one_rate_is_used_at_that_rate(plug_in, rate_hz):
    plug_in(rate_hz)
    card = SoundCard("2", None)
    samples = np.concatenate([block.samples[:, 0] for block in islice(card.blocks_from_zero(), 12)])
    assert np.abs(np.fft.rfft(samples[:8000])).argmax() * 2 == 1000
    assert card.lasting_name == "USB"


def test_a_card_that_refuses_every_rate_is_named_beside_what_was_needed(plug_in):
    plug_in(rate_hz=None, channels=4)
    with pytest.raises(SoundrobotError, match=r"'USB .* 2 channels at any rate .* offers 4 at 44100 Hz"):
        SoundCard("2", load_array("stereo"))


def test_overflows_are_counted_and_leave_gaps_in_the_stamps(plug_in):
    plug_in(overflows_at=(3, 7))
    card = SoundCard("2", None)
    clock_s = iter(0.05 * np.arange(1, 13) + 0.1 * np.searchsorted([3, 7], np.arange(12), "right"))
    blocks = list(islice(card.blocks(lambda: next(clock_s)), 12))
    assert card.overflows == 2
    gaps_s = [after.start_s - before.end_s for before, after in pairwise(blocks)]
    assert gaps_s == pytest.approx([0.1 * (number in (3, 7)) for number in range(1, 12)], abs=0.002)


@pytest.mark.parametrize("chosen", [None, "default"])
@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("reSpeaker XVF3800 4-Mic Array: USB Audio", "xvf3800", "respeaker"),
        ("ReSpeaker 4 Mic Array (UAC1.0): USB Audio", "respeaker", "xvf3800"),
    ],
)
def test_doctor_takes_neither_respeaker_for_the_other(plug_in, name, right, wrong, chosen):
    plug_in(name=name, channels=6, chosen=chosen)
    (finding,) = from_card(StackSettings(array=wrong))
    assert finding.level == "fault"
    assert f"--array {right}" in str(finding)
    assert next(from_card(StackSettings(array=right))).level == "ok"


def test_the_xvf3800s_raw_channels_give_the_bearing(tmp_path, recognizer):
    square_m = 0.033 * np.array([[1, -1, 0], [1, 1, 0], [-1, 1, 0], [-1, -1, 0]])
    raw = from_direction(spoken("house"), square_m, 125)
    processed = raw.mean(axis=1, keepdims=True).repeat(2, 1)
    soundfile.write(tmp_path / "a.wav", with_noise(np.hstack([processed, raw])), 16_000)
    array = load_array("xvf3800")
    (sound,) = Hearing(StackSettings(), array, recognizer).listen(file_blocks(tmp_path / "a.wav", array))
    assert np.degrees(sound.bearing.azimuth_rad) == pytest.approx(125, abs=3)


def test_a_played_file_is_padded_at_its_own_dc_offset():
    played = in_real_time([AudioBlock(np.full((1000, 2), 0.25, np.float32), 0.0)], count().__next__)
    assert all((block.samples == 0.25).all() for block in islice(played, 50))


def test_the_meter_tells_the_channels_apart():
    meter = Meter(7.0)
    noise = np.random.default_rng(0).normal(0, 0.001, (40, 800, 3))
    noise[:, :, 2] = 0.25
    noise[-1, :, 0] = np.resize([1, -1], 800)
    for block in noise:
        meter.update(block)
    assert meter.readings() == {
        "level_db": [0, -60, -140],
        "noise_floor_db": [-60, -60, -140],
        "clipped_percent": [10, 0, 0],
        "over_trigger": [True, False, False],
    }
