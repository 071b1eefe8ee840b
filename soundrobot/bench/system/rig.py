"""`soundrobot robot` as a user runs it, beside a stand-in for the TurtleBot3's drivers and a virtual sound card."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import psutil

from soundrobot.bench.system.sound_card import VirtualSoundCard
from soundrobot.core.errors import SoundrobotError
from soundrobot.graph.layout import ONE_THREAD, NodeSpec, on_this_machine
from soundrobot.graph.narrator import CONNECTED, LISTENING
from soundrobot.graph.processes.lifetime import PARENT_VARIABLE
from soundrobot.graph.processes.namespaces import claim_namespace
from soundrobot.runtime.settings import StackSettings

Found = TypeVar("Found")
_PATIENCE_S = 40.0
_FIRST_DOMAIN = 40
_DOMAINS = 60


class Rig(contextlib.ExitStack):
    """It has a namespace and a ROS domain of its own, and stays on this machine, so it cannot drive a real robot.

    `host` is what to put before each command to run it elsewhere, such as `ip netns exec robot`.
    """

    def __init__(
        self, settings: StackSettings, environment: Mapping[str, str] = {}, host: Sequence[str] = (), **driver: object
    ) -> None:
        super().__init__()
        self.namespace = claim_namespace("rig")
        self.domain = _FIRST_DOMAIN + int(self.namespace.removeprefix("rig") or 1) % _DOMAINS
        self.card = self.enter_context(VirtualSoundCard())
        self._host = host
        self.environment = {**os.environ, **on_this_machine(), "ROS_DOMAIN_ID": str(self.domain)}
        # A latched emergency stop is kept there, and must not reach another rig.
        self.environment["ROS_HOME"] = self.enter_context(tempfile.TemporaryDirectory())
        self.environment |= {**self.card.environment, **environment}
        self._config = self.enter_context(tempfile.NamedTemporaryFile("w", suffix=".yaml"))  # noqa: SIM115
        print(settings.model_dump_json(exclude_defaults=True), file=self._config, flush=True)
        self.seen: dict[str, list[tuple[float, Any]]] = defaultdict(list)  # By topic, with `time.monotonic`
        self.lines: list[tuple[float, str]] = []
        self.nodes: dict[str, psutil.Process] = {}
        stand_in = [*host, *NodeSpec("simulated.stand_in", {}).command(self.namespace)]
        self._driver = self.spawn(stand_in, self._on_report, {PARENT_VARIABLE: str(os.getpid()), **ONE_THREAD})
        self.set(**driver)

    def spawn(
        self, command: Sequence[str], on_line: Callable[[str], None], environment: Mapping[str, str] = {}
    ) -> subprocess.Popen[str]:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = subprocess.Popen(command, env=self.environment | dict(environment), text=True, **pipes)
        self.callback(process.wait)
        self.callback(process.terminate)

        def read() -> None:
            for line in process.stdout or ():
                on_line(line.rstrip())

        threading.Thread(target=read, daemon=True).start()
        return process

    def command_line(self, name: str, *options: str) -> list[str]:
        where = (f"--namespace={self.namespace}", f"--config={self._config.name}")
        return [sys.executable, "-m", "soundrobot", name, *where, *options]

    def start(self, *options: str, host: Sequence[str] | None = None) -> subprocess.Popen[str]:
        command = [*(self._host if host is None else host), *self.command_line("robot", *options)]
        return self.spawn(command, lambda line: self.lines.append((time.monotonic(), line)))

    def launch(self, *options: str) -> subprocess.Popen[str]:
        """Returns once the robot listens, and can move."""
        self.until(lambda: self.seen["ready"])
        self.launched_s = time.monotonic()
        supervisor = self.start(*options)
        self.until_ready(self.launched_s, supervisor)
        return supervisor

    def until_ready(self, after_s: float, *supervisors: subprocess.Popen[str]) -> None:
        def said_s(text: str) -> float:
            return self.until(lambda: [at_s for at_s, line in self.lines if at_s > after_s and line == text])[0]

        self.listening_s = said_s(LISTENING)
        self.connected_s = said_s(CONNECTED)
        for supervisor in supervisors:
            self.nodes |= {child.cmdline()[3]: child for child in psutil.Process(supervisor.pid).children()}
        # The driver may find a node that needs none of its topics seconds later, and until then a command is lost.
        self.until(lambda: all(self.since(f"diagnostics/{name}", after_s) for name in self.nodes))

    def set(self, **changes: object) -> None:
        """See `Driver`, in `soundrobot_nodes/simulated/stand_in.py`."""
        print(json.dumps(changes), file=self._driver.stdin, flush=True)

    def since(self, topic: str, after_s: float) -> list[Any]:
        return [value for at_s, value in self.seen[topic] if at_s > after_s]

    @property
    def is_moving(self) -> bool:
        """The driver keeps the last velocity."""
        return any(any(velocity) for _, velocity in self.seen["cmd_vel"][-1:])

    def has_ended(self) -> bool:
        return not any(map(is_alive, self.nodes.values()))

    def until_settled(self) -> None:
        """Waits until the nodes that may refuse a command say that all is well."""
        asked_s = time.monotonic()

        def is_well(name: str) -> bool:
            return any(report["message"] == "ok" for report in self.since(f"diagnostics/{name}", asked_s)[-1:])

        self.until(lambda: all(map(is_well, ("behavior", "policy", "motor_controller", "watchdog"))))

    def set_going(self, command: str) -> None:
        """Gives the command once, and returns when the wheels turn."""
        self.until_settled()
        sent_s = time.monotonic()
        self.set(command=command)
        self.until(lambda: self._moves(sent_s) or self._endings(sent_s))
        if endings := self._endings(sent_s):
            raise SoundrobotError(f"The robot did not set off: {endings[0]}")

    def stopped_s(self, fault_s: float) -> float:
        """From a fault to the zero after which the wheels were left still. Infinite if they still turn."""
        moved_s = max((at_s for at_s, velocity in self.seen["cmd_vel"] if any(velocity)), default=0.0)
        return next((at_s - fault_s for at_s, _ in self.seen["cmd_vel"] if at_s > moved_s), float("inf"))

    def until(self, find: Callable[[], Found], every_s: float = 0.02) -> Found:
        deadline_s = time.monotonic() + _PATIENCE_S
        while not (found := find()):
            if time.monotonic() > deadline_s:
                said = "\n".join(line for _, line in self.lines[-15:])
                raise SoundrobotError(f"The robot did not respond within {_PATIENCE_S:g} s. It said:\n{said}")
            time.sleep(every_s)
        return found

    def within(self, limit_s: float, condition: Callable[[], object]) -> bool:
        deadline_s = time.monotonic() + limit_s
        self.until(lambda: condition() or time.monotonic() > deadline_s)
        return bool(condition())

    def _moves(self, after_s: float) -> bool:
        last = self.since("cmd_vel", after_s)[-3:]
        return len(last) == 3 and all(map(any, last))

    def _endings(self, after_s: float) -> list[Any]:
        return [result for result in self.since("task/result", after_s) if result["outcome"] != "replaced"]

    def _on_report(self, line: str) -> None:
        if line.startswith('["'):
            topic, at_s, value = json.loads(line)
            self.seen[topic].append((at_s, value))
        else:
            self.lines.append((time.monotonic(), line))


def is_alive(process: psutil.Process) -> bool:
    try:
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False
