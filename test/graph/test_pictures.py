"""The camera's encodings, and lenses other than the trained one."""

import math
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from soundrobot.core.errors import SoundrobotError
from soundrobot.graph.pictures import picture_from
from soundrobot.vision.lens import Lens
from soundrobot_nodes.common.messages import camera_info_message

RED = (255, 0, 0)
# The same red, by BT.601
Y = 81
U = 90
V = 240


def raw(encoding, row, rows=4, width=4, more=()):
    data = bytes(row) * rows + bytes(more)
    return SimpleNamespace(encoding=encoding, width=width, height=rows, step=len(row), data=data)


@pytest.mark.parametrize(
    "image",
    [
        raw("rgb8", [*RED] * 4 + [7, 7]),
        raw("bgr8", [0, 0, 255] * 4),
        raw("bgra8", [0, 0, 255, 9] * 4),
        raw("yuv422_yuy2", [Y, U, Y, V] * 2),
        raw("yuv422", [U, Y, V, Y] * 2),
        raw("nv21", [Y] * 4, more=[V, U] * 4),
        SimpleNamespace(format="jpeg", data=cv2.imencode(".jpg", np.full((4, 4, 3), RED[::-1], np.uint8))[1].tobytes()),
    ],
    ids=lambda image: getattr(image, "encoding", "jpeg"),
)
def test_red_is_red_in_every_encoding(image):
    assert picture_from(image)() == pytest.approx(np.full((4, 4, 3), RED), abs=3)


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (raw("mono16", [0] * 8), "encoding is 'mono16'"),
        (raw("rgb8", [0] * 11), "cannot have 44 bytes"),
        (raw("nv21", [0] * 4), "cannot have 16 bytes"),
        (raw("yuv422_yuy2", [0] * 6, width=3), "cannot be 3 by 4"),
        (raw("rgb8", [0] * 12), "4 by 4 does not fit"),
        (SimpleNamespace(format="jpeg", data=b"no picture"), "cannot be decoded"),
        (SimpleNamespace(format="jpeg", data=b""), "cannot be decoded"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_image_is_refused_when_it_arrives(body, image, cause):
    with pytest.raises(SoundrobotError, match=cause):
        picture_from(image, check_size=Lens(body.camera).check)


def test_cv_bridge_converts_what_it_knows_and_opencv_the_rest():
    def convert(image, wanted):
        if image.encoding == "nv21":
            raise TypeError("Unrecognized image encoding")
        return np.full((4, 4, 3), 9 if wanted == "rgb8" else 0)

    bridge = SimpleNamespace(imgmsg_to_cv2=convert)
    assert picture_from(raw("bgr8", [0] * 12), bridge)()[0, 0, 0] == 9
    assert picture_from(raw("nv21", [Y] * 4, more=[V, U] * 4), bridge)()[0, 0, 0] > 250


@pytest.mark.parametrize(
    ("height_deg", "pixels", "barrel"), [(48.8, (640, 480), 0), (75, (1280, 720), 0), (80, (640, 480), -0.2)]
)
def test_a_mark_lands_where_the_trained_lens_would_put_it(body, height_deg, pixels, barrel):
    info = camera_info_message(body.camera.model_copy(update={"height_deg": height_deg}), pixels, 0.0)
    info.d[0] = barrel
    lens = Lens(body.camera)
    right = math.tan(math.radians(25))
    lens.on_info(info)
    lens.check(*pixels)
    rgb = np.zeros((pixels[1], pixels[0], 3), np.uint8)
    cv2.circle(rgb, (round(pixels[0] / 2 + info.k[0] * right * (1 + barrel * right**2)), pixels[1] // 2), 5, RED, -1)
    columns = lens.fit(rgb)[..., 0].sum(axis=0, dtype=float)
    share = np.average(np.arange(len(columns)), weights=columns) / len(columns)
    assert share == pytest.approx(0.5 + right / math.tan(math.radians(62.2 / 2)) / 2, abs=0.005)
