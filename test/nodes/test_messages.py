import math
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

from soundrobot.core.commands import Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, AudioBlock, Bearing, Odometry, Sound, Task, Velocity
from soundrobot.graph import decoding
from soundrobot.graph.json_records import from_json, to_json
from soundrobot.graph.pictures import picture_from
from soundrobot.sim.scenery import layouts, looks
from soundrobot.sim.worlds.base import World
from soundrobot_nodes.common import messages
from soundrobot_nodes.simulated.transforms import link_transforms


def test_audio_is_a_16_bit_image_with_a_row_for_each_sample():
    block = AudioBlock(np.array([[0.5, -1.0], [2.0, 0.0], [0.25, 0.0]], np.float32), 12.25)
    image = messages.audio_message(block)
    assert (image.encoding, image.height, image.width, image.header.stamp.nanosec) == ("16SC1", 3, 2, 250_000_000)
    assert np.frombuffer(image.data, "<i2").tolist() == [16384, -32768, 32767, 0, 8192, 0]
    assert decoding.audio_from(image).samples == pytest.approx(np.clip(block.samples, -1, 1), abs=1e-4)


@pytest.mark.parametrize("damage", [{"encoding": "mono8"}, {"height": 5}, {"width": 3}, {"width": 0}])
def test_malformed_audio_is_refused(damage):
    image = messages.audio_message(AudioBlock(np.zeros((4, 2), np.float32), 0.0))
    for name, value in damage.items():
        setattr(image, name, value)
    with pytest.raises(SoundrobotError):
        decoding.audio_from(image)


def test_a_bgr_picture_becomes_rgb():
    image = messages.picture_message(np.array([[[1, 2, 3]]], np.uint8), 0.0)
    image.encoding = "bgr8"
    assert picture_from(image)().tolist() == [[[3, 2, 1]]]


def test_odometry_survives_the_trip():
    pose = decoding.odometry_from(messages.odometry_message(Odometry(Pose(1.0, -2.0, 2.5), 3.0), STILL)).pose
    assert (pose.x_m, pose.y_m, pose.yaw_rad) == pytest.approx((1, -2, 2.5))


def test_zero_nan_and_infinite_ranges_are_unknown():
    scan = decoding.scan_from(
        SimpleNamespace(angle_min=0.5, angle_increment=0.1, range_max=3.5, ranges=[0, math.nan, 1.5, math.inf])
    )
    assert (scan.angles_rad.tolist(), scan.ranges_m.tolist()) == ([0.7], [1.5])


def test_a_nan_velocity_is_refused():
    with pytest.raises(SoundrobotError, match="NaN"):
        decoding.velocity_from(messages.twist_message(Velocity(math.nan)))


def test_records_travel_as_versioned_json():
    command = Command.parse("go_to cone")
    task = Task("a-1", command, Bearing(0.5, 1.5, 0.9), Sound(1.0, 1.5, "bird", 0.9, command))
    assert '"command": "go_to cone"' in to_json(task)
    assert from_json(Task, to_json(task)) == task
    with pytest.raises(SoundrobotError, match="format 2"):
        from_json(Task, to_json(task).replace('"version": 1', '"version": 2'))
    for text in ("", "[]", '{"version": 1}', to_json(task).replace("1.5", "NaN")):
        with pytest.raises(SoundrobotError, match="not a Task"):
            from_json(Task, text)


def test_transforms_put_the_lidar_where_the_robots_file_says(body):
    rng = np.random.default_rng(0)
    world = World(body, layouts.arena(rng), looks.plain(rng, 4))
    joints = ElementTree.fromstring(world.description()).findall("joint")
    links = {each.child_frame_id: each for each in link_transforms(world, joints)}
    assert links["base_footprint"].header.frame_id == "odom"
    lidar = links["base_scan"].transform.translation
    assert (lidar.x, lidar.z) == (body.lidar.forward_m, body.lidar.height_m)
