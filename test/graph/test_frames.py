import math
from types import SimpleNamespace

import numpy as np
import pytest
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3

from soundrobot.audio.arrays import load_array
from soundrobot.bodies.base import load_base
from soundrobot.core.errors import SoundrobotError
from soundrobot.graph.frames import Frames, on_mount
from soundrobot_nodes.common.messages import about_z, header, scan_message
from soundrobot_nodes.drivers.placements import Placements

ROLLED_OVER = Quaternion(x=1.0, w=0.0)
OPTICAL = Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5)


def link(parent, child, turn, x_m=0.0, y_m=0.0):
    transform = Transform(translation=Vector3(x=x_m, y=y_m), rotation=turn)
    return TransformStamped(header=header(0.0, parent), child_frame_id=child, transform=transform)


MAST = link("chassis", "mast", about_z(math.pi / 2), x_m=0.1)


def placements(*links):
    logged = []
    node = SimpleNamespace(
        wiring=SimpleNamespace(body=load_base()),
        base_frame="chassis",
        listen=lambda *_, **__: None,
        get_logger=lambda: SimpleNamespace(error=logged.append),
    )
    found = Placements(node)
    found.frames.add(links)
    return found, logged


def post_at_30_deg(frame):
    return scan_message(np.where(np.arange(360) == 30, 1.0, 0.0), (0.1, 8.0), 0.0, frame)


@pytest.mark.parametrize(("turn", "post_deg"), [(about_z(0.0), 120), (ROLLED_OVER, 60)])
def test_a_turned_lidars_readings_lie_where_tf_says(turn, post_deg):
    found, _ = placements(MAST, link("mast", "laser", turn, x_m=0.2))
    lidar = load_base().lidar
    scan = lidar.centred(found.scan(post_at_30_deg("laser")))
    (post,) = scan.ranges_m * np.exp(1j * scan.angles_rad) + lidar.forward_m
    assert post == pytest.approx(0.1 + 0.2j + np.exp(1j * math.radians(post_deg)), abs=1e-4)


def test_a_lidar_that_neither_tf_nor_the_file_places_is_not_used_and_that_is_said_once():
    found, logged = placements(MAST)
    assert [found.scan(post_at_30_deg("laser")) for _ in range(2)] == [None, None]
    assert logged == [found.fault]
    assert "from 'chassis' to 'laser'" in found.fault
    assert found.scan(post_at_30_deg("robot1/base_scan")).mount is None
    assert placements()[0].scan(post_at_30_deg("laser")).mount is None


def test_a_camera_looks_the_same_way_by_its_link_and_its_optical_frame():
    frames = Frames()
    frames.add([MAST, link("mast", "optical", OPTICAL)])
    assert [frames.camera_pose(name, "chassis").yaw_rad for name in ("mast", "optical")] == pytest.approx(
        [math.pi / 2] * 2
    )
    with pytest.raises(SoundrobotError, match="tilted"):
        frames.mount("optical", "chassis")


def test_an_array_that_hangs_upside_down_has_left_and_right_swapped():
    frames = Frames()
    frames.add([MAST, link("mast", "microphones", ROLLED_OVER)])
    stereo = load_array("stereo")
    placed = on_mount(stereo, frames.mount("microphones", "chassis"), assumed_deg=0)
    assert (placed.yaw_deg, placed.microphones_m) == (pytest.approx(90), stereo.microphones_m[::-1])
