"""Runs a graph's nodes as processes, and leaves none behind.

It takes the place of the command that checked the graph, whose libraries would stay in memory. So it imports none.
"""

import gc
import json
import os
import signal
import subprocess
import sys
import time
from typing import NoReturn

from soundrobot.core.errors import SoundrobotError
from soundrobot.graph.processes.lifetime import PARENT_VARIABLE, REPORTED_FAULT, STOP_SIGNALS, WATCHDOG

_GRACE_S = 8.0
_STOPPED_WELL = (128 + signal.SIGTERM, -signal.SIGTERM)


def become_supervisor(commands: dict[str, list[str]], environment: dict[str, str], lead: str | None) -> NoReturn:
    # A vocabulary's contents, for several nodes, would not fit in one argument.
    plan = os.memfd_create("graph", 0)
    os.pwrite(plan, json.dumps([commands, environment, lead]).encode(), 0)
    sys.stdout.flush()
    gc.collect()  # That removes temporary files, as no exit will.
    os.execv(sys.executable, [sys.executable, "-m", __name__, str(plan)])


def supervise(commands: dict[str, list[str]], additions: dict[str, str], lead: str | None) -> int:
    """Returns an exit status once a node has ended, or a signal has come, and every node has stopped."""
    signals: list[int] = []
    handlers = {number: signal.signal(number, lambda number, _: signals.append(number)) for number in STOP_SIGNALS}
    environment = {**os.environ, **additions, PARENT_VARIABLE: str(os.getpid())}
    processes: dict[str, subprocess.Popen[bytes]] = {}
    try:
        for name, command in commands.items():
            processes[name] = _start(command, environment)
        ended: dict[str, int] = {}
        while not (signals or ended):
            time.sleep(0.05)
            ended = {name: process.returncode for name, process in processes.items() if process.poll() is not None}
    finally:
        _stop([process for name, process in processes.items() if name != WATCHDOG])
        _stop([process for name, process in processes.items() if name == WATCHDOG])
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if "recorder" in processes and "recorder" not in ended and processes["recorder"].returncode not in _STOPPED_WELL:
        raise SoundrobotError("The recorder could not close its bag, so the last seconds may be missing.")
    return 128 + signals[0] if signals else _status(ended, lead)


def _start(command: list[str], environment: dict[str, str]) -> subprocess.Popen[bytes]:
    """In a session of its own, a node does not see the terminal's Ctrl-C, which would look like a fault."""
    return subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, start_new_session=True)


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
        process.send_signal(signal.SIGCONT)  # One that was suspended could not act on that.
    deadline_s = time.monotonic() + _GRACE_S
    for process in processes:
        try:
            process.wait(max(0.0, deadline_s - time.monotonic()))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _status(ended: dict[str, int], lead: str | None) -> int:
    name, status = max(ended.items(), key=lambda item: item[1] != 0)
    if status == REPORTED_FAULT or (name, status) == (lead, 0):
        return status
    how = f"was ended by {signal.Signals(-status).name}" if status < 0 else f"ended with status {status}"
    raise SoundrobotError(f"The node {name} {how}, so the whole graph was stopped.")


if __name__ == "__main__":
    try:
        with open(int(sys.argv[1]), encoding="utf-8") as file:
            given = json.load(file)
        sys.exit(supervise(*given))
    except SoundrobotError as error:
        print(f"soundrobot: {error}", file=sys.stderr)
        sys.exit(REPORTED_FAULT)
