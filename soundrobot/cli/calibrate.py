"""`soundrobot calibrate`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from soundrobot.cli import options


def calibrate(
    array: Annotated[
        str, Option(metavar="NAME|FILE", help="Your array file. A shipped one is copied to my_NAME.yaml.")
    ],
    device: options.Device = None,
    front: Annotated[
        Path | None, Option(metavar="FILE", help="A recording from straight ahead, instead of the microphone.")
    ] = None,
    left: Annotated[Path | None, Option(metavar="FILE", help="A recording from the robot's left.")] = None,
) -> None:
    """Find how the array is turned and wired, and write that to its file."""
    from soundrobot.checkup.calibrating import calibrate_array

    print(calibrate_array(array, front, left, device))
