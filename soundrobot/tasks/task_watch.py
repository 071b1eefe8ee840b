"""Whether the robot is between tasks, as seen from the topics."""

from collections import deque

from soundrobot.core.freshness import Freshness
from soundrobot.core.records import Task, TaskResult

_LEASE_S = 1.0


class TaskWatch:
    def __init__(self) -> None:
        self._task: Task | None = None
        self._repeats = Freshness({"task": _LEASE_S})
        self._ended: deque[str] = deque(maxlen=100)

    def on_task(self, task: Task, now_s: float) -> None:
        if task.command.moves:
            self._task = task
            self._repeats.arrived("task", now_s)

    def on_result(self, result: TaskResult) -> None:
        self._ended.append(result.task_id)

    def running(self, now_s: float) -> Task | None:
        lasts = self._task and self._task.id not in self._ended and self._repeats.is_fresh("task", now_s)
        return self._task if lasts else None
