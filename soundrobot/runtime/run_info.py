"""What a run was made with, so that its bag can be heard again on another machine."""

from dataclasses import dataclass
from typing import Any

from soundrobot.core.models import ModelFolder
from soundrobot.recognition.vocabulary import as_text, load_vocabulary
from soundrobot.runtime.settings import StackSettings, as_parameters


@dataclass(frozen=True)
class RunInfo:
    settings: dict[str, Any]  # Those that differ from the defaults, under dotted names
    vocabulary: str  # Its contents, as the file may change or be elsewhere
    encoder_id: str
    policy_id: str


def run_info(settings: StackSettings) -> RunInfo:
    return RunInfo(
        as_parameters(settings),
        as_text(load_vocabulary(settings.vocabulary)),
        ModelFolder.find(settings.recognizer.encoder, "encoder").manifest["id"],
        ModelFolder.find(settings.model, "policy").manifest["id"],
    )
