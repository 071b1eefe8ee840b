"""The real nodes, as separate processes, over real DDS."""

import json
import math
import re
import signal
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import psutil
import pytest
import rclpy
import soundfile
from browsing import LAPTOP
from diagnostic_msgs.msg import DiagnosticStatus
from scenes import RATE, command_line, from_direction, silence, soundrobot, spoken, with_noise
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from soundrobot.audio.arrays import load_array
from soundrobot.bags.reading import Bag
from soundrobot.bench.system.rig import is_alive
from soundrobot.core import paths
from soundrobot.core.angles import for_people
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, AudioBlock, Odometry, Sound, Task, TaskResult, Velocity
from soundrobot.graph import topics
from soundrobot.graph.decoding import audio_from, odometry_from, scan_from, seconds, velocity_from
from soundrobot.graph.json_records import from_json
from soundrobot.graph.layout import NodeSpec, robot_graph
from soundrobot.graph.pictures import picture_from
from soundrobot.runtime.agent import Agent
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings
from soundrobot_nodes.common.base import SoundrobotNode, message_class, qos
from soundrobot_nodes.common.messages import audio_message, joint_states_message, twist_message
from soundrobot_nodes.common.readiness import Readiness
from soundrobot_nodes.recorder import Recorder

DOCS = Path(__file__).parents[2] / "docs"
STALE = DiagnosticStatus.STALE
# Enough to outlast a probe that is slow to find the nodes
ERRANDS = ("--say", "house", "--say", "dog") * 3


@pytest.fixture
def probe():
    rclpy.init()
    node = rclpy.create_node("probe")
    yield node
    node.destroy_node()
    rclpy.shutdown()


def collect(node, namespace, topic):
    received = []
    node.create_subscription(message_class(topic), f"{namespace}/{topic.name}", received.append, qos(topic))
    return received


def spin_until(node, condition):
    while not condition():
        rclpy.spin_once(node, timeout_sec=0.02)


def spin_for(node, limit_s, unless=lambda: False):
    ends_s = time.monotonic() + limit_s
    spin_until(node, lambda: unless() or time.monotonic() > ends_s)


def meet(node, namespace, names):
    """Returns once the named nodes are ready. Discovery keeps its order, so they know of every earlier subscription."""
    reports = collect(node, namespace, topics.DIAGNOSTICS)
    spin_until(node, lambda: {*names} <= {each.name for one in reports for each in one.status if each.level != STALE})


def play_until(node, sound_card, samples, condition):
    talker = threading.Thread(target=sound_card, args=[samples])
    talker.start()
    spin_for(node, 20, unless=condition)
    talker.join()
    assert condition()


def is_driving(sent, count):
    return len(sent) >= count and all(velocity_from(message) != STILL for message in sent[-count:])


@contextmanager
def simulation(*arguments):
    """Yields once the robot listens: the supervisor, its namespace, and its nodes by name."""
    with subprocess.Popen(
        command_line("sim", *arguments), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            namespace = re.search(r"namespace (/\w+)", run.stdout.readline())[1]
            nodes = {child.cmdline()[3]: child for child in psutil.Process(run.pid).children()}
            yield run, namespace, nodes
        finally:
            run.terminate()


def alive(nodes):
    return [name for name, node in nodes.items() if is_alive(node)]


@pytest.fixture(scope="module")
def recorded_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    words = ["--say", "house", "--say", "marvin", "--say", "stop"]
    ran = soundrobot(
        "sim", *words, "--from-deg", -40, "--json", "--record", folder / "bag", "--video", folder / "run.mp4"
    )
    assert ran.returncode == 0, ran.stderr
    return folder, ran


def test_a_spoken_word_takes_the_robot_to_its_object(recorded_run):
    _, ran = recorded_run
    scores = [json.loads(line) for line in ran.stdout.splitlines()]
    assert all(isinstance(score.pop("reaction_s"), float) for score in scores)
    assert scores == [
        {"label": "house", "command": "go_to cube", "reached": "cube", "collisions": 0},
        {"label": "marvin", "command": "face_sound", "reached": None, "collisions": 0},
        {"label": "stop", "command": "stop", "reached": None, "collisions": 0},
    ]
    assert re.search(r'heard "house" \(.*\) from (3[5-9]|4[0-5])° right', ran.stderr)


def test_the_run_leaves_a_video_and_says_where(recorded_run):
    folder, ran = recorded_run
    assert cv2.VideoCapture(str(folder / "run.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) > 60
    assert str(folder / "run.mp4") in ran.stderr


def test_the_graph_and_the_agent_give_the_same_sounds_tasks_and_results(recorded_run):
    bag = Bag(recorded_run[0] / "bag")
    agent = Agent(StackSettings(), Hearing(StackSettings(), bag.array))
    agent.observe((events := []).append)
    inputs = bag.messages(topics.ODOMETRY, topics.SCAN, topics.CAMERA, topics.AUDIO)
    # In the order of the simulation's tick, which ends with the audio
    for topic, message in sorted(
        inputs, key=lambda each: round(arrival_s(*each), 3) + 1e-4 * (each[0] == topics.AUDIO)
    ):
        now_s = arrival_s(topic, message)
        if topic == topics.ODOMETRY:
            agent.on_odometry(odometry_from(message), now_s)
        elif topic == topics.SCAN:
            agent.on_scan(scan_from(message), now_s)
        elif topic == topics.CAMERA:
            agent.on_camera(picture_from(message), now_s)
        else:
            agent.on_audio(audio_from(message), now_s)
            agent.tick(now_s)
    sounds, tasks, results = ([each for each in events if isinstance(each, kind)] for kind in (Sound, Task, TaskResult))

    live = list(bag.records(topics.EVENTS, Sound))
    assert [sound.label for sound in live] == [sound.label for sound in sounds] == ["house", "marvin", "stop"]
    for first, second in zip(live, sounds, strict=True):
        assert (first.start_s, first.end_s) == pytest.approx((second.start_s, second.end_s), abs=0.05)
        assert first.bearing.world_rad == pytest.approx(second.bearing.world_rad, abs=0.017)
    live_tasks = {task.id: task for task in bag.records(topics.TASK, Task)}.values()
    assert [(each.command, each.sound.label) for each in live_tasks] == [
        (each.command, each.sound.label) for each in tasks
    ]
    assert [(each.command, each.outcome) for each in bag.records(topics.RESULT, TaskResult)] == [
        (each.command, each.outcome) for each in results
    ]


def arrival_s(topic, message):
    return audio_from(message).end_s if topic == topics.AUDIO else seconds(message.header.stamp)


def test_listen_reads_the_bag(recorded_run):
    events = [json.loads(line) for line in soundrobot("listen", recorded_run[0] / "bag", "--json").stdout.splitlines()]
    assert [event["label"] for event in events] == ["house", "marvin", "stop"]
    assert events[0]["azimuth_deg"] == pytest.approx(-40, abs=5)


def test_a_real_driver_on_this_machine_gets_nothing_and_the_docs_list_the_live_topics(probe):
    driver = collect(probe, "", topics.cmd_vel())
    with simulation(*ERRANDS) as (_, namespace, nodes):
        simulated = collect(probe, namespace, topics.cmd_vel())
        meet(probe, namespace, nodes)
        spin_until(probe, lambda: sum(velocity_from(message) != STILL for message in simulated) > 10)
        assert (driver, probe.count_publishers("/cmd_vel"), probe.count_publishers("/clock")) == ([], 0, 0)
        assert {node.environ()["ROS_AUTOMATIC_DISCOVERY_RANGE"] for node in nodes.values()} == {"LOCALHOST"}
        live = {
            name.removeprefix(f"{namespace}/"): kinds[0].replace("/msg", "")
            for name, kinds in probe.get_topic_names_and_types()
            if name.startswith(f"{namespace}/") and not re.search("/(_action|typed)/|/tf_static", name)
        }
    documented = dict(
        re.findall(r"^\| `([\w/]+)` \| `(\w+/\w+)`", (DOCS / "topics.md").read_text(encoding="utf-8"), re.M)
    )
    live.pop("tf", None)
    live.pop("sensor_state", None)
    for name in (
        "tf",
        "joint_states",
        "head_controller/joint_trajectory",
        topics.TIP_POSE.name,
        topics.TIP_TARGET.name,
        "sensor_state",
        topics.COMPRESSED_CAMERA.name,
        topics.RELAYED_CAMERA.name,
        topics.OBJECT_DETECTIONS.name,
    ):
        del documented[name]
    assert live == {**documented, "cmd_vel": topics.cmd_vel().type.replace("/msg", "")}


def test_discovery_stays_on_the_machine_whatever_the_shell_says(monkeypatch):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    graph = json.loads(soundrobot("sim", "--say", "house", "--describe-graph", "sim").stdout)
    assert graph["environment"]["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"


@pytest.mark.parametrize(
    ("victim", "number", "status"),
    [
        ("supervisor", signal.SIGINT, 130),
        ("supervisor", signal.SIGKILL, -9),
        ("interpreter", signal.SIGKILL, 2),
        ("sim_bridge", signal.SIGKILL, 2),
    ],
)
def test_any_ending_stops_the_robot_and_leaves_no_process(probe, victim, number, status):
    with simulation(*ERRANDS) as (run, namespace, nodes):
        sent = collect(probe, namespace, topics.cmd_vel())
        meet(probe, namespace, nodes)
        spin_until(probe, lambda: is_driving(sent, 4))
        {**nodes, "supervisor": run}[victim].send_signal(number)
        spin_until(probe, lambda: not alive(nodes))
        spin_for(probe, 10, unless=lambda: not is_driving(sent, 1))
        spin_for(probe, 0.3)  # Nothing may follow the zero.
        errors = run.communicate()[1]
    assert velocity_from(sent[-1]) == STILL
    assert run.returncode == status
    assert "Traceback" not in errors
    assert victim == "supervisor" or f"{victim} was ended by SIGKILL" in errors


def test_a_spoken_stop_interrupts_the_task(tmp_path):
    (tmp_path / "settings.yaml").write_text("sim: {interrupt_after_s: 0.7}")
    ran = soundrobot("sim", "--say", "house", "--say", "stop", "--config", tmp_path / "settings.yaml")
    assert "go_to cube: stopped" in ran.stdout


def test_the_user_can_talk_and_type_to_the_simulation(probe, sound_card, tmp_path):
    with simulation("--record", tmp_path / "bag") as (run, namespace, nodes):
        typed = probe.create_publisher(String, f"{namespace}/command", 10)
        results = collect(probe, namespace, topics.RESULT)
        meet(probe, namespace, nodes)
        play_until(probe, sound_card, with_noise(spoken("marvin")), lambda: results)
        assert any("face_sound: done" in line for line in run.stdout)
        results.clear()
        spin_until(probe, lambda: typed.get_subscription_count() == len(["behavior", "recorder"]))
        typed.publish(String(data="fly away"))
        typed.publish(String(data="go_to cone"))
        spin_until(probe, lambda: len(results) == 2)
    assert "Unknown command" in json.loads(results[0].data)["reason"]
    assert json.loads(results[1].data).items() >= {"command": "go_to cone", "outcome": "done"}.items()
    assert [message.data for _, message in Bag(tmp_path / "bag").messages(topics.COMMAND)] == ["fly away", "go_to cone"]


def test_the_microphone_node_plays_a_file_as_a_sound_card_would(probe, tmp_path):
    # The file does not wait for the interpreter to start.
    soundfile.write(tmp_path / "a.wav", with_noise(spoken(*["dog", 1.5] * 15)), RATE)
    nodes = [
        NodeSpec("interpreter", {"recognizer.wake_to_move": False}),
        NodeSpec("microphone", {"microphone.mono": True, "microphone.files": [str(tmp_path / "a.wav")]}),
    ]
    detections = collect(probe, "/from_file", topics.DETECTIONS)
    processes = [subprocess.Popen(node.command("from_file")) for node in nodes]
    try:
        spin_until(probe, lambda: any(json.loads(message.data)["command"] for message in detections))
    finally:
        for process in processes:
            process.terminate()
            process.wait()
    assert json.loads(detections[-1].data)["command"] == "go_to sphere"


def test_the_simulated_head_turns_to_the_talker(tmp_path):
    ran = soundrobot("sim", "--robot", "head", "--say", "marvin", "--from-deg", -30, "--record", tmp_path / "bag")
    assert "face_sound: done" in ran.stdout
    yaws_rad = [message.position[0] for _, message in Bag(tmp_path / "bag").messages(topics.JOINT_STATES)]
    assert for_people(yaws_rad[-1]) == pytest.approx(-30, abs=3)


def test_a_real_heads_controller_gets_whole_trajectories_and_a_prior_reaches_the_map(probe, sound_card, tmp_path):
    samples = with_noise(from_direction(spoken("marvin"), load_array("stereo").microphones_m, 150))
    head = (
        (paths.find("head", "robot", "config/robots", ".yaml")).read_text().replace("[neck_yaw]", "[pitch, neck_yaw]")
    )
    (tmp_path / "head.yaml").write_text(head)
    (tmp_path / "settings.yaml").write_text("microphone: {silence_is_muted: false}")
    states = probe.create_publisher(JointState, "/joint_states", 10)
    priors = probe.create_publisher(String, "/sound/prior", 10)
    probe.create_timer(
        0.05,
        lambda: states.publish(joint_states_message(Odometry(Pose(), time.time(), {"pitch": 0.3, "neck_yaw": 0.0}))),
    )
    probe.create_timer(0.5, lambda: priors.publish(String(data='{"version": 1, "places": [{"azimuth_deg": 150}]}')))
    trajectories = collect(probe, "", topics.trajectory("head_controller"))
    bearings = collect(probe, "", topics.BEARING)
    events = collect(probe, "", topics.EVENTS)

    def bearings_of_calls():
        """The card's digital silence makes a sound of the faintest noise, which has a bearing too."""
        ends_s = [sound.end_s for each in events if (sound := from_json(Sound, each.data)).command]
        return [each for each in bearings if pytest.approx(seconds(each.header.stamp), abs=0.01) in ends_s]

    options = ["--robot", "head.yaml", "--array", "stereo", "--config", "settings.yaml"]
    with subprocess.Popen(command_line("robot", *options), cwd=tmp_path) as run:
        try:
            meet(probe, "", robot_graph(StackSettings(robot="head")).commands())
            spin_until(probe, priors.get_subscription_count)
            play_until(probe, sound_card, samples, lambda: trajectories and bearings_of_calls())
        finally:
            run.terminate()
    (point,) = trajectories[0].points
    assert dict(zip(trajectories[0].joint_names, point.positions, strict=True)) == pytest.approx(
        {"pitch": 0.3, "neck_yaw": 0.2}, abs=0.01
    )
    assert list(point.velocities) == [0, 0]
    turn = bearings_of_calls()[0].pose.orientation
    assert for_people(2 * math.atan2(turn.z, turn.w)) == pytest.approx(150, abs=2)


def test_the_recorder_is_not_ready_before_it_hears_the_driver_and_leaves_no_command_queued(tmp_path):
    rclpy.init(args=["--ros-args", "-r", "__ns:=/late_driver", "-p", f"record:={tmp_path / 'bag'}"])
    try:
        recorder = Recorder()
        others = SoundrobotNode("others")
        ready = []
        Readiness(others, [], lambda: ready.append(True))
        wheels = others.advertise(topics.UNSTAMPED_CMD_VEL)
        reports = collect(others, "/late_driver", topics.DIAGNOSTICS)
        send = {topic: others.advertise(topic).publish for topic in (*topics.COMMON, topics.ODOMETRY)}
        others.every_s(0.05, lambda: send[topics.MOTOR_STATE](String()))
        others.every_s(0.05, lambda: send[topics.AUDIO](audio_message(AudioBlock(silence(0.05)[:, None], 0.0))))
        executor = rclpy.executors.SingleThreadedExecutor()
        executor.add_node(recorder)
        executor.add_node(others)
        while sum(report.status[0].name == "recorder" for report in reports) < 3:
            executor.spin_once()
        assert not ready

        driver = rclpy.create_node("turtlebot3_node")
        collect(driver, "/late_driver", topics.UNSTAMPED_CMD_VEL)
        others.every_s(0.05, lambda: send[topics.ODOMETRY](message_class(topics.ODOMETRY)()))
        while not ready:
            executor.spin_once()
        wheels.publish(twist_message(Velocity(0.1)))
        assert wheels.wait_for_all_acked()
        recorder.close()
    finally:
        rclpy.shutdown()
    recorded = Bag(tmp_path / "bag").messages(topics.UNSTAMPED_CMD_VEL)
    assert [velocity_from(message) for _, message in recorded] == [Velocity(0.1)]


def test_a_bag_outlives_its_recorder(tmp_path):
    def commits():
        """SQLite counts them in its file's header."""
        with open(tmp_path / "bag" / "bag.db3", "rb") as file:
            return int.from_bytes(file.read(28)[24:], "big")

    with simulation(*ERRANDS, "--record", tmp_path / "bag") as (run, _, nodes):
        assert "house" in run.stdout.readline()
        before = commits()
        while commits() < before + 2:
            time.sleep(0.05)
        nodes["recorder"].kill()
        run.wait()
    ran = soundrobot("listen", tmp_path / "bag")
    assert '"house"' in ran.stdout
    assert "was not closed" in ran.stderr


def test_evaluate_agrees_with_the_live_run_and_the_ground_truth(recorded_run):
    limits = [
        "--max-missed",
        0,
        "--max-false",
        0,
        "--max-changed",
        0,
        "--max-bearing-error-deg",
        8,
        "--max-reaction-s",
        1.0,  # The robot's name alone waits for a sentence to follow.
    ]
    ran = soundrobot("evaluate", recorded_run[0] / "bag", "--json", *limits)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    found = json.loads(ran.stdout)
    assert (found["right"], found["notes"], found["simulator"][0]["reached"]) == (3, [], "cube")
    assert found["tasks"][0] == {"command": "go_to cube", "outcome": "done"}


def test_evaluate_shows_what_another_vocabulary_changes(recorded_run):
    ran = soundrobot("evaluate", recorded_run[0] / "bag", "--vocabulary", "things", "--json", "--max-changed", 0)
    changes = [(change["recorded"]["label"], change["now"]["label"]) for change in json.loads(ran.stdout)["changes"]]
    assert (ran.returncode, changes[:2]) == (1, [("house", None), ("marvin", "marvin")])  # With no command now


def test_a_bag_holds_every_topic_and_its_replay_gives_the_same_events_to_no_real_driver(recorded_run, probe, tmp_path):
    original = Bag(recorded_run[0] / "bag")
    silent = (topics.COMMAND, topics.PRIOR, topics.GOAL, topics.EMERGENCY_STOP, topics.NOT_UNDERSTOOD)
    expected = [
        topic
        for topic in (*topics.COMMON, topics.CAMERA, topics.SCAN, topics.cmd_vel(), *topics.for_rviz())
        if topic not in silent
    ]
    assert [topic.name for topic in expected if not original.name_of(topic)] == []
    driver = collect(probe, "", topics.cmd_vel())
    with subprocess.Popen(command_line("replay", recorded_run[0] / "bag", "--record", tmp_path / "again")) as run:
        spin_until(probe, lambda: run.poll() is not None)
    assert (run.returncode, driver) == (0, [])
    again = Bag(tmp_path / "again")
    assert any(velocity_from(message) != STILL for _, message in again.messages(topics.cmd_vel()))
    for first, second in zip(original.records(topics.EVENTS, Sound), again.records(topics.EVENTS, Sound), strict=True):
        assert (first.label, first.start_s) == (second.label, pytest.approx(second.start_s, abs=0.05))
        assert first.bearing.world_rad == pytest.approx(second.bearing.world_rad, abs=0.017)


def test_the_report_of_a_simulation_shows_the_camera_and_the_path(recorded_run, tmp_path, open_page):
    soundrobot("evaluate", recorded_run[0] / "bag", "--report", tmp_path / "report.html")
    page = open_page((tmp_path / "report.html").as_uri(), LAPTOP)
    page.locator(".mark.right", has_text="house").click()
    page.wait_for_function("document.querySelector('#detail img').naturalWidth > 0")
    assert len(page.get_attribute("polyline.later", "points").split()) > 5
