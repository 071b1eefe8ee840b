"""Alarms and other beeps, in rooms and over a talker, through all of `Hearing`."""

from collections.abc import Iterator

from soundrobot.bench.noisy.scenes import NoisyRooms, both_arrays
from soundrobot.bench.run import Run
from soundrobot.bench.sounds.beeps import ALARMS, OTHER_BEEPS, Maker
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, rate

_TALKER_BELOW_DB = 10.0
_LEAD_S = 2.0
_TRIALS = 60


def measure(run: Run) -> Iterator[Figure]:
    recognizer = load_recognizer(run.settings)
    arrays = both_arrays(run)
    count = run.count or _TRIALS

    def alarms_in(make: Maker, trial: int) -> set[str]:
        rooms: NoisyRooms = arrays[trial % len(arrays)]
        seed = trial if run.part == "test" else 10**6 + trial
        scene = rooms.scene(make(run.rng(seed)), "a talker", _TALKER_BELOW_DB, seed // len(arrays), _LEAD_S)
        # The bearing is not judged here, and finding it would take most of the time.
        sounds = Hearing(run.settings, recognizer=recognizer).listen([AudioBlock(scene.samples, 0.0)])
        return {sound.label for sound in sounds if sound.label in ALARMS}

    for label, make in ALARMS.items():
        yield rate(f"{label}, named", (alarms_in(make, trial) == {label} for trial in progress(range(count), label)))
    others = list(OTHER_BEEPS.values())
    trials = progress(range(2 * count), "Other beeps")
    yield rate("Other beeps taken for an alarm", (bool(alarms_in(others[each % len(others)], each)) for each in trials))
