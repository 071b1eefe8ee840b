"""The sounds in a file, in a bag, or at the microphone."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.audio.capture import SoundCard
from soundrobot.audio.decoding import stated_duration_s
from soundrobot.audio.files import file_blocks
from soundrobot.bags import SUFFIXES
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.evaluation.voice_files import VoiceFiles
from soundrobot.runtime.hearing import Hearing, Inputs
from soundrobot.runtime.settings import resolve

_LONG_FILE_S = 120


class _Plot(Protocol):
    def add_sound(self, sound: Sound) -> None: ...

    def save(self) -> None: ...


def sounds_in(
    source: Path | None,
    config: Path | None,
    overrides: Mapping[str, Any],
    plot: Path | None = None,
    event_plot: Path | None = None,
    voices: Path | None = None,
) -> Iterator[Sound]:
    """Times count from the start of the audio. With no source, listens until it is interrupted."""
    if source and (source.is_dir() or source.suffix.lower() in SUFFIXES):
        # These are slow to import.
        from soundrobot.bags.rerun import hearing_inputs, open_bag, rerun_array, rerun_settings

        bag = open_bag(source, config, overrides)
        settings = rerun_settings(bag, config, overrides)
        yield from _heard(
            Hearing(settings, rerun_array(bag, settings)), hearing_inputs(bag, settings), plot, event_plot, voices
        )
        bag.storage.report_losses()
    else:
        settings = resolve(config, overrides)
        array = load_array(settings.array) if settings.array else None
        blocks = _file(source, array) if source else _microphone(SoundCard(settings.device, array))
        yield from _heard(Hearing(settings, array), blocks, plot, event_plot, voices)


def _heard(
    hearing: Hearing, inputs: Inputs, plot: Path | None, event_plot: Path | None, voices: Path | None
) -> Iterator[Sound]:
    if voices:
        hearing.voice_observers.append(VoiceFiles(voices).write)
    plots: list[_Plot] = [_map_plot(hearing, plot)] if plot else []
    if event_plot:
        events, inputs = _event_plot(hearing, inputs, event_plot)
        plots.append(events)
    try:
        yield from _plotted(hearing.listen(inputs), plots)
    finally:
        if hearing.localizer and hearing.localizer.fault:
            print(f"soundrobot: {hearing.localizer.fault}.", file=sys.stderr)


def _file(path: Path, array: MicrophoneArray | None) -> Iterator[AudioBlock]:
    seconds = int(stated_duration_s(path))
    # On a terminal, the sounds themselves show the progress.
    if seconds > _LONG_FILE_S and not sys.stdout.isatty():
        return progress(file_blocks(path, array), "Listening", seconds + 1)
    return file_blocks(path, array)


def _microphone(card: SoundCard) -> Iterator[AudioBlock]:
    print(f"Listening to {card.name}. Ctrl-C ends.", file=sys.stderr)
    yield from card.blocks_from_zero()


def _map_plot(hearing: Hearing, path: Path) -> _Plot:
    from soundrobot.evaluation.map_plot import MapPlot  # Needs an extra.

    if hearing.localizer is None:
        raise SoundrobotError("A plot of the sound map needs --array: geometry is never guessed.")
    plot = MapPlot(path)
    hearing.localizer.on_mapped = plot.add_map
    return plot


def _event_plot(hearing: Hearing, inputs: Inputs, path: Path) -> tuple[_Plot, Inputs]:
    from soundrobot.evaluation.event_plot import EventPlot  # Needs an extra.

    if not hearing.recognizer.everyday:
        raise SoundrobotError("There are no events to plot, as `recognizer.events.enabled` is false.")
    plot = EventPlot(path, list(hearing.recognizer.everyday))
    hearing.interpreter.on_frame = plot.add_frame

    def drawn() -> Inputs:
        for item in inputs:
            if isinstance(item, AudioBlock):
                plot.add_audio(item)
            yield item

    return plot, drawn()


def _plotted(sounds: Iterator[Sound], plots: list[_Plot]) -> Iterator[Sound]:
    """Ctrl-C is how listening to a microphone ends, so it saves the plots too."""
    interrupted = None
    try:
        for sound in sounds:
            for plot in plots:
                plot.add_sound(sound)
            yield sound
    except KeyboardInterrupt as interrupt:
        interrupted = interrupt
    for plot in plots:
        plot.save()
    if interrupted:
        raise interrupted
