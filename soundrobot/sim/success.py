"""The one rule that says whether the robot has reached an object."""

import math
from functools import singledispatch

from soundrobot.bodies.actions import STEP_S
from soundrobot.bodies.arm import ARM_STEP_S
from soundrobot.core.poses import Pose
from soundrobot.sim.scenery.layouts import BLOCK_SIZE_M
from soundrobot.sim.worlds.arm import ArmWorld
from soundrobot.sim.worlds.base import Placement, World
from soundrobot.sim.worlds.stage import Stage

GOAL_DISTANCE_M = (0.15, 0.35)
GOAL_BEARING_RAD = math.radians(15)
EPISODE_STEPS = 80
EPISODE_S = EPISODE_STEPS * STEP_S
IN_A_ROW_S = 25.0
HOLD_S = 21 * STEP_S
ARM_EPISODE_STEPS = 200
_ARM_EPISODE_S = ARM_EPISODE_STEPS * ARM_STEP_S
_ARM_HOLD_S = 100 * ARM_STEP_S


def at_goal_distance(placement: Placement) -> bool:
    return GOAL_DISTANCE_M[0] <= placement.distance_m <= GOAL_DISTANCE_M[1]


def at_goal_bearing(placement: Placement) -> bool:
    return abs(placement.bearing_rad) <= GOAL_BEARING_RAD


def above_block(offset: Pose, share: float = 1.0) -> bool:
    return abs(offset.x_m) <= share * BLOCK_SIZE_M[0] / 2 and abs(offset.y_m) <= share * BLOCK_SIZE_M[1] / 2


def came_to_talker(world: Stage) -> bool:
    """At rest and facing them, with the wheels 0.45-0.8 m from between their feet."""
    talker = world.pose.step_to(world.layout.talker) if world.layout.talker else None
    return (
        talker is not None
        and world.at_rest
        and 0.45 <= talker.range_m <= 0.8
        and abs(talker.bearing_rad) <= GOAL_BEARING_RAD
    )


class Trial:
    """Starts when a command is accepted. Call `observe` after each tick of the world."""

    def __init__(self, world: World, limit_s: float) -> None:
        self._world = world
        self._ends_s = world.now_s + limit_s
        self._earlier_collisions = world.collisions
        self._at_goal_since_s: dict[str, float] = {}
        self._held: str | None = None
        self.over = False

    @property
    def collisions(self) -> int:
        return self._world.collisions - self._earlier_collisions

    @property
    def reached(self) -> str | None:
        return None if self.collisions else self._held

    @property
    def decided(self) -> bool:
        """Whether a robot that now stays where it is can gain nothing by waiting."""
        return self.over or self._held is not None or not self._at_goal_since_s

    def observe(self) -> None:
        if self.over:
            return
        world = self._world
        self._at_goal_since_s = {
            name: self._at_goal_since_s.get(name, world.now_s) for name in world.layout.targets if self._at_goal(name)
        }
        held = (name for name, since_s in self._at_goal_since_s.items() if world.now_s - since_s >= HOLD_S - 1e-6)
        self._held = next(held, None) if world.at_rest else None
        self.over = world.now_s >= self._ends_s - 1e-6

    def _at_goal(self, name: str) -> bool:
        placement = self._world.placement(name)
        return placement is not None and at_goal_distance(placement) and at_goal_bearing(placement)


class ArmTrial:
    """The tip must be above a block for more than 100 of 200 steps. It cannot touch anything."""

    collisions = 0

    def __init__(self, world: ArmWorld) -> None:
        self._world = world
        self._ends_s = world.now_s + _ARM_EPISODE_S
        self._above_s = dict.fromkeys(world.body.targets, 0.0)
        self._above: str | None = None
        self.over = False

    @property
    def reached(self) -> str | None:
        return next((block for block, above_s in self._above_s.items() if above_s > _ARM_HOLD_S + 1e-6), None)

    @property
    def decided(self) -> bool:
        return self.over or self.reached is not None or (self._above is None and self._world.at_rest)

    def observe(self) -> None:
        if not self.over:
            self._above = next((block for block in self._above_s if above_block(self._world.offset(block))), None)
            if self._above:
                self._above_s[self._above] += self._world.tick_s
            self.over = self._world.now_s >= self._ends_s - 1e-6


@singledispatch
def trial_in(world: Stage, limit_s: float) -> Trial | ArmTrial | None:
    """None for a robot that goes to nothing. An arm has a limit of its own."""
    return None


trial_in.register(World, Trial)
trial_in.register(ArmWorld, lambda world, _: ArmTrial(world))
