"""Audio, as recorders and editors save it."""

import os

import numpy as np
import pytest
import soundfile
import soxr
from scenes import RATE, from_direction, sample, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import file_blocks, read_audio
from soundrobot.core.errors import SoundrobotError
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings
from soundrobot.teaching.recordings import read_utterances

STEREO = load_array("stereo")


@pytest.fixture(scope="module")
def scene():
    parts = [from_direction(spoken(word), STEREO.microphones_m, deg) for word, deg in (("house", 40), ("stop", -20))]
    return with_noise(np.concatenate(parts))


def test_every_kind_of_wav_is_read_to_its_end(data):
    files = list((data / "wav_formats").glob("*.wav"))
    assert len(files) > 30
    for path in files:
        samples = read_audio(path)
        assert np.isfinite(samples).all()
        assert len(samples) == pytest.approx(soundfile.info(path).duration * RATE, abs=1)


@pytest.mark.parametrize(
    ("kind", "rate_hz", "gain"),
    [
        ("WAV PCM_U8 FILE", 16_000, 1),
        ("WAV PCM_16 BIG", 11_025, 0.03),
        ("WAV PCM_16 FILE", 32_000, 3),
        ("WAV ULAW FILE", 8_000, 1),
        ("WAV ALAW FILE", 8_000, 1),
        ("WAV IMA_ADPCM FILE", 22_050, 1),
        ("WAV FLOAT BIG", 44_100, 32_768),
        ("WAVEX PCM_24 FILE", 96_000, 0.001),
        ("WAVEX PCM_32 FILE", 192_000, 1),
        ("RF64 DOUBLE FILE", 48_000, 0.0001),
        ("FLAC PCM_16 FILE", 22_050, 0.1),
        ("OGG VORBIS FILE", 44_100, 1),
        ("OGG OPUS FILE", 48_000, 1),
        ("MP3 MPEG_LAYER_III FILE", 44_100, 1),
    ],
)
def test_a_scene_gives_the_same_events_in_any_format_rate_and_level(tmp_path, recognizer, scene, kind, rate_hz, gain):
    container, subtype, endian = kind.split()
    soundfile.write(tmp_path / "a", gain * soxr.resample(scene, RATE, rate_hz), rate_hz, subtype, endian, container)
    heard = list(Hearing(StackSettings(), STEREO, recognizer).listen(file_blocks(tmp_path / "a", STEREO)))
    assert [sound.label for sound in heard] == ["house", "stop"]
    assert [np.degrees(sound.bearing.azimuth_rad) for sound in heard] == pytest.approx([40, -20], abs=3)
    assert heard[0].start_s == pytest.approx(1.25, abs=0.1)


def test_an_mp3_read_in_pieces_is_the_same_as_read_whole(tmp_path, scene, capfd):
    soundfile.write(tmp_path / "a.mp3", scene[:, 0], RATE, bitrate_mode="CONSTANT", compression_level=0.9)
    np.testing.assert_allclose(read_audio(tmp_path / "a.mp3")[:, 0], soundfile.read(tmp_path / "a.mp3")[0], atol=1e-6)
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    "change",
    [lambda flac: flac + b"TAG".ljust(128), lambda flac: flac[:22] + bytes(4) + flac[26:]],
    ids=["with a tag at its end", "from a pipe, with no length"],
)
def test_a_flac_is_read_whole(tmp_path, scene, change):
    soundfile.write(path := tmp_path / "a.flac", scene, RATE)
    path.write_bytes(change(path.read_bytes()))
    assert len(read_audio(path)) == len(scene)


def test_a_name_need_not_be_utf_8(tmp_path, scene):
    soundfile.write(tmp_path / "a.wav", scene, RATE)
    assert len(read_audio((tmp_path / "a.wav").rename(tmp_path / os.fsdecode(b"caf\xe9.wav")))) == len(scene)


def test_a_telephone_recording_can_teach(tmp_path):
    soundfile.write(tmp_path / "a.wav", soxr.resample(sample("house"), RATE, 8_000), 8_000, "GSM610")
    assert len(read_utterances(tmp_path / "a.wav")) == 1


@pytest.mark.parametrize(
    ("name", "shape", "rate_hz", "cause"),
    [
        ("a.wav", (9, 33), RATE, "limits are 32 channels"),
        ("a.wav", (9, 1), 768_000, "4000-384000 Hz"),
        ("a.wav", (0, 1), RATE, "empty, by its header"),
        ("a.RAW", (9, 1), RATE, "no header"),
    ],
)
def test_audio_that_cannot_be_used_names_the_cause(tmp_path, name, shape, rate_hz, cause):
    soundfile.write(tmp_path / name, np.zeros(shape), rate_hz, "PCM_16")
    with pytest.raises(SoundrobotError, match=cause):
        read_audio(tmp_path / name)
