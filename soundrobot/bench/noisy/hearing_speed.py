"""The CPU time of all of hearing, with four microphones, as a caller speaks over someone who never stops."""

import time
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from soundrobot.audio.framing import CHUNK_SAMPLES
from soundrobot.bench.noisy.scenes import NoisyRooms, excerpt_of
from soundrobot.bench.run import Run
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import samples_in
from soundrobot.runtime.hearing import Hearing
from soundrobot.scoring.figures import Figure
from soundrobot.separation.front_end import FrontEnd

_TALKS_S = 3.0
_TURNS_S = {"A caller for 3 s in every 10": 10.0, "A caller for 3 s in every 6": 6.0}


def measure(run: Run) -> Iterator[Figure]:
    rooms = NoisyRooms.of_four_microphones(run)
    for name, every_s in _TURNS_S.items():
        talk = excerpt_of(run, "a talker", samples_in(run.count or 60), run.rng(1))
        caller = talk * (np.arange(len(talk)) % samples_in(every_s) < samples_in(_TALKS_S))
        scene = AudioBlock(rooms.scene(caller, "a talker", 10, trial=0).samples, 0.0)
        hearing = Hearing(run.settings, rooms.array)
        front_end = FrontEnd(rooms.array, run.settings.localizer)
        yield _core_share(f"{name}, all of hearing", scene, hearing.on_audio)
        yield _core_share(f"{name}, the front end with no listener", scene, front_end.push)


def _core_share(name: str, scene: AudioBlock, hear: Callable[[AudioBlock], Iterable[object]]) -> Figure:
    blocks = list(scene.split(CHUNK_SAMPLES))
    began_s = time.process_time()
    for block in blocks:
        list(hear(block))
    return Figure(name, round(100 * (time.process_time() - began_s) / scene.end_s, 1), "% of a core", len(blocks))
