"""PyBullet and room acoustics, behind the real drivers' topics."""

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rosgraph_msgs.msg import Clock
from std_msgs.msg import UInt32

from soundrobot.control.body import TICK_S
from soundrobot.core.records import Sound, Task, TaskResult
from soundrobot.runtime import topics
from soundrobot.runtime.decoding import audio_from
from soundrobot.runtime.graph import ROBOT_NODES
from soundrobot.runtime.json_records import from_json
from soundrobot.sim.session import Session
from soundrobot.sim.world import TICKS_A_SCAN
from soundrobot_nodes import messages
from soundrobot_nodes.base import SoundrobotNode, run
from soundrobot_nodes.sim_drivers import driver_for


class SimBridge(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("sim_bridge")
        self._session = session = Session(self.settings)
        self._send = {
            topic: self.advertise(topic).publish
            for topic in (topics.AUDIO, topics.CLOCK, topics.GROUND_TRUTH, topics.CUE)
        }
        self._driver = driver_for(session, self)
        self._not_ready = {*ROBOT_NODES, "sim_bridge", *(["recorder"] if self.settings.record else [])}
        self._cued: int | None = None
        self.advertise(topics.ARRAY).publish(messages.json_message(session.array))
        self.listen(topics.DIAGNOSTICS, self._on_diagnostics)
        self.listen(topics.DRY_AUDIO, lambda message: session.on_voice(audio_from(message)))
        self.listen(topics.EVENTS, lambda message: session.on_sound(from_json(Sound, message.data)))
        self.listen(topics.TASK, lambda message: session.on_task(from_json(Task, message.data)))
        self.listen(topics.RESULT, lambda message: session.on_result(from_json(TaskResult, message.data)))
        self.create_timer(TICK_S, self._tick)

    def _on_diagnostics(self, report: DiagnosticArray) -> None:
        self._not_ready -= {status.name for status in report.status if status.level != DiagnosticStatus.STALE}
        if not (self._not_ready or self._session.begun):
            self._session.begin(self.get_namespace())

    def _tick(self) -> None:
        session, world, send = self._session, self._session.world, self._send
        block = session.tick()
        self._driver.publish()
        send[topics.AUDIO](messages.audio_message(block))
        if world.ticks % TICKS_A_SCAN == 0:
            send[topics.GROUND_TRUTH](messages.json_message(session.ground_truth()))
        # The clock sets off the other nodes' timers, so it follows the data that they will act on.
        send[topics.CLOCK](Clock(clock=messages.stamp(world.now_s)))
        session.film()
        if session.wanted_clip not in (None, self._cued):
            self._cued = session.wanted_clip
            send[topics.CUE](UInt32(data=self._cued))
        self.finished = session.over

    def status(self) -> tuple[str, dict[str, object]]:
        return "", {"times_real_time": f"{self._session.pace:.2f}"}

    def close(self) -> None:
        self._session.close()


def main() -> int:
    return run(SimBridge)
