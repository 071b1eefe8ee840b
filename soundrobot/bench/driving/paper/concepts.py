"""A policy with its own interpreter, given the concepts of unheard, trimmed clips, as in the paper."""

from collections.abc import Iterator
from pathlib import Path

from soundrobot.bench.driving.paper.sound_commands import concept_model, from_concepts, unheard_calls
from soundrobot.bench.run import Run
from soundrobot.core.errors import SoundrobotError
from soundrobot.datasets.command_sets import load_command_set
from soundrobot.scoring.figures import Figure, rate


def measure(run: Run) -> Iterator[Figure]:
    model = run.settings.model
    interpreter = concept_model(model)
    sounds = load_command_set(run.sounds or "things", run.data)
    if interpreter.names != tuple(sounds.targets) or interpreter.fold not in sounds.folds:
        raise SoundrobotError(f"'{model}' learnt {', '.join(interpreter.names)}. Give that set with --sounds.")
    calls = unheard_calls(run, sounds.only(interpreter.fold))
    yield rate(
        f"Success of {model}, from trimmed clips of {', '.join(interpreter.names)}",
        from_concepts(run, calls, {interpreter.fold: Path(model)}),
    )
