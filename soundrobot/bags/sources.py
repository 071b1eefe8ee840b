"""The sounds in a file, in a bag, or at the microphone."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from soundrobot.audio.arrays import load_array
from soundrobot.audio.capture import SoundCard
from soundrobot.audio.files import file_blocks, open_audio
from soundrobot.core.progress import progress
from soundrobot.core.records import Sound
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings

_LONG_FILE_S = 120


def sounds_in(source: Path | None, settings: StackSettings) -> Iterator[Sound]:
    """Times count from the start of the audio. With no source, listens until it is interrupted."""
    array = load_array(settings.array) if settings.array else None
    if source is None:
        card, hearing = SoundCard(settings.device, array), Hearing(settings, array)
        print(f"Listening to {card.name}. Ctrl-C ends.", file=sys.stderr)
        began_s = time.monotonic()
        return hearing.listen(card.blocks(lambda: time.monotonic() - began_s))
    if source.is_dir() or source.suffix in (".db3", ".mcap", ".bag"):
        from soundrobot.bags.reading import Bag  # Slow to import.

        bag = Bag(source)
        return Hearing(settings, array or bag.array()).listen(bag.hearing_inputs())
    with open_audio(source) as file:
        seconds = file.frames // file.samplerate
    blocks = file_blocks(source, array)
    # On a terminal, the sounds themselves show the progress.
    shown = progress(blocks, "Listening", seconds + 1) if seconds > _LONG_FILE_S and not sys.stdout.isatty() else blocks
    return Hearing(settings, array).listen(shown)
