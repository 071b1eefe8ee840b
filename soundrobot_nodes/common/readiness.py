"""Waits until a graph's nodes can all hear each other."""

from collections.abc import Callable, Iterable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from soundrobot.graph import topics
from soundrobot_nodes.common.base import SoundrobotNode

NOT_RECORDING = "the recorder is not ready yet"
_RECORDER = "recorder"


class Readiness:
    def __init__(
        self, node: SoundrobotNode, others: Iterable[str], on_ready: Callable[[], None], itself: bool = True
    ) -> None:
        self._awaited = {*others, *[node.get_name()] * itself, *([_RECORDER] if node.settings.record else [])}
        self._on_ready = on_ready
        self._node = node
        self._reports = node.listen(topics.DIAGNOSTICS, self._on_diagnostics, needed=False)

    def _on_diagnostics(self, report: DiagnosticArray) -> None:
        if self._awaited:
            self._awaited -= {status.name for status in report.status if _is_ready(status)}
            if not self._awaited:
                self._node.destroy_subscription(self._reports)
                self._on_ready()


def _is_ready(status: DiagnosticStatus) -> bool:
    """A node is STALE until each topic that it needs has a publisher. The recorder also warns until it hears them."""
    if status.name == _RECORDER:
        return bool(status.level == DiagnosticStatus.OK)
    return bool(status.level != DiagnosticStatus.STALE)
