"""One model of everyday sounds for each fold, trained without it."""

from dataclasses import dataclass

from soundrobot.bench.run import Run
from soundrobot.core.errors import SoundrobotError
from soundrobot.datasets.event_sets import Clip, load_event_set
from soundrobot.recognition.sounds.event_model import EventModel


@dataclass(frozen=True)
class Fold:
    number: int
    model: EventModel
    clips: list[Clip]


def fold_models(run: Run) -> list[Fold]:
    """Trains those that `runs/` does not hold yet."""
    from soundrobot.training.recipes import SOUND_KINDS, read_recipe, train, work_folder  # Needs an extra.

    values, path = read_recipe(run.recipe, run.sounds)
    if values.get("kind") not in SOUND_KINDS:
        raise SoundrobotError(f"{path} is not a recipe for everyday sounds.")
    sounds = load_event_set(values.get("sounds", "esc10"), run.data)
    work = work_folder(run.recipe, run.sounds)
    folds = []
    for number in sounds.folds:
        train(run.recipe, run.data, work, work / f"fold-{number}", run.seed, run.sounds, number)
        folds.append(Fold(number, EventModel(work / f"fold-{number}"), sounds.split(number)[1]))
    return folds
