"""Five spoken commands with no reset between them."""

from collections.abc import Iterator

from soundrobot.audio.files import read_mono
from soundrobot.bench.driving.course import THINGS, Course, spoken_things
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.scoring.figures import Figure, rate
from soundrobot.scoring.outcomes import Score
from soundrobot.sim.episodes import run_spoken


def measure(run: Run) -> Iterator[Figure]:
    course = Course(run.settings.model_copy(update={"vocabulary": THINGS}))
    rows = run.count or 40
    # Any five clips in turn name a different object each time.
    spoken = list(spoken_things(run, 5 * rows))
    scores: list[tuple[Score, str]] = []
    for number in progress(range(rows), "Driving"):
        clips, targets = zip(*spoken[5 * number : 5 * number + 5], strict=True)
        episode = course.arena_with_talker(run.rng(number))
        scores += zip(run_spoken(*episode, [read_mono(clip) for clip in clips], run.settings.sim), targets, strict=True)
    yield rate("Success, five spoken commands in a row", (score.reached == target for score, target in scores))
    yield rate(
        "Of those heard right",
        (score.reached == target for score, target in scores if score.command == f"go_to {target}"),
    )
    yield rate("Commands with a collision", (score.collisions > 0 for score, _ in scores))
