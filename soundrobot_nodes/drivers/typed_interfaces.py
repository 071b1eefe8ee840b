"""The topics and the action of `soundrobot_msgs`, where that is built."""

from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import KeyValue
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from soundrobot.core.records import Cancel, Request, Sound, Sources, TaskResult
from soundrobot.graph import topics
from soundrobot.graph.typed_records import KEY_VALUE, typed
from soundrobot_nodes.common.base import SoundrobotNode, optional_import
from soundrobot_nodes.common.messages import header, json_message


@dataclass(frozen=True)
class _Running:
    goal: Any
    began_s: float
    result: Any


class TypedInterfaces:
    """Goals go round by `command`, so that a bag has them and its replay obeys them."""

    def __init__(self, node: SoundrobotNode) -> None:
        self._node = node
        self._messages = optional_import("soundrobot_msgs.msg")
        self._action = optional_import("soundrobot_msgs.action").RunCommand
        self._sounds = node.advertise(topics.TYPED_EVENTS)
        self._sources = node.advertise(topics.TYPED_SOURCES)
        self._commands = node.advertise(topics.COMMAND)
        self._running: dict[str, _Running] = {}
        self._server = ActionServer(
            node,
            self._action,
            topics.COMMAND_ACTION,
            self._execute,
            cancel_callback=self._on_cancel,
            callback_group=ReentrantCallbackGroup(),
        )

    def on_sound(self, sound: Sound) -> None:
        self._publish(self._sounds, sound, sound.start_s)

    def on_sources(self, sources: Sources) -> None:
        self._publish(self._sources, sources, sources.time_s)

    def on_result(self, result: TaskResult) -> None:
        if running := self._running.pop(result.task_id, None):
            running.result.set_result(result)

    def give_feedback(self) -> None:
        for running in self._running.values():
            running.goal.publish_feedback(self._action.Feedback(running_s=self._node.steady_s() - running.began_s))

    def _publish(self, publisher: Any, record: Any, time_s: float) -> None:
        if publisher.get_subscription_count():
            message = typed(record, self._make)
            message.header = header(time_s)
            publisher.publish(message)

    async def _execute(self, goal: Any) -> Any:
        request = Request(_id_of(goal), goal.request.command)
        if goal.is_cancel_requested:
            result = TaskResult(request.id, None, "stopped", "it was cancelled before it began")
        else:
            ended = Future(executor=self._node.executor)
            self._running[request.id] = _Running(goal, self._node.steady_s(), ended)
            self._commands.publish(json_message(request))
            result = await ended
        if result.outcome == "done":
            goal.succeed()
        elif goal.is_cancel_requested:
            goal.canceled()
        else:
            goal.abort()
        return self._action.Result(result=typed(result, self._make))

    def _on_cancel(self, goal: Any) -> Any:
        self._commands.publish(json_message(Cancel(_id_of(goal))))
        return CancelResponse.ACCEPT

    def _make(self, name: str, /, **values: Any) -> Any:
        return (KeyValue if name == KEY_VALUE else getattr(self._messages, name))(**values)


def typed_interfaces(node: SoundrobotNode) -> TypedInterfaces | None:
    # Run from a checkout, the package's source folder imports too, but has no classes.
    built = hasattr(optional_import("soundrobot_msgs.msg"), "Sound")
    return TypedInterfaces(node) if built else None


def _id_of(goal: Any) -> str:
    return bytes(goal.goal_id.uuid).hex()
