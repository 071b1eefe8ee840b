"""What the `survey` node saw of the ROS graph in a few seconds."""

import os
import subprocess
from dataclasses import dataclass, field

from soundrobot.bodies.body import load_body
from soundrobot.core.errors import SoundrobotError
from soundrobot.graph.json_records import from_json
from soundrobot.graph.layout import NodeSpec, real_environment, valid_namespace
from soundrobot.runtime.settings import StackSettings, as_parameters


@dataclass
class Stream:
    types: list[str] = field(default_factory=list)  # Of its publishers
    reliable: bool = True
    rate_hz: float = 0.0
    ahead_s: float | None = None  # Of its stamps, over this machine's clock
    problem: str = ""  # Why a message was refused


@dataclass
class Survey:
    streams: dict[str, Stream] = field(default_factory=dict)
    output_readers: list[tuple[str, str]] = field(default_factory=list)  # Each node's name, and its type
    output_rivals: list[str] = field(default_factory=list)
    has_motor_power: bool = False
    diagnostics: dict[str, dict[str, str]] = field(default_factory=dict)
    nodes: list[str] = field(default_factory=list)
    missing_packages: list[str] = field(default_factory=list)
    volts: float | None = None
    view_deg: float | None = None  # None if the camera is not calibrated
    scan_readings: int = 0


def take_survey(settings: StackSettings, namespace: str) -> Survey:
    command = NodeSpec("survey", as_parameters(settings), load_body(settings.robot).topics).command(
        valid_namespace(namespace)
    )
    ran = subprocess.run(command, env=os.environ | real_environment("all"), capture_output=True, text=True, check=False)
    records = [line for line in ran.stdout.splitlines() if line.startswith("{")]
    if ran.returncode or not records:
        raise SoundrobotError(f"Cannot look at the ROS graph: {ran.stderr.strip()[-300:]}")
    return from_json(Survey, records[-1])
