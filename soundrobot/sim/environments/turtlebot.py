"""The TurtleBot task: find one of four objects, drive to it, and stay there."""

from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces

from soundrobot.bodies.actions import STEP_S, TICKS_A_STEP, ActionRule
from soundrobot.bodies.actuator import OBSTACLE
from soundrobot.bodies.base import SHAPES, load_base
from soundrobot.core.records import STILL, Velocity
from soundrobot.core.types import Array
from soundrobot.sim import success
from soundrobot.sim.environment import Observation, Rewards, TaskEnv
from soundrobot.sim.scenery import layouts, looks
from soundrobot.sim.scenery.photographs import Photographs
from soundrobot.sim.worlds.base import TICKS_A_SCAN, Placement, PolicyWorld
from soundrobot.vision.images import ImageSettings, prepare_image

_GOAL_M = sum(success.GOAL_DISTANCE_M) / 2
_MOST_DELAY_TICKS = 4
# Well inside the goal, so that a robot which halts here has succeeded
_ARRIVED_M = (0.22, 0.32)
_ARRIVED_RAD = 0.11
_ARRIVED_M_S = 0.08


class TurtleBotEnv(TaskEnv):
    """By default, the benchmark's arena. `randomize` adds rooms, absent targets, other looks and delay.

    `reset(options={"stay": True})` gives a new target and leaves the robot where it is.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 7}  # noqa: RUF012 - Gymnasium declares it so

    def __init__(
        self,
        randomize: bool = False,
        steps: int = success.EPISODE_STEPS,
        image: ImageSettings | None = None,
        render_mode: str | None = None,
        rewards: Rewards | None = None,
        textures: Path | None = None,
    ) -> None:
        self._randomize = randomize
        self._steps = steps
        self._image = image or ImageSettings()
        self.render_mode = render_mode
        self._rewards = rewards or Rewards()
        self._photographs = Photographs.under(Path(textures)) if textures else None
        body = load_base()
        self.world = PolicyWorld(body, *random_scene(np.random.default_rng(0), randomize))
        state_limits = np.array([body.max_speed_m_s, 0.2 * steps + 1], np.float32)
        self.action_space = spaces.Box(-1, 1, (2,))
        self.observation_space = spaces.Dict(
            image=spaces.Box(0, 255, self._image.shape, np.uint8),
            state=spaces.Box(-state_limits, state_limits),
            target=spaces.Discrete(len(SHAPES)),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        rng = self.np_random
        if not (options or {}).get("stay"):
            self.world.reset(*random_scene(rng, self._randomize, self._photographs))
        self.target = str(rng.choice(SHAPES))
        self.rule = ActionRule(self.world.body, self.world.odometry().pose.yaw_rad)
        self._motors = self.world.body.actuator()
        self._motors.on_odometry(self.world.odometry(), self.world.now_s)
        self._motors.on_scan(self.world.scan(), self.world.now_s)
        self._trial = success.Trial(self.world, self._steps * STEP_S)
        # The delay is split between the camera and the wheels.
        delay_ticks = int(rng.integers(_MOST_DELAY_TICKS + 1)) if self._randomize else 0
        self._camera_lag_ticks = min(TICKS_A_STEP, delay_ticks - delay_ticks // 3)
        self._on_the_way: deque[Velocity] = deque([STILL] * (delay_ticks // 3))
        self._camera_seed = int(rng.integers(2**31)) if self._randomize and rng.random() < 0.6 else None
        self._picture = self.world.camera()
        return self._observation(), self._truth(self.world.placement(self.target))

    def step(self, action: Array) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        before = self.world.placement(self.target)
        self.rule.apply(action, self.world.odometry().pose.yaw_rad)
        for ticks_left in range(TICKS_A_STEP, -1, -1):
            if ticks_left == self._camera_lag_ticks:
                self._picture = self.world.camera()
            if ticks_left:
                self._tick()
        now = self.world.placement(self.target)
        info = {"is_success": self._trial.reached == self.target, "collisions": self._trial.collisions}
        info |= self._truth(now)
        return self._observation(), self._reward(before, now), False, self._trial.over, info

    def render(self) -> Any:
        return self._picture if self.render_mode else None

    def close(self) -> None:
        self.world.close()

    def _tick(self) -> None:
        world = self.world
        motors = self._motors
        motors.on_motion(self.rule.velocity(world.odometry().pose.yaw_rad), world.now_s)
        self._on_the_way.append(motors.command(world.now_s) or STILL)
        world.drive(self._on_the_way.popleft())
        world.tick()
        motors.on_odometry(world.odometry(), world.now_s)
        if world.ticks % TICKS_A_SCAN == 0:
            motors.on_scan(world.scan(), world.now_s)
        self._trial.observe()

    def _observation(self) -> Observation:
        picture = self._picture
        if self._camera_seed is not None:
            picture = looks.through_a_cheap_camera(picture, np.random.default_rng(self._camera_seed))
        return {
            "image": prepare_image(picture, self._image),
            "state": self.rule.state,
            "target": SHAPES.index(self.target),
        }

    def _truth(self, target: Placement | None) -> dict[str, Any]:
        names = self.world.sight_lines(64)[1]
        arrived = (
            target is not None
            and _ARRIVED_M[0] < target.distance_m < _ARRIVED_M[1]
            and abs(target.bearing_rad) < _ARRIVED_RAD
            and abs(self.rule.speed_m_s) < _ARRIVED_M_S
        )
        return {"in_view": np.array([(names == shape).sum() >= 2 for shape in SHAPES]), "arrived": arrived}

    def _reward(self, before: Placement | None, now: Placement | None) -> float:
        """The paper's: progress in distance and angle, a bonus at the goal, a penalty for coming too close."""
        rewards = self._rewards
        too_near_target = now is not None and now.distance_m < success.GOAL_DISTANCE_M[0]
        held = OBSTACLE in self._motors.held_by
        reward = rewards.too_near_target if too_near_target else rewards.too_near_other * held
        if before and now:
            reward += rewards.progress_per_m * (abs(before.distance_m - _GOAL_M) - abs(now.distance_m - _GOAL_M))
            reward += rewards.progress_per_rad * (abs(before.bearing_rad) - abs(now.bearing_rad))
            met = success.at_goal_distance(now) + success.at_goal_bearing(now)
            reward += (0.0, rewards.half_at_goal, rewards.at_goal)[met]
        return reward


def random_scene(
    rng: np.random.Generator, randomize: bool, photographs: Photographs | None = None
) -> tuple[layouts.Layout, looks.Looks]:
    layout = layouts.room(rng) if randomize and rng.random() < 0.5 else layouts.arena(rng)
    if randomize and rng.random() < 0.3:
        layout = layout.without(str(rng.choice(SHAPES)))
    if randomize and rng.random() < 0.84:
        return layout, looks.randomized(rng, len(layout.things), photographs)
    return layout, looks.plain(rng, len(layout.things))
