"""A picture of the sound map against time."""

import math
from pathlib import Path

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import written_whole
from soundrobot.core.records import Sound
from soundrobot.core.types import Array
from soundrobot.evaluation.columns import Columns
from soundrobot.graph.processes.checks import check_writable

_MOST_COLUMNS = 2400
_MOST_MARKS = 200


def check_plot_name(path: Path) -> None:
    if path.suffix.lower()[1:] not in FigureCanvasBase.get_supported_filetypes():
        raise SoundrobotError(f"Cannot write the plot {path}: its name must end in .png, .svg or .pdf.")
    check_writable(path)


class MapPlot:
    def __init__(self, path: Path) -> None:
        check_plot_name(path)
        self._path = path
        self._columns = Columns(0.1, _MOST_COLUMNS)
        self._marks: list[Sound] = []

    def add_map(self, time_s: float, posterior: Array) -> None:
        self._columns.add(time_s, posterior)

    def add_sound(self, sound: Sound) -> None:
        if sound.bearing and len(self._marks) < _MOST_MARKS:
            self._marks.append(sound)

    def save(self) -> None:
        figure = Figure(figsize=(9, 4), dpi=110, layout="constrained")
        axes = figure.subplots()
        columns = np.roll(self._columns.picture(360), 180, axis=0)
        extent = (0.0, columns.shape[1] * self._columns.column_s, -180.5, 179.5)
        image = axes.imshow(
            columns.clip(1e-3), "magma", LogNorm(1e-3, 0.2), aspect="auto", origin="lower", extent=extent
        )
        for sound in self._marks:
            assert sound.bearing is not None
            degrees = math.degrees(sound.bearing.world_rad)
            axes.plot([sound.start_s, sound.end_s], [degrees] * 2, color="cyan", linewidth=2)
            axes.annotate(
                sound.label or "",
                (sound.start_s, degrees),
                (0, 8),
                textcoords="offset points",
                color="cyan",
                parse_math=False,
            )
        axes.set(xlabel="Time (s)", ylabel="Bearing in the world (°, left is positive)", yticks=range(-180, 181, 45))
        figure.colorbar(image, label="Probability of each degree")
        with written_whole(self._path) as draft:
            figure.savefig(draft)
