"""What every simulated robot has: a room in PyBullet, a clock, and a view from outside."""

import tempfile
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from soundrobot.bodies.body import TICK_S, Body
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import Odometry, Scan
from soundrobot.core.types import Array
from soundrobot.sim.scenery.building import Scenery
from soundrobot.sim.scenery.layouts import Layout, arena
from soundrobot.sim.scenery.looks import Looks, plain
from soundrobot.sim.worlds import bullet

_SUBSTEPS = 6


class Stage(ABC):
    simulates: ClassVar[type]  # The kind of body
    body: Body
    pose: Pose  # Of the microphones, in truth
    urdf = ""  # In `urdf/`, if the project has its own
    tick_s = TICK_S

    def __init__(self, body: Body, layout: Layout, looks: Looks, window: bool = False) -> None:
        self.body = body
        self._bullet = bullet.connect(window)
        self._open = True
        self._bullet.configureDebugVisualizer(self._bullet.COV_ENABLE_GUI, 0)
        self._bullet.resetDebugVisualizerCamera(layout.room_m[0], 0, -55, [0, -0.15, 0])
        self.reset(layout, looks)

    @staticmethod
    def task_layout(body: Any, rng: np.random.Generator) -> Layout:
        return arena(rng)

    @staticmethod
    def usual_looks(layout: Layout, rng: np.random.Generator) -> Looks:
        return plain(rng, len(layout.things))

    def reset(self, layout: Layout, looks: Looks) -> None:
        client = self._bullet
        client.resetSimulation()
        client.setGravity(0, 0, -9.81)
        client.setPhysicsEngineParameter(fixedTimeStep=self.tick_s, numSubSteps=_SUBSTEPS, numSolverIterations=20)
        self.layout = layout
        self.looks = looks
        self._scenery = Scenery(client, layout, looks)
        self.ticks = self.collisions = 0
        self._add_robot()

    def move_talker(self, place: Pose) -> None:
        """The talker's legs are the layout's last two things."""
        others = self.layout.things if self.layout.tip else self.layout.things[:-2]
        self.layout = replace(self.layout, things=others).with_talker_at(place)
        self._scenery.move(self.layout.things)

    def close(self) -> None:
        if self._open:
            bullet.disconnect(self._bullet)
        self._open = False

    @property
    def now_s(self) -> float:
        return self.ticks * self.tick_s

    def tick(self) -> None:
        self._bullet.stepSimulation()
        self.ticks += 1

    def picture(self, eye: Array, centre: Array, height_deg: float, pixels: tuple[int, int]) -> Array:
        return self._scenery.render(eye, centre, height_deg, pixels)[0]

    def scan(self) -> Scan:
        raise NotImplementedError("This world's robot has no lidar.")

    def camera(self) -> Array:
        raise NotImplementedError("This world's robot has no camera.")

    def description(self) -> str:
        """The robot's URDF, if it has one."""
        return (paths.shipped_root() / "urdf" / self.urdf).read_text(encoding="utf-8") if self.urdf else ""

    def _load_urdf(self, fixed: bool = False) -> int:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".urdf") as file:
            print(self.description(), file=file, flush=True)
            flags = self._bullet.URDF_USE_INERTIA_FROM_FILE
            try:
                return int(self._bullet.loadURDF(file.name, useFixedBase=fixed, flags=flags))
            except self._bullet.error as error:
                raise SoundrobotError("PyBullet cannot load the robot's URDF. Give any mesh's full path.") from error

    @abstractmethod
    def _add_robot(self) -> None: ...

    @abstractmethod
    def drive(self, output: Any) -> None:
        """Takes what this body's motors give."""

    @abstractmethod
    def odometry(self) -> Odometry: ...

    @property
    @abstractmethod
    def at_rest(self) -> bool: ...

    @abstractmethod
    def overview(self) -> tuple[Array, Array, float]:
        """For a video: the eye, the point that it looks at, and the degrees from top to bottom."""

    def inset(self) -> Array:
        """For a video, beside the room"""
        return self.camera()
