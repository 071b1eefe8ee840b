"""Cards that are missing or awkward."""

import sys
from contextlib import nullcontext
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from scenes import soundrobot

from soundrobot.audio.capture import SoundCard
from soundrobot.audio.meter import Meter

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


@pytest.mark.parametrize("rate_hz", [44_100, 12_000])
def test_a_card_that_offers_one_rate_is_used_at_that_rate(monkeypatch, rate_hz):
    class Refusal(Exception):
        pass

    def check(_index, _channels, samplerate):
        if samplerate != rate_hz:
            raise Refusal

    def stream(opened_hz, *_, **__):
        tone = iter(np.sin(2 * np.pi * 1000 * np.arange(opened_hz) / opened_hz).astype(np.float32).reshape(20, -1, 1))
        return nullcontext(SimpleNamespace(read=lambda _: (next(tone), False), read_available=0))

    device = {"name": "USB (hw:2,0)", "index": 2, "max_input_channels": 1, "default_samplerate": rate_hz}
    portaudio = {"PortAudioError": Refusal, "check_input_settings": check, "InputStream": stream}
    monkeypatch.setitem(sys.modules, "sounddevice", SimpleNamespace(query_devices=lambda *_: device, **portaudio))
    card = SoundCard("2", None)
    samples = np.concatenate([block.samples[:, 0] for block in islice(card.blocks_from_zero(), 12)])
    assert np.abs(np.fft.rfft(samples[:8000])).argmax() * 2 == 1000
    assert card.lasting_name == "USB"


def test_the_meter_tells_the_channels_apart():
    meter, noise = Meter(7.0), np.random.default_rng(0).normal(0, 0.001, (40, 800, 3))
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
