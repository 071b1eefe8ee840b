"""The Kuka task: bring the gripper's tip over one of four identical blocks, and keep it there."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from soundrobot.bodies.actions import tip_state, tip_velocity
from soundrobot.bodies.arm import ARM_STEP_S, BLOCKS, Arm
from soundrobot.bodies.body import read_body
from soundrobot.core.settings import validate
from soundrobot.core.types import Array
from soundrobot.sim import success
from soundrobot.sim.environment import Observation, Rewards, TaskEnv
from soundrobot.sim.scenery import layouts, looks
from soundrobot.sim.worlds.arm import ArmWorld
from soundrobot.vision.images import ImageSettings, prepare_image

_GREY = ImageSettings(width=80, height=80, first_row=0, grey=True)
_WELL_INSIDE = 0.5  # Of the block's length and width
_FARTHEST_M = 1.0


class KukaEnv(TaskEnv):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012 - Gymnasium declares it so

    def __init__(
        self,
        steps: int = success.ARM_EPISODE_STEPS,
        image: ImageSettings | None = None,
        rewards: Rewards | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._steps = steps
        self._image = image or _GREY
        self._rewards = rewards or Rewards()
        self.render_mode = render_mode
        body = validate(Arm, *read_body("kuka"))
        self.world = ArmWorld(body, layouts.table(np.random.default_rng(0), body), looks.TABLE, tick_s=ARM_STEP_S)
        self.action_space = spaces.Box(-1, 1, (2,))
        self.observation_space = spaces.Dict(
            image=spaces.Box(0, 255, self._image.shape, np.uint8),
            state=spaces.Box(-_FARTHEST_M, _FARTHEST_M, (2,)),
            target=spaces.Discrete(len(BLOCKS)),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.world.reset(layouts.table(self.np_random, self.world.body), looks.TABLE)
        self.target = str(self.np_random.choice(BLOCKS))
        self._motors = self.world.body.actuator()
        self._trial = success.ArmTrial(self.world)
        return self._observation(), self._truth()

    def step(self, action: Array) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        world = self.world
        motors = self._motors
        motors.on_odometry(world.odometry(), world.now_s)
        motors.on_motion(tip_velocity(action), world.now_s)
        world.drive(motors.command(world.now_s) or world.tip)
        world.tick()
        self._trial.observe()
        info = {"is_success": self._trial.reached == self.target, **self._truth()}
        return self._observation(), self._reward(), False, world.ticks >= self._steps, info

    def render(self) -> Any:
        return self.world.camera() if self.render_mode else None

    def close(self) -> None:
        self.world.close()

    def _observation(self) -> Observation:
        return {
            "image": prepare_image(self.world.camera(), self._image),
            "state": tip_state(self.world.body, self.world.tip),
            "target": BLOCKS.index(self.target),
        }

    def _truth(self) -> dict[str, Any]:
        arrived = success.above_block(self.world.offset(self.target), _WELL_INSIDE)
        return {"in_view": np.ones(len(BLOCKS), bool), "arrived": arrived}

    def _reward(self) -> float:
        offset = self.world.offset(self.target)
        rewards = self._rewards
        return (
            rewards.tip_per_m * offset.range_m
            + rewards.tip_logarithm * (math.log(offset.range_m**2 + 5e-5) + 3.5)
            + rewards.above_block * success.above_block(offset)
        )
