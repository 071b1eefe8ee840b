"""Gives the pilot fresh pictures, as the trained lens would see them."""

from typing import Any

from sensor_msgs.msg import CameraInfo

from soundrobot.bodies.body import Camera
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.freshness import Lag
from soundrobot.graph import topics
from soundrobot.graph.decoding import seconds
from soundrobot.graph.frames import Frames
from soundrobot.graph.pictures import picture_from
from soundrobot.graph.topics import Topic
from soundrobot.tasks.task_runner import TaskRunner
from soundrobot.vision.detections import DetectorFinder
from soundrobot.vision.lens import Lens
from soundrobot_nodes.common.base import SoundrobotNode
from soundrobot_nodes.drivers.camera_feed import CameraFeed, cv_bridge
from soundrobot_nodes.drivers.detection_input import DetectionInput
from soundrobot_nodes.drivers.offers import as_offered


class CameraInput:
    def __init__(self, node: SoundrobotNode, camera: Camera, pilot: TaskRunner, frames: Frames) -> None:
        self._node = node
        self._runner = pilot
        self._frames = frames
        self._lens = Lens(camera)
        self._lag = Lag()
        self._feed = CameraFeed(node, self._on_image, thinned=(topics.COMPRESSED_CAMERA,))
        self._detections: list[DetectionInput] = []
        self._bridge = cv_bridge()
        self._infos: Any = None
        self._informed = False

    def follow(self) -> None:
        """The lens and the usual delay are read anew for each task."""
        self._feed.follow(self._runner.needs_camera)
        if not any(each.in_use for each in self._detections):
            self._follow_toolkit()
        for detections in self._detections:
            detections.follow(self._runner.needs_camera)
        if self._infos and self._informed:
            self._node.destroy_subscription(self._infos)
            self._infos = None
        if not self._runner.needs_camera:
            self._informed = False
            self._lag = Lag()
        elif not (self._infos or self._informed) and (offered := as_offered(self._node, topics.CAMERA_INFO)):
            self._infos = self._node.listen(offered, self._on_info, needed=False)

    def _follow_toolkit(self) -> None:
        """Another vocabulary brings other finders."""
        detectors = {each for each in self._runner.toolkit.finders.values() if isinstance(each, DetectorFinder)}
        self._detections = [DetectionInput(self._node, each, self._lens) for each in detectors]

    def _on_info(self, info: CameraInfo) -> None:
        self._informed = True
        self._lens.on_info(info)

    def _on_image(self, _topic: Topic, image: Any) -> None:
        now_s = self._node.steady_s()
        stamp_s = seconds(image.header.stamp)
        if stamp_s and (late_s := self._lag.update(stamp_s, now_s)) > self._node.settings.timeouts.pause_s:
            raise SoundrobotError(f"The picture is {late_s:.1f} s older than usual.")
        if self._frames and (pose := self._frames.camera_pose(image.header.frame_id, self._node.base_frame)):
            self._runner.place_camera(pose)
        picture = picture_from(image, self._bridge, self._lens.check)
        self._runner.on_camera(lambda: self._lens.fit(picture()), now_s)
