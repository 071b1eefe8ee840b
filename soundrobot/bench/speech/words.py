"""The default vocabulary as shipped, on clean clips."""

import itertools
from collections.abc import Iterator

from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_trials import Trials, as_shipped, other_words, unheard, wrong_words
from soundrobot.bodies.base import SHAPES
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.scoring.figures import Figure, mean_of_rates
from soundrobot.teaching import synthesizers

_CLIPS_OF_ANOTHER_WORD = 150


def measure(run: Run) -> Iterator[Figure]:
    recorded = SpeechCommands(run.data).words
    synthesizers.require_voices()
    trials = Trials(run, run.settings.vocabulary)
    known = [phrase for sound in load_vocabulary(run.settings.vocabulary) for phrase in sound.phrases]
    answers = trials.answers(unheard(run, [word for word in known if word in recorded], None))
    human = [as_shipped(word, each) for word, each in answers.items()]
    yield from human
    yield mean_of_rates("Mean over these words", human)
    synthetic = {
        word: as_shipped(word, map(trials.answer, itertools.islice(synthesizers.spoken(word), run.count)))
        for word in known
        if word not in recorded
    }
    yield from (figure.named(f"{word}, from Flite") for word, figure in synthetic.items())
    if shapes := [figure for word, figure in synthetic.items() if word in SHAPES]:
        yield mean_of_rates("Mean over the shapes' names", shapes)
    yield from wrong_words("Other words", trials.answers(other_words(run, known, _CLIPS_OF_ANOTHER_WORD)))
