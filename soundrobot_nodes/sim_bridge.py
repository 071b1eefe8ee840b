"""PyBullet and room acoustics, behind the real drivers' topics."""

from rosgraph_msgs.msg import Clock
from std_msgs.msg import String, UInt32

from soundrobot.bodies.body import TICK_S
from soundrobot.core.records import Sound, Sources, Task, TaskResult
from soundrobot.graph import topics
from soundrobot.graph.decoding import audio_from
from soundrobot.graph.json_records import from_json
from soundrobot.graph.layout import deciding_nodes
from soundrobot.scoring.labels import Truth
from soundrobot.scoring.outcomes import Move, Score
from soundrobot.sim.session import Session
from soundrobot.sim.worlds.base import TICKS_A_SCAN
from soundrobot.vision.finder import Sightings
from soundrobot_nodes.common import messages
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.polling import drain
from soundrobot_nodes.common.readiness import Readiness
from soundrobot_nodes.simulated.bodies import driver_for
from soundrobot_nodes.simulated.transforms import Transforms


class SimBridge(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("sim_bridge")
        self._session = session = Session(self.settings, self._publish_truth)
        self._send = {
            topic: self.advertise(topic).publish
            for topic in (
                topics.AUDIO,
                topics.CLOCK,
                topics.GROUND_TRUTH,
                topics.TRUE_SPEECH,
                topics.TRUE_SCORE,
                topics.CUE,
                topics.FLOOR_PLAN,
            )
        }
        self._driver = driver_for(session, self)
        self._transforms = Transforms(session.world, self) if session.world.description() else None
        voice = "console" if self.settings.console.talk else "microphone"
        self._readiness = Readiness(
            self, (*deciding_nodes(self.settings), voice), lambda: session.begin(self.get_namespace())
        )
        self._ticks_over = 0
        self._cued: int | None = None
        self.advertise(topics.ARRAY).publish(messages.json_message(session.array))
        self.listen(topics.DRY_AUDIO, lambda message: session.on_voice(audio_from(message)))
        self.listen(topics.EVENTS, lambda message: session.on_sound(from_json(Sound, message.data)))
        self.listen(topics.TASK, lambda message: session.on_task(from_json(Task, message.data)))
        self.listen(topics.RESULT, lambda message: session.on_result(from_json(TaskResult, message.data)))
        self.listen(topics.MOVE, self._on_move, needed=False)
        if self.settings.sim.video:
            filming = session.filming
            self.listen(topics.SOURCES, lambda message: filming.on_sources(from_json(Sources, message.data)))
            self.listen(topics.SIGHTINGS, lambda message: filming.on_sightings(from_json(Sightings, message.data)))
        self._send[topics.FLOOR_PLAN](messages.json_message(session.floor_plan()))
        self.create_timer(TICK_S, self._tick)

    def _on_move(self, message: String) -> None:
        self._session.on_move(from_json(Move, message.data))
        self._send[topics.FLOOR_PLAN](messages.json_message(self._session.floor_plan()))

    def _publish_truth(self, truth: Truth | Score) -> None:
        self._send[topics.TRUE_SCORE if isinstance(truth, Score) else topics.TRUE_SPEECH](messages.json_message(truth))

    def _tick(self) -> None:
        session = self._session
        world = self._session.world
        send = self._send
        # Time starts when every node is ready, so the terminal, the video and a bag all count from the same moment.
        if not session.begun:
            return
        # Between overdue ticks the executor takes only one message, so the wheels would lag the commands.
        for subscription in self.subscriptions:
            drain(subscription)
        block = session.tick()
        self._driver.publish()
        if self._transforms:
            self._transforms.publish()
        send[topics.AUDIO](messages.audio_message(block))
        if world.ticks % TICKS_A_SCAN == 0:
            send[topics.GROUND_TRUTH](messages.json_message(session.ground_truth()))
        # The clock sets off the other nodes' timers, so it follows the data that they will act on.
        send[topics.CLOCK](Clock(clock=messages.stamp(world.now_s)))
        session.film()
        if session.wanted_clip not in (None, self._cued):
            self._cued = session.wanted_clip
            send[topics.CUE](UInt32(data=self._cued))
        # One more moment lets the recorder take the last score.
        self._ticks_over += session.over
        self.finished = self._ticks_over > 3

    def status(self) -> tuple[str, dict[str, object]]:
        return "", {"times_real_time": f"{self._session.pace:.2f}"}

    def close(self) -> None:
        self._session.close()


def main() -> int:
    return run(SimBridge)
