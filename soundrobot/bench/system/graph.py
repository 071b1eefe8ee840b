"""From a spoken word to the object, through the running ROS graph: one `soundrobot sim` for each episode."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np

from soundrobot.bench.driving.course import THINGS, spoken_things
from soundrobot.bench.run import Run
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.runtime.settings import StackSettings
from soundrobot.scoring.figures import Figure, rate


def measure(run: Run) -> Iterator[Figure]:
    scores = []
    reached = []
    paces = []
    for number, (clip, target) in enumerate(progress(list(spoken_things(run, run.count or 40)), "Driving")):
        rng = run.rng(number)
        options = f"--say={clip}", f"--seed={rng.integers(2**31)}", f"--from-deg={rng.integers(-180, 180)}"
        (score,), pace = simulate(run.settings, f"--vocabulary={THINGS}", *options)
        scores.append(score)
        reached.append(score["reached"] == target)
        paces.append(pace)
    yield rate("Success, through the graph", reached)
    yield rate("Episodes with a collision", (score["collisions"] > 0 for score in scores))
    yield from reaction("Reaction", scores)
    yield Figure("The slowest run's pace", min(paces), " times real time", len(paces))


def simulate(settings: StackSettings, *options: str) -> tuple[list[dict[str, Any]], float]:
    """The score of each thing said, and the run's pace."""
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as config:
        print(settings.model_dump_json(exclude_defaults=True), file=config, flush=True)
        command = [sys.executable, "-m", "soundrobot", "sim", "--headless", "--json", f"--config={config.name}"]
        ran = subprocess.run([*command, *options], capture_output=True, text=True, check=False)
    if ran.returncode:
        raise SoundrobotError(f"The simulation failed: {ran.stderr.strip()}")
    (pace,) = re.findall(r"([\d.]+) times real time", ran.stderr)
    return [json.loads(line) for line in ran.stdout.splitlines()], float(pace)


def reaction(name: str, scores: list[dict[str, Any]]) -> Iterator[Figure]:
    if reactions_s := [score["reaction_s"] for score in scores if score["reaction_s"] is not None]:
        for what, percent in (("median", 50), ("95th percentile", 95)):
            milliseconds = round(1000 * float(np.percentile(reactions_s, percent)))
            yield Figure(f"{name}, {what}", milliseconds, " ms", len(reactions_s))
