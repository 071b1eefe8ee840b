"""The settings and inputs with which to hear a bag again."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.bags.reading import Bag
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock, Odometry
from soundrobot.graph import topics
from soundrobot.graph.json_records import from_json
from soundrobot.graph.run_info import RunInfo
from soundrobot.graph.wiring import wiring
from soundrobot.localization.inference import Prior
from soundrobot.runtime.settings import StackSettings, resolve

# These say where that run's sound came from and went to, not how it was heard.
_OF_THAT_RUN = ("sim", "microphone", "device", "record", "array", "bag", "console", "listening")


def open_bag(path: Path, config: Path | None, overrides: Mapping[str, Any]) -> Bag:
    return Bag(path, resolve(config, overrides).bag)


def rerun_settings(bag: Bag, config: Path | None, overrides: Mapping[str, Any], *, acts: bool = False) -> StackSettings:
    """The recorded settings, under the config file's, under the options. Only a rerun that `acts` needs the policy."""
    recorded: dict[str, Any] = {}
    if info := next(bag.records(topics.RUN_INFO, RunInfo), None):
        recorded = {name: value for name, value in info.settings.items() if name.split(".")[0] not in _OF_THAT_RUN}
        if not acts and paths.look_up(recorded.get("model", ""), "resource/models") is None:
            recorded.pop("model", None)
    elif bag.name_of(topics.JOINT_STATES) and not bag.name_of(topics.ODOMETRY):
        # A base's driver publishes joint states too, so only a bag with no odometry is a head's.
        recorded["robot"] = "head"
    return resolve(config, overrides, recorded)


def rerun_array(bag: Bag, settings: StackSettings) -> MicrophoneArray | None:
    return load_array(settings.array) if settings.array else bag.array


def for_array(block: AudioBlock, array: MicrophoneArray | None, bag: Bag) -> AudioBlock:
    """Our own bags have a column for each microphone of the recorded array. Others have the device's channels."""
    recorded = bag.array
    if array is None or array == recorded:
        return block
    if recorded is None or (array.channels is None and len(array.microphones_m) == len(recorded.microphones_m)):
        return replace(block, samples=array.pick(block.samples, bag.storage.path))
    if not set(array.device_channels) <= set(recorded.device_channels):
        raise SoundrobotError(
            f"The array needs the channels {array.device_channels}, but the bag has {recorded.device_channels}."
        )
    return replace(
        block, samples=block.samples[:, [recorded.device_channels.index(each) for each in array.device_channels]]
    )


def hearing_inputs(bag: Bag, settings: StackSettings) -> Iterator[AudioBlock | Odometry | Prior]:
    """Stamped from the first audio sample."""
    body = wiring(settings)
    array = rerun_array(bag, settings)
    origin_s = bag.first_block.start_s
    for topic, stored, block in bag.with_audio(body.state, topics.PRIOR):
        if block:
            yield replace(for_array(block, array, bag), start_s=block.start_s - origin_s)
            continue
        with bag.tolerating(stored):
            if topic == topics.PRIOR:
                yield from_json(Prior, stored.message().data)
            elif odometry := body.read_state(stored.message()):
                yield replace(odometry, stamp_s=odometry.stamp_s - origin_s)
