"""Checks a simulation's inputs before any node starts, so that a fault gives one message."""

import math
import re
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from soundrobot.audio.capture import SoundCard
from soundrobot.audio.files import file_blocks, read_unresampled
from soundrobot.bodies.base import Base
from soundrobot.bodies.body import load_body
from soundrobot.core import paths
from soundrobot.core.commands import COME
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Sound
from soundrobot.core.types import Array
from soundrobot.graph.processes.checks import check_stack, check_writable, require
from soundrobot.recognition.known_sounds import words_in
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings

LONGEST_CLIP_S = 120
BARE_SCENES = ("arena", "open")
_PHOTOGRAPHS = 5
_SAMPLES = ("resource/sounds", "resource/sentences")
_TEXT = re.compile(r"(?!.*\.[A-Za-z]\w*$)[^/]{1,250}")  # No folder, and no extension
_ROOM_IN_THE_ARENA_M = 0.4
_OUTSIDE_THE_ARENA_M = 1.6


def prepare(settings: StackSettings, voice: Callable[[str], Path]) -> StackSettings:
    """Returns the settings with the scene chosen, and each word or sentence replaced by its file."""
    _require_pybullet()
    recognizer = check_stack(settings)
    clips = tuple(str(_clip(say, voice)) for say in settings.sim.say)
    for other in settings.sim.room.others:
        from soundrobot.sim.noises import recording  # Slow to import.

        recording(other.file)
    talk = settings.console.enabled and not (clips or settings.device or settings.microphone.topic)
    if not (clips or talk or settings.microphone.topic):
        try:
            SoundCard(settings.device, None)
        except SoundrobotError as error:
            raise SoundrobotError(
                f"{error} To hear a sample word instead, add `--say house`; or `--console`, to talk from a browser."
            ) from error
    if settings.sim.video:
        from soundrobot.sim.video import check_video_name  # Slow to import.

        check_video_name(settings.sim.video)
        check_writable(settings.sim.video)
    heard = (
        sound for clip in clips for sound in Hearing(settings, None, recognizer).listen(file_blocks(Path(clip), None))
    )
    sim = settings.sim.model_copy(update={"say": clips, "scene": _scene(settings, heard)})
    return settings.model_copy(update={"sim": sim, "console": settings.console.model_copy(update={"talk": talk})})


def scene_photographs(settings: StackSettings) -> dict[str, list[Array]]:
    """Of each object in a furnished scene, taken elsewhere. Also checks the scene."""
    if settings.sim.scene in (None, *BARE_SCENES):
        return {}
    _require_pybullet()
    from soundrobot.sim.scenery.furnished import Scene
    from soundrobot.sim.scenery.studio import Studio

    if not isinstance(load_body(settings.robot), Base):
        raise SoundrobotError("A furnished scene needs a robot that drives. Leave out `--scene`.")
    scene = Scene(str(settings.sim.scene))
    scene.check_talker(math.radians(settings.sim.from_deg), settings.sim.room.talker_distance_m)
    rng = np.random.default_rng(0)
    with Studio() as studio:
        return {thing.name: list(studio.photographs(thing, _PHOTOGRAPHS, rng)) for thing in scene.objects}


def _require_pybullet() -> None:
    require("pybullet", "Install the `sim` extra")


def _scene(settings: StackSettings, heard: Iterable[Sound]) -> str | None:
    from soundrobot.sim.worlds.choice import task_layout  # It needs PyBullet, which `prepare` checks for first.

    body = load_body(settings.robot)
    if task_layout(body, np.random.default_rng(0)).tip:
        if settings.sim.scene:
            raise SoundrobotError("An arm has only its table. Leave out `--scene`.")
        return None
    # The arena's walls would keep the robot from the talker, and a head has no use for its objects.
    drives = bool(body.targets)
    roomy = not (isinstance(body, Base) and body.reach_m > _ROOM_IN_THE_ARENA_M)
    scene = settings.sim.scene or ("arena" if drives and roomy and not any(map(_leaves_the_arena, heard)) else "open")
    if scene == "arena" and not (drives and settings.sim.room.talker_distance_m >= _OUTSIDE_THE_ARENA_M):
        raise SoundrobotError(
            f"The arena needs a robot that drives, and a talker {_OUTSIDE_THE_ARENA_M} m away. Use `--scene open`."
        )
    return scene if scene in BARE_SCENES else str(paths.find(scene, "scene", "config/scenes", ".yaml"))


def _leaves_the_arena(sound: Sound) -> bool:
    return any(command and command.verb in (COME.verb, "navigate") for command in (sound.command, *sound.then))


def _clip(say: str, voice: Callable[[str], Path]) -> Path:
    sample = "-".join(words_in(say))
    if not _TEXT.fullmatch(say) or paths.user_path(say).exists():
        path = paths.find(say, "word or file", "resource/sounds", ".flac")
    elif folder := next((each for each in _SAMPLES if sample in paths.shipped_names(each, ".flac")), None):
        path = paths.find(sample, "sample", folder, ".flac")
    else:
        path = voice(say)
    if read_unresampled(path, LONGEST_CLIP_S) is None:
        raise SoundrobotError(f"{path} is too long to say: the limit is {LONGEST_CLIP_S} s.")
    return path
