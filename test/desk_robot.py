"""An `Agent` on a base with no physics and no recognizer, quick enough for property tests."""

from functools import cache
from types import SimpleNamespace

import numpy as np

from soundrobot import Agent, StackSettings
from soundrobot.bodies.body import TICK_S
from soundrobot.core.commands import Command
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, AudioBlock, Odometry, Scan, Sound, TaskResult
from soundrobot.runtime.equipment import load_policy

OPEN_FLOOR = Scan(np.radians(np.arange(0, 360.0, 4)), np.full(90, 2.0))
HISS = np.random.default_rng(0).normal(0, 1e-3, (800, 2))
_policy = cache(lambda: load_policy(StackSettings()))


class Deaf(SimpleNamespace):
    """Any of `Hearing`'s methods gives nothing."""

    localizer = None

    def __getattr__(self, name):
        return lambda *_: []


class DeskRobot:
    def __init__(self, **settings):
        self.agent = Agent(StackSettings(**settings), Deaf(), _policy())
        self.events = []
        self.agent.observe(self.events.append)
        self.now_s = 0.0
        self.pose = Pose()
        self.wheels = STILL
        self.run(0.1)

    @property
    def results(self):
        return [(str(each.command), each.outcome) for each in self.events if isinstance(each, TaskResult)]

    def say(self, *texts):
        first, *later = map(Command.parse, texts)
        self.agent.on_command(Sound(self.now_s, self.now_s, "sentence", 1.0, first, then=tuple(later)))

    def run(self, seconds, silent=()):
        """Returns the velocity that the driver holds at each tick."""
        return [self._tick(silent) for _ in range(round(seconds / TICK_S))]

    def _tick(self, silent):
        self.now_s = now_s = self.now_s + TICK_S
        self.pose = self.pose.then(Pose(self.wheels.forward_m_s * TICK_S, 0, self.wheels.turn_rad_s * TICK_S))
        if "odometry" not in silent:
            self.agent.on_odometry(Odometry(self.pose, now_s), now_s)
        if "scan" not in silent:
            self.agent.on_scan(OPEN_FLOOR, now_s)
        if "audio" not in silent:
            self.agent.on_audio(AudioBlock(HISS, now_s - TICK_S), now_s)
        self.wheels = self.agent.tick(now_s).output or self.wheels
        return self.wheels
