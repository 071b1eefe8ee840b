"""Places the sensors by TF, where ROS has it."""

from dataclasses import replace
from typing import Any

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Scan
from soundrobot.graph import topics
from soundrobot.graph.decoding import scan_from
from soundrobot.graph.frames import Frames
from soundrobot_nodes.common.base import SoundrobotNode, optional_import


class Placements:
    """Only fixed transforms are read. Following `/tf` would cost more than the rest of a node's messages."""

    def __init__(self, node: SoundrobotNode, logs: bool = True) -> None:
        self._node = node
        self._logs = logs
        self.frames = Frames()
        self.fault = ""
        if optional_import("tf2_msgs.msg"):
            node.listen(topics.FIXED_TRANSFORMS, lambda message: self.frames.add(message.transforms), needed=False)

    def scan(self, message: Any) -> Scan | None:
        """None for one that might be taken to guard the wrong side. `fault` then says why."""
        scan = scan_from(message)
        frame = message.header.frame_id
        base = self._node.base_frame
        lidar = self._node.wiring.body.lidar
        if not (self.frames and lidar):
            return scan
        if not base:
            return None  # Odometry names it.
        try:
            mount = self.frames.mount(frame, base)
            if mount is None and frame.rpartition("/")[2] != lidar.frame:
                raise SoundrobotError(
                    f"There is no fixed transform from '{base}' to '{frame}'. Publish one, or give the lidar's place "
                    f"and `frame: {frame.rpartition('/')[2]}` in the robot's file."
                )
        except SoundrobotError as error:
            fault = f"The lidar is not used. {error}"
            if self._logs and fault != self.fault:
                self._node.get_logger().error(fault)
            self.fault = fault
            return None
        self.fault = ""
        return replace(scan, mount=mount)
