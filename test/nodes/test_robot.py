"""`soundrobot robot`, as real processes, beside stand-in drivers and a virtual sound card."""

import json
import math
import signal
import subprocess
import time

import numpy as np
import pytest
import rclpy
from rigs import outcome_of, stays_still
from scenes import spoken
from std_msgs.msg import String

from soundrobot.bags.reading import Bag
from soundrobot.bench.system.faults import FAULTS
from soundrobot.bench.system.rig import Rig
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, AudioBlock, Odometry, Velocity
from soundrobot.graph import topics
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
    began_s = time.monotonic()

    def obeyed():
        rig.card.play(spoken("house", 0.6, "stop"))
        stopped = any(result["outcome"] == "stopped" for result in rig.since("task/result", began_s))
        return stopped and np.any(rig.since("cmd_vel", began_s)) and rig.since("buzzer", began_s)

    rig.until(obeyed)
    assert set(rig.since("buzzer", began_s)) == {1}
    assert stays_still(rig)
    assert any('heard "house"' in line for _, line in rig.lines)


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
    assert outcome_of(rig, "turn 5", passing=("arriving", "only just", "hear")) == ("failed", reason)
    rig.set(**{switch: 0})


def test_a_reset_of_odometry_gives_no_lurch(rig):
    assert outcome_of(rig, "turn 40") == ("done", "")
    rig.until(lambda: not rig.is_moving)
    began_s = time.monotonic()

    def drove_through_a_reset():
        rig.set_going(FAR)
        reset_s = time.monotonic()
        rig.set(reset_odometry=True)
        return rig.within(3, lambda: len(rig.since("cmd_vel", reset_s)) >= 20)

    rig.until(drove_through_a_reset)
    assert np.abs(rig.since("cmd_vel", began_s))[:, 1].max() < 0.1
    rig.set(command="stop")
    assert stays_still(rig, 0.1)


def test_the_emergency_stop_holds_until_it_is_released(rig):
    rig.set(emergency_stop=True)
    rig.until(lambda: "latched" in rig.seen["diagnostics/motor_controller"][-1][1]["message"])
    latched_s = time.monotonic()
    rig.until(lambda: outcome_of(rig, "drive 0.05") == ("failed", "the emergency stop is latched"))
    assert not np.any(rig.since("cmd_vel", latched_s))
    rig.set(emergency_stop=False)
    assert outcome_of(rig, "drive 0.05", passing=("arriving", "hear", "held", "latched", "silent")) == ("done", "")


def test_a_low_battery_refuses_new_tasks(rig):
    rig.set(volts=10.6)
    rig.until(lambda: outcome_of(rig, "turn 2") == ("failed", "the battery is under 11 V"))
    assert outcome_of(rig, "publish lights on") == ("done", "")
    rig.set(volts=12)
    rig.until(lambda: outcome_of(rig, "turn 2") == ("done", ""), every_s=0.3)


def test_a_goal_is_refused_without_nav2(rig):
    assert outcome_of(rig, "navigate 1 2 90") == ("failed", "Nav2 is not running")


def test_a_picture_that_cannot_be_decoded_is_reported_and_the_task_goes_on(rig, probe):
    topic = topics.COMPRESSED_CAMERA
    publisher, began_s = probe.create_publisher(message_class(topic), topic.name, qos(topic)), time.monotonic()

    def reported():
        rig.set_going("go_to cube")
        for _ in range(10):
            publisher.publish(message_class(topic)(header=messages.header(time.time() + 3600), data=b"no picture"))
            time.sleep(0.04)
        return any("cannot be decoded" in report["message"] for report in rig.since("diagnostics/policy", began_s))

    rig.until(lambda: reported() and rig.is_moving)
    rig.set(command="stop")
    rig.until(lambda: not rig.is_moving)


@pytest.mark.parametrize("silent", topics.DRIVERS_CAMERAS, ids=lambda topic: topic.name)
def test_either_form_of_picture_is_enough(rig, silent):
    rig.set(silent=[silent.name])
    time.sleep(2.5)  # The policy lets go of the camera.
    rig.set_going("go_to cube")
    rig.set(silent=[], command="stop")
    assert stays_still(rig, 0.1)


def test_publish_keeps_the_text_and_stays_in_the_namespace(rig, probe):
    inside, outside = [], []
    probe.create_subscription(String, "Hall/lights", inside.append, 10)
    probe.create_subscription(String, "/Hall/lights", outside.append, 10)
    executor = rclpy.executors.SingleThreadedExecutor(context=probe.context)
    executor.add_node(probe)

    def received():
        rig.set(command="publish /Hall/lights Turn  ON, café")
        executor.spin_once(timeout_sec=0.5)
        return inside

    assert (rig.until(received)[0].data, outside) == ("Turn  ON, café", [])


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
    publisher, began_s = probe.create_publisher(message_class(topic), topic.name, qos(topic)), time.monotonic()

    def reported():
        publisher.publish(message)
        return any(cause in report["message"] for report in rig.since(f"diagnostics/{node}", began_s))

    rig.until(reported, every_s=0.3)
    assert not np.any(rig.since("cmd_vel", began_s))


def doctor(rig, *subjects):
    """It watches for a fixed time, so it is asked again if discovery took longer than that."""

    def examine():
        command = rig.command_line("doctor", "--json")
        ran = subprocess.run(command, env=rig.environment, capture_output=True, text=True, check=False)
        found = {(each := json.loads(line))["subject"]: each for line in ran.stdout.splitlines()}
        met = {subject for subject, each in found.items() if each["text"] != "it is not running"}
        return met >= {*subjects} and (ran.returncode, found)

    return rig.until(examine)


def test_the_doctor_sees_the_running_nodes_and_the_clocks_that_differ(rig):
    status, found = doctor(rig, "watchdog", "clock", "channel 1")
    assert (status, found["watchdog"]["text"], found["cmd_vel"]["level"]) == (1, "running", "ok")
    assert "3600" in found["clock"]["text"]
    assert "noise floor -6" in found["channel 1"]["text"]


def test_the_doctor_says_how_to_fix_each_fault(pulseaudio):
    with Rig(StackSettings(), volts=10.5, silent=["scan"]) as rig:
        rig.card.mute()
        status, found = doctor(rig, "battery", "lens")
    faults = {subject: each["fix"] for subject, each in found.items() if each["level"] == "fault"}
    assert (status, faults.keys() >= {"scan", "battery", "channel 0"}, found["lens"]["text"]) == (1, True, "62° wide")
    assert "Unmute" in faults["channel 0"]
    assert "cmd_vel" not in faults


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


def test_the_wheels_get_zero_even_if_both_who_could_send_it_are_killed(pulseaudio):
    with Rig(StackSettings()) as rig:
        rig.launch()
        rig.set_going(FAR)
        both = [rig.nodes[name] for name in ("watchdog", "motor_controller")]
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for node in both:
                node.send_signal(number)
        rig.until(lambda: not rig.is_moving)
