"""From the camera's messages to RGB. These only read attributes, so they take rclpy's and rosbags' messages alike."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array
from soundrobot.graph.decoding import image_rows

_SMALL_WIDTH = 320
# The bytes of a pixel, and OpenCV's conversion. `nv21` lies in two planes.
_ENCODINGS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUY2),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
    "nv21": (1, cv2.COLOR_YUV2RGB_NV21),
}


def picture_from(
    image: Any, bridge: Any = None, check_size: Callable[[int, int], None] = lambda *_: None
) -> Callable[[], Array]:
    """Checks a raw or a compressed image now. A raw one is converted only when that is asked for.

    `bridge` is a `CvBridge`. It does not know every encoding, so OpenCV stands behind it.
    """
    if not hasattr(image, "encoding"):
        rgb = _decompress(image, bridge)
        check_size(rgb.shape[1], rgb.shape[0])
        return lambda: rgb
    pixels = _pixels(image)
    check_size(image.width, image.height)

    def convert() -> Array:
        if bridge is not None and (bridged := _bridged(bridge.imgmsg_to_cv2, image)) is not None:
            return bridged
        conversion = _ENCODINGS[image.encoding][1]
        return np.ascontiguousarray(pixels) if conversion is None else cv2.cvtColor(pixels, conversion)

    return convert


def small_jpeg(rgb: Array) -> bytes:
    """Over twice as wide as the policy's input, which leaves room to crop a wide lens."""
    scale = min(1.0, _SMALL_WIDTH / rgb.shape[1])
    size = round(scale * rgb.shape[1]), max(1, round(scale * rgb.shape[0]))
    bgr = cv2.cvtColor(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def _pixels(image: Any) -> Array:
    if image.encoding not in _ENCODINGS:
        raise SoundrobotError(f"The camera's encoding is '{image.encoding}'. Use one of {', '.join(_ENCODINGS)}.")
    size = _ENCODINGS[image.encoding][0]
    planar = image.encoding == "nv21"
    if size < 3 and (image.width % 2 or (planar and image.height % 2)):
        raise SoundrobotError(f"An image in {image.encoding} cannot be {image.width} by {image.height}.")
    rows = image_rows(image, size, image.height * 3 // 2 if planar else image.height)
    return rows.reshape(len(rows), image.width, size)


def _decompress(image: Any, bridge: Any) -> Array:
    data = np.frombuffer(image.data, np.uint8)
    if bridge is not None and len(data) and (bridged := _bridged(bridge.compressed_imgmsg_to_cv2, image)) is not None:
        return bridged
    try:
        bgr = cv2.imdecode(data, cv2.IMREAD_COLOR)
    except cv2.error:
        bgr = None
    if bgr is None:
        raise SoundrobotError(f"A compressed image of {len(data)} bytes, in '{image.format}', cannot be decoded.")
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)


def _bridged(convert: Callable[[Any, str], Array], image: Any) -> Array | None:
    try:
        rgb = convert(image, "rgb8")
    except (TypeError, RuntimeError, cv2.error):  # CvBridgeError is a TypeError.
        return None
    return rgb if rgb is not None and rgb.ndim == 3 and rgb.shape[2] == 3 else None
