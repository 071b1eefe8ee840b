"""`soundrobot audio`"""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from soundrobot.cli import options

audio = Typer(help="Move audio between bags and files.", no_args_is_help=True, rich_markup_mode=None)
_NewFile = Annotated[Path, Argument(help="A new .wav or .flac file.")]


@audio.command()
def export(bag: Path, file: _NewFile, topic: options.Renamed = None, audio_format: options.AudioFormat = None) -> None:
    """Write a bag's audio to a file, at 16 kHz."""
    cut(bag, file, 0.0, math.inf, topic, audio_format)


@audio.command()
def cut(
    bag: Path,
    file: _NewFile,
    start_s: Annotated[float, Option(metavar="S", help="As `evaluate` prints it, less a margin of 0.3 s.")],
    end_s: Annotated[float, Option(metavar="S")],
    topic: options.Renamed = None,
    audio_format: options.AudioFormat = None,
) -> None:
    """Write part of a bag's audio, such as a missed command, to a file."""
    from soundrobot.bags.audio_files import export_audio
    from soundrobot.bags.rerun import open_bag

    opened = open_bag(bag, None, options.bag_overrides(topic, audio_format))
    print(f"Wrote {export_audio(opened, file, start_s, end_s):.2f} s to {file}")
    opened.storage.report_losses()


@audio.command("import")
def import_(file: Path, bag: Annotated[Path, Argument(help="A new bag.")], array: options.Array = None) -> None:
    """Make a bag from an audio file."""
    from soundrobot.audio.arrays import load_array
    from soundrobot.bags.audio_files import import_audio

    import_audio(file, bag, load_array(array) if array else None)
    print(f"Wrote {bag}")
