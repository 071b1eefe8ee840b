"""The sounds in a file, in a bag, or at the microphone."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.audio.capture import SoundCard
from soundrobot.audio.files import file_blocks, open_audio
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock, Odometry, Sound
from soundrobot.runtime import topics
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings

_LONG_FILE_S = 120


def sounds_in(source: Path | None, settings: StackSettings, plot: Path | None = None) -> Iterator[Sound]:
    """Times count from the start of the audio. With no source, listens until it is interrupted."""
    inputs, array = _open(source, settings)
    hearing = Hearing(settings, array)
    try:
        yield from _plotted(hearing, inputs, plot) if plot else hearing.listen(inputs)
    finally:
        if hearing.localizer and hearing.localizer.fault:
            print(f"soundrobot: no bearing, as {hearing.localizer.fault}.", file=sys.stderr)


def _open(
    source: Path | None, settings: StackSettings
) -> tuple[Iterator[AudioBlock | Odometry], MicrophoneArray | None]:
    array = load_array(settings.array) if settings.array else None
    if source is None:
        return _microphone(SoundCard(settings.device, array)), array
    if source.is_dir() or source.suffix in (".db3", ".mcap", ".bag"):
        from soundrobot.bags.reading import Bag  # Slow to import.
        from soundrobot.runtime.wiring import wiring

        bag = Bag(source)
        # A base's driver publishes joint states too, so only a bag with no odometry is a head's.
        of_a_head = not bag.has(topics.ODOMETRY) and "robot" not in settings.model_fields_set
        return bag.hearing_inputs(
            wiring(settings.model_copy(update={"robot": "head"}) if of_a_head else settings)
        ), array or bag.array()
    with open_audio(source) as file:
        seconds = file.frames // file.samplerate
    blocks = file_blocks(source, array)
    # On a terminal, the sounds themselves show the progress.
    return progress(
        blocks, "Listening", seconds + 1
    ) if seconds > _LONG_FILE_S and not sys.stdout.isatty() else blocks, array


def _microphone(card: SoundCard) -> Iterator[AudioBlock]:
    print(f"Listening to {card.name}. Ctrl-C ends.", file=sys.stderr)
    began_s = time.monotonic()
    yield from card.blocks(lambda: time.monotonic() - began_s)


def _plotted(hearing: Hearing, inputs: Iterator[AudioBlock | Odometry], path: Path) -> Iterator[Sound]:
    from soundrobot.runtime.map_plot import MapPlot  # Needs an extra.

    if hearing.localizer is None:
        raise SoundrobotError("A plot of the sound map needs --array: geometry is never guessed.")
    plot = MapPlot(path)
    hearing.localizer.on_mapped = plot.add_map
    try:
        for sound in hearing.listen(inputs):
            plot.add_sound(sound)
            yield sound
    except KeyboardInterrupt:
        plot.save()
        raise
    plot.save()
