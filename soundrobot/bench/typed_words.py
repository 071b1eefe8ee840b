"""What a user gets by typing: the `words` benchmark, on a vocabulary of words that no human recording trained."""

import json
from collections.abc import Iterator
from dataclasses import replace

from soundrobot.bench import words
from soundrobot.bench.run import Run
from soundrobot.datasets.speech_commands import NEVER_HEARD
from soundrobot.scoring.figures import Figure


def measure(run: Run) -> Iterator[Figure]:
    sounds = {word: {"words": [word], "command": "face_sound"} for word in NEVER_HEARD}
    settings = run.settings.model_copy(update={"vocabulary": json.dumps({"sounds": sounds})})
    return words.measure(replace(run, settings=settings, count=run.count or 100), tested=NEVER_HEARD)
