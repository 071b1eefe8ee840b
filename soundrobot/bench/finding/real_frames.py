"""A real robot's frames from the floor of a lab: three plush toys, and small cubes. They trained and tuned nothing."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from soundrobot.bench.finding.keypoints import Keypoints
from soundrobot.bench.run import Run
from soundrobot.bodies.base import SHAPE_SIZE_M, SHAPES, load_base
from soundrobot.core.progress import progress
from soundrobot.core.types import Array
from soundrobot.datasets.pictures import CUBES, TOYS, FloorFrame, floor_frames
from soundrobot.scoring.figures import Figure, rate
from soundrobot.vision.finder import Box, Finder
from soundrobot.vision.finder_model import FinderModel, load_finder_model, resized
from soundrobot.vision.objects.finding import ObjectFinder
from soundrobot.vision.objects.learning import Study, learn, study
from soundrobot.vision.objects.stored import PHOTO_PIXELS
from soundrobot.vision.photos import read_photo
from soundrobot.vision.shapes import ShapeFinder

_PHOTOS = 5
_PHOTO_MARGIN = 1.6  # A crop's side, to the toy's
_TOY_WIDTHS = (0.08, 0.25)
_CUBE_AT_M = 0.8
_PEERS_FALSE = 0.02


@dataclass(frozen=True)
class _Frame:
    rgb: Array
    box: Box

    def is_at(self, x: float, y: float) -> bool:
        """Within the object's width, and no farther up or down than its height"""
        return self.box.left <= x <= self.box.right and abs(y - self.box.centre[1]) <= self.box.height

    def shows(self, finder: Finder, name: str, *, anywhere: bool = False) -> bool:
        sightings = finder.find(self.rgb, [name]) or ()
        return any(each.sure and (anywhere or self.is_at(*each.box.centre)) for each in sightings)


def measure(run: Run) -> Iterator[Figure]:
    cv2.setNumThreads(1)
    model = load_finder_model(run.settings.finder.model)
    listed = {kind: floor_frames(run.data, kind) for kind in (*TOYS, CUBES)}
    cubes = _read(run.some(listed[CUBES], run.count))
    later = {toy: listed[toy][len(listed[toy]) // 3 :] for toy in TOYS}
    sized = {toy: [each for each in later[toy] if _TOY_WIDTHS[0] <= each.box.width <= _TOY_WIDTHS[1]] for toy in TOYS}
    toys = {toy: _read(run.some(sized[toy], run.count)) for toy in TOYS}
    photos = {toy: _photos(listed[toy]) for toy in TOYS}

    began_s = time.process_time()
    studies = {toy: study(model, photos[toy]) for toy in TOYS}
    learnt = {toy: learn(model, studies[toy]) for toy in TOYS}
    yield Figure("Learning one object, CPU time", (time.process_time() - began_s) / len(TOYS), " s", len(TOYS))

    alone = {toy: ObjectFinder(model, {toy: learnt[toy]}) for toy in TOYS}
    began_s = time.process_time()
    hits = [frame.shows(alone[toy], toy) for toy in TOYS for frame in toys[toy]]
    yield Figure("One frame, CPU time", 1000 * (time.process_time() - began_s) / len(hits), " ms", len(hits))
    yield rate("Toys found", hits)
    yield rate("False frames", (frame.shows(alone[toy], toy, anywhere=True) for toy in TOYS for frame in cubes))

    together = ObjectFinder(model, learnt)
    named = [
        (toy, {each.name for each in together.find(frame.rgb, TOYS) if each.sure and frame.is_at(*each.box.centre)})
        for toy in TOYS
        for frame in progress(toys[toy], "Looking")
    ]
    yield rate("All three taught: found", (toy in names for toy, names in named))
    yield rate("All three taught: taken for another", (bool(names - {toy}) for toy, names in named))
    yield from _shapes(model, run.some([each for toy in TOYS for each in listed[toy]], run.count), listed[CUBES], run)
    for kind in ("SIFT", "ORB"):
        yield from _peer(kind, studies, toys, cubes)


def _shapes(model: FinderModel, toys: list[FloorFrame], cubes: list[FloorFrame], run: Run) -> Iterator[Figure]:
    finder = ShapeFinder(model)
    seen = [{each.name for each in finder.find(read_photo(frame.path), SHAPES) if each.sure} for frame in toys]
    yield rate("No shape, and it would drive to the one named", (shape in names for names in seen for shape in SHAPES))
    yield rate("No shape, and it would drive to any of the four", map(bool, seen))
    crops = filter(None, map(_at_the_manuals_size, run.some(cubes, run.count)))
    yield rate("Cubes found", (crop.shows(finder, "cube") for crop in crops))


def _peer(
    kind: str, studies: dict[str, list[Study]], toys: dict[str, list[_Frame]], cubes: list[_Frame]
) -> Iterator[Figure]:
    """It gets our cut-outs, and for each toy the best threshold that these very frames allow."""
    peer = Keypoints(kind)
    elsewhere = [peer.describe(frame.rgb) for frame in cubes]
    hits = []
    for toy in progress(TOYS, kind):
        photos = [peer.describe(each.photo, each.mask) for each in studies[toy]]
        chance = sorted((peer.best(photos, frame)[0] for frame in elsewhere), reverse=True)
        for frame in toys[toy]:
            inliers, middle = peer.best(photos, peer.describe(frame.rgb))
            enough = inliers > chance[int(_PEERS_FALSE * len(chance))]
            hits.append(enough and frame.is_at(*(middle / frame.rgb.shape[1::-1]).tolist()))
    yield rate(f"{kind}: toys found, at 2% false frames", hits)


def _read(frames: Sequence[FloorFrame]) -> list[_Frame]:
    return [_Frame(read_photo(frame.path), frame.box) for frame in frames]


def _photos(frames: Sequence[FloorFrame]) -> list[Array]:
    """Evenly spaced through the first third"""
    photos = []
    for number in np.linspace(0, len(frames) // 3 - 1, _PHOTOS).astype(int):
        whole = _Frame(read_photo(frames[number].path, 1280), frames[number].box)
        side = _PHOTO_MARGIN * max(whole.box.width * whole.rgb.shape[1], whole.box.height * whole.rgb.shape[0])
        side = min(side, whole.rgb.shape[0])
        photos.append(resized(_crop(whole, side, side).rgb, PHOTO_PIXELS, PHOTO_PIXELS))
    return photos


def _at_the_manuals_size(frame: FloorFrame) -> _Frame | None:
    """A crop in which the cube looks 0.16 m wide at 0.8 m. None if it is too near for that."""
    whole = _Frame(read_photo(frame.path, 1280), frame.box)
    share = SHAPE_SIZE_M / _CUBE_AT_M / (2 * math.tan(math.radians(load_base().camera.width_deg) / 2))
    width = frame.box.width * whole.rgb.shape[1] / share
    return _crop(whole, width, 0.75 * width) if 0.75 * width <= whole.rgb.shape[0] else None


def _crop(frame: _Frame, width: float, height: float) -> _Frame:
    """About the object, as far as the frame's edges allow"""
    whole = np.array(frame.rgb.shape[1::-1])
    size = np.array([width, height], int)
    corner = np.clip(np.array(frame.box.centre) * whole - size / 2, 0, whole - size).astype(int)
    box = (np.reshape(frame.box, (2, 2)) * whole - corner) / size
    rgb = frame.rgb[corner[1] :, corner[0] :][: size[1], : size[0]]
    return _Frame(np.ascontiguousarray(rgb), Box(*box.ravel().tolist()))
