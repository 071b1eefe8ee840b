"""All that the page shows. A viewer takes what has changed when it is ready, so nothing waits for a slow one."""

import json
import threading
from collections import deque
from collections.abc import Callable

MOST_ENTRIES = 100


class Board:
    """The node's thread writes, and the server's reads."""

    def __init__(self) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self._lock = threading.Lock()
        self._version = 0
        self._latest: dict[str, tuple[int, str]] = {}
        self._log: deque[tuple[int, str]] = deque(maxlen=MOST_ENTRIES)

    def show(self, name: str, value: object) -> None:
        """Replaces what had that name. It goes out with the next change that is announced."""
        text = json.dumps([name, value])
        with self._lock:
            if text != self._latest.get(name, (0, ""))[1]:
                self._version += 1
                self._latest[name] = (self._version, text)

    def log(self, name: str, value: object) -> None:
        text = json.dumps([name, value])
        with self._lock:
            self._version += 1
            self._log.append((self._version, text))
        self.on_change()

    def since(self, version: int) -> tuple[int, list[str]]:
        """The present version, and each later change as JSON."""
        with self._lock:
            return self._version, [text for at, text in (*self._latest.values(), *self._log) if at > version]
