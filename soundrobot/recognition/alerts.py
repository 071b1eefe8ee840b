"""Puts where a sound came from, and how sure it was, into the text that it publishes."""

import math
from dataclasses import replace

from soundrobot.core.records import Sound


def with_its_slots(sound: Sound) -> Sound:
    if sound.command is None or sound.command.verb != "publish":
        return sound
    topic, text = sound.command.arguments
    # The text may be JSON, where `null` is the missing number.
    azimuth_deg = round(math.degrees(sound.bearing.azimuth_rad)) if sound.bearing else "null"
    text = text.replace("{azimuth_deg}", str(azimuth_deg)).replace("{score}", f"{sound.score:.2f}")
    return replace(sound, command=replace(sound.command, arguments=(topic, text)))
