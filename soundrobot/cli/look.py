"""`soundrobot look`"""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from soundrobot.cli import options
from soundrobot.core.errors import SoundrobotError


def look(
    source: Annotated[Path, Argument(metavar="PICTURE|FOLDER|BAG")],
    vocabulary: options.Vocabulary = None,
    draw: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write each picture to this new folder, with its boxes drawn.")
    ] = None,
    topic: Annotated[str | None, Option(metavar="NAME", help="The camera's topic, in a bag with several.")] = None,
    config: options.Config = None,
    json_lines: options.Json = False,
) -> None:
    """Print what the robot would drive to in each picture: the shapes, and taught objects. Needs no ROS."""
    from soundrobot.core.outputs import written_whole
    from soundrobot.core.paths import user_path
    from soundrobot.evaluation.looking import look_at, pictures_in
    from soundrobot.runtime.equipment import picture_finders
    from soundrobot.runtime.settings import resolve
    from soundrobot.vision.photos import as_jpeg

    folder = user_path(draw) if draw else None
    if folder and folder.exists():
        raise SoundrobotError(f"{folder} exists, and pictures are never overwritten. Choose another name.")
    finders = picture_finders(resolve(config, {"vocabulary": vocabulary}))
    faults: list[str] = []
    with written_whole(folder) if folder else nullcontext() as draft:
        for number, picture in enumerate(pictures_in(user_path(source), topic, faults)):
            seen = look_at(picture, finders)
            print(json.dumps(seen.summary()) if json_lines else seen, flush=True)
            if draft:
                file = draft / f"{picture.file if picture.time_s is None else f'{number:06}'}.jpg"
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(as_jpeg(seen.drawn()))
        if draft:
            draft.mkdir(exist_ok=True)
    if faults:
        raise SoundrobotError("\n".join(faults))
