"""Ties a node's life to that of whatever started it. The launch adapter imports this, so it needs no library."""

import contextlib
import os
import signal
from pathlib import Path

# Ctrl-Z too: the shell would say "Stopped", while the nodes drove on.
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP)
PARENT_VARIABLE = "SOUNDROBOT_PARENT"
WATCHDOG = "watchdog"  # The node that ends last
REPORTED_FAULT = 2  # The exit status of a process that has already told the user what is wrong
ALREADY_RUNNING = "soundrobot is already running in {namespace}, with its {node}. End that first, or give --namespace."


def is_orphan() -> bool:
    """A supervisor that is killed outright cannot stop its nodes, so they watch for that themselves."""
    parent = os.environ.get(PARENT_VARIABLE)
    return parent is not None and int(parent) != os.getppid()


def has_siblings() -> bool:
    """Whether any other node that was started with this one still runs, even if what started them has gone."""
    if PARENT_VARIABLE not in os.environ:
        return False
    mark = f"{PARENT_VARIABLE}={os.environ[PARENT_VARIABLE]}".encode()
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if int(process.name) != os.getpid() and mark in (process / "environ").read_bytes().split(b"\0"):
                return True
    return False
