"""Checks a graph's inputs before any node starts, so that a fault gives one message."""

import importlib.util
import os
from pathlib import Path

import numpy as np

from soundrobot.audio.capture import SoundCard
from soundrobot.audio.files import file_blocks
from soundrobot.audio.responses import ArrayResponse
from soundrobot.control.policy import Policy
from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.runtime import topics
from soundrobot.runtime.hearing import load_recognizer
from soundrobot.runtime.settings import StackSettings
from soundrobot.runtime.wiring import mounted_array, wiring


def check_stack(settings: StackSettings) -> Recognizer:
    """Loads everything that a node will load."""
    require("rclpy", "Source ROS 2, or install the `ros` extra")
    ArrayResponse(mounted_array(settings), np.ones(1))
    Policy(settings.model)
    if settings.record:
        check_new(settings.record)
    return load_recognizer(settings)


def check_real_robot(settings: StackSettings) -> None:
    if wiring(settings).output == topics.cmd_vel():
        raise SoundrobotError(
            "This release drives a base only in simulation: the real driver keeps its last velocity for ever, "
            "and nothing here could stop it if motor_controller were killed. Use `--robot head`."
        )
    check_stack(settings)
    for path in settings.microphone.files:
        next(file_blocks(path, mounted_array(settings)))
    if not settings.microphone.files:
        SoundCard(settings.device, mounted_array(settings))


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
