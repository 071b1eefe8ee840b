"""What a run was made with, so that its bag can be heard again on another machine."""

import json
from dataclasses import dataclass
from typing import Any

from soundrobot.bodies.body import read_body
from soundrobot.core.models import ModelFolder
from soundrobot.recognition.vocabulary import read_vocabulary
from soundrobot.runtime.settings import StackSettings, dotted


@dataclass(frozen=True)
class RunInfo:
    # All of them, as a later release may have other defaults. The vocabulary and the robot are their files' contents.
    settings: dict[str, Any]
    encoder_id: str
    policy_id: str


def run_info(settings: StackSettings) -> RunInfo:
    contents = {"vocabulary": vocabulary_contents(settings), "robot": json.dumps(read_body(settings.robot)[0])}
    values = dotted(settings.model_dump(mode="json")) | contents
    return RunInfo(values, encoder_id(settings), ModelFolder.find(settings.model, "policy").id)


def vocabulary_contents(settings: StackSettings) -> str:
    """It can stand wherever the vocabulary's name can."""
    return json.dumps(read_vocabulary(settings.vocabulary)[0])


def encoder_id(settings: StackSettings) -> str:
    return ModelFolder.find(settings.recognizer.encoder, "encoder").id
