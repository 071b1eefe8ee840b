"""The finder on its tuning data, for choosing a recipe's thresholds. These figures are not published."""

from collections.abc import Iterator

from soundrobot.bench.finding import pasted_objects
from soundrobot.bench.run import Run
from soundrobot.bodies.base import SHAPES
from soundrobot.datasets.pictures import real_shapes
from soundrobot.scoring.figures import Figure, rate
from soundrobot.vision.finder_model import load_finder_model
from soundrobot.vision.photos import read_photo
from soundrobot.vision.shapes import ShapeFinder


def measure(run: Run) -> Iterator[Figure]:
    yield from pasted_objects.measure(run, "tuning")
    finder = ShapeFinder(load_finder_model(run.settings.finder.model))
    seen = [
        (shapes, {each.name for each in finder.find(read_photo(path), SHAPES) if each.sure})
        for path, shapes in run.some(list(real_shapes(run.data).items()), run.count)
    ]
    yield rate("Real shapes found", (shape in found for shapes, found in seen for shape in shapes))
    yield rate("Pictures with a wrong shape", (bool(found - set(shapes)) for shapes, found in seen))
