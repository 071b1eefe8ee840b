"""`soundrobot listen`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from soundrobot.cli import options


def listen(
    source: Annotated[
        Path | None,
        Argument(metavar="[FILE|BAG|-]", help="- is standard input. By default, the microphone."),
    ] = None,
    device: options.Device = None,
    array: options.Array = None,
    vocabulary: options.Vocabulary = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the sound map against time (.png, .svg or .pdf).")
    ] = None,
    plot_events: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the waveform, each everyday sound's activation, and the events.")
    ] = None,
    voices: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write each sound to a WAV file, with other sources cancelled.")
    ] = None,
    topic: options.Renamed = None,
    audio_format: options.AudioFormat = None,
    config: options.Config = None,
    json_lines: options.Json = False,
) -> None:
    """Print each sound heard. Needs no ROS."""
    from soundrobot.evaluation.listening import sounds_in
    from soundrobot.graph.reports import describe_sound, sound_summary

    overrides = {
        "device": device,
        "array": array,
        "vocabulary": vocabulary,
        **options.bag_overrides(topic, audio_format),
    }
    silent = True
    for sound in sounds_in(source, config, overrides, plot, plot_events, voices):
        print(json.dumps(sound_summary(sound)) if json_lines else describe_sound(sound), flush=True)
        silent = False
    if silent and not json_lines:
        print("Nothing rose above the background noise.")
