"""What every node shares: settings, declared topics, diagnostics and an orderly end."""

import importlib
import itertools
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.publisher import PublisherEventCallbacks
from rclpy.qos import DurabilityPolicy, HistoryPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import SubscriptionEventCallbacks
from std_msgs.msg import String

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Odometry
from soundrobot.graph import topics
from soundrobot.graph.decoding import StampOrder
from soundrobot.graph.json_records import to_json
from soundrobot.graph.parameters import ROS_PARAMETERS, STRANGERS, NodeSettings, own
from soundrobot.graph.processes.lifetime import ALREADY_RUNNING, REPORTED_FAULT, STOP_SIGNALS, is_orphan
from soundrobot.graph.topics import Topic
from soundrobot.graph.wiring import wiring
from soundrobot.runtime.settings import StackSettings, as_parameters, dotted, resolve
from soundrobot_nodes.common.parameters import declare_settings
from soundrobot_nodes.common.polling import Polled, Timed, drain, waiting_messages

_REPORT_EVERY_S = 0.5
_STARTING_S = 4.0
_LARGEST_BATCH = 200


class SoundrobotNode(Node):  # type: ignore[misc]
    refuses_a_twin = False  # Whether it ends if it finds, as it starts, that a node of its name is already running

    def __init__(self, name: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        self._role = name
        self.settings, strangers = declare_settings(self, name)
        self.wiring = wiring(self.settings)
        self.finished = False
        self.world_frame = self.base_frame = ""  # As the robot's state names them
        self.follows_clock = bool(self.get_parameter("use_sim_time").value)
        # A simulation or a replay sends nothing until every node is ready.
        self.awaits_recorder = bool(self.settings.record) and not self.follows_clock
        self._started_s = time.monotonic()
        self._needed: list[Any] = []
        self._polled: list[Any] = []
        self.chores: list[Callable[[], None]] = []  # Done at each report, which saves each a timer
        self._shared: Any = None
        self._dropped = 0
        self._warning = ""
        self._diagnostics = self.advertise(topics.DIAGNOSTICS)
        self.every_wall_s(_REPORT_EVERY_S, self._report)
        if strangers:
            self.warn(STRANGERS.format(", ".join(strangers)))
        self.add_on_set_parameters_callback(self._on_parameters)

    def share_settings(self, **contents: str) -> None:
        """For `run_info`, and for the nodes that follow them. `contents` stands in for the names of files."""
        self._shared = self._shared or self.advertise(topics.SETTINGS)
        values = own(self._role, dotted(self.settings.model_dump(mode="json"))) | contents
        self._shared.publish(String(data=to_json(NodeSettings(self._role, values))))

    def change(self, settings: StackSettings, names: set[str]) -> None:
        """A node with parameters that can change takes them here, and sets `settings`, or raises and keeps all."""
        raise NotImplementedError

    def _on_parameters(self, changed: list[Any]) -> SetParametersResult:
        values = {each.name: each.value for each in changed if not each.name.startswith(ROS_PARAMETERS)}
        try:
            if any(each.name == "use_sim_time" and each.value != self.follows_clock for each in changed):
                raise SoundrobotError("The time-outs choose their clock at the start.")
            if None in values.values():
                raise SoundrobotError("A setting needs a value.")
            if values:
                self.change(resolve(None, values, as_parameters(self.settings)), set(values))
        except SoundrobotError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def set_parameters_atomically(self, parameter_list: list[Any]) -> Any:
        """The parameter services come through here, so this also sees what the descriptors refuse."""
        if absent := [each.name for each in parameter_list if not self.has_parameter(each.name)]:
            result = SetParametersResult(reason=f"{self.get_name()} has no parameter {absent[0]}.")
        else:
            result = super().set_parameters_atomically(parameter_list)
        if not result.successful:
            self.warn(f"refused to change {', '.join(each.name for each in parameter_list)}: {result.reason}")
        return result

    def warn(self, text: str) -> None:
        """Once, in the log and on `diagnostics`."""
        self._warning = text
        self.get_logger().warning(text)

    def now_s(self) -> float:
        """For stamps."""
        return float(self.get_clock().now().nanoseconds * 1e-9)

    def steady_s(self) -> float:
        """For time-outs. A Raspberry Pi has no clock battery, so its time of day jumps when it finds a time server."""
        return self.now_s() if self.follows_clock else time.monotonic()

    def every_s(self, period_s: float, callback: Callable[[], None]) -> Any:
        """By `steady_s`."""
        return self.create_timer(period_s, callback) if self.follows_clock else self.every_wall_s(period_s, callback)

    def every_wall_s(self, period_s: float, callback: Callable[[], None]) -> Any:
        return self.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def advertise(self, topic: Topic) -> Any:
        # Each default callback is one more thing to wait on. `soundrobot doctor` finds what they would report.
        quiet = PublisherEventCallbacks(use_default_callbacks=False)
        return self.create_publisher(message_class(topic), topic.name, qos(topic), event_callbacks=quiet)

    def listen(
        self,
        topic: Topic,
        callback: Callable[..., None],
        *,
        needed: bool = True,
        raw: bool = False,
        polled: bool = False,
        timed: bool = False,
        then: Callable[[], None] | None = None,
        on_loss: Callable[[], None] | None = None,
    ) -> Any:
        """A bad message is dropped and reported. The node is not ready until each needed topic has a publisher.

        Messages on a `polled` topic wait for the next `poll`. `then` runs after each batch of those that were
        waiting, so that nothing is started which a later one would stop. A `timed` callback also gets the delay.
        """
        order = StampOrder() if topic.in_order and not raw else None

        def guarded(message: Any, delay_s: float = 0.0) -> None:
            try:
                if order:
                    order.check(message)
                callback(*(message, delay_s) if timed else (message,))
            except SoundrobotError as error:
                self._drop(f"dropped a message on {topic.name}: {error}")

        def in_batch(message: Any) -> None:
            guarded(message)
            if then:
                take_waiting()

        def take_waiting() -> None:
            for waiting in itertools.islice(waiting_messages(subscription), _LARGEST_BATCH):
                guarded(*waiting)
            if then:
                then()

        def lost(event: Any) -> None:
            count = event.total_count_change
            self._drop(f"{count} messages on {topic.name} were lost before they arrived", count)
            if on_loss:
                on_loss()

        subscription = self.create_subscription(
            message_class(topic),
            topic.name,
            in_batch,
            qos(topic, keep_all=topic.lossless),
            raw=raw,
            callback_group=Polled() if polled else Timed(take_waiting) if timed else None,
            event_callbacks=SubscriptionEventCallbacks(
                message_lost=lost if on_loss else None, use_default_callbacks=False
            ),
        )
        if needed:
            self._needed.append(subscription)
        if polled:
            self._polled.append(subscription)
        return subscription

    def unlisten(self, subscription: Any) -> None:
        self._polled = [each for each in self._polled if each is not subscription]
        self._needed = [each for each in self._needed if each is not subscription]
        self.destroy_subscription(subscription)

    def _drop(self, reason: str, count: int = 1) -> None:
        self._dropped += count
        self._warning = reason
        self.get_logger().warning(reason, throttle_duration_sec=2.0)

    def poll(self) -> None:
        for subscription in self._polled:
            drain(subscription)

    def follow_robot(self, callback: Callable[[Odometry, float], None], *, needed: bool = True) -> None:
        """At each `poll`, calls back with the robot's state, whichever way its body reports it, and the time."""

        def on_state(message: Any) -> None:
            if odometry := self.wiring.read_state(message):
                self.world_frame = message.header.frame_id
                self.base_frame = getattr(message, "child_frame_id", "") or "base_link"
                callback(odometry, self.steady_s())

        # The driver's reliable stream would halt for seconds behind each lost packet.
        self.listen(replace(self.wiring.state, reliable=False), on_state, needed=needed, polled=True)

    def status(self) -> tuple[str, dict[str, object]]:
        """What is wrong, if anything, and figures to show beside it."""
        return "", {}

    def awaited(self) -> list[str]:
        """What keeps it from being ready."""
        return [each.topic_name for each in self._needed if not self.count_publishers(each.topic_name)]

    def lingers(self) -> bool:
        """Asked again and again, from when the node has been told to end."""
        return False

    def close(self) -> None:
        """Runs however the node ends, while it can still publish."""

    def _report(self) -> None:
        self._check_for_a_twin()
        for chore in list(self.chores):
            chore()
        fault, figures = self.status()
        text = "; ".join(filter(None, [fault, self._warning]))
        level = DiagnosticStatus.WARN if text else DiagnosticStatus.OK
        if awaited := self.awaited():
            level = DiagnosticStatus.STALE
            text = "; ".join(filter(None, [f"waiting for {', '.join(awaited)}", self._warning]))
        self._warning = ""
        values = [
            KeyValue(key=key, value=str(value)) for key, value in {**figures, "dropped_messages": self._dropped}.items()
        ]
        report = DiagnosticArray(
            status=[DiagnosticStatus(level=level, name=self.get_name(), message=text or "ok", values=values)]
        )
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)

    def _check_for_a_twin(self) -> None:
        itself = self.get_name(), self.get_namespace()
        starting = time.monotonic() - self._started_s < _STARTING_S
        if self.refuses_a_twin and starting and self.get_node_names_and_namespaces().count(itself) > 1:
            raise SoundrobotError(ALREADY_RUNNING.format(node=itself[0], namespace=itself[1]))


def message_class(topic: Topic) -> Any:
    module, _, name = topic.type.replace("/", ".").rpartition(".")
    return getattr(importlib.import_module(module), name)


def qos(topic: Topic, keep_all: bool = False) -> QoSProfile:
    return QoSProfile(
        history=HistoryPolicy.KEEP_ALL if keep_all else HistoryPolicy.KEEP_LAST,
        depth=topic.depth,
        reliability=ReliabilityPolicy.RELIABLE if topic.reliable else ReliabilityPolicy.BEST_EFFORT,
        durability=DurabilityPolicy.TRANSIENT_LOCAL if topic.latched else DurabilityPolicy.VOLATILE,
    )


def optional_import(module: str) -> Any:
    """None without the ROS package, or where it cannot load, as cv_bridge cannot beside NumPy 2."""
    try:
        return importlib.import_module(module)
    except (ImportError, AttributeError, SystemError):
        return None


def run(make: Callable[[], SoundrobotNode | list[SoundrobotNode]], ignoring: tuple[int, ...] = ()) -> int:
    signals: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _: signals.append(number))
    for ignored in ignoring:
        signal.signal(ignored, signal.SIG_IGN)
    # rclpy's own handler would shut the context down before a last zero velocity could be sent.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        nodes = made if isinstance(made := make(), list) else [made]
        executor = SingleThreadedExecutor()
        for node in nodes:
            executor.add_node(node)
        try:
            while not (signals or any(node.finished for node in nodes) or is_orphan()):
                executor.spin_once()  # The diagnostics' timer bounds this wait.
            while any(node.lingers() for node in nodes):
                executor.spin_once(timeout_sec=0.05)
        finally:
            for node in nodes:
                node.close()
            executor.shutdown()
            for node in nodes:
                node.destroy_node()
    except SoundrobotError as error:
        print(f"soundrobot: {error}", file=sys.stderr)
        return REPORTED_FAULT
    finally:
        rclpy.shutdown()
    # SIGINT is how `ros2 launch` ends a run that went well.
    return 128 + signals[0] if signals and signals[0] != signal.SIGINT else 0
