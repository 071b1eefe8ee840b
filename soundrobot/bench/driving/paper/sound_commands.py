"""What the tables of Robot Sound Interpretation share: unheard clips, and episodes that start from their concepts."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.bench.driving.course import Course
from soundrobot.bench.run import Run
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.core.types import Array
from soundrobot.datasets.command_sets import CommandSet, Recording
from soundrobot.datasets.esc50 import everyday_sounds
from soundrobot.recognition.speech.concepts import ConceptModel

EPISODES = 200
_DRAWN = 50


def unheard_calls(run: Run, sounds: CommandSet) -> list[Recording]:
    """One for each episode: the targets in turn, and each target's sounds in turn."""
    heard = _heard_sources(run, sounds)
    clips = {
        name: run.some([each for each in sounds.unheard(name) if each.path.stem.split("-")[0] not in heard], None)
        for name in sounds.targets
    }
    calls = []
    for number in range(run.count or EPISODES):
        turn, target = divmod(number, len(sounds.names))
        turn, sound = divmod(turn, len(sounds.names[target]))
        choices = clips[sounds.names[target][sound]]
        calls.append(choices[turn % len(choices)])
    return calls


def concept_model(model: str | Path) -> ConceptModel:
    if (interpreter := ConceptModel.of(model)) is None:
        raise SoundrobotError(f"The model '{model}' has no sound interpreter. Train one with `sounds` in its recipe.")
    return interpreter


def from_concepts(run: Run, calls: list[Recording], models: Mapping[int, Path]) -> list[bool]:
    """Each clip goes to the model of its fold, whose policy is given the concept and nothing else."""
    outcomes: dict[int, bool] = {}
    for fold, model in models.items():
        interpreter = concept_model(model)
        with Course(run.settings.model_copy(update={"model": str(model)})) as course:
            for number in progress([number for number, call in enumerate(calls) if call.fold == fold], "Going"):
                concept = interpreter.interpret(read_mono(calls[number].path)).concept
                outcomes[number] = course.attempt(run, number, concept)[0]
    return [outcomes[number] for number in range(len(calls))]


def recordings_concepts(sounds: CommandSet, fold: int, model: Path) -> dict[str, Array]:
    interpreter = concept_model(model)
    return {
        name: np.array([interpreter.interpret(read_mono(each.path)).concept.values for each in clips[:_DRAWN]])
        for name in sounds.targets
        if (clips := [each for each in sounds.unheard(name) if each.fold == fold or name in sounds.words])
    }


def _heard_sources(run: Run, sounds: CommandSet) -> set[str]:
    """The product's own models trained on ESC-10, which has some of UrbanSound8K's source recordings."""
    if "dog_bark" not in sounds.targets or not (run.data / "esc50").is_dir():
        return set()
    return {path.stem.split("-")[1] for path in everyday_sounds(run.data, "training")}
