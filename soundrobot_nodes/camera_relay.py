"""Shrinks the camera's pictures on the robot, for a `policy` that runs on a laptop.

A full picture is one datagram in forty IP fragments. With a little loss, the broken ones fill the laptop's reassembly
buffer within seconds, and then it drops the audio too, for half a minute.
"""

import array
from typing import Any

from sensor_msgs.msg import CompressedImage

from soundrobot.graph import topics
from soundrobot.graph.pictures import picture_from, small_jpeg
from soundrobot.graph.topics import Topic
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.drivers.camera_feed import CameraFeed, cv_bridge


class CameraRelay(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("camera_relay")
        self._pictures = self.advertise(topics.RELAYED_CAMERA)
        self._bridge = cv_bridge()
        feed = CameraFeed(self, self._on_image, choices=topics.DRIVERS_CAMERAS, thinned=topics.DRIVERS_CAMERAS)
        self.every_s(0.1, lambda: feed.follow(wanted=self._pictures.get_subscription_count() > 0))

    def _on_image(self, _topic: Topic, image: Any) -> None:
        jpeg = small_jpeg(picture_from(image, self._bridge)())
        self._pictures.publish(CompressedImage(header=image.header, format="jpeg", data=array.array("B", jpeg)))


def main() -> int:
    return run(CameraRelay)
