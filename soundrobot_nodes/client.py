"""Drives a running soundrobot from a Python program. It needs only the standard message types."""

import math
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import rclpy
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Cancel, Request, Sound, TaskResult
from soundrobot.graph import topics
from soundrobot.graph.json_records import from_json
from soundrobot.graph.topics import Topic
from soundrobot_nodes.common.base import message_class, qos
from soundrobot_nodes.common.messages import json_message

Found = TypeVar("Found")
_KEPT_SOUNDS = 100
_ANSWER_S = 30.0


class Client:
    """It has a ROS context of its own, so it can be used beside any other node, from one thread."""

    def __init__(self, namespace: str = "", timeout_s: float = 30.0) -> None:
        """Returns once the robot's nodes are connected."""
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self._node = rclpy.create_node(f"client_{uuid.uuid4().hex[:8]}", namespace=namespace, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self._node)
        self._sounds: deque[Sound] = deque(maxlen=_KEPT_SOUNDS)
        self._results: dict[str, TaskResult | None] = {}
        self._reported: set[str] = set()
        self._listen(topics.EVENTS, lambda message: self._sounds.append(from_json(Sound, message.data)))
        self._listen(topics.RESULT, lambda message: self._on_result(from_json(TaskResult, message.data)))
        self._commands = self._node.create_publisher(
            message_class(topics.COMMAND), topics.COMMAND.name, qos(topics.COMMAND)
        )
        self._parameters = self._node.create_client(SetParametersAtomically, "interpreter/set_parameters_atomically")
        # Discovery keeps its order, so a node whose report arrives also knows of all the above.
        reports = self._listen(topics.DIAGNOSTICS, lambda report: self._reported.update(s.name for s in report.status))
        if not self._until(self._is_connected, timeout_s):
            self.close()
            raise SoundrobotError(f"soundrobot is not running in the ROS namespace /{namespace.strip('/')}.")
        self._node.destroy_subscription(reports)

    def wait_for_sound(self, *labels: str, timeout_s: float = math.inf) -> Sound | None:
        """The next sound with one of these labels, or with any label. None if the time runs out."""

        def take() -> Sound | None:
            while self._sounds:
                if (sound := self._sounds.popleft()).label and (sound.label in labels or not labels):
                    return sound
            return None

        return self._until(take, timeout_s)

    def send(self, command: str) -> str:
        """Returns at once, with the task's id."""
        request = Request(uuid.uuid4().hex, command)
        self._results[request.id] = None
        self._commands.publish(json_message(request))
        return request.id

    def wait_for_result(self, task_id: str, timeout_s: float = math.inf) -> TaskResult | None:
        """None if the time runs out. The task then goes on."""
        self._until(lambda: self._results[task_id] or not self._commands.get_subscription_count(), timeout_s)
        if not (self._results[task_id] or self._commands.get_subscription_count()):
            raise SoundrobotError("soundrobot has ended.")
        return self._results[task_id]

    def run(self, command: str) -> TaskResult:
        result = self.wait_for_result(self.send(command))
        assert result
        return result

    def cancel(self, task_id: str) -> None:
        """Stops the robot, unless it has gone on to another task."""
        self._commands.publish(json_message(Cancel(task_id)))

    def change(self, name: str, value: Any) -> None:
        """Sets a parameter of hearing, such as `vocabulary`. A refusal raises, with its reason."""
        request = SetParametersAtomically.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        answer = self._parameters.call_async(request)
        if not self._until(answer.done, _ANSWER_S):
            raise SoundrobotError("The interpreter does not answer.")
        if not answer.result().result.successful:
            raise SoundrobotError(answer.result().result.reason)

    @contextmanager
    def not_listening(self) -> Iterator[None]:
        """For while the robot itself speaks."""
        self.change("listening", False)
        try:
            yield
        finally:
            self.change("listening", True)

    def close(self) -> None:
        """Cancels its own task, if that is still running."""
        for task_id in [task_id for task_id, result in self._results.items() if result is None]:
            self.cancel(task_id)
            self._until(lambda: all(self._results.values()), 1.0)
        self._executor.shutdown()
        self._node.destroy_node()
        self._context.shutdown()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _listen(self, topic: Topic, callback: Callable[[Any], None]) -> Any:
        return self._node.create_subscription(message_class(topic), topic.name, callback, qos(topic))

    def _on_result(self, result: TaskResult) -> None:
        if result.task_id in self._results:
            self._results[result.task_id] = result

    def _is_connected(self) -> bool:
        writers = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name(topics.RESULT.name))
        needed = {"behavior", "localizer", "interpreter", *(each.node_name for each in writers)}
        return bool(
            needed <= self._reported and self._commands.get_subscription_count() and self._parameters.service_is_ready()
        )

    def _until(self, find: Callable[[], Found], timeout_s: float) -> Found:
        ends_s = time.monotonic() + timeout_s
        while not (found := find()) and time.monotonic() < ends_s:
            self._executor.spin_once(timeout_sec=0.05)
        return found
