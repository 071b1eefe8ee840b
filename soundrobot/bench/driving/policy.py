"""The policy alone, given the right command, and the time of one of its steps."""

import time
from collections.abc import Iterator

import numpy as np

from soundrobot.bench.driving.course import Course
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.scoring.figures import Figure, rate
from soundrobot.skills.learnt.policy import Policy

_TIMED_STEPS = 1000


def measure(run: Run) -> Iterator[Figure]:
    course = Course(run.settings)
    trials = [course.attempt(run, number) for number in progress(range(run.count or 1000), "Going")]
    yield rate("Success, given the right command", (succeeded for succeeded, _ in trials))
    yield rate("Episodes with a collision", (collided for _, collided in trials))
    yield Figure("One step from a 640 by 480 picture", round(_step_ms(run), 2), " ms", _TIMED_STEPS)


def _step_ms(run: Run) -> float:
    policy = Policy(run.settings.model)
    picture = run.rng().integers(256, size=(480, 640, 3), dtype=np.uint8)
    target = next(iter(policy.concepts))
    policy.decide(picture, np.zeros(2, np.float32), target, policy.blank_memory)
    began_s = time.process_time()
    for _ in range(_TIMED_STEPS):
        policy.decide(picture, np.zeros(2, np.float32), target, policy.blank_memory)
    return 1000 * (time.process_time() - began_s) / _TIMED_STEPS
