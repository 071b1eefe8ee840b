"""A caller over a sound that never stops: at the head in Surrey's rooms, or at four microphones in simulated ones."""

import itertools
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.signal import fftconvolve

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.audio.files import audio_in, read_mono
from soundrobot.audio.framing import CHUNK_SAMPLES
from soundrobot.audio.levels import loud_span, noise_at, rms
from soundrobot.bench.bearings.scenes import kemar, new_room
from soundrobot.bench.run import Run
from soundrobot.core.types import Array, samples_in
from soundrobot.datasets import librispeech, surrey
from soundrobot.sim.acoustics import SPEECH_RMS, Emitter
from soundrobot.sim.noises import Gears

Other = Literal["a talker", "music", "gears"]
Rooms = list[dict[float, Array]]  # Each has responses by azimuth.

LEAD_S = 4.0
_TAIL_S = 1.5
_RT60_S = 0.4
_ARRAY_HEIGHT_M = 0.2
_ROOMS = 8
_PLACES_A_ROOM = 7
_LEAST_APART_RAD = math.radians(45)
_QUIET_DB = 30.0  # No room is silent, and a silent one would make cancelling easier.
_UTTERANCES_A_READING = 8


@dataclass(frozen=True)
class Scene:
    samples: Array
    azimuth_rad: float  # The caller's


class NoisyRooms:
    """The other sound has gone on for `LEAD_S` when the caller's clip begins."""

    def __init__(self, run: Run, name: str, array: MicrophoneArray, simulated: MicrophoneArray, rooms: Rooms) -> None:
        """The gears and the room's own noise are heard by `simulated`, which is the measured head for `head`."""
        self.name = name
        self.array = array
        self._run = run
        self._rooms = rooms
        self._room, self._robot = new_room(simulated, _RT60_S, _ARRAY_HEIGHT_M, run.rng())

    @classmethod
    def of_the_head(cls, run: Run) -> "NoisyRooms":
        if run.part == "tuning":
            # This near, the direct sound has about the share that Surrey's loudspeaker gives it.
            rooms = _simulated(run, kemar(run.data), 1.3, distances_m=(0.7, 0.9))
        else:
            measured = [surrey.responses(run.data, room) for room in surrey.ROOMS]
            rooms = [{math.radians(degrees): response for degrees, response in room.items()} for room in measured]
        return cls(run, "The head", load_array("head"), kemar(run.data), rooms)

    @classmethod
    def of_four_microphones(cls, run: Run) -> "NoisyRooms":
        array = load_array("respeaker")
        return cls(run, "Four microphones", array, array, _simulated(run, array, _ARRAY_HEIGHT_M, (1.0, 2.5)))

    def scene(
        self, clip: Array, other: Other, below_db: float, trial: int, lead_s: float = LEAD_S, loud: slice | None = None
    ) -> Scene:
        """`below_db` is the other sound's mean power, under that of the caller's `loud` part."""
        rng = self._run.rng(trial)
        room = self._rooms[trial % len(self._rooms)]
        pairs = [pair for pair in itertools.permutations(room, 2) if _apart_rad(*pair) >= _LEAST_APART_RAD - 1e-6]
        caller_rad, other_rad = pairs[rng.integers(len(pairs))]
        dry = np.pad(clip, (samples_in(lead_s), samples_in(_TAIL_S)))
        caller = _through(dry, room[caller_rad])
        caller *= SPEECH_RMS / rms(caller[samples_in(lead_s) :][loud or loud_span(clip)])
        if other == "gears":
            gears = Gears(self._room, self._robot, 0.0, rng)
            noise = np.concatenate([gears.at_speed(CHUNK_SAMPLES, 1.0) for _ in dry[::CHUNK_SAMPLES]])[: len(dry)]
        else:
            noise = _through(excerpt_of(self._run, other, len(dry), rng), room[other_rad])
        quiet = noise_at(self._room.noise(len(dry)), _QUIET_DB, SPEECH_RMS)
        return Scene(np.asarray(caller + noise_at(noise, below_db, SPEECH_RMS) + quiet, np.float32), caller_rad)


def both_arrays(run: Run) -> list[NoisyRooms]:
    return [NoisyRooms.of_the_head(run), NoisyRooms.of_four_microphones(run)]


def excerpt_of(run: Run, other: Other, samples: int, rng: np.random.Generator) -> Array:
    recordings = _recordings(run.data, other, run.part == "test")
    recording = recordings[rng.integers(len(recordings))]
    return recording.take(rng.integers(len(recording)) + np.arange(samples), mode="wrap")


@cache
def _recordings(data: Path, other: Other, test: bool) -> list[Array]:
    """Each piece of music, or each reader with no silence between one utterance and the next."""
    if other == "music":
        return [read_mono(path) for path in audio_in(data / "music")]
    readers = itertools.groupby(librispeech.utterances(data, test=test), lambda path: path.stem.split("-")[0])
    return [
        np.concatenate([clip[loud_span(clip)] for clip in map(read_mono, list(paths)[:_UTTERANCES_A_READING])])
        for _, paths in readers
    ]


def _simulated(run: Run, array: MicrophoneArray, height_m: float, distances_m: tuple[float, float]) -> Rooms:
    """People stand all round, or in front of microphones that cannot tell front from back."""
    rooms: Rooms = []
    widest_rad = math.pi if array.line_rad is None else math.pi / 2
    for number in range(_ROOMS):
        rng = run.rng(number if run.part == "test" else _ROOMS + number)
        room, robot = new_room(array, _RT60_S, height_m, rng)
        rooms.append({})
        for azimuth_rad in rng.uniform(-widest_rad, widest_rad, _PLACES_A_ROOM).tolist():
            place = robot.toward(azimuth_rad, rng.uniform(*distances_m))
            rooms[-1][azimuth_rad] = Emitter(room, robot, place, rng.uniform(1.2, 1.8)).impulse(robot)
    return rooms


def _apart_rad(first_rad: float, second_rad: float) -> float:
    return abs(math.remainder(first_rad - second_rad, math.tau))


def _through(dry: Array, response: Array) -> Array:
    heard: Array = fftconvolve(dry[:, None], response, axes=0)[: len(dry)]
    return heard
