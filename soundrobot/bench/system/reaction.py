"""From the end of a word or a sentence to the motors, through the running ROS graph."""

import itertools
from collections.abc import Iterator

from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_trials import unheard
from soundrobot.bench.system.graph import reaction, simulate
from soundrobot.scoring.figures import Figure, rate

_SENTENCES = ("turn left ninety degrees", "Marvin, please turn left", "turn left by sixty degrees")


def measure(run: Run) -> Iterator[Figure]:
    """Each `stop` is said while the robot is turning, as it was told to. People say the words, and Flite the rest."""
    clips = unheard(run, ["left", "stop"], 40)
    rounds = zip(clips["left"], clips["stop"], itertools.cycle(_SENTENCES), clips["stop"][::-1], strict=False)
    options = [f"--say={said}" for each in rounds for said in each]
    sim = run.settings.sim.model_copy(update={"interrupt_after_s": 0.8})
    scores, _ = simulate(run.settings.model_copy(update={"sim": sim}), "--vocabulary=driving", "--scene=open", *options)
    kinds = (("a word", "left", scores[::4]), ("a sentence", "left", scores[2::4]), ("'stop'", "stop", scores[1::2]))
    for name, label, said in kinds:
        yield rate(f"Answers to {name}", (score["label"] == label for score in said))
        yield from reaction(f"Reaction to {name}", [score for score in said if score["label"] == label])
