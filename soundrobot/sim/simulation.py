"""The world, and all that the robot hears in it."""

import math

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.levels import loud_span
from soundrobot.bodies.body import TICK_S
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.runtime.settings import RoomSettings
from soundrobot.sim.acoustics import Emitter, Room
from soundrobot.sim.noises import Gears, Playing, recording
from soundrobot.sim.referee import Speech
from soundrobot.sim.worlds.stage import Stage

_TICK_SAMPLES = samples_in(TICK_S)
_LIVE_BUFFER_SAMPLES = samples_in(0.1)
_LIVE_BACKLOG_SAMPLES = samples_in(1.0)


class Simulation:
    def __init__(self, world: Stage, room: RoomSettings, array: MicrophoneArray, rng: np.random.Generator) -> None:
        self.world = world
        robot = world.pose
        talker = world.layout.talker
        self.other_places = [robot.toward(math.radians(each.from_deg), each.distance_m) for each in room.others]
        around = [robot, *self.other_places, *([talker] if talker else [])]
        self._room = Room(room, array, world.body.array_height_m, rng, around)
        self._talker = Emitter(self._room, robot, talker, room.talker_height_m) if talker else None
        self.others = [  # Each one's `level_db` may be changed.
            Playing(Emitter(self._room, robot, place, each.height_m), recording(each.file), each.level_db, robot)
            for each, place in zip(room.others, self.other_places, strict=True)
        ]
        self._gears = None if room.gears_db is None else Gears(self._room, robot, room.gears_db, rng)
        self._voice: Array = np.zeros(0, np.float32)

    def move_talker(self, place: Pose) -> None:
        """To a place in the world's frame, legs and all."""
        assert self._talker
        self.world.move_talker(place)
        self._talker.move(self.world.pose, place, self._room.settings.talker_height_m)

    def move_other(self, number: int, place: Pose) -> None:
        """One of `sim.room.others`, counting from 0."""
        self.others[number].emitter.move(self.world.pose, place, self._room.settings.others[number].height_m)
        self.other_places[number] = place

    def say(self, clip: Array) -> Speech:
        assert self._talker
        self._voice = self._talker.at_speaking_level(clip, self.world.pose)
        now_s = self.world.now_s
        word = loud_span(clip)
        return Speech(*(now_s + sample / SAMPLE_RATE for sample in (0, word.start, word.stop, len(clip))))

    def speak_live(self, samples: Array) -> None:
        """A real microphone runs on another clock, so a little is kept in hand, and a backlog is dropped."""
        in_hand = self._voice if len(self._voice) else np.zeros(_LIVE_BUFFER_SAMPLES, np.float32)
        self._voice = np.concatenate([in_hand, samples])[-_LIVE_BACKLOG_SAMPLES:]

    def tick(self) -> AudioBlock:
        """Advances the world, and returns what the microphones heard meanwhile."""
        robot = self.world.pose
        dry = self._voice[:_TICK_SAMPLES]
        self._voice = self._voice[_TICK_SAMPLES:]
        heard = self._room.noise(_TICK_SAMPLES)
        if self._talker:
            heard = heard + self._talker.hear(np.pad(dry, (0, _TICK_SAMPLES - len(dry))), robot)
        if self._gears:
            heard = heard + self._gears.hear(_TICK_SAMPLES, robot)
        for other in self.others:
            heard = heard + other.hear(_TICK_SAMPLES, robot)
        block = AudioBlock(heard.astype(np.float32), self.world.now_s)
        self.world.tick()
        return block
