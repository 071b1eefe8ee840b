"""A picture of everyday sounds against time: the waveform, the marked events, and each class's activation."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from soundrobot.core.outputs import written_whole
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.core.types import Array, samples_in
from soundrobot.evaluation.columns import Columns
from soundrobot.evaluation.map_plot import check_plot_name
from soundrobot.recognition.sounds.event_model import FRAME_S
from soundrobot.recognition.sounds.marking import Frame

_MOST_COLUMNS = 2400
_MOST_MARKS = 200
_WAVE_COLUMN_S = 0.01


class EventPlot:
    def __init__(self, path: Path, labels: Sequence[str]) -> None:
        check_plot_name(path)
        self._path = path
        self._labels = list(labels)
        self._wave = Columns(_WAVE_COLUMN_S, _MOST_COLUMNS)
        self._activations = Columns(FRAME_S, _MOST_COLUMNS)
        self._marks: list[Sound] = []

    def add_audio(self, block: AudioBlock) -> None:
        for part in block.split(samples_in(self._wave.column_s)):
            self._wave.add((part.start_s + part.end_s) / 2, np.array([part.samples.max(), -part.samples.min()]))

    def add_frame(self, frame: Frame) -> None:
        self._activations.add(frame.start_s + FRAME_S / 2, frame.probabilities[:-1])

    def add_sound(self, sound: Sound) -> None:
        if sound.label and len(self._marks) < _MOST_MARKS:
            self._marks.append(sound)

    def save(self) -> None:
        rows = len(self._labels)
        figure = Figure(figsize=(10, 2.8 + 0.28 * rows), dpi=110, layout="constrained")
        wave, classes = figure.subplots(2, sharex=True, gridspec_kw={"height_ratios": [2.2, 0.28 * rows]})
        colours = {label: colormaps["tab10"](number % 10) for number, label in enumerate(self._labels)}
        highest, lowest = self._wave.picture(2)
        wave.fill_between(_middles_s(self._wave, len(highest)), -lowest, highest, color="0.35", linewidth=0)
        for number, sound in enumerate(self._marks):
            wave.axvspan(sound.start_s, sound.end_s, color=colours.get(str(sound.label), "0.6"), alpha=0.25)
            where = wave.get_xaxis_transform()
            wave.text(
                sound.start_s, 1.02 + 0.08 * (number % 3), sound.label, transform=where, fontsize=9, parse_math=False
            )
        for row, (label, shares) in enumerate(zip(self._labels, self._activations.picture(rows), strict=True)):
            middles_s = _middles_s(self._activations, len(shares))
            classes.fill_between(middles_s, -row, 0.9 * shares - row, step="mid", color=colours[label], linewidth=0.6)
        wave.set(ylabel="Waveform", xlim=(0, max(self._wave.duration_s, FRAME_S)))
        classes.set(xlabel="Time (s)", ylabel="Probability, 0 to 1", ylim=(0.8 - rows, 1))
        classes.set_yticks(0.4 - np.arange(rows), self._labels, parse_math=False)
        with written_whole(self._path) as draft:
            figure.savefig(draft)


def _middles_s(columns: Columns, count: int) -> Array:
    return (np.arange(count) + 0.5) * columns.column_s
