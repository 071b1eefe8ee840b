"""Checks each channel of the sound card."""

import itertools
import json
from collections.abc import Iterator

import numpy as np

from soundrobot.audio.capture import SoundCard
from soundrobot.audio.channels import describe
from soundrobot.audio.framing import CHUNK_S, faults_in
from soundrobot.audio.levels import Meter
from soundrobot.checkup.findings import Finding
from soundrobot.core.errors import SoundrobotError
from soundrobot.runtime.equipment import array_if_any
from soundrobot.runtime.settings import StackSettings

LISTEN_S = 3.0
_MUTED_DB = -130
_LOUD_FLOOR_DB = -25
_CLIPPING_PERCENT = 0.1
_READINGS = ("level_db", "noise_floor_db", "clipped_percent", "over_trigger")
_GAIN = "in `alsamixer` (F6 for the card, F4 for capture)"


def from_card(settings: StackSettings) -> Iterator[Finding]:
    array = array_if_any(settings)
    try:
        card = SoundCard(settings.device, array)
        blocks = [each.samples for each in itertools.islice(card.blocks_from_zero(), round(LISTEN_S / CHUNK_S))]
    except SoundrobotError as error:
        yield Finding(
            "fault", "microphone", str(error), "Check the plug, --device and --array. `arecord -l` lists cards."
        )
        return
    yield Finding("ok", "microphone", f"recorded {LISTEN_S:g} s from {card.name}")
    meter = Meter(settings.trigger.start_db)
    for block in blocks:
        meter.update(block)
    yield from _channels(readings := meter.readings(len(blocks)))
    faults = faults_in(np.concatenate(blocks), array)
    if faults and max(readings["level_db"]) > _MUTED_DB:
        yield Finding(
            "fault",
            "microphone",
            describe(faults),
            "Bearings need separate, live channels. Check `channels` in the array's file.",
        )
    if not any(readings["over_trigger"]):
        fix = f"If you spoke, come nearer, or raise the gain {_GAIN}."
        yield Finding("note", "microphone", "nothing rose over the noise floor", fix)


def from_running_node(diagnostics: dict[str, str]) -> Iterator[Finding]:
    """The node holds the card, so its readings stand in."""
    if all(name in diagnostics for name in _READINGS):
        yield from _channels({name: json.loads(diagnostics[name].lower()) for name in _READINGS})


def _channels(readings: dict[str, list[float]]) -> Iterator[Finding]:
    for number, (level_db, floor_db, clipped, over) in enumerate(
        zip(*map(readings.__getitem__, _READINGS), strict=True)
    ):
        text = f"level {level_db:.0f} dB, noise floor {floor_db:.0f} dB, {clipped:g}% clipped, "
        text += "over the trigger" if over else "under the trigger"
        if level_db < _MUTED_DB:
            fix = f"It is all zero. Unmute it {_GAIN}."
        elif clipped > _CLIPPING_PERCENT or floor_db > _LOUD_FLOOR_DB:
            fix = f"It is too loud. Lower the gain {_GAIN}."
        else:
            fix = ""
        yield Finding("fault" if fix else "ok", f"channel {number}", text, fix)
