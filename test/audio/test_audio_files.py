"""Audio, as recorders and editors save it."""

import io
import json
import os
import subprocess

import av
import numpy as np
import pytest
import soundfile
import soxr
from scenes import RATE, command_line, from_direction, sample, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import file_blocks, read_audio, read_unresampled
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
        np.testing.assert_allclose(read_unresampled(path, 1000), soundfile.read(path, always_2d=True)[0], atol=1e-6)
        assert len(read_audio(path)) == pytest.approx(soundfile.info(path).duration * RATE, abs=1)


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
    np.testing.assert_allclose(read_audio(tmp_path / "a.mp3")[:, 0], soundfile.read(tmp_path / "a.mp3")[0], atol=1e-4)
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


class Pipe(io.BytesIO):
    """A writer cannot go back to state the length."""

    def seekable(self):
        return False


def encoded(samples, kind, rate_hz=48_000, into=io.BytesIO):
    container, codec = kind.split()
    resampled = soxr.resample(samples, RATE, rate_hz).astype(np.float32)
    with av.open(file := into(), "w", container) as output:
        stream = output.add_stream(codec, rate_hz, layout="stereo")
        for first in range(0, len(resampled), 1000):
            frame = av.AudioFrame.from_ndarray(resampled[first : first + 1000].reshape(1, -1), "flt", "stereo")
            frame.sample_rate = rate_hz
            frame.pts = first
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return file.getvalue()


def joined(samples, kind, rates_hz):
    return b"".join(encoded(half, kind, hz) for half, hz in zip(np.array_split(samples, 2), rates_hz, strict=True))


@pytest.mark.parametrize(
    ("kind", "how"),
    [
        ("mp4 aac", "saved"),
        ("webm libopus", "piped"),
        ("mp3 libmp3lame", "piped"),
        ("wav pcm_s16le", "piped"),
        ("mp3 libmp3lame", (48_000, 48_000)),
        ("mp3 libmp3lame", (16_000, 32_000)),
        ("ogg libopus", (48_000, 48_000)),
        ("flac flac", (16_000, 16_000)),
        ("wav pcm_s16le", (16_000, 48_000)),
    ],
    ids=str,
)
def test_what_was_piped_or_joined_or_came_from_a_phone_is_heard_whole(tmp_path, recognizer, scene, kind, how):
    into = {"saved": io.BytesIO, "piped": Pipe}.get(how)
    (path := tmp_path / "a").write_bytes(encoded(scene, kind, into=into) if into else joined(scene, kind, how))
    assert len(read_audio(path)) == pytest.approx(len(scene), abs=0.2 * RATE)
    heard = Hearing(StackSettings(), None, recognizer).listen(file_blocks(path, None))
    assert [sound.label for sound in heard if sound.command] == ["house", "stop"]


def test_ogg_files_at_two_rates_are_read_whole(tmp_path, scene):
    with (tmp_path / "a.ogg").open("wb") as file:
        for rate_hz in (16_000, 44_100):
            soundfile.write(part := io.BytesIO(), soxr.resample(scene, RATE, rate_hz), rate_hz, format="OGG")
            file.write(part.getvalue())
    assert len(read_audio(tmp_path / "a.ogg")) == pytest.approx(2 * len(scene), abs=0.1 * RATE)


def test_listen_reads_standard_input(scene):
    piped = encoded(scene, "webm libopus", into=Pipe)
    ran = subprocess.run(command_line("listen", "-", "--json"), input=piped, capture_output=True, check=True)
    assert [json.loads(line)["label"] for line in ran.stdout.splitlines()] == ["house", "stop"]


def test_a_wav_whose_recorder_was_killed_is_read_whole(tmp_path, scene):
    soundfile.write(path := tmp_path / "a.wav", scene, RATE)
    path.write_bytes(path.read_bytes()[:40] + bytes(4) + path.read_bytes()[44:])
    assert len(read_audio(path)) == len(scene)


def test_a_damaged_flac_is_named(tmp_path, scene):
    soundfile.write(path := tmp_path / "a.flac", scene, RATE)
    path.write_bytes(path.read_bytes()[:50_000] + bytes(300) + path.read_bytes()[50_300:])
    with pytest.raises(SoundrobotError, match=r"a\.flac is damaged"):
        read_audio(path)


def test_a_playlist_brings_in_no_other_file(tmp_path, scene):
    soundfile.write(tmp_path / "other.wav", scene, RATE)
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(SoundrobotError, match="not audio"):
        read_audio(tmp_path / "a.wav")


def test_a_dc_offset_is_no_click_at_the_ends_of_a_resampled_file(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.full(60_000, 0.25), 44_100)
    np.testing.assert_allclose(read_audio(tmp_path / "a.wav"), 0.25, atol=1e-4)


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
        ("a.wav", (0, 1), RATE, "is empty"),
        ("a.RAW", (9, 1), RATE, "no header"),
    ],
)
def test_audio_that_cannot_be_used_names_the_cause(tmp_path, name, shape, rate_hz, cause):
    soundfile.write(tmp_path / name, np.zeros(shape), rate_hz, "PCM_16")
    with pytest.raises(SoundrobotError, match=cause):
        read_audio(tmp_path / name)
