"""The TurtleBot3's buzzer, where ROS has `turtlebot3_msgs`."""

import math
from typing import Any

from soundrobot.core.records import Sound
from soundrobot.graph import topics
from soundrobot_nodes.common.base import SoundrobotNode, optional_import

# The firmware plays nothing for the two values that are named after buttons.
_RISING_SCALE = 1
_ERROR = 3
_TUNE_S = 2.6  # The longest
_SLACK_S = 0.5


class Buzzer:
    def __init__(self, node: SoundrobotNode) -> None:
        self._services: Any = optional_import("turtlebot3_msgs.srv") if node.settings.pilot.buzzer else None
        self._client = node.create_client(self._services.Sound, topics.BUZZER_SERVICE) if self._services else None
        self._request: Any = None
        self.robots_time_s = 0.0  # Its stamps go by the microphone's clock, which a laptop's may not.
        self._played_s = -math.inf

    def acknowledge(self) -> None:
        self._play(_RISING_SCALE)

    def complain(self, sound: Sound) -> None:
        """Never of what may have been its own tune."""
        if not (self._played_s - _SLACK_S <= sound.start_s and sound.end_s <= self._played_s + _TUNE_S + _SLACK_S):
            self._play(_ERROR)

    def _play(self, tune: int) -> None:
        if self._client and self._client.service_is_ready():
            if self._request:
                self._client.remove_pending_request(self._request)
            self._request = self._client.call_async(self._services.Sound.Request(value=tune))
            self._played_s = self.robots_time_s
