"""The twelve words that have recordings to train on: in a real room, and clean."""

from collections.abc import Iterator

from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_scenes import InRoom, clean
from soundrobot.bench.speech.word_trials import Condition, Trials, accuracy, other_words, typed, unheard, wrong_words
from soundrobot.scoring.figures import Figure

RECORDED = ("bed", "bird", "cat", "five", "go", "left", "no", "one", "right", "stop", "up", "zero")


def measure(run: Run) -> Iterator[Figure]:
    conditions: dict[str, Condition] = {"Room": InRoom(run.data, run.part), "Clean": clean}
    for name, condition in conditions.items():
        trials = Trials(run, typed(RECORDED), condition)
        yield from accuracy(name, trials.answers(unheard(run, RECORDED, 100)))
        yield from wrong_words(name, trials.answers(other_words(run, RECORDED, 150)))
