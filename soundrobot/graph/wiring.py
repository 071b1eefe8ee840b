"""How each kind of body is read and driven."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.bodies.arm import ArmMotors
from soundrobot.bodies.body import Arm, Head, load_body
from soundrobot.bodies.neck import NeckMotors
from soundrobot.bodies.wheels import Motors
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Odometry
from soundrobot.graph import topics
from soundrobot.graph.decoding import joint_states_from, odometry_from, tip_from
from soundrobot.graph.topics import Topic
from soundrobot.runtime.settings import StackSettings
from soundrobot.safety.motor_control import AnyMotors
from soundrobot.skills.learnt.policy import Policy


@dataclass(frozen=True)
class Wiring:
    state: Topic
    read_state: Callable[[Any], Odometry | None]
    sensors: tuple[Topic, ...]
    motors: AnyMotors
    output: Topic

    @property
    def has_wheels(self) -> bool:
        """Wheels keep their last velocity, and so need a watchdog. A neck or an arm halts by itself."""
        return isinstance(self.motors, Motors)


def wiring(settings: StackSettings) -> Wiring:
    body = load_body(settings.robot)
    if isinstance(body, Head):
        read_state = partial(joint_states_from, joints=body.joints, yaw_joint=body.yaw_joint)
        return Wiring(
            topics.JOINT_STATES, read_state, (), NeckMotors(body, settings.motors), topics.trajectory(body.controller)
        )
    if isinstance(body, Arm):
        return Wiring(topics.TIP_POSE, tip_from, topics.CAMERAS, ArmMotors(body, settings.motors), topics.TIP_TARGET)
    return Wiring(
        topics.ODOMETRY,
        odometry_from,
        (*topics.CAMERAS, topics.CAMERA_INFO, topics.SCAN),
        Motors(body, settings.motors),
        topics.cmd_vel(),
    )


def load_policy(settings: StackSettings) -> Policy:
    policy, targets = Policy(settings.model), load_body(settings.robot).targets
    if not policy.concepts.keys() >= set(targets):
        raise SoundrobotError(
            f"The model '{settings.model}' is for another robot: it goes to {', '.join(policy.concepts)}, "
            f"and this robot to {', '.join(targets)}."
        )
    return policy


def mounted_array(settings: StackSettings) -> MicrophoneArray:
    """The chosen array, or the robot's own. Unless its file says how far up talkers are, the robot's file does."""
    body = load_body(settings.robot)
    array = load_array(settings.array or body.array)
    if "talker_elevation_deg" in array.model_fields_set:
        return array
    return array.model_copy(update={"talker_elevation_deg": body.talker_elevation_deg})
