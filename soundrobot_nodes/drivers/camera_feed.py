"""Subscribes to the camera, in the form that it offers, and only while pictures are wanted."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from soundrobot.graph import topics
from soundrobot.graph.topics import Topic
from soundrobot_nodes.common.base import SoundrobotNode, optional_import
from soundrobot_nodes.drivers.offers import as_offered

# camera_ros offers compressed images even in the encodings that it cannot compress.
_TRY_FOR_S = 0.8
_KEEP_FOR_S = 2.0
_THINNED_TO_S = 0.06  # The policy looks every 0.15 s.
_RECORDED_DEPTH = 30


class CameraFeed:
    """Of the `thinned` topics, which cost time to decode, only every other picture or so is passed on."""

    def __init__(
        self,
        node: SoundrobotNode,
        on_image: Callable[[Topic, Any], None],
        *,
        choices: tuple[Topic, ...] = topics.CAMERAS,
        thinned: tuple[Topic, ...] = (),
        raw: bool = False,
        polled: bool = False,
    ) -> None:
        self._node = node
        self._on_image = on_image
        self._choices = list(choices)
        self._thinned = thinned
        self._raw = raw
        self._polled = polled
        self._subscription: Any = None
        self._topic = choices[0]
        self._opened_s = self._wanted_s = self._delivered_s = -math.inf

    def follow(self, wanted: bool) -> None:
        now_s = self._node.steady_s()
        self._wanted_s = now_s if wanted else self._wanted_s
        # The relay is there because the others cannot cross the link, and it does its own choosing.
        futile = self._delivered_s < self._opened_s < now_s - _TRY_FOR_S and self._topic != topics.RELAYED_CAMERA
        if self._subscription and futile:
            self._choices.sort(key=lambda each: each == self._topic)
        if futile or now_s - self._wanted_s > _KEEP_FOR_S:
            self._close()
        if wanted and not self._subscription:
            self._open(now_s)

    def _open(self, now_s: float) -> None:
        for topic in self._choices:
            if offered := as_offered(self._node, topic):
                offered = replace(offered, depth=_RECORDED_DEPTH) if self._raw else offered
                self._subscription = self._node.listen(
                    offered, partial(self._deliver, topic), needed=False, raw=self._raw, polled=self._polled
                )
                self._topic = topic
                self._opened_s = now_s
                self._delivered_s = -math.inf
                return

    def _deliver(self, topic: Topic, message: Any) -> None:
        now_s = self._node.steady_s()
        if topic not in self._thinned or abs(now_s - self._delivered_s) >= _THINNED_TO_S:
            self._on_image(topic, message)
            self._delivered_s = now_s

    def _close(self) -> None:
        if self._subscription:
            self._node.unlisten(self._subscription)
        self._subscription = None


def cv_bridge() -> Any:
    return optional_import("cv_bridge").CvBridge() if optional_import("cv_bridge.boost.cv_bridge_boost") else None
