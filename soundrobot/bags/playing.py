"""A bag's inputs, for the player to publish."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from soundrobot.bags.reading import Bag
from soundrobot.bags.rerun import for_array, open_bag, rerun_array, rerun_settings
from soundrobot.core.records import AudioBlock
from soundrobot.graph import topics
from soundrobot.graph.processes.checks import check_stack
from soundrobot.graph.topics import Topic
from soundrobot.graph.wiring import wiring
from soundrobot.recognition.taught import Taught
from soundrobot.recognition.vocabulary import read_written
from soundrobot.runtime.settings import StackSettings


@dataclass(frozen=True)
class Input:
    time_s: float
    topic: Topic
    content: AudioBlock | bytes


def replay_settings(path: Path, config: Path | None, overrides: Mapping[str, Any]) -> StackSettings:
    """Checks everything that a node will load, so that a fault gives one message."""
    bag = open_bag(path, config, overrides)
    settings = rerun_settings(bag, config, {**overrides, "bag.path": path}, acts=True)
    for_array(bag.first_block, rerun_array(bag, settings), bag)
    check_stack(settings)
    return settings.model_copy(update={"vocabulary": _short_name(settings.vocabulary)})


def _short_name(vocabulary: str) -> str:
    """A recorded vocabulary that holds audio is too long for a node's command line, so it goes in a file."""
    if not vocabulary.startswith("{") or "taught" not in (values := read_written(vocabulary)[0]):
        return vocabulary
    return str(Taught.parse(values, "The recorded vocabulary").cached())


def input_topics(settings: StackSettings) -> list[Topic]:
    """What came from outside the stack. Its own decisions are made anew."""
    body = wiring(settings)
    return [
        topics.AUDIO,
        body.state,
        *body.sensors,
        topics.COMMAND,
        topics.PRIOR,
        topics.EMERGENCY_STOP,
        *topics.for_rviz(),
    ]


def inputs(bag: Bag, settings: StackSettings) -> Iterator[Input]:
    array = rerun_array(bag, settings)
    for topic, stored, block in bag.with_audio(*input_topics(settings)[1:]):
        if block:
            yield Input(stored.time_s, topic, for_array(block, array, bag))
            continue
        with bag.tolerating(stored):
            yield Input(stored.time_s, topic, stored.cdr())
