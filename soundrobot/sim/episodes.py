"""Runs the `Agent` in a simulation, with no ROS, as fast as the machine allows."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from soundrobot.bodies.body import load_body
from soundrobot.core.commands import Command
from soundrobot.core.records import Sound, TaskResult
from soundrobot.core.types import Array
from soundrobot.runtime.agent import Agent, Decisions
from soundrobot.runtime.equipment import load_policy, mounted_array
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.runtime.settings import RoomSettings, SimSettings, StackSettings
from soundrobot.scoring.outcomes import Score
from soundrobot.sim.scenery.layouts import Layout, arena
from soundrobot.sim.scenery.looks import Looks, plain
from soundrobot.sim.script import Script
from soundrobot.sim.simulation import Simulation
from soundrobot.sim.success import ArmTrial, Trial, trial_in
from soundrobot.sim.worlds.base import TICKS_A_SCAN
from soundrobot.sim.worlds.choice import build_world
from soundrobot.sim.worlds.stage import Stage

_Self = TypeVar("_Self")


class Episodes:
    """A fresh simulation and agent for each episode. Loads the models once."""

    def __init__(self, settings: StackSettings, world: Stage | None = None) -> None:
        self._settings = settings
        self._array = mounted_array(settings)
        self._body = load_body(settings.robot)
        self._recognizer = load_recognizer(settings)
        self._policy = load_policy(settings)
        self._world = world

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._world:
            self._world.close()

    def episode(
        self, layout: Layout, rng: np.random.Generator, finish: Looks | None = None, room: RoomSettings | None = None
    ) -> tuple[Simulation, Agent]:
        if self._world:
            self._world.reset(layout, finish or plain(rng, len(layout.things)))
        else:
            self._world = build_world(self._body, layout, rng)
        simulation = Simulation(self._world, room or self._settings.sim.room, self._array, rng)
        return simulation, Agent(self._settings, Hearing(self._settings, self._array, self._recognizer), self._policy)

    def arena_with_talker(self, rng: np.random.Generator) -> tuple[Simulation, Agent]:
        layout = arena(rng).with_talker(rng.uniform(-np.pi, np.pi), self._settings.sim.room.talker_distance_m)
        return self.episode(layout, rng)


def tick(simulation: Simulation, agent: Agent) -> tuple[list[Sound], Decisions]:
    world = simulation.world
    block = simulation.tick()
    agent.on_odometry(world.odometry(), world.now_s)
    if world.body.lidar and world.ticks % TICKS_A_SCAN == 1:
        agent.on_scan(world.scan(), world.now_s)
    if world.body.camera:
        agent.on_camera(world.camera, world.now_s)
    sounds = agent.on_audio(block, world.now_s)
    decisions = agent.tick(world.now_s)
    if decisions.output is not None:
        world.drive(decisions.output)
    return sounds, decisions


def run_spoken(simulation: Simulation, agent: Agent, clips: Sequence[Array], settings: SimSettings) -> list[Score]:
    script = Script(simulation, settings, len(clips))
    scores = []
    while not script.over:
        if script.wants_clip:
            script.say(clips[script.scored])
        sounds, decisions = tick(simulation, agent)
        if referee := script.referee:
            for sound in sounds:
                referee.on_sound(sound)
            if decisions.task:
                referee.on_task(decisions.task)
            for result in decisions.results:
                referee.on_result(result)
            if decisions.output is not None:
                referee.on_output(decisions.output, simulation.world.now_s)
        if score := script.observe():
            scores.append(score)
    return scores


def run_typed(
    simulation: Simulation, agent: Agent, command: Command | Sound, limit_s: float
) -> tuple[TaskResult, Trial | ArmTrial]:
    """Gives a `go_to` directly, and runs until its task has ended and the success rule has an answer."""
    trial = trial_in(simulation.world, limit_s)
    assert trial is not None
    results: list[TaskResult] = []
    agent.on_command(command)
    while not (results and trial.decided):
        results += tick(simulation, agent)[1].results
        trial.observe()
    return results[0], trial
