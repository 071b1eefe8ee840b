"""Gives a user's own detector's boxes to its finder."""

from typing import Any

from soundrobot.graph import topics
from soundrobot.vision.detections import DetectorFinder
from soundrobot.vision.lens import Lens
from soundrobot_nodes.common.base import SoundrobotNode, optional_import
from soundrobot_nodes.drivers.offers import as_offered


class DetectionInput:
    def __init__(self, node: SoundrobotNode, finder: DetectorFinder, lens: Lens) -> None:
        self._node = node
        self._finder = finder
        self._lens = lens
        self._installed = optional_import("vision_msgs.msg") is not None
        self._subscription: Any = None

    @property
    def in_use(self) -> bool:
        return self._subscription is not None

    def follow(self, wanted: bool) -> None:
        """Subscribes anew for each task, so that no box is from before it."""
        offered = as_offered(self._node, topics.OBJECT_DETECTIONS) if wanted and self._installed else None
        if offered and not self._subscription:
            self._subscription = self._node.listen(offered, self._on_detections, needed=False)
        elif self._subscription and not offered:
            self._node.unlisten(self._subscription)
            self._subscription = None
        if not wanted:
            self._finder.forget()
        silent = f"no detector publishes on `{topics.OBJECT_DETECTIONS.name}`"
        self._finder.problem = "" if offered else silent if self._installed else "vision_msgs is not installed"

    def _on_detections(self, message: Any) -> None:
        if self._lens.pixels:
            self._finder.on_detections(message, self._lens.pixels, self._lens.fit_box)
