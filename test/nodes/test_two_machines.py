"""The robot's half and the laptop's, in two network namespaces that reach nothing else."""

import os
import shutil
import subprocess
import sys
import threading
import time

import pytest
from rigs import outcome_of
from scenes import spoken
from wifi import Wifi

from soundrobot.bench.system.rig import Rig
from soundrobot.graph.layout import on_this_machine
from soundrobot.graph.topics import is_humble
from soundrobot.runtime.settings import StackSettings

ACROSS_THE_LINK = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "ROS_LOCALHOST_ONLY": "0"}


@pytest.fixture(scope="module")
def wifi():
    if os.geteuid() or not (shutil.which("ip") and os.path.exists("/dev/net/tun")):
        pytest.skip("needs network namespaces: root, and apt install iproute2")
    with Wifi(delay_s=0.02, loss=0.01) as wifi:
        yield wifi


@pytest.fixture(scope="module")
def split(pulseaudio, wifi):
    with Rig(StackSettings(), ACROSS_THE_LINK, wifi.robot) as rig:
        rig.until_ready(0, rig.start("--part=robot"), rig.start("--part=laptop", host=wifi.laptop))
        yield wifi, rig


def test_a_word_drives_the_robot_by_its_camera_over_a_link_with_delay_and_loss(split):
    _, rig = split
    rig.until_settled()
    rig.card.play(spoken("marvin", 0.1, "house"))
    rig.until(lambda: rig.is_moving)
    assert outcome_of(rig, "go_to cone", settle=False) == ("not_found", "looked all round and saw no cone")


def test_a_cut_stops_the_robot_and_nothing_from_before_its_end_is_carried_out(split):
    wifi, rig = split
    rig.set_going("drive 3")
    wifi.cut = True
    talker = threading.Thread(target=rig.card.play, args=[spoken("marvin", 0.1, "house")])
    talker.start()
    assert rig.within(3, lambda: not rig.is_moving)
    rig.set(command="turn 90")
    talker.join()
    wifi.cut = False
    returned_s = time.monotonic()
    assert not rig.within(6, lambda: any(map(any, rig.since("cmd_vel", returned_s))))
    assert outcome_of(rig, "turn 10") == ("done", "")


NODE = """
import sys, time, rclpy
rclpy.init()
node = rclpy.create_node(sys.argv[1])
topic = node.create_publisher(String, sys.argv[1], 1)
heard = set()
for name in sys.argv[2:]:
    node.create_subscription(String, name, lambda _, name=name: heard.add(name), 1)
for _ in range(70):
    topic.publish(String())
    for _ in range(5):
        rclpy.spin_once(node, timeout_sec=0)
    time.sleep(0.1)
print(*sorted(heard))
"""


def test_a_simulation_is_seen_from_another_terminal_and_not_from_another_machine(wifi, monkeypatch):
    jazzy = on_this_machine()
    monkeypatch.setenv("ROS_DISTRO", "humble")
    humble = on_this_machine() | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT"}  # Which Humble does not read
    monkeypatch.undo()

    def start(host, environment, *names):
        command = [*host, sys.executable, "-c", f"from std_msgs.msg import String{NODE}", *names]
        return subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True)

    nodes = [
        start(wifi.robot, ACROSS_THE_LINK, "terminal", "humble", "jazzy"),
        start(wifi.laptop, ACROSS_THE_LINK, "laptop", "humble", "jazzy", "terminal"),
        start(wifi.robot, humble, "humble", "terminal", "laptop"),
        start(wifi.robot, humble if is_humble() else jazzy, "jazzy", "terminal", "laptop"),
    ]
    assert [node.communicate()[0].strip() for node in nodes] == ["humble jazzy", "terminal", "terminal", "terminal"]
