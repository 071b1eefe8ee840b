"""Keeps a real robot's emergency stop latched across a restart."""

import os
from pathlib import Path

from soundrobot.core.outputs import write_whole


class StoredLatch:
    """A file for each ROS domain and namespace, as those tell one robot from another."""

    def __init__(self, domain: int, namespace: str) -> None:
        home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
        self.path = home / "soundrobot" / f"emergency_stop.{domain}{namespace.rstrip('/').replace('/', '.')}"
        self.engaged = self.path.exists()

    def keep(self, engaged: bool) -> None:
        if engaged == self.engaged:
            return
        self.engaged = engaged
        if engaged:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self.path, "Publish `data: false` on emergency_stop to release it.\n")
        else:
            self.path.unlink(missing_ok=True)
