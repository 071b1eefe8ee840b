"""From a sentence to the object, in simulation, over a talker 10 dB down and with rattling gears."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

from soundrobot.audio.files import write_audio
from soundrobot.bench.noisy.scenes import LEAD_S, excerpt_of
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.core.types import samples_in
from soundrobot.graph.decoding import to_pcm
from soundrobot.runtime.settings import OtherSound
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim.episodes import Episodes, run_spoken, tick
from soundrobot.sim.scenery.layouts import arena
from soundrobot.teaching import synthesizers

_TARGETS = ("cube", "sphere", "cone", "cylinder")
_SENTENCES = ("Marvin, go to the {}.", "Marvin, please find the {}.", "Marvin, drive over to the {}.")
_BELOW_DB = 10.0
_LEAST_APART_DEG = 45.0
_READING_S = 25.0


def measure(run: Run) -> Iterator[Figure]:
    """With the robot's own microphones. The sentences are in synthetic voices."""
    synthesizers.require_voices()
    scores = []
    with tempfile.TemporaryDirectory() as folder, Episodes(run.settings) as episodes:
        reading = Path(folder) / "reading.wav"
        for number in progress(range(run.count or 60), "Driving"):
            rng = run.rng(number)
            write_audio(reading, [to_pcm(excerpt_of(run, "a talker", samples_in(_READING_S), rng)[:, None])], 1)
            reader = OtherSound(file=reading, from_deg=rng.uniform(-180, 180), level_db=-_BELOW_DB)
            room = run.settings.sim.room.model_copy(update={"others": (reader,), "gears_db": -_BELOW_DB})
            caller_deg = reader.from_deg + rng.uniform(_LEAST_APART_DEG, 360 - _LEAST_APART_DEG)
            layout = arena(rng).with_talker(math.radians(caller_deg), room.talker_distance_m)
            simulation, agent = episodes.episode(layout, rng, room=room)
            while simulation.world.now_s < LEAD_S:
                tick(simulation, agent)
            target = _TARGETS[number % len(_TARGETS)]
            manner = synthesizers.MANNERS[rng.integers(len(synthesizers.MANNERS))]
            clip = synthesizers.speak(_SENTENCES[number % len(_SENTENCES)].format(target), manner)
            scores.append((run_spoken(simulation, agent, [clip], run.settings.sim)[0], target))
    yield rate("Success, from a sentence over a talker, with gears", (score.reached == goal for score, goal in scores))
    yield rate("Heard right", (score.command == f"go_to {goal}" for score, goal in scores))
