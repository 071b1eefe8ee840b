"""What a user gets by typing: words that no human recording trained."""

from collections.abc import Iterator

from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_trials import Trials, accuracy, other_words, typed, unheard, wrong_words
from soundrobot.datasets.speech_commands import NEVER_HEARD
from soundrobot.scoring.figures import Figure


def measure(run: Run) -> Iterator[Figure]:
    trials = Trials(run, typed(NEVER_HEARD))
    yield from accuracy("Typed", trials.answers(unheard(run, NEVER_HEARD, 100)))
    yield from wrong_words("Typed", trials.answers(other_words(run, NEVER_HEARD, 60)))
