"""`soundrobot robot`, as real processes, beside stand-in drivers and a virtual sound card."""

import json
import math
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import rclpy
from rcl_interfaces.srv import ListParameters, SetParameters
from rclpy.qos import QoSProfile
from rigs import outcome_of, reports, stays_still
from scenes import spoken
from std_msgs.msg import String
from std_srvs.srv import SetBool

from soundrobot.bags.reading import Bag
from soundrobot.bench.system.faults import FAULTS
from soundrobot.bench.system.rig import Rig
from soundrobot.core.commands import Command
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, AudioBlock, Odometry, Sound, Velocity
from soundrobot.graph import topics
from soundrobot.graph.layout import NodeSpec
from soundrobot.graph.parameters import ROS_PARAMETERS
from soundrobot.runtime.settings import StackSettings
from soundrobot_nodes.common import messages
from soundrobot_nodes.common.base import message_class, qos

FAR = "drive 3"


@pytest.fixture(scope="module")
def rig(pulseaudio, interfaces):
    """The driver takes the type that this ROS would not choose, and its clock is an hour out."""
    other_type = topics.cmd_vel() != topics.STAMPED_CMD_VEL
    with Rig(StackSettings(), interfaces, stamped=other_type, clock_ahead_s=3600) as rig:
        supervisor = rig.launch()
        yield rig
        assert supervisor.poll() is None


@pytest.fixture
def probe(rig):
    context = rclpy.Context()
    rclpy.init(context=context, domain_id=rig.domain)
    node = rclpy.create_node("probe", namespace=rig.namespace, context=context)
    yield node
    node.destroy_node()
    context.shutdown()


def test_the_wheels_get_zero_at_the_start_and_nothing_while_idle(rig):
    rig.until(lambda: rig.seen["cmd_vel"])
    rig.until(lambda: not rig.since("cmd_vel", time.monotonic() - 1.5))
    assert not np.any([velocity for _, velocity in rig.seen["cmd_vel"]])


def test_a_spoken_word_beeps_and_drives_and_a_spoken_stop_stops(rig):
    rig.until_settled()
    began_s = time.monotonic()
    rig.card.play(spoken("tree", 1.0, "marvin", 0.1, "house", 1.0, "stop"))
    assert rig.until(lambda: rig.since("task/result", began_s))[0]["outcome"] == "stopped"
    assert np.any(rig.since("cmd_vel", began_s))
    assert set(rig.since("buzzer", began_s)) == {1}
    assert stays_still(rig)
    assert any(re.search(r'heard ".*house".* -> go_to cube', line) for _, line in rig.lines)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_stops_the_robot_and_the_task_does_not_resume(rig, fault):
    rig.set_going("go_to cube" if "camera" in fault else FAR)
    with FAULTS[fault](rig):
        assert rig.within(3, lambda: not rig.is_moving)
        time.sleep(1.0)
    assert not rig.within(0.8, lambda: rig.is_moving)


@pytest.mark.parametrize(("switch", "reason"), [("bumper", "a bumper was pressed"), ("button", "a button was pressed")])
def test_a_switch_ends_the_task(rig, switch, reason):
    rig.set_going(FAR)
    rig.set(**{switch: 2})
    assert stays_still(rig, 0.1)
    assert outcome_of(rig, "turn 5", settle=False) == ("failed", reason)
    rig.set(**{switch: 0})


def test_a_reset_of_odometry_gives_no_lurch(rig):
    assert outcome_of(rig, "turn 40") == ("done", "")
    rig.until(lambda: not rig.is_moving)
    began_s = time.monotonic()
    rig.set_going(FAR)
    reset_s = time.monotonic()
    rig.set(reset_odometry=True)
    rig.until(lambda: len(moves(rig.since("cmd_vel", reset_s))) >= 20)
    assert np.abs(rig.since("cmd_vel", began_s))[:, 1].max() < 0.1
    rig.set(command="stop")
    assert stays_still(rig, 0.1)


def publisher_to(rig, probe, topic, reader, profile=None):
    publisher = probe.create_publisher(message_class(topic), topic.name, profile or qos(topic))
    rig.until(
        lambda: reader in [each.node_name for each in probe.get_subscriptions_info_by_topic(publisher.topic_name)]
    )
    time.sleep(0.5)  # The subscribers find it a little later.
    return publisher


def teleop(rig, probe):
    """A function that repeats a speed for some seconds, as teleop does."""
    topic = topics.UNSTAMPED_CMD_VEL if topics.cmd_vel() == topics.STAMPED_CMD_VEL else topics.STAMPED_CMD_VEL
    publisher = publisher_to(rig, probe, topic, "motor_controller")
    rig.until(lambda: publisher.get_subscription_count() == len(["motor_controller", "the driver"]))

    def drive(speed_m_s, seconds):
        for _ in range(round(seconds / 0.1)):
            publisher.publish(messages.output_message(Velocity(speed_m_s), topic, 0.0))
            time.sleep(0.1)

    return drive


def test_the_emergency_stop_holds_the_wheels_against_teleop_until_that_lets_go(rig, probe):
    drive = teleop(rig, probe)
    rig.set(emergency_stop=True)
    rig.until(lambda: rig.seen["motor_power"] and not rig.seen["motor_power"][-1][1])
    latched_s = time.monotonic()
    assert outcome_of(rig, "drive 0.05", settle=False) == ("failed", "the emergency stop is latched")
    drive(0.2, 0.5)
    rig.set(emergency_stop=False)
    drive(0.2, 1.0)
    assert np.any(rig.since("cmd_vel", latched_s))
    rig.until_settled()
    assert not np.any(rig.since("wheels", latched_s))
    assert outcome_of(rig, "drive 0.05") == ("done", "")
    assert np.any(rig.since("wheels", latched_s))


def test_an_idle_teleop_is_named_and_a_persons_driving_ends_the_task(rig, probe):
    drive = teleop(rig, probe)
    rig.set_going(FAR)
    began_s = time.monotonic()
    drive(0.0, 0.7)
    reports(rig, "motor_controller", "probe also sends on cmd_vel")
    assert rig.since("task/result", began_s) == []
    drive(-0.1, 0.2)
    assert rig.until(lambda: rig.since("task/result", began_s))[0]["reason"] == "probe is driving"
    assert stays_still(rig, 0.1)


def test_a_stop_is_not_lost_behind_a_flood_and_each_message_gets_a_result(rig, probe):
    publisher = publisher_to(rig, probe, topics.COMMAND, "behavior", QoSProfile(depth=200))
    rig.set_going(FAR)
    began_s = time.monotonic()
    rig.nodes["behavior"].suspend()
    for text in ["stop", *["fly away"] * 100]:
        publisher.publish(String(data=text))
    rig.nodes["behavior"].resume()
    rig.until(lambda: len(rig.since("task/result", began_s)) == 102)
    outcomes = Counter((each["command"], each["outcome"]) for each in rig.since("task/result", began_s))
    assert outcomes == {(FAR, "stopped"): 1, ("stop", "done"): 1, (None, "failed"): 100}
    assert stays_still(rig, 0.1)


def test_a_sentence_runs_in_order_and_one_that_was_not_understood_is_buzzed(rig, probe):
    events = publisher_to(rig, probe, topics.EVENTS, "behavior")
    rig.until_settled()
    began_s = time.monotonic()
    first, *later = map(Command.parse, sentence := ["turn 5", "publish door open", "drive 0.02"])
    events.publish(messages.json_message(Sound(1e10, 1e10, "errand", 1.0, first, then=tuple(later))))
    rig.until(lambda: len(rig.since("task/result", began_s)) == 3)
    assert [(each["command"], each["outcome"]) for each in rig.since("task/result", began_s)] == [
        (text, "done") for text in sentence
    ]
    tune_s = time.time() + 3600 - (time.monotonic() - rig.seen["buzzer"][-1][0])
    for start_s, reason in ((tune_s + 0.2, "its own tune"), (0, "too quiet")):
        events.publish(
            messages.json_message(Sound(start_s, start_s + 1, None, 0.0, None, reason=reason, addressed=True))
        )
    rig.until(lambda: 3 in rig.since("buzzer", began_s))
    assert not rig.within(0.5, lambda: rig.since("buzzer", began_s) != [1, 3])
    rig.until(lambda: any("did not understand: too quiet" in line for _, line in rig.lines))


def test_an_unplugged_microphone_is_reported_and_capture_resumes(rig):
    rig.until_settled()
    unplugged_s = time.monotonic()
    with FAULTS["The microphone is unplugged"](rig):
        reports(rig, "behavior", "cannot hear")
        rig.until(lambda: any("cannot hear" in line for at_s, line in rig.lines if at_s > unplugged_s))
        rig.until(lambda: any(each["message"] != "ok" for each in rig.since("diagnostics/microphone", unplugged_s)))
    rig.until_settled()
    resumed_s = time.monotonic()
    rig.card.play(spoken("stop"))
    assert (
        rig.until(lambda: rig.since("task/result", resumed_s))[0].items() >= {"command": "stop", "reason": ""}.items()
    )


def test_a_second_start_is_refused_and_the_first_drives_on(rig):
    ran = subprocess.run(rig.command_line("robot"), env=rig.environment, capture_output=True, text=True, timeout=30)
    assert (ran.returncode, "already running" in ran.stderr) == (2, True)
    # As on another machine, or from a launch file
    twin = NodeSpec("motor_controller", {}).command(rig.namespace)
    ran = subprocess.run(twin, env=rig.environment, capture_output=True, text=True, timeout=30)
    assert (ran.returncode, "already running" in ran.stderr) == (2, True)
    assert outcome_of(rig, "turn 2") == ("done", "")


def test_each_node_has_its_own_parameters_and_a_change_is_applied_or_refused(rig, probe, tmp_path):
    executor = rclpy.executors.SingleThreadedExecutor(context=probe.context)

    def ask(service, kind, **request):
        client = probe.create_client(kind, service)
        assert client.wait_for_service(20)
        answer = client.call_async(kind.Request(**request))
        rclpy.spin_until_future_complete(probe, answer, executor, timeout_sec=20)
        return answer.result()

    def refusal(node, name, value):
        change = rclpy.Parameter(name, value=value).to_parameter_msg()
        (result,) = ask(f"{node}/set_parameters", SetParameters, parameters=[change]).results
        assert result.successful != bool(result.reason)
        return result.reason

    names = set(ask("watchdog/list_parameters", ListParameters).result.names) - set(ROS_PARAMETERS)
    assert names == {"robot", "timeouts.watchdog_s", "timeouts.goal_s"}
    assert "read-only" in refusal("motor_controller", "motors.margin_m", 0.0)
    assert "read-only" in refusal("interpreter", "recognizer.wake_to_move", False)
    began_s = time.monotonic()
    assert "range" in refusal("interpreter", "recognizer.accept_score", 7.0)
    rig.until(lambda: any("accept_score" in each["message"] for each in rig.since("diagnostics/interpreter", began_s)))
    assert "Unknown vocabulary" in refusal("interpreter", "vocabulary", "nonesuch")

    rig.set_going(FAR)
    assert "between tasks" in refusal("interpreter", "trigger.start_db", 9)
    assert ask(topics.LISTEN_SERVICE, SetBool, data=False).success
    assert stays_still(rig, 0.1)
    assert outcome_of(rig, "turn 2", settle=False) == ("failed", "listening is paused")
    assert not refusal("interpreter", "listening", True)

    infos = []
    probe.create_subscription(String, topics.RUN_INFO.name, infos.append, qos(topics.RUN_INFO))
    for text in ("first", "second"):
        (tmp_path / "mine.yaml").write_text(f"sounds: {{house: {{words: [house], command: publish home {text}}}}}")
        assert not refusal("interpreter", "vocabulary", str(tmp_path / "mine.yaml"))
    rig.until_settled()
    assert not rig.is_moving
    began_s = time.monotonic()
    rig.card.play(spoken(1.0, "house"))
    assert rig.until(lambda: rig.since("task/result", began_s))[0]["command"] == "publish home second"
    executor.add_node(probe)
    rig.until(lambda: executor.spin_once(0.1) or (infos and "publish home second" in infos[-1].data))
    assert not refusal("interpreter", "vocabulary", "default")
    rig.until_settled()


def test_a_node_that_knows_only_the_typed_messages_commands_and_hears(rig):
    rig.until_settled()
    lines = []
    rig.spawn([sys.executable, Path(__file__).with_name("typed_user.py"), rig.namespace], lines.append)
    succeeded = 4
    cancelled = 5
    aborted = 6
    results = [[succeeded, "done", ""], [aborted, "failed", "Unknown command"], [cancelled, "stopped", ""]]
    assert json.loads(rig.until(lambda: lines)[0]) == results
    rig.card.play(spoken("house"))
    assert json.loads(rig.until(lambda: lines[1:])[0]) == ["house", "", 1, "house"]
    assert stays_still(rig, 0.1)


def test_a_low_battery_refuses_new_tasks(rig):
    rig.set(volts=10.6)
    reports(rig, "motor_controller", "battery")
    assert outcome_of(rig, "turn 2", settle=False) == ("failed", "the battery is under 11 V")
    assert outcome_of(rig, "publish lights on", settle=False) == ("done", "")
    rig.set(volts=12)
    assert outcome_of(rig, "turn 2") == ("done", "")


def test_a_goal_is_refused_without_nav2(rig):
    assert outcome_of(rig, "navigate 1 2 90") == ("failed", "Nav2 is not running")


def test_a_picture_that_cannot_be_decoded_is_reported_and_the_task_goes_on(rig, probe):
    topic = topics.COMPRESSED_CAMERA
    rig.until(lambda: "policy" in probe.get_node_names())  # Before the task, which lasts only seconds
    rig.set_going("go_to cube")
    publisher = publisher_to(rig, probe, topic, "policy")
    began_s = time.monotonic()
    for _ in range(10):  # Some pictures are skipped, to save time.
        publisher.publish(message_class(topic)(header=messages.header(time.time() + 3600), data=b"no picture"))
        time.sleep(0.04)
    rig.until(lambda: any("cannot be decoded" in each["message"] for each in rig.since("diagnostics/policy", began_s)))
    assert (rig.is_moving, rig.since("task/result", began_s)) == (True, [])
    rig.set(command="stop")
    rig.until(lambda: not rig.is_moving)


@pytest.mark.parametrize("silent", topics.DRIVERS_CAMERAS, ids=lambda topic: topic.name)
def test_either_form_of_picture_is_enough(rig, silent):
    rig.set(silent=[silent.name])
    time.sleep(2.5)  # The policy lets go of the camera.
    rig.set_going("go_to cube")
    rig.set(silent=[], command="stop")
    assert stays_still(rig, 0.1)


def test_the_first_publish_arrives_keeps_the_text_and_stays_in_the_namespace(rig, probe):
    inside = []
    outside = []
    probe.create_subscription(String, "Hall/lights", inside.append, 10)
    probe.create_subscription(String, "/Hall/lights", outside.append, 10)
    executor = rclpy.executors.SingleThreadedExecutor(context=probe.context)
    executor.add_node(probe)
    # An answer shows that `policy` knows of the probe. A subscriber that has not joined yet is owed nothing.
    client = probe.create_client(ListParameters, "policy/list_parameters")
    assert client.wait_for_service(20)
    executor.spin_until_future_complete(client.call_async(ListParameters.Request()), timeout_sec=10)
    assert outcome_of(rig, "publish /Hall/lights Turn  ON, café") == ("done", "")
    rig.until(lambda: executor.spin_once(timeout_sec=0.1) or inside)
    assert ([each.data for each in inside], outside) == (["Turn  ON, café"], [])


def damaged(message, **changes):
    for name, value in changes.items():
        setattr(message, name, value)
    return message


@pytest.mark.parametrize(
    ("node", "topic", "message", "cause"),
    [
        ("motor_controller", topics.MOTION, messages.twist_message(Velocity(math.nan)), "NaN"),
        ("motor_controller", topics.MOTION, messages.twist_message(Velocity(1e6)), "absurd"),
        ("motor_controller", topics.ODOMETRY, messages.odometry_message(Odometry(Pose(), 5.0), STILL), "jumps back"),
        (
            "interpreter",
            topics.AUDIO,
            damaged(messages.audio_message(AudioBlock(np.ones((8, 2)), 0.0)), height=9),
            "dropped a message on audio/raw",
        ),
        ("behavior", topics.COMMAND, String(data="drive 300"), "METRES must be"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_dropped_and_reported_and_moves_nothing(rig, probe, node, topic, message, cause):
    publisher = publisher_to(rig, probe, topic, node)
    began_s = time.monotonic()
    publisher.publish(message)
    rig.until(lambda: any(cause in report["message"] for report in rig.since(f"diagnostics/{node}", began_s)))
    assert not np.any(rig.since("cmd_vel", began_s))


def doctor(rig):
    ran = subprocess.run(rig.command_line("doctor", "--json"), env=rig.environment, capture_output=True, text=True)
    return ran.returncode, {(each := json.loads(line))["subject"]: each for line in ran.stdout.splitlines()}


def test_the_doctor_sees_the_running_nodes_and_the_clocks_that_differ(rig):
    status, found = doctor(rig)
    assert (status, found["watchdog"]["text"], found["cmd_vel"]["level"]) == (1, "running", "ok")
    assert found["emergency stop"]["level"] == "ok"
    assert "3600" in found["clock"]["text"]
    assert "noise floor -6" in found["channel 1"]["text"]


def test_the_doctor_says_how_to_fix_each_fault(pulseaudio):
    with Rig(StackSettings(), volts=10.5, silent=["scan"], motor_power=False) as rig:
        rig.until(lambda: rig.seen["ready"])
        rig.card.mute()
        status, found = doctor(rig)
    faults = {subject: each["fix"] for subject, each in found.items() if each["level"] == "fault"}
    assert (status, faults.keys() >= {"scan", "battery", "channel 0"}, found["lens"]["text"]) == (1, True, "62° wide")
    assert "Unmute" in faults["channel 0"]
    assert "cmd_vel" not in faults
    assert "twist_mux" in found["emergency stop"]["fix"]


def moves(velocities):
    return list(filter(any, velocities))


@pytest.mark.parametrize(
    ("victim", "number"),
    [("motor_controller", signal.SIGKILL), ("watchdog", signal.SIGKILL), ("", signal.SIGHUP), ("", signal.SIGTSTP)],
)
def test_any_ending_leaves_the_wheels_at_zero_and_the_watchdog_goes_last(pulseaudio, tmp_path, victim, number):
    with Rig(StackSettings(record=tmp_path / "bag"), stamped=False) as rig:
        supervisor = rig.launch()
        rig.nodes["watchdog"].send_signal(signal.SIGHUP)
        rig.set_going(FAR)
        rig.within(3, lambda: len(moves(rig.since("cmd_vel", 0))) > 10)
        driven = moves(rig.since("cmd_vel", 0))
        (rig.nodes[victim] if victim else supervisor).send_signal(number)
        rig.until(lambda: not rig.nodes["watchdog"].is_running())
        assert victim == "watchdog" or rig.has_ended()
        supervisor.wait()
        rig.until(lambda: not rig.is_moving)
    bag = Bag(tmp_path / "bag")
    recorded = [[each.linear.x, each.angular.z] for _, each in bag.messages(topics.UNSTAMPED_CMD_VEL)]
    assert moves(recorded)[: len(driven)] == driven
    assert next(bag.messages(topics.COMMAND))[1].data == FAR
    assert bag.name_of(topics.COMPRESSED_CAMERA)


def test_a_restart_keeps_the_latch_waits_for_its_recorder_and_survives_a_double_kill(pulseaudio, tmp_path):
    """Three matters, as each start takes seconds."""
    with Rig(StackSettings()) as rig:
        supervisor = rig.launch()
        rig.set(emergency_stop=True)
        reports(rig, "motor_controller", "latched")
        supervisor.terminate()
        supervisor.wait()

        rig.set(silent=["odom"])  # The recorder waits for it.
        started_s = time.monotonic()
        supervisor = rig.start(f"--record={tmp_path / 'bag'}")
        rig.until(lambda: len(rig.since("diagnostics/behavior", started_s)) > 2)
        assert outcome_of(rig, "publish door open", settle=False) == ("failed", "the recorder is not ready yet")
        rig.set(silent=[])
        rig.until_ready(started_s, supervisor)
        assert any("still latched" in line for _, line in rig.lines)
        assert outcome_of(rig, "turn 5", settle=False) == ("failed", "the emergency stop is latched")
        rig.set(emergency_stop=False)
        rig.set_going(FAR)
        assert rig.seen["motor_power"][-1][1]

        for number in (signal.SIGSTOP, signal.SIGKILL):
            for name in ("watchdog", "motor_controller"):
                rig.nodes[name].send_signal(number)
        assert stays_still(rig, 0.1)
