"""From a word that an unheard speaker says in the room, to the object."""

from collections.abc import Iterator

from soundrobot.audio.files import read_mono
from soundrobot.bench.driving import THINGS, Course, spoken_things
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.runtime.settings import SimSettings
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim import layouts
from soundrobot.sim.episodes import run_spoken


def measure(run: Run) -> Iterator[Figure]:
    course, scores = Course(run.settings.model_copy(update={"vocabulary": THINGS})), []
    for number, (clip, target) in enumerate(progress(list(spoken_things(run, run.count or 200)), "Driving")):
        rng = run.rng(number)
        talker = SimSettings(from_deg=rng.uniform(-180, 180))
        scores.append((run_spoken(*course.episode(layouts.arena(rng), rng), [read_mono(clip)], talker)[0], target))
    yield rate("Success, from a spoken word", (score.reached == target for score, target in scores))
    yield rate("Heard right", (score.command == f"go_to {target}" for score, target in scores))
    yield rate("Episodes with a collision", (score.collisions > 0 for score, _ in scores))
