"""From the end of a word to the motors, through the running ROS graph."""

from collections.abc import Iterator

from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_trials import unheard
from soundrobot.bench.system.graph import reaction, simulate
from soundrobot.scoring.figures import Figure, rate


def measure(run: Run) -> Iterator[Figure]:
    """Each `stop` is said while the robot is turning, as it was told to."""
    clips = unheard(run, ["left", "stop"], 40)
    options = [f"--say={path}" for pair in zip(*clips.values(), strict=True) for path in pair]
    sim = run.settings.sim.model_copy(update={"interrupt_after_s": 0.6})
    scores, _ = simulate(run.settings.model_copy(update={"sim": sim}), "--vocabulary=driving", "--scene=open", *options)
    for first, word in enumerate(clips):
        said = scores[first::2]
        yield rate(f"'{word}' answered", (score["label"] == word for score in said))
        yield from reaction(f"Reaction to '{word}'", [score for score in said if score["label"] == word])
