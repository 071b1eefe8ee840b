"""Checks a graph's inputs before any node starts, so that a fault gives one message."""

import importlib.util
import os
from pathlib import Path

import numpy as np

from soundrobot.audio.capture import SoundCard
from soundrobot.audio.files import file_blocks
from soundrobot.audio.responses import ArrayResponse
from soundrobot.bodies.body import load_body
from soundrobot.core.errors import SoundrobotError
from soundrobot.graph.layout import EARS, Graph, Part
from soundrobot.graph.processes.lifetime import ALREADY_RUNNING
from soundrobot.graph.processes.namespaces import claim
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.runtime.equipment import array_if_any, load_toolkit
from soundrobot.runtime.hearing import load_recognizer
from soundrobot.runtime.settings import StackSettings


def check_stack(settings: StackSettings) -> Recognizer:
    """Loads everything that a node will load."""
    _check_any_part(settings)
    for module in ("aiohttp", "segno") if settings.console.enabled else ():
        require(module, "Install the `console` extra")
    if load_body(settings.robot).has_motors:
        load_toolkit(settings)
    return load_recognizer(settings)


def check_real_robot(settings: StackSettings, part: Part) -> None:
    if (body := load_body(settings.robot)).only_simulated:
        raise SoundrobotError(f"This {body.kind} exists only in simulation: use `soundrobot sim`.")
    if part == "robot":
        _check_any_part(settings)
    else:
        check_stack(settings)
    if part == "laptop":
        return
    for path in settings.microphone.files:
        next(file_blocks(path, array_if_any(settings)))
    if settings.microphone.files and settings.microphone.topic:
        raise SoundrobotError("Give `microphone.files` or `microphone.topic`, not both.")
    if not (settings.microphone.files or settings.microphone.topic):
        SoundCard(settings.device, array_if_any(settings))


def check_only_one(graph: Graph) -> None:
    """Claims the robot for this process. A stack on another machine is found by the nodes."""
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    for node in graph.nodes:
        name = "behavior" if node.name == EARS else node.name
        if name in ("motor_controller", "behavior") and not claim(f"{domain}/{graph.namespace}/{name}"):
            raise SoundrobotError(ALREADY_RUNNING.format(node=name, namespace=f"/{graph.namespace}"))


def _check_any_part(settings: StackSettings) -> None:
    require_ros()
    if array := array_if_any(settings):
        ArrayResponse(array, np.ones(1))
    if settings.record:
        check_new(settings.record)


def require_ros() -> None:
    require("rclpy", "Source ROS 2, or install the `ros` extra")


def require(module: str, advice: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise SoundrobotError(f"This command needs {module}. {advice}, as the README shows.")


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise SoundrobotError(f"Cannot write {path}: it is a folder.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise SoundrobotError(f"Cannot write {path}: the folder {path.parent} is missing or read-only.")


def check_new(path: Path) -> None:
    if path.exists():
        raise SoundrobotError(f"{path} exists, and a recording is never overwritten. Choose another name.")
    check_writable(path)
