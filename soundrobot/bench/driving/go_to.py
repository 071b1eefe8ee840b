"""From a word that an unheard speaker says in the room, to the object."""

from collections.abc import Iterator

from soundrobot.audio.files import read_mono
from soundrobot.bench.driving.course import THINGS, Course, spoken_things
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim.episodes import run_spoken


def measure(run: Run) -> Iterator[Figure]:
    course = Course(run.settings.model_copy(update={"vocabulary": THINGS}))
    scores = []
    for number, (clip, target) in enumerate(progress(list(spoken_things(run, run.count or 200)), "Driving")):
        episode = course.arena_with_talker(run.rng(number))
        scores.append((run_spoken(*episode, [read_mono(clip)], run.settings.sim)[0], target))
    yield rate("Success, from a spoken word", (score.reached == target for score, target in scores))
    yield rate("Heard right", (score.command == f"go_to {target}" for score, target in scores))
    yield rate("Episodes with a collision", (score.collisions > 0 for score, _ in scores))
