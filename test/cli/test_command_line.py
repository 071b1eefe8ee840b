import json
import os
import shutil
import subprocess

import cv2
import numpy as np
import pytest
import soundfile
import soxr
from scenes import RATE, command_line, from_direction, soundrobot, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.graph.processes.launch_flags import flags, parameters_in


def scene(azimuth_deg=40):
    return with_noise(from_direction(spoken("house"), load_array("stereo").microphones_m, azimuth_deg))


@pytest.mark.parametrize(
    ("name", "rate_hz", "subtype"),
    [("a.wav", 16_000, "PCM_16"), ("a b.FLAC", 44_100, "PCM_24"), ("é.ogg", 48_000, "VORBIS")],
)
def test_listen_prints_the_same_event_from_any_format(tmp_path, name, rate_hz, subtype):
    soundfile.write(tmp_path / name, soxr.resample(scene(), RATE, rate_hz), rate_hz, subtype)
    event = json.loads(soundrobot("listen", tmp_path / name, "--array", "stereo", "--json").stdout)
    assert list(event) == [
        "start_s",
        "end_s",
        "label",
        "command",
        "score",
        "azimuth_deg",
        "text",
        "slots",
        "source",
        "azimuth_confidence",
        "mirror_azimuth_deg",
    ]
    assert (event["label"], event["command"]) == ("house", "go_to cube")
    assert (event["azimuth_deg"], event["mirror_azimuth_deg"]) == pytest.approx((40, 140), abs=2)
    assert event["start_s"] == pytest.approx(1.25, abs=0.1)


def test_geometry_is_never_guessed(tmp_path):
    soundfile.write(tmp_path / "a.wav", scene(), RATE)
    event = json.loads(soundrobot("listen", tmp_path / "a.wav", "--json").stdout)
    assert (event["label"], event["azimuth_deg"]) == ("house", None)


def test_the_plot_shows_the_map_where_the_sound_was(tmp_path):
    soundfile.write(tmp_path / "a.wav", scene(), RATE)
    soundrobot("listen", tmp_path / "a.wav", "--array", "stereo", "--plot", tmp_path / "map.png")
    picture = cv2.imread(str(tmp_path / "map.png"))
    marked_rows = np.flatnonzero((picture == [255, 255, 0]).all(axis=2).any(axis=1))
    assert 0.25 < marked_rows.mean() / len(picture) < 0.4


def test_a_terminal_that_has_only_ascii_still_gets_the_bearing(tmp_path):
    soundfile.write(tmp_path / "a.wav", scene(), RATE)
    ran = soundrobot("listen", tmp_path / "a.wav", "--array", "stereo", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "left" in ran.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("listen missing.wav", "no file missing.wav"),
        ("listen empty.wav", "empty.wav is empty"),
        ("listen text.wav", "not audio"),
        ("listen .", "as a bag"),
        ("listen mono.wav --array stereo", "needs 2 channels, but mono.wav has 1"),
        ("listen mono.wav --array nine", "Unknown array 'nine'"),
        ("listen mono.wav --vocabulary latin", "Unknown vocabulary 'latin'"),
        ("listen mono.wav --config text.wav", "key: value"),
        ("listen --device nothing-by-this-name", "microphone"),
        ("sim --say banana.wav", "Unknown word or file 'banana.wav'"),
        ("sim --say text.wav", "not audio"),
        ("sim --say house --robot tank", "Unknown robot 'tank'"),
        ("sim --say house --model encoder", "a policy is needed"),
        ("sim --say house --video nowhere/a.mp4", "nowhere is missing"),
        ("sim --say house --record mono.wav", "never overwritten"),
        ("sim --device nothing-by-this-name", "microphone"),
        ("listen mono.wav --plot map.png", "needs --array"),
        ("listen mono.wav --array measured.yaml", "as a SOFA file"),
        ("sim --say house --robot head --scene arena", "needs a robot that drives"),
        ("bench words --data nowhere", "Speech Commands is not in nowhere"),
    ],
)
def test_bad_input_gives_one_message_that_names_the_cause(tmp_path, arguments, cause):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "text.wav").write_text("not a sound")
    (tmp_path / "measured.yaml").write_text("microphones_m: [[0, 0.1, 0], [0, -0.1, 0]]\nhrir: text.wav")
    soundfile.write(tmp_path / "mono.wav", np.zeros(RATE), RATE)
    ran = soundrobot(*arguments.split(), "--json", cwd=tmp_path)
    assert (ran.returncode, ran.stdout, len(ran.stderr.splitlines())) == (2, "", 1)
    assert cause in ran.stderr


@pytest.mark.parametrize(
    ("name", "count", "figure", "least", "most"),
    [
        ("words", 3, "Mean over these words", 70, 100),
        ("typed-words", 2, "Typed, as shipped", 50, 100),
        ("recorded-words", 2, "Room, as shipped", 50, 100),
        ("stop", 4, "Stop over motors", 75, 100),
        ("false-starts", 20, "False starts", 0, 0),
        ("policy", 4, "Success", 100, 100),
        ("rooms", 4, "Success", 75, 100),
        ("go-to", 4, "Success", 75, 100),
        ("in-a-row", 1, "Success", 80, 100),
        ("graph", 1, "Success", 100, 100),
        ("bearings", 4, "Head model at 20 dB, mean error", 0.01, 5),
        ("all-round", 2, "Standing talker, soundrobot, mean error", 0.01, 6),
        ("front-back", 4, "Front-back errors, after", 0, 0),
        ("two-talkers", 2, "Both within", 50, 100),
        ("come", 2, "Four microphones, one call: arrivals", 50, 100),
        ("icub", 1, "The head turns toward, with the prior, right at 2 s", 100, 100),
        ("guard", 4, "Contacts, with the guard", 0, 0),
        ("footprint", 1, "Memory", 200, 800),
        ("bags", 1, "Peak memory", 0.9, 1.3),
        ("localizer-speed", 2, "Two microphones, soundrobot", 0.001, 100),
    ],
)
def test_each_benchmark_gives_a_plausible_figure_on_a_few_trials(data, name, count, figure, least, most):
    if name.endswith("words") and not shutil.which("flite"):
        pytest.skip("needs Flite: apt install flite")
    ran = soundrobot("bench", name, "--count", count, "--data", data, "--json")
    assert ran.returncode == 0, ran.stderr
    values = [each["value"] for each in map(json.loads, ran.stdout.splitlines()) if each["name"].startswith(figure)]
    assert least <= values[0] <= most


def test_launch_arguments_start_the_graph_that_the_options_would():
    options = json.loads(soundrobot("launch-arguments", "sim").stdout)
    values = {**dict.fromkeys(options, ""), "say": "house, dog", "from_deg": "-40", "headless": "True", "json": "false"}
    launched = soundrobot("sim", *flags(options, values), "--describe-graph=sim").stdout
    typed = soundrobot(
        "sim", "--say", "house", "--say", "dog", "--from-deg", -40, "--headless", "--describe-graph=sim"
    ).stdout
    assert launched == typed
    assert json.loads(launched)["nodes"][-1]["parameters"]["sim.from_deg"] == -40


def test_a_parameter_file_gives_only_its_blocks_for_our_nodes_in_our_namespace():
    document = {
        "/left/interpreter": {"ros__parameters": {"recognizer": {"accept_score": 0.7}}},
        "right": {"interpreter": {"ros__parameters": {"vocabulary": "things"}}},
        "/**": {"ros__parameters": {"recognizer.accept_score": 0.6, "robot": "ears", "robot_radius": 0.2}},
        "/**/microphone": {"ros__parameters": {"microphone.topic": "mic", "array.microphones_m": [0, 0.1, 0, 0, 0, 0]}},
        "/*/amcl": {"ros__parameters": {"model": "differential"}},
    }
    parameters = json.dumps(parameters_in(document, "left", "params.yaml"))
    ran = soundrobot("robot", "--namespace=left", "--describe-graph=/", f"--parameters={parameters}")
    (ears,) = json.loads(ran.stdout)["nodes"]
    given = {"recognizer.accept_score": 0.7, "vocabulary": "default", "model": "turtlebot", "microphone.topic": "mic"}
    assert ears["parameters"].items() >= given.items()
    assert load_array(ears["parameters"]["array"]).microphones_m == ((0, 0.1, 0), (0, 0, 0))
    assert "robot_radius" in ran.stderr


def test_a_replays_bag_is_a_launch_argument():
    options = json.loads(soundrobot("launch-arguments", "replay").stdout)
    assert flags(options, {**dict.fromkeys(options, ""), "bag": "my bag", "array": "head"}) == [
        "my bag",
        "--array=head",
    ]


def test_listen_hears_a_sound_card(sound_card):
    with subprocess.Popen(
        command_line("listen", "--array", "stereo", "--json"), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            assert "Listening to" in run.stderr.readline()
            sound_card(scene(-30))
            event = next(event for event in map(json.loads, run.stdout) if event["label"])
        finally:
            run.terminate()
    assert event["label"] == "house"
    assert event["azimuth_deg"] == pytest.approx(-30, abs=2)
