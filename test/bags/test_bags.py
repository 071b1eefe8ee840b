import json
import math
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scenes import RATE, from_direction, soundrobot, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.bags.audio_files import export_audio, import_audio
from soundrobot.bags.reading import Bag
from soundrobot.bags.storage import Storage
from soundrobot.bags.writing import BagWriter
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.evaluation.evaluating import Evaluation
from soundrobot.evaluation.summary import Limits, figures
from soundrobot.graph import topics
from soundrobot.graph.run_info import run_info
from soundrobot.runtime.settings import StackSettings
from soundrobot.scoring.labels import Truth, read_labels

TYPES = get_typestore(Stores.ROS2_JAZZY)
TYPES.register(get_types_from_msg("uint8[] data", "audio_common_msgs/msg/AudioData"))


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """House at 1.2 s, dog at 3.7 s and tree at 6.2 s, from 25° left."""
    folder = tmp_path_factory.mktemp("talk")
    array = load_array("stereo")
    scene = with_noise(from_direction(spoken("house", 2, "dog", 2, "tree", 3), array.microphones_m, 25))
    soundfile.write(folder / "talk.wav", scene, RATE, "PCM_16")
    import_audio(folder / "talk.wav", folder / "talk", array)
    return folder / "talk"


def evaluate(path, labels=None, **options):
    (rehearing,) = Evaluation(None, {f"bag.{name}": value for name, value in options.items()}).of(path, labels, None)
    return rehearing


def heard(rehearing):
    return [moment.sound.label for moment in rehearing.moments if moment.sound]


def rewritten(
    source, path, rename=str, plugin=StoragePlugin.SQLITE3, compression=CompressionMode.NONE, keep=lambda _: True
):
    writer = Writer(path, version=9, storage_plugin=plugin)
    writer.set_compression(compression, CompressionFormat.ZSTD)
    with AnyReader([source]) as reader, writer:
        connections = {
            each.id: writer.add_connection(rename(each.topic), each.msgtype, typestore=TYPES)
            for each in reader.connections
        }
        for connection, time_ns, data in reader.messages():
            if keep(time_ns * 1e-9):
                writer.write(connections[connection.id], time_ns, data)
    return path


def test_wav_to_bag_to_wav_is_exact(tmp_path):
    samples = np.random.default_rng(0).integers(-32768, 32768, (20_011, 3), dtype=np.int16)
    soundfile.write(tmp_path / "in.wav", samples, RATE)
    assert soundrobot("audio", "import", "in.wav", "bag", cwd=tmp_path).returncode == 0
    soundrobot("audio", "export", "bag", "out.wav", cwd=tmp_path)
    soundrobot("audio", "cut", "bag", "part.wav", "--start-s", 0.33, "--end-s", 0.9, cwd=tmp_path)
    assert np.array_equal(soundfile.read(tmp_path / "out.wav", dtype="int16")[0], samples)
    assert np.array_equal(soundfile.read(tmp_path / "part.wav", dtype="int16")[0], samples[5280:14400])
    assert "never overwritten" in soundrobot("audio", "export", "bag", "in.wav", cwd=tmp_path).stderr


def test_lost_audio_is_exported_as_silence_and_reported(talk, tmp_path):
    bag = Bag(rewritten(talk, tmp_path / "gappy", keep=lambda time_s: not 2 < time_s < 3))
    assert export_audio(bag, tmp_path / "out.wav") == pytest.approx(soundfile.info(talk.with_suffix(".wav")).duration)
    assert evaluate(tmp_path / "gappy").notes == bag.storage.losses == ["The audio has gaps."]


def test_commands_are_counted_right_missed_and_false(talk, tmp_path):
    (tmp_path / "labels.csv").write_text("start,end,label,azimuth\n1.2,1.7,House,20\n3.7,4.2,bird,\n8,8.5,stop,\n")
    found = figures([evaluate(talk, tmp_path / "labels.csv")])
    assert (found["right"], found["missed"], found["false"]) == (1, 2, 2)
    assert found["bearing_error_deg"] == pytest.approx(5, abs=1)
    assert 0 < found["reaction_s"] < 0.4


def test_a_folder_of_bags_is_scored_and_gated_together(talk, tmp_path):
    for name, labels in {"a": "1.2\t1.7\thouse\n3.7\t4.2\tdog\n6.2\t6.7\ttree\n", "b": "1.2\t1.7\thouse\n"}.items():
        shutil.copytree(talk, tmp_path / name)
        (tmp_path / f"{name}.txt").write_text(labels)
    ran = soundrobot("evaluate", tmp_path, "--json", "--max-false", 1)
    assert [(line["right"], line["false"]) for line in map(json.loads, ran.stdout.splitlines())] == [
        (3, 0),
        (1, 2),
        (4, 2),
    ]
    assert (ran.returncode, ran.stderr) == (1, "soundrobot: false commands: 2, where the limit is 1.\n")
    (tmp_path / "b.txt").unlink()
    assert "not measured" in soundrobot("evaluate", tmp_path, "--max-false", 9).stderr


def test_a_limit_on_what_was_not_measured_fails(talk):
    ran = soundrobot("evaluate", talk, "--max-missed", 0)
    assert (ran.returncode, "not measured" in ran.stderr) == (1, True)


@pytest.mark.parametrize(
    "how",
    [
        {"rename": lambda name: f"/fleet/tb3{name}"},
        {"rename": lambda name: name.replace("audio/raw", "mic")},
        {"plugin": StoragePlugin.MCAP},
        {"plugin": StoragePlugin.MCAP, "compression": CompressionMode.STORAGE},
        {"compression": CompressionMode.FILE},
        {"compression": CompressionMode.MESSAGE},
    ],
    ids=["namespace", "name", "mcap", "mcap-zstd", "file-zstd", "message-zstd"],
)
def test_other_storage_and_names_give_the_same_events(talk, tmp_path, how):
    rehearing = evaluate(rewritten(talk, tmp_path / "other", **how))
    assert (rehearing.moments, rehearing.notes) == (evaluate(talk).moments, [])


def test_a_split_bag_is_read_in_order_and_a_missing_part_is_reported(talk, tmp_path):
    shutil.copytree(talk, tmp_path / "split", ignore=shutil.ignore_patterns("*.db3"))
    for number, keep in {2: lambda time_s: time_s < 3.9, 10: lambda time_s: time_s >= 3.9}.items():
        part = rewritten(talk, tmp_path / f"part_{number}", keep=keep)
        shutil.copy(part / f"{part.name}.db3", tmp_path / "split")
    assert heard(evaluate(tmp_path / "split")) == ["house", "dog", "tree"]
    (tmp_path / "split" / "part_10.db3").unlink()
    assert "messages that it declares" in evaluate(tmp_path / "split").notes[0]


@pytest.mark.parametrize(
    ("plugin", "compression"),
    [("SQLITE3", "NONE"), ("SQLITE3", "FILE"), ("SQLITE3", "MESSAGE"), ("MCAP", "NONE"), ("MCAP", "STORAGE")],
)
def test_a_truncated_bag_gives_what_can_be_read_and_says_so(tmp_path, plugin, compression):
    soundfile.write(tmp_path / "long.wav", with_noise(spoken("house", 95, "tree")), RATE)
    import_audio(tmp_path / "long.wav", tmp_path / "whole", None)
    (storage,) = rewritten(
        tmp_path / "whole", tmp_path / "cut", plugin=StoragePlugin[plugin], compression=CompressionMode[compression]
    ).glob("cut.*")
    storage.write_bytes(damaged := storage.read_bytes()[: storage.stat().st_size * 6 // 10])
    rehearing = evaluate(tmp_path / "cut")
    assert heard(rehearing) == ["house"]
    assert 54 < rehearing.duration_s < 60
    assert "cut short" in rehearing.notes[0]
    assert "not whole" in Limits(changed=0).broken_by([rehearing])[0]
    assert storage.read_bytes() == damaged


def test_a_bags_own_settings_are_used_until_others_are_given(talk, tmp_path):
    (tmp_path / "words.yaml").write_text("sounds: {pet: {words: [dog]}, home: {words: [house]}}")
    info = run_info(StackSettings(vocabulary=str(tmp_path / "words.yaml"), trigger={"start_db": 90}))
    (tmp_path / "words.yaml").unlink()
    with BagWriter(tmp_path / "bag", "/") as bag:
        bag.write_record(topics.RUN_INFO, 0.0, replace(info, settings={**info.settings, "model": "/elsewhere"}))
        bag.write_record(topics.EVENTS, 0.0, Pose())
        for block in Bag(talk).audio():
            bag.write_audio(block)
    as_recorded = evaluate(tmp_path / "bag")
    assert heard(as_recorded) == []
    assert "not a Sound" in as_recorded.notes[0]
    (tmp_path / "keener.yaml").write_text("trigger: {start_db: 7}")
    found = json.loads(soundrobot("evaluate", tmp_path / "bag", "--config", tmp_path / "keener.yaml", "--json").stdout)
    assert [event["label"] for event in found["events"]] == ["home", "pet", None]


def test_an_array_with_swapped_channels_mirrors_the_bearings(talk, tmp_path):
    (tmp_path / "swapped.yaml").write_text("microphones_m: [[0, 0.1, 0], [0, -0.1, 0]]\nchannels: [1, 0]")
    found = json.loads(soundrobot("evaluate", talk, "--array", tmp_path / "swapped.yaml", "--json").stdout)
    assert found["events"][0]["azimuth_deg"] == pytest.approx(-25, abs=1)


def bag_of_bytes(path, data, bytes_a_second, size=959, keep=lambda _: True):
    rng = np.random.default_rng(0)
    with Writer(path, version=8) as writer:
        connection = writer.add_connection("/audio/audio", "audio_common_msgs/msg/AudioData", typestore=TYPES)
        for first in filter(lambda first: keep(first // size), range(0, len(data), size)):
            message = TYPES.types[connection.msgtype](data[first : first + size])
            time_ns = 10**18 + round((first / bytes_a_second + rng.uniform(0, 0.009)) * 1e9)
            writer.write(connection, time_ns, TYPES.serialize_cdr(message, connection.msgtype))
    return path


@pytest.fixture(scope="module")
def pcm():
    """At 48 kHz."""
    return (with_noise(spoken(3, "cone", 3)).repeat(3) * 32767).astype("<i2").view("u1")


def test_pcm_bytes_need_their_format(tmp_path, pcm):
    bag = bag_of_bytes(tmp_path / "pcm", pcm, 96_000)
    with pytest.raises(SoundrobotError, match="--audio-format 48000:1:s16le"):
        evaluate(bag)
    assert heard(evaluate(bag, audio_format="48000:1:S16LE")) == ["cone"]


@pytest.mark.parametrize("given", ["16000:1:s16le", "44100:1:s16le", "48000:2:s16le", "48000:1:f32le"])
def test_a_format_that_the_byte_rate_contradicts_is_refused_with_the_likely_one(tmp_path, pcm, given):
    with pytest.raises(SoundrobotError, match="try `--audio-format 48000:1:s16le"):
        evaluate(bag_of_bytes(tmp_path / "pcm", pcm, 96_000), audio_format=given)


@pytest.mark.parametrize("keep", [lambda number: number % 9, lambda number: not 60 < number < 110])
def test_lost_messages_do_not_contradict_the_right_format(tmp_path, pcm, keep):
    bag = bag_of_bytes(tmp_path / "pcm", pcm, 96_000, size=4800, keep=keep)
    assert evaluate(bag, audio_format="48000:1:s16le").duration_s > 3


def test_mp3_bytes_are_refused_even_at_the_formats_own_byte_rate(tmp_path):
    soundfile.write(tmp_path / "a.mp3", with_noise(spoken("cone")), RATE)
    bag = bag_of_bytes(tmp_path / "mp3", np.fromfile(tmp_path / "a.mp3", "u1"), 32_000)
    with pytest.raises(SoundrobotError, match="is MP3"):
        evaluate(bag, audio_format="16000:1:s16le")


def test_every_public_bag_is_read_whole_or_lists_its_topics(data):
    bags = [metadata.parent for metadata in (data / "bags").rglob("metadata.yaml")]
    assert len(bags) > 10
    for path in bags:
        storage = Storage(path)
        read = sum(1 for _ in storage.read(storage.types))
        assert read > 0 or "empty" in path.name
        assert storage.losses == []
        with pytest.raises(SoundrobotError, match=r"has no audio\. Its topics are"):
            Bag(path)
    for path in (data / "bags" / "ros1_audio").glob("*.bag"):
        assert evaluate(path, audio_format="16000:1:s16le").duration_s > 2


@pytest.mark.parametrize(
    "text",
    [
        "start,end,label,azimuth\n1.5,2,go left,-30\n",
        "\ufeffMy labels\r\n\r\nLabel;Azimuth (deg);Start (s);END\r\ngo left;-30,0°;1,5;2\r\n;;;\r\n",
        'start_s, end_s, label, azimuth_deg\n"1,5", 2, go left , -30',
        "1.500000\t2.000000\tgo left\t-30\n\\\t100.0\t4000.0\n",
    ],
)
def test_a_label_file_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "labels").write_bytes(text.encode())
    assert read_labels(tmp_path / "labels") == [Truth(1.5, 2.0, "go left", math.radians(-30))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("start,end,label\n2,1,house", "line 2: '2' to '1'"),
        ("start,end,label,azimuth\n1,2,house,left", "azimuth 'left'"),
        ("start_ms,end_ms,label\n1000,2000,house", "times in seconds"),
        ("1.2s\t1.7\thouse\n3\t4\tdog", "line 1"),
        ("n/a\t1.7\thouse\n3\t4\tdog", "line 1"),
        ("start,end,label\n1,2,3,5,house", "line 2 has too many cells"),
        ("start,end,label,azimuth_rad\n1,2,house,1", "in degrees"),
        ("just some words", "needs the columns"),
    ],
)
def test_a_bad_label_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "labels").write_text(text)
    with pytest.raises(SoundrobotError, match=cause):
        read_labels(tmp_path / "labels")


@pytest.mark.parametrize(
    ("number", "field", "scale", "offset"), [(1, "float32", 1, 0), (8, "int16", 32767, 0), (32, "uint8", 127, 128)]
)
def test_the_other_audio_common_package_says_its_own_format(tmp_path, number, field, scale, offset):
    types = get_typestore(Stores.ROS2_JAZZY)
    for path in sorted((Path(__file__).parents[1] / "interfaces" / "audio_common_msgs" / "msg").iterdir()):
        types.register(get_types_from_msg(path.read_text(), f"audio_common_msgs/msg/{path.stem}"))
    stamped, audio, data, info = (
        types.types[f"audio_common_msgs/msg/Audio{name}"] for name in ("Stamped", "", "Data", "Info")
    )
    header = types.types["std_msgs/msg/Header"](types.types["builtin_interfaces/msg/Time"](0, 0), "")
    samples = with_noise(spoken(2, "cone", 2)).repeat(2)
    samples = (samples / np.abs(samples).max() * scale + offset).astype(field)
    empty = {f"{kind}_data": np.zeros(0, kind) for kind in ("float32", "int32", "int16", "int8", "uint8")}
    with Writer(tmp_path / "bag", version=8) as writer:
        connection = writer.add_connection("/audio", stamped.__msgtype__, typestore=types)
        for first in range(0, len(samples), 512):
            content = data(**empty | {f"{field}_data": samples[first : first + 512]})
            message = stamped(header, audio(content, info(number, 1, 32_000, 512)))
            writer.write(connection, 10**18 + first * 31_250, types.serialize_cdr(message, connection.msgtype))
    assert heard(evaluate(tmp_path / "bag")) == ["cone"]
