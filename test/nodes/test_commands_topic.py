"""The real `behavior` node in this process, over real DDS."""

import time
from types import SimpleNamespace

import pytest
import rclpy
from std_msgs.msg import String

from soundrobot.core.commands import STOP
from soundrobot.core.records import Cancel, Request, Task, TaskResult
from soundrobot.graph import topics
from soundrobot.graph.json_records import from_json
from soundrobot.tasks.late_text import LateText
from soundrobot_nodes.behavior import BehaviorNode
from soundrobot_nodes.common.base import SoundrobotNode
from soundrobot_nodes.common.messages import header, json_message


@pytest.fixture
def graph():
    rclpy.init(args=["--ros-args", "-r", "__ns:=/typed_text"])
    behavior = BehaviorNode()
    others = SoundrobotNode("others")
    executor = rclpy.executors.SingleThreadedExecutor()
    executor.add_node(behavior)
    executor.add_node(others)
    graph = SimpleNamespace(behavior=behavior, tasks=[], results=[], send=others.advertise(topics.COMMAND).publish)
    others.listen(topics.TASK, lambda message: graph.tasks.append(from_json(Task, message.data)))
    others.listen(topics.RESULT, lambda message: graph.results.append(from_json(TaskResult, message.data)))
    beats = others.advertise(topics.LISTENING)
    others.every_s(0.02, lambda: beats.publish(header(time.time())))

    def until(condition):
        while not condition():
            executor.spin_once()

    graph.until = until
    until(lambda: not behavior.status()[0])
    yield graph
    rclpy.shutdown()


def test_a_message_that_dds_reports_lost_stops_the_task(graph):
    graph.send(String(data="drive 1"))
    graph.until(lambda: graph.tasks)
    (commands,) = [each for each in graph.behavior.subscriptions if each.topic_name.endswith("/command")]
    (lost,) = commands.event_handlers
    lost.callback(SimpleNamespace(total_count_change=1))
    graph.until(lambda: graph.tasks[-1].command == STOP)
    assert "lost" in graph.tasks[-1].reason


def test_a_task_is_cancelled_by_its_id_and_by_no_other(graph):
    for order in (Request("first", "drive 1"), Request("second", "turn 90"), Cancel("first")):
        graph.send(json_message(order))
    graph.until(lambda: [task.id for task in graph.tasks[-3:]] == ["second"] * 3)
    graph.send(json_message(Cancel("second")))
    graph.until(lambda: graph.tasks[-1].command == STOP)


def test_text_that_was_long_on_its_way_can_only_stop(graph, monkeypatch):
    delays_s = []
    monkeypatch.setattr(LateText, "doubt", lambda _, delay_s, __: delays_s.append(delay_s) or "it is old")
    graph.send(String(data="drive 1"))
    graph.send(String(data="stop"))
    graph.until(lambda: graph.tasks and graph.results)
    assert ({task.command for task in graph.tasks}, graph.results[0].reason) == ({STOP}, "it is old")
    assert 0 <= min(delays_s) <= max(delays_s) < 60


def test_a_break_is_told_from_a_clock_that_is_behind():
    late = LateText()
    backlog = [late.doubt(delay_s, 100.0) for delay_s in (8.0, 7.95, 3.0, 0.2)]
    assert list(map(bool, backlog)) == [True, True, True, False]
    from_a_slow_clock = [
        late.doubt(delay_s, now_s) for delay_s, now_s in ((60, 110), (60.02, 112), (60.2, 112), (65, 130))
    ]
    assert list(map(bool, from_a_slow_clock)) == [True, False, False, True]
