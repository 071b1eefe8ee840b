"""Takes the two recordings of a calibration, and writes its result into the user's array file."""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.audio.capture import SoundCard
from soundrobot.audio.files import file_blocks
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import written_whole
from soundrobot.core.records import AudioBlock
from soundrobot.core.round_trip import in_one_line, round_trip_yaml
from soundrobot.core.settings import yaml_text
from soundrobot.core.types import Array
from soundrobot.graph.processes.checks import check_writable
from soundrobot.localization.calibration import LONGEST_RECORDING_S, calibrate

_RECORDING_S = 4.0


def calibrate_array(name: str, front: Path | None, left: Path | None, device: str | None) -> str:
    """Returns what it found, for the user. A shipped array is copied to the working folder, and never changed."""
    source = paths.find(name, "array", "config/arrays", ".yaml")
    array = load_array(name)
    target = Path(f"my_{source.name}") if source.is_relative_to(paths.shipped_root() / "config") else source
    if target != source and target.exists():
        raise SoundrobotError(f"{target} exists. To calibrate it again, give `--array {target}`.")
    check_writable(target)
    if (front is None) != (left is None):
        raise SoundrobotError("Give both --front and --left, or neither to use the microphone.")
    places = ((front, "straight ahead of the robot"), (left, "on the robot's left"))
    found = calibrate(array, *(_recording(path, place, array, device) for path, place in places))
    write_values({"channels": list(found.channels), "yaw_deg": found.yaw_deg}, source, target)
    rewired = list(found.channels) != array.device_channels
    wiring = (
        f"The channels were swapped: their order is {list(found.channels)}."
        if rewired
        else "The channels are in order."
    )
    return f"The array is turned by {found.yaw_deg:g}°. {wiring} Saved in {target}."


def write_values(values: dict[str, object], source: Path, target: Path) -> None:
    """Keeps the comments of `source`. `target` is replaced only by a whole, valid file."""
    yaml = round_trip_yaml()
    document = yaml.load(yaml_text(source))
    as_written = {key.lower(): key for key in document}
    for key, value in values.items():
        document[as_written.get(key, key)] = in_one_line(value) if isinstance(value, list) else value
    with written_whole(target) as draft:
        with draft.open("wb") as file:
            yaml.dump(document, file)
        load_array(draft)


def _recording(path: Path | None, place: str, array: MicrophoneArray, device: str | None) -> Array:
    if path:
        return _first(file_blocks(path, array), LONGEST_RECORDING_S - 1)
    card = SoundCard(device, array)
    print(
        f"Stand a metre or so {place}. Press Enter, then talk for {_RECORDING_S:g} seconds.",
        file=sys.stderr,
        flush=True,
    )
    sys.stdin.readline()
    return _first(card.blocks_from_zero(), _RECORDING_S)


def _first(blocks: Iterator[AudioBlock], duration_s: float) -> Array:
    return np.concatenate(
        [block.samples for block in itertools.takewhile(lambda block: block.start_s < duration_s, blocks)]
    )
