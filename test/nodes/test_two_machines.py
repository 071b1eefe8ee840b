"""The robot's half and the laptop's, in two network namespaces that reach nothing else."""

import os
import shutil
import threading
import time

import pytest
from rigs import outcome_of
from scenes import spoken
from wifi import Wifi

from soundrobot.bench.system.rig import Rig
from soundrobot.runtime.settings import StackSettings

ACROSS_THE_LINK = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "ROS_LOCALHOST_ONLY": "0"}


@pytest.fixture(scope="module")
def split(pulseaudio):
    if os.geteuid() or not (shutil.which("ip") and os.path.exists("/dev/net/tun")):
        pytest.skip("needs network namespaces: root, and apt install iproute2")
    with Wifi(delay_s=0.02, loss=0.01) as wifi, Rig(StackSettings(), ACROSS_THE_LINK, wifi.robot) as rig:
        rig.until_ready(0, rig.start("--part=robot"), rig.start("--part=laptop", host=wifi.laptop))
        yield wifi, rig


def test_a_word_drives_the_robot_by_its_camera_over_a_link_with_delay_and_loss(split):
    _, rig = split
    rig.until_settled()
    rig.card.play(spoken("house"))
    rig.until(lambda: rig.is_moving)
    assert outcome_of(rig, "go_to cone", settle=False) == ("not_found", "looked all round and saw no cone")


def test_a_cut_stops_the_robot_and_nothing_from_before_its_end_is_carried_out(split):
    wifi, rig = split
    rig.set_going("drive 3")
    wifi.cut = True
    talker = threading.Thread(target=rig.card.play, args=[spoken("house")])
    talker.start()
    assert rig.within(3, lambda: not rig.is_moving)
    rig.set(command="turn 90")
    talker.join()
    wifi.cut, returned_s = False, time.monotonic()
    assert not rig.within(6, lambda: any(map(any, rig.since("cmd_vel", returned_s))))
    assert outcome_of(rig, "turn 10") == ("done", "")
