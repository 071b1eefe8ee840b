"""The KEMAR head in a simulated room, for the benchmarks in which it turns."""

from collections.abc import Callable, Iterator

import numpy as np

from soundrobot.audio.arrays import load_array
from soundrobot.audio.framing import CHUNK_S, CHUNK_SAMPLES
from soundrobot.bench.bearings.scenes import kemar
from soundrobot.bench.run import Run
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock, Odometry
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.localization.localizer import Localizer, LocalizerSettings
from soundrobot.runtime.settings import RoomSettings
from soundrobot.sim.acoustics import Emitter, Room

_EARS_M = 1.2


class TurningHead:
    """The room uses the measured head, and the localizer only its model of one."""

    def __init__(self, run: Run) -> None:
        settings = RoomSettings(rt60_s=0.5, snr_db=15, talker_height_m=_EARS_M)
        self._room = Room(settings, kemar(run.data), _EARS_M, run.rng())

    def place_talker(self, azimuth_rad: float, distance_m: float, rng: np.random.Generator) -> None:
        """The head stands somewhere new each time, and so hears other echoes."""
        self._start = Pose(*rng.uniform([-0.7, -0.7, -np.pi], [0.7, 0.7, np.pi]))
        self._talker = Emitter(self._room, self._start, self._start.toward(azimuth_rad, distance_m), _EARS_M)

    def hear(self, dry: Array, yaw_rad: Callable[[float], float], localizers: list[Localizer]) -> Iterator[float]:
        """Plays a second of quiet and then `dry`. Yields each chunk's end, in seconds since `dry` began."""
        played = np.pad(self._talker.at_speaking_level(dry, self._start), (SAMPLE_RATE, 0))
        for number, samples in enumerate(
            played[: len(played) // CHUNK_SAMPLES * CHUNK_SAMPLES].reshape(-1, CHUNK_SAMPLES)
        ):
            start_s = number * CHUNK_S - 1
            pose = Pose(yaw_rad=yaw_rad(start_s + CHUNK_S / 2))
            heard = self._talker.hear(samples, self._start.then(pose)) + self._room.noise(CHUNK_SAMPLES)
            block = AudioBlock(heard, start_s)
            for localizer in localizers:
                localizer.on_odometry(Odometry(pose, start_s + CHUNK_S / 2))
                localizer.on_audio(block)
                localizer.flush()
            yield block.end_s


def head_localizer(settings: LocalizerSettings) -> Localizer:
    return Localizer(load_array("head"), settings)
