"""Prints one of the camera's pictures for `soundrobot teach`, as a JPEG in Base64. It sends the robot nothing."""

import base64
from functools import partial
from typing import Any

from soundrobot.core.errors import SoundrobotError
from soundrobot.graph import topics
from soundrobot.graph.pictures import picture_from
from soundrobot.teaching.photographing import MARK
from soundrobot.vision.photos import as_jpeg
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.drivers.camera_feed import CameraFeed, cv_bridge

_PATIENCE_S = 8.0


class PhotographerNode(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("photographer")
        feed = CameraFeed(self, self._on_image, choices=topics.DRIVERS_CAMERAS)
        self.every_wall_s(0.1, partial(feed.follow, wanted=True))
        self.every_wall_s(_PATIENCE_S, self._give_up)

    def _on_image(self, _topic: topics.Topic, image: Any) -> None:
        print(MARK + base64.b64encode(as_jpeg(picture_from(image, cv_bridge())())).decode(), flush=True)
        self.finished = True

    def _give_up(self) -> None:
        topic = self.resolve_topic_name(topics.CAMERA.name)
        raise SoundrobotError(f"No picture came on {topic} in {_PATIENCE_S:g} s. Is the camera's driver running?")


def main() -> int:
    return run(PhotographerNode)
