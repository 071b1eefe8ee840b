"""Five spoken commands with no reset between them."""

from collections.abc import Iterator

from soundrobot.audio.files import read_mono
from soundrobot.bench.driving import THINGS, Course, spoken_things
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.runtime.settings import SimSettings
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim import layouts
from soundrobot.sim.episodes import run_spoken
from soundrobot.sim.referee import Score


def measure(run: Run) -> Iterator[Figure]:
    course, rows = Course(run.settings.model_copy(update={"vocabulary": THINGS})), run.count or 40
    # Any five clips in turn name a different object each time.
    spoken = list(spoken_things(run, 5 * rows))
    scores: list[tuple[Score, str]] = []
    for number in progress(range(rows), "Driving"):
        rng, row = run.rng(number), spoken[5 * number : 5 * number + 5]
        clips, talker = [read_mono(clip) for clip, _ in row], SimSettings(from_deg=rng.uniform(-180, 180))
        scores += zip(
            run_spoken(*course.episode(layouts.arena(rng), rng), clips, talker),
            (target for _, target in row),
            strict=True,
        )
    yield rate("Success, five spoken commands in a row", (score.reached == target for score, target in scores))
    yield rate(
        "Of those heard right",
        (score.reached == target for score, target in scores if score.command == f"go_to {target}"),
    )
    yield rate("Commands with a collision", (score.collisions > 0 for score, _ in scores))
