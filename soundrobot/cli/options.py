"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

Array = Annotated[
    str | None,
    Option(metavar="NAME|FILE", help="The microphone array: stereo, head, respeaker, xvf3800, ps3eye or a YAML file."),
]
Vocabulary = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE", help="The sounds to obey: default, driving, things, blocks, a YAML file or a taught one."
    ),
]
Model = Annotated[
    str | None, Option(metavar="NAME|FOLDER", help="The policy: turtlebot, kuka, paper or one you trained.")
]
Device = Annotated[str | None, Option(metavar="NAME|NUMBER", help="The microphone. By default, the system's.")]
Config = Annotated[Path | None, Option(metavar="FILE", help="Settings in YAML, or `paper`. Options override them.")]
Json = Annotated[bool, Option("--json", help="Print JSON Lines on standard output, and nothing else there.")]
Data = Annotated[Path | None, Option(metavar="FOLDER", envvar="SOUNDROBOT_DATA", help="The folder of data sets.")]
Sounds = Annotated[
    str | None,
    Option(
        metavar="NAME|FOLDER",
        help="A folder of class folders, or a set: esc10, esc50 or urbansound8k for "
        "everyday sounds, and digits, things, notes, urban, mix, wordset1 or wordset2 for a policy.",
    ),
]
Seed = Annotated[int, Option(metavar="N", min=0, max=2**31, help="Seeds every random choice.")]
Record = Annotated[Path | None, Option(metavar="BAG", help="Record every topic to this new bag.")]
Robot = Annotated[
    str | None, Option(metavar="NAME", help="The robot: turtlebot, rover, head, kuka, ears or a YAML file.")
]
Part = Annotated[
    Literal["all", "robot", "laptop"], Option(help="What this machine runs: all the nodes, or one half of them.")
]
Namespace = Annotated[str, Option(metavar="NAME", help="The namespace that the robot's drivers run in, if any.")]
Console = Annotated[bool, Option("--console", help="Serve a live page, to watch, command and teach the robot.")]
ConsoleHost = Annotated[
    str | None, Option(metavar="ADDRESS", help="Open the console to the network on this address, with a secret link.")
]
ConsolePort = Annotated[int | None, Option(metavar="N", help="The console's port: 8765 by default, or 0 for any.")]
DescribeGraph = Annotated[
    str | None, Option(hidden=True, help="Print the graph for this namespace, and start nothing.")
]
Parameters = Annotated[str, Option(hidden=True, help="A launch file's ROS parameters, in JSON.")]
Renamed = Annotated[
    list[str] | None, Option(metavar="OURS=THEIRS", help="Read this topic of the bag as ours, such as audio/raw=/mic.")
]
AudioFormat = Annotated[
    str | None, Option(metavar="RATE:CHANNELS:SAMPLE", help="Of audio_common_msgs audio, such as 16000:1:s16le.")
]


def bag_overrides(topic: list[str] | None, audio_format: str | None) -> dict[str, object]:
    return {"bag.renamed": topic or None, "bag.audio_format": audio_format}


def console_overrides(console: bool, host: str | None, port: int | None) -> dict[str, object]:
    """An address or a port asks for the console too."""
    wanted = console or host is not None or port is not None
    return {"console.enabled": wanted or None, "console.host": host, "console.port": port}
