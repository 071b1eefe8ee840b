"""The sounds in a file, in a bag, or at the microphone."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.audio.capture import SoundCard
from soundrobot.audio.files import file_blocks, open_audio
from soundrobot.bags import SUFFIXES
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.runtime.hearing import Hearing, Inputs
from soundrobot.runtime.settings import resolve

_LONG_FILE_S = 120


def sounds_in(
    source: Path | None, config: Path | None, overrides: Mapping[str, Any], plot: Path | None = None
) -> Iterator[Sound]:
    """Times count from the start of the audio. With no source, listens until it is interrupted."""
    if source and (source.is_dir() or source.suffix.lower() in SUFFIXES):
        # These are slow to import.
        from soundrobot.bags.rerun import hearing_inputs, open_bag, rerun_array, rerun_settings

        bag = open_bag(source, config, overrides)
        settings = rerun_settings(bag, config, overrides)
        yield from _heard(Hearing(settings, rerun_array(bag, settings)), hearing_inputs(bag, settings), plot)
        bag.storage.report_losses()
    else:
        settings = resolve(config, overrides)
        array = load_array(settings.array) if settings.array else None
        blocks = _file(source, array) if source else _microphone(SoundCard(settings.device, array))
        yield from _heard(Hearing(settings, array), blocks, plot)


def _heard(hearing: Hearing, inputs: Inputs, plot: Path | None) -> Iterator[Sound]:
    try:
        yield from _plotted(hearing, inputs, plot) if plot else hearing.listen(inputs)
    finally:
        if hearing.localizer and hearing.localizer.fault:
            print(f"soundrobot: no bearing, as {hearing.localizer.fault}.", file=sys.stderr)


def _file(path: Path, array: MicrophoneArray | None) -> Iterator[AudioBlock]:
    with open_audio(path) as file:
        seconds = file.frames // file.samplerate
    # On a terminal, the sounds themselves show the progress.
    if seconds > _LONG_FILE_S and not sys.stdout.isatty():
        return progress(file_blocks(path, array), "Listening", seconds + 1)
    return file_blocks(path, array)


def _microphone(card: SoundCard) -> Iterator[AudioBlock]:
    print(f"Listening to {card.name}. Ctrl-C ends.", file=sys.stderr)
    yield from card.blocks_from_zero()


def _plotted(hearing: Hearing, inputs: Inputs, path: Path) -> Iterator[Sound]:
    from soundrobot.evaluation.map_plot import MapPlot  # Needs an extra.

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
