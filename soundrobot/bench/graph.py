"""From a spoken word to the object, through the running ROS graph: one `soundrobot sim` for each episode."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import numpy as np

from soundrobot.bench.driving import THINGS, spoken_things
from soundrobot.bench.run import Run
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.scoring.figures import Figure, rate


def measure(run: Run) -> Iterator[Figure]:
    scores = []
    paces: list[float] = []
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as config:
        print(run.settings.model_dump_json(exclude_defaults=True), file=config, flush=True)
        for number, (clip, target) in enumerate(progress(list(spoken_things(run, run.count or 40)), "Driving")):
            rng = run.rng(number)
            options = [
                f"--say={clip}",
                f"--seed={rng.integers(2**31)}",
                f"--from-deg={rng.integers(-180, 180)}",
                f"--config={config.name}",
            ]
            command = [
                sys.executable,
                "-m",
                "soundrobot",
                "sim",
                "--headless",
                "--json",
                f"--vocabulary={THINGS}",
                *options,
            ]
            ran = subprocess.run(command, capture_output=True, text=True, check=False)
            if ran.returncode:
                raise SoundrobotError(f"Episode {number} failed: {ran.stderr.strip()}")
            scores.append((json.loads(ran.stdout), target))
            paces += map(float, re.findall(r"([\d.]+) times real time", ran.stderr))
    yield rate("Success, through the graph", (score["reached"] == target for score, target in scores))
    yield rate("Episodes with a collision", (score["collisions"] > 0 for score, _ in scores))
    if reactions_s := [score["reaction_s"] for score, _ in scores if score["reaction_s"] is not None]:
        yield Figure(
            "Reaction, 95th percentile", round(1000 * float(np.percentile(reactions_s, 95))), " ms", len(reactions_s)
        )
    yield Figure("The slowest run's pace", min(paces), " times real time", len(paces))
