"""The TurtleBot task of Robot Sound Interpretation, as a Gymnasium environment."""

from collections import deque
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from soundrobot.control.actions import STEP_S, TICKS_A_STEP, ActionRule
from soundrobot.control.body import load_base
from soundrobot.control.images import ImageSettings, prepare_image
from soundrobot.control.motors import Motors, MotorSettings
from soundrobot.core.commands import SHAPES
from soundrobot.core.records import STILL, Velocity
from soundrobot.core.types import Array
from soundrobot.sim import layouts, looks, success
from soundrobot.sim.world import CAMERA_PIXELS, TICKS_A_SCAN, Placement, World

Observation = dict[str, Any]
_GOAL_M = sum(success.GOAL_DISTANCE_M) / 2
_MOST_DELAY_TICKS = 4


class TurtleBotEnv(gymnasium.Env[Observation, Array]):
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
    ) -> None:
        self._randomize, self._steps, self._image = randomize, steps, image or ImageSettings()
        self.render_mode = render_mode
        body = load_base()
        self.world = World(body, *random_scene(np.random.default_rng(0), randomize))
        picture = prepare_image(np.zeros((*CAMERA_PIXELS[::-1], 3), np.uint8), self._image)
        state_limits = np.array([body.max_speed_m_s, 0.2 * steps + 1], np.float32)
        self.action_space = spaces.Box(-1, 1, (2,))
        self.observation_space = spaces.Dict(
            image=spaces.Box(0, 255, picture.shape, np.uint8),
            state=spaces.Box(-state_limits, state_limits),
            target=spaces.Discrete(len(SHAPES)),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        rng = self.np_random
        if not (options or {}).get("stay"):
            self.world.reset(*random_scene(rng, self._randomize))
        self.target = str(rng.choice(SHAPES))
        self.rule = ActionRule(self.world.body, self.world.odometry().pose.yaw_rad)
        self._motors = Motors(self.world.body, MotorSettings())
        self._motors.on_odometry(self.world.odometry(), self.world.now_s)
        self._motors.on_scan(self.world.scan(), self.world.now_s)
        self._trial = success.Trial(self.world, self._steps * STEP_S)
        # The delay is split between the camera and the wheels.
        delay_ticks = int(rng.integers(_MOST_DELAY_TICKS + 1)) if self._randomize else 0
        self._camera_lag_ticks = min(TICKS_A_STEP, delay_ticks - delay_ticks // 3)
        self._on_the_way: deque[Velocity] = deque([STILL] * (delay_ticks // 3))
        self._camera_seed = int(rng.integers(2**31)) if self._randomize and rng.random() < 0.6 else None
        self._picture = self.world.camera()
        return self._observation(), {}

    def step(self, action: Array) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        before = self.world.placement(self.target)
        self.rule.apply(action, self.world.odometry().pose.yaw_rad)
        for ticks_left in range(TICKS_A_STEP, -1, -1):
            if ticks_left == self._camera_lag_ticks:
                self._picture = self.world.camera()
            if ticks_left:
                self._tick()
        info = {"is_success": self._trial.reached == self.target, "collisions": self._trial.collisions}
        return self._observation(), self._reward(before), False, self._trial.over, info

    def render(self) -> Any:
        return self._picture if self.render_mode else None

    def close(self) -> None:
        self.world.close()

    def _tick(self) -> None:
        world, motors = self.world, self._motors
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

    def _reward(self, before: Placement | None) -> float:
        """The paper's: progress in distance and angle, a bonus at the goal, a penalty for coming too close."""
        now = self.world.placement(self.target)
        too_near_target = now is not None and now.distance_m < success.GOAL_DISTANCE_M[0]
        reward = -0.1 if too_near_target else -0.3 if "obstacle" in self._motors.held_by else 0.0
        if before and now:
            reward += 50 * (abs(before.distance_m - _GOAL_M) - abs(now.distance_m - _GOAL_M))
            reward += 20 * (abs(before.bearing_rad) - abs(now.bearing_rad))
            reward += (0.0, 0.5, 2.0)[success.at_goal_distance(now) + success.at_goal_bearing(now)]
        return reward


def random_scene(rng: np.random.Generator, randomize: bool) -> tuple[layouts.Layout, looks.Looks]:
    layout = layouts.room(rng) if randomize and rng.random() < 0.5 else layouts.arena(rng)
    if randomize and rng.random() < 0.3:
        layout = layout.without(str(rng.choice(SHAPES)))
    finish = looks.randomized if randomize and rng.random() < 0.8 else looks.plain
    return layout, finish(rng, len(layout.things))


gymnasium.register("soundrobot/TurtleBot-v0", f"{__name__}:TurtleBotEnv")
