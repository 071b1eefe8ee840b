"""Checks a simulation's inputs before any node starts, so that a fault gives one message."""

import importlib.util
import os
from pathlib import Path

import numpy as np

from soundrobot.audio.arrays import load_array
from soundrobot.audio.capture import SoundCard
from soundrobot.audio.files import open_audio
from soundrobot.audio.responses import ArrayResponse
from soundrobot.control.body import load_body
from soundrobot.control.policy import Policy
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.runtime.hearing import load_recognizer
from soundrobot.runtime.settings import StackSettings
from soundrobot.sim.video import check_video_name

LONGEST_CLIP_S = 120
_EXTRAS = {
    "rclpy": "Source ROS 2, or install the `ros` extra",
    "pybullet": "Install the `sim` extra",
    "pyroomacoustics": "Install the `sim` extra",
}


def prepare(settings: StackSettings) -> StackSettings:
    """Returns the settings with the robot's array filled in, and each sample word replaced by its file."""
    for module, advice in _EXTRAS.items():
        if importlib.util.find_spec(module) is None:
            raise SoundrobotError(f"The simulation needs {module}. {advice}, as the README shows.")
    body = load_body(settings.robot)
    array = settings.array or body.array
    ArrayResponse(load_array(array), np.ones(1))
    load_recognizer(settings)
    Policy(settings.model)
    clips = tuple(str(_clip(say)) for say in settings.sim.say)
    if not clips:
        try:
            SoundCard(settings.device, None)
        except SoundrobotError as error:
            raise SoundrobotError(f"{error} To hear a sample word instead, add `--say house`.") from error
    if settings.sim.video:
        check_video_name(settings.sim.video)
        _check_writable(settings.sim.video)
    if settings.record:
        if settings.record.exists():
            raise SoundrobotError(f"{settings.record} exists, and a bag is never overwritten. Choose another name.")
        _check_writable(settings.record)
    return settings.model_copy(update={"array": array, "sim": settings.sim.model_copy(update={"say": clips})})


def _clip(say: str) -> Path:
    path = paths.find(say, "word or file", "resource/sounds", ".flac")
    with open_audio(path) as file:
        if file.frames > LONGEST_CLIP_S * file.samplerate:
            raise SoundrobotError(f"{path} is too long to say: the limit is {LONGEST_CLIP_S} s.")
    return path


def _check_writable(path: Path) -> None:
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise SoundrobotError(f"Cannot write {path}: the folder {path.parent} is missing or read-only.")
