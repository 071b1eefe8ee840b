"""DreamBooth's objects, each taught from all its photographs but one, and that one pasted into real rooms."""

from collections.abc import Iterator

import numpy as np

from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.core.types import Array
from soundrobot.datasets.pictures import Part, photographed_objects, rooms
from soundrobot.scoring.figures import Figure, rate
from soundrobot.vision.finder_model import load_finder_model, resized
from soundrobot.vision.objects.cutting import cut_out, find_masks
from soundrobot.vision.objects.finding import ObjectFinder
from soundrobot.vision.objects.learning import learn, study
from soundrobot.vision.objects.pasting import HEIGHT, WIDTH, paste, relit
from soundrobot.vision.objects.stored import PHOTO_PIXELS
from soundrobot.vision.photos import read_photo

_SIZES = (0.08, 0.25)  # Of the picture's width
_ROOMS_AN_OBJECT = 50


def measure(run: Run, part: Part = "test") -> Iterator[Figure]:
    model = load_finder_model(run.settings.finder.model)
    rng = run.rng()
    files = rooms(run.data, part)
    there: list[float] = []
    absent: list[float] = []
    for name, paths in progress(photographed_objects(run.data, part).items(), "Pasting"):
        photos = [read_photo(path, PHOTO_PIXELS) for path in paths]
        held = int(rng.integers(len(photos)))
        cutout = cut_out(photos[held], find_masks(photos, model.patches)[held])
        finder = ObjectFinder(model, {name: learn(model, study(model, photos[:held] + photos[held + 1 :]))})
        for number in rng.choice(len(files), run.count or _ROOMS_AN_OBJECT):
            room = _view(read_photo(files[number]), rng)
            absent.append(max((each.score for each in finder.find(room, [name])), default=0.0))
            box = paste(room, relit(cutout, rng), WIDTH * rng.uniform(*_SIZES), [], rng)
            assert box
            there.append(
                max((each.score for each in finder.find(room, [name]) if box.overlap(each.box) > 0.25), default=0)
            )
    yield rate("Found, as shipped", (score > 0.5 for score in there))
    yield rate("False frames, as shipped", (score > 0.5 for score in absent))
    yield rate("Found, at 1% false frames", (np.array(there) > np.quantile(absent, 0.99)).tolist())


def _view(room: Array, rng: np.random.Generator) -> Array:
    """The largest part of it that is four by three"""
    height = min(room.shape[0], room.shape[1] * HEIGHT // WIDTH)
    width = height * WIDTH // HEIGHT
    left = rng.integers(room.shape[1] - width + 1)
    return resized(room[-height:, left : left + width], WIDTH, HEIGHT)
