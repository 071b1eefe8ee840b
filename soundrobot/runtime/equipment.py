"""What the settings name, loaded: the microphones, and what the skills use."""

from collections.abc import Sequence

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.bodies.base import Base
from soundrobot.bodies.body import load_body
from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.known_sounds import Vocabulary
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import StackSettings
from soundrobot.skills.learnt.policy import Policy
from soundrobot.skills.skill import Toolkit
from soundrobot.vision.detections import DetectorFinder
from soundrobot.vision.finder import Finder


def load_toolkit(settings: StackSettings, policy: Policy | None = None, own_finders: Sequence[Finder] = ()) -> Toolkit:
    policy = policy or load_policy(settings)
    body = load_body(settings.robot)
    if not isinstance(body, Base):
        return Toolkit(policy, body.targets, settings.pilot.orienting)
    from soundrobot.vision.finder_model import load_finder_model  # Only some nodes should pay for OpenCV.

    model = load_finder_model(settings.finder.model)
    vocabulary = load_vocabulary(settings.vocabulary)
    shapes, *others = picture_finders(settings, vocabulary)
    if classes := {name: known.detected_as for name, known in vocabulary.objects.items() if known.detected_as}:
        others.append(DetectorFinder(classes, settings.finder.least_score))
    # Another policy, such as the paper's, was chosen for how it sees the shapes.
    chosen = [shapes, *others, *own_finders] if policy.id == model.policy_id else [*others, *own_finders]
    finders = {name: finder for finder in chosen for name in finder.names}
    targets = tuple(dict.fromkeys([*body.targets, *finders]))
    return Toolkit(
        policy,
        targets,
        settings.pilot.orienting,
        finders,
        model,
        settings.finder.search_radius_m,
        settings.pilot.navigator == "nav2",
    )


def picture_finders(settings: StackSettings, vocabulary: Vocabulary | None = None) -> list[Finder]:
    """That of the shapes, then that of the taught objects if there are any"""
    from soundrobot.vision.finder_model import load_finder_model
    from soundrobot.vision.objects.finding import ObjectFinder
    from soundrobot.vision.objects.learning import recall
    from soundrobot.vision.shapes import ShapeFinder

    model = load_finder_model(settings.finder.model)
    stored = (vocabulary or load_vocabulary(settings.vocabulary)).photographed
    objects = {name: recall(model, each) for name, each in stored.items()}
    return [ShapeFinder(model), ObjectFinder(model, objects)] if objects else [ShapeFinder(model)]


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
    if (array := array_if_any(settings)) is None:
        raise SoundrobotError("This robot's file names no microphones. Give --array.")
    return array


def array_if_any(settings: StackSettings) -> MicrophoneArray | None:
    """The chosen array, or the robot's own. Unless its file says how far up talkers are, the robot's file does."""
    body = load_body(settings.robot)
    if not (name := settings.array or body.array):
        return None
    array = load_array(name)
    if body.array_yaw_deg:
        array = array.model_copy(update={"yaw_deg": array.yaw_deg + body.array_yaw_deg})
    if "talker_elevation_deg" in array.model_fields_set:
        return array
    return array.model_copy(update={"talker_elevation_deg": body.talker_elevation_deg})
