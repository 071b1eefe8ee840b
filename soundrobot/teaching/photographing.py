"""Takes an object's photographs with the robot's camera."""

import base64
import itertools
import os
import subprocess
import sys
from pathlib import Path

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import write_whole
from soundrobot.graph.layout import NodeSpec, real_environment, valid_namespace
from soundrobot.graph.processes.checks import require_ros
from soundrobot.recognition.known_sounds import parse_vocabulary, plain
from soundrobot.recognition.vocabulary import folder_among, photo_places, read_written

MARK = "photograph "  # ROS may print lines of its own.


def photograph(vocabulary: str, name: str, count: int, namespace: str) -> None:
    """Adds new files to the object's folder of photographs. Each is saved at once, and none is overwritten."""
    folder = _folder_of(vocabulary, name)
    require_ros()
    print(f"Stand '{name}' on the floor, about twice its own size in front of the camera.", file=sys.stderr)
    files = (folder / f"{number:02}.jpg" for number in itertools.count(1))
    for number in range(1, count + 1):
        print(
            f"{number} of {count}: {'turn it a little, then ' * (number > 1)}press Enter.", file=sys.stderr, flush=True
        )
        if not sys.stdin.readline():
            raise SoundrobotError(f"The input ended after {number - 1} photographs, which are in {folder}.")
        jpeg = _take(namespace)
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(next(file for file in files if not file.exists()), jpeg)


def _folder_of(vocabulary: str, name: str) -> Path:
    values, source = read_written(vocabulary)
    known = parse_vocabulary(values, source).objects.get(plain(name))
    places = photo_places(known, Path(source)) if known else []
    folder = folder_among(places)
    if folder is None:
        raise SoundrobotError(
            f"{source} names no folder for the photographs of '{name}'. "
            f"Under `objects:`, write `{name}: {{photos: [{name}/]}}`."
        )
    return folder


def _take(namespace: str) -> bytes:
    command = NodeSpec("photographer", {}).command(valid_namespace(namespace))
    environment = os.environ | real_environment("laptop")
    ran = subprocess.run(
        command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    pictures = [line.removeprefix(MARK) for line in ran.stdout.splitlines() if line.startswith(MARK)]
    if not pictures:
        raise SoundrobotError(ran.stderr.strip().rpartition("soundrobot: ")[2][-300:] or "The camera gave no picture.")
    return base64.b64decode(pictures[0])
