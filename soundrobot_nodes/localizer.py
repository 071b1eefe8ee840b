"""Keeps the sound map and the sources, and names each detection's source."""

from dataclasses import replace

from geometry_msgs.msg import Point
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.core.records import Odometry, Sound
from soundrobot.graph import topics
from soundrobot.graph.decoding import audio_from
from soundrobot.graph.json_records import from_json
from soundrobot.graph.narrator import NO_ARRAY
from soundrobot.localization.inference import Prior
from soundrobot.localization.localizer import Localizer
from soundrobot.runtime.hearing import Hearing
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import bearing_message, header, json_message, map_message
from soundrobot_nodes.drivers.offers import AsOffered

_LABEL_S = 4.0


class LocalizerNode(SoundrobotNode):
    def __init__(self, hearing: Hearing | None = None) -> None:
        """In the interpreter's process, it uses the map that its `hearing` keeps anyway."""
        super().__init__("localizer")
        self._hearing = hearing
        self._own: Localizer | None = None
        self._position = Point()
        self._prior = self.settings.localizer.prior
        self._events = self.advertise(topics.EVENTS)
        self._bearings = self.advertise(topics.BEARING)
        self._map = self.advertise(topics.MAP)
        self._named: Sound | None = None
        self._named_s = 0.0
        self._sources = self.advertise(topics.SOURCES)
        if hearing is None:
            self.listen(topics.ARRAY, self._on_array, needed=False)
            AsOffered(self, topics.AUDIO, self._on_audio)
            self.listen(topics.PRIOR, self._on_prior, needed=False)
        self.follow_robot(self._on_odometry, needed=False)
        self.listen(topics.DETECTIONS, self._on_detection)
        self._listening = self.advertise(topics.LISTENING)
        self.listen(topics.INTERPRETED, self._on_heartbeat)
        self.every_s(0.25, self._on_timer)
        self.share_settings()

    @property
    def _localizer(self) -> Localizer | None:
        return self._hearing.localizer if self._hearing else self._own

    @property
    def _frame(self) -> str:
        """With no odometry at all, bearings are from the robot."""
        return self.world_frame or ("odom" if self.wiring.body.has_motors else "base_link")

    def _on_heartbeat(self, beat: Header) -> None:
        """Passing it on shows that every step from the microphone to here is alive."""
        self._listening.publish(beat)
        self._publish_sources()

    def _publish_sources(self) -> None:
        if self._localizer and (sources := self._localizer.new_sources()):
            self._sources.publish(json_message(sources))

    def _on_array(self, message: String) -> None:
        self._own = Localizer(from_json(MicrophoneArray, message.data), self.settings.localizer)
        self._own.set_prior(self._prior)

    def _on_audio(self, message: Image) -> None:
        self.poll()
        if self._localizer:
            self._localizer.on_audio(audio_from(message))
            self._publish_sources()

    def _on_prior(self, message: String) -> None:
        self._prior = from_json(Prior, message.data)
        if self._localizer:
            self._localizer.set_prior(self._prior)

    def _on_odometry(self, odometry: Odometry, _arrived_s: float) -> None:
        if self._own:
            self._own.on_odometry(odometry)
        self._position = Point(x=float(odometry.pose.x_m), y=float(odometry.pose.y_m))

    def _on_detection(self, message: String) -> None:
        self.poll()
        sound = from_json(Sound, message.data)
        if self._localizer:
            # The interpreter's own ids differ from these if it began to hear at another time.
            bearing = sound.bearing or self._localizer.bearing(sound.start_s, sound.end_s)
            sound = replace(sound, bearing=bearing, source=self._localizer.source_at(bearing))
        self._events.publish(json_message(sound))
        if sound.label:
            self._named = sound
            self._named_s = self.now_s()
        if sound.bearing:
            self._bearings.publish(bearing_message(sound.bearing, self._position, header(sound.end_s, self._frame)))

    def _on_timer(self) -> None:
        self.poll()
        if self._localizer and self._map.get_subscription_count():
            named = self._named if abs(self.now_s() - self._named_s) < _LABEL_S else None
            self._map.publish(
                map_message(self._localizer.posterior(), self._position, header(self.now_s(), self._frame), named)
            )

    def status(self) -> tuple[str, dict[str, object]]:
        return self._localizer.fault if self._localizer else NO_ARRAY, {}


def main() -> int:
    return run(LocalizerNode)
