"""Pictures and meshes, for the finder. Objects and rooms are split, so that a test's own trained and tuned nothing."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from soundrobot.core.errors import SoundrobotError
from soundrobot.vision.finder import Box
from soundrobot.vision.photos import photos_in

Part = Literal["test", "tuning", "training"]
Item = TypeVar("Item")
TOYS = ("c0", "c2", "c4")
CUBES = "c6"
# These are spheres, cylinders or cubes, near enough, and so are no counter-examples.
SHAPELY = frozenset(
    [
        "a_cups",
        "apple",
        "baseball",
        "can",
        "candle",
        "foam_brick",
        "lemon",
        "master_chef_can",
        "mini_soccer_ball",
        "orange",
        "peach",
        "racquetball",
        "rubiks_cube",
        "softball",
        "tennis_ball",
        "tomato_soup_can",
        "tuna_fish_can",
    ]
)


@dataclass(frozen=True)
class FloorFrame:
    path: Path
    box: Box


def photographed_objects(data: Path, part: Part) -> dict[str, list[Path]]:
    """DreamBooth's objects, each with its photographs."""
    folders = sorted(path for path in _folder(data, "pictures/dreambooth").iterdir() if path.is_dir())
    return {folder.name: photos_in(folder) for folder in _third(folders, part)}


def scanned_objects(data: Path, part: Part) -> dict[str, Path]:
    return {path.parent.name: path for path in _third(sorted(_folder(data, "meshes/ycb_scans").glob("*/*.obj")), part)}


def furniture(data: Path) -> list[Path]:
    """Without the ball and the vase, which would be objects."""
    paths = sorted(_folder(data, "meshes/furniture").glob("*/*.obj"))
    return [path for path in paths if not path.parent.name.startswith(("Ball", "Vase", "Dumbbell"))]


def rooms(data: Path, part: Part) -> list[Path]:
    """Real rooms. The houses are for tests alone, and training and tuning share out the rest."""
    if part == "test":
        return [path for path in photos_in(_folder(data, "houses")) if "frontal" not in path.stem]
    panoramas, corridors = (photos_in(_folder(data, f"pictures/{name}")) for name in ("panoramas", "rtabmap_indoor"))
    corridors.sort(key=lambda path: int(path.stem))
    half = len(corridors) // 2
    return panoramas[::2] + corridors[:half] if part == "training" else panoramas[1::2] + corridors[half:]


def real_shapes(data: Path) -> dict[Path, list[str]]:
    """For tuning: photographs from Roboflow, each with the shapes in it."""
    folder = _folder(data, "pictures/shapes_roboflow")
    rows = [line.split("\t") for line in (folder / "manifest.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    return {folder / row[0]: row[1].split("+") for row in rows}


def floor_frames(data: Path, kind: str) -> list[FloorFrame]:
    """A real robot's frames of one of `TOYS`, or of `CUBES`, in the order that they were taken."""
    folder = _folder(data, "floor_frames")
    coco = json.loads((folder / "annotations" / "merged.json").read_bytes())
    boxes = {each["image_id"]: each["bbox"] for each in coco["annotations"]}
    frames = []
    for image in sorted(coco["images"], key=lambda each: each["file_name"]):
        if image["file_name"].startswith(f"{kind}/") and image["id"] in boxes:
            x, y, width, height = boxes[image["id"]]
            box = Box(
                x / image["width"], y / image["height"], (x + width) / image["width"], (y + height) / image["height"]
            )
            frames += [FloorFrame(path, box) for path in folder.glob(f"*/{image['file_name']}")]
    return frames


def _third(items: Sequence[Item], part: Part) -> Sequence[Item]:
    return items[("test", "tuning", "training").index(part) :: 3]


def _folder(data: Path, name: str) -> Path:
    if not (data / name).is_dir():
        raise SoundrobotError(f"There is no {data / name}. docs/objects.md says what the data folder needs.")
    return data / name
