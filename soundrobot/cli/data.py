"""`soundrobot data`"""

from typing import Annotated

from typer import Argument, Option, Typer

from soundrobot.cli import options
from soundrobot.core.errors import SoundrobotError

data = Typer(help="Get the public data sets.", no_args_is_help=True, rich_markup_mode=None)
_NAMES = "speech_commands, librispeech, noise, nsynth, esc50, urbansound8k, dtd, hrir, surrey or respeaker."


@data.command()
def fetch(
    name: Annotated[str, Argument(help=_NAMES)],
    data: options.Data = None,
    mirror: Annotated[
        str | None, Option(metavar="URL", help="A folder on another server that holds the same file names.")
    ] = None,
) -> None:
    """Download a data set, verify it, and unpack it into the data folder."""
    from soundrobot.datasets.official import find_release

    folder_name, release = find_release(name)
    if data is None:
        raise SoundrobotError("Say where the data set goes: give --data FOLDER, or set SOUNDROBOT_DATA.")

    from soundrobot.datasets.fetching import fetch_release

    folder = data / folder_name
    fetch_release(release, folder, mirror)
    print(f"The data set is in {folder}")
