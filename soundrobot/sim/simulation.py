"""The world, and a talker whom the robot hears in it."""

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.levels import loud_span
from soundrobot.bodies.arm import Arm
from soundrobot.bodies.base import Base
from soundrobot.bodies.body import TICK_S, Body
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.runtime.settings import RoomSettings
from soundrobot.sim.acoustics import Room
from soundrobot.sim.arm_world import ArmWorld
from soundrobot.sim.head_world import HeadWorld
from soundrobot.sim.layouts import Layout, arena, table
from soundrobot.sim.looks import TABLE, plain
from soundrobot.sim.referee import Speech
from soundrobot.sim.stage import Stage
from soundrobot.sim.world import World

_TICK_SAMPLES = samples_in(TICK_S)
_LIVE_BUFFER_SAMPLES, _LIVE_BACKLOG_SAMPLES = samples_in(0.1), samples_in(1.0)


class Simulation:
    def __init__(self, world: Stage, room: RoomSettings, array: MicrophoneArray, rng: np.random.Generator) -> None:
        self.world = world
        self._room = Room(room, array, world.body.array_height_m, rng)
        if world.layout.talker:
            self._room.place_talker(world.pose, world.layout.talker)
        self._voice: Array = np.zeros(0, np.float32)

    def say(self, clip: Array) -> Speech:
        self._voice = self._room.at_speaking_level(clip, self.world.pose)
        now_s, word = self.world.now_s, loud_span(clip)
        return Speech(*(now_s + sample / SAMPLE_RATE for sample in (0, word.start, word.stop, len(clip))))

    def speak_live(self, samples: Array) -> None:
        """A real microphone runs on another clock, so a little is kept in hand, and a backlog is dropped."""
        in_hand = self._voice if len(self._voice) else np.zeros(_LIVE_BUFFER_SAMPLES, np.float32)
        self._voice = np.concatenate([in_hand, samples])[-_LIVE_BACKLOG_SAMPLES:]

    def tick(self) -> AudioBlock:
        """Advances the world, and returns what the microphones heard meanwhile."""
        dry, self._voice = self._voice[:_TICK_SAMPLES], self._voice[_TICK_SAMPLES:]
        block = AudioBlock(
            self._room.hear(np.pad(dry, (0, _TICK_SAMPLES - len(dry))), self.world.pose), self.world.now_s
        )
        self.world.tick()
        return block


def task_layout(body: Body, rng: np.random.Generator) -> Layout:
    """With the things that this body can go to."""
    return table(rng, body) if isinstance(body, Arm) else arena(rng)


def build_world(body: Body, layout: Layout, rng: np.random.Generator, window: bool = False) -> Stage:
    if isinstance(body, Arm):
        return ArmWorld(body, layout, TABLE, window)
    looks = plain(rng, len(layout.things))
    return World(body, layout, looks, window) if isinstance(body, Base) else HeadWorld(body, layout, looks, window)  # type: ignore[arg-type]
