"""What the settings name, loaded: the microphones, and what the skills use."""

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.bodies.body import load_body
from soundrobot.core.errors import SoundrobotError
from soundrobot.runtime.settings import StackSettings
from soundrobot.skills.learnt.policy import Policy
from soundrobot.skills.skill import Toolkit


def load_toolkit(settings: StackSettings, policy: Policy | None = None) -> Toolkit:
    return Toolkit(policy or load_policy(settings), load_body(settings.robot).targets, settings.pilot.orienting)


def load_policy(settings: StackSettings) -> Policy:
    policy = Policy(settings.model)
    targets = load_body(settings.robot).targets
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
