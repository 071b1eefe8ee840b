"""`evaluate` on long bags of stereo speech and odometry, as whole processes: speed, memory and the report's size."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.typesys import Stores, get_typestore

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import read_mono
from soundrobot.audio.framing import CHUNK_S, CHUNK_SAMPLES
from soundrobot.bags.writing import BagWriter
from soundrobot.bench.run import Run
from soundrobot.bench.system.processes import SOUNDROBOT, Cost, cost_of
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock
from soundrobot.datasets import librispeech
from soundrobot.graph import topics
from soundrobot.scoring.figures import Figure


def measure(run: Run) -> Iterator[Figure]:
    minutes = run.count or 60
    with tempfile.TemporaryDirectory() as scratch:
        long, short, shown = (_bag(run, Path(scratch) / f"bag{part}", 60 * minutes / part) for part in (1, 10, 6))
        (long_cpu_s, long_peak) = _evaluate(long)
        (_, short_peak) = _evaluate(short)
        _evaluate(shown, f"--report={scratch}/report.html")
        yield Figure(f"Speed on {minutes} minutes", round(60 * minutes / long_cpu_s, 1), " times real time", 1)
        yield Figure("Peak memory, against a bag a tenth as long", round(long_peak / short_peak, 3), " times", 1)
        yield Figure(
            f"Report of {minutes / 6:.3g} minutes",
            round(Path(scratch, "report.html").stat().st_size / 1e6, 2),
            " MB",
            1,
        )


def _bag(run: Run, path: Path, duration_s: float) -> Path:
    """Talk that never stops is the most work, as the encoder looks for `stop` all through it."""
    speech = np.concatenate([read_mono(file) for file in run.some(librispeech.utterances(run.data, test=True), 20)])
    types = get_typestore(Stores.ROS2_JAZZY)
    rng = run.rng()
    # An all-zero message, which then gets a stamp and a unit quaternion
    odometry: Any = types.deserialize_cdr(
        b"\0\1\0\0" + bytes(8) + b"\1\0\0\0\0\0\0\0" * 2 + bytes(680), topics.ODOMETRY.type
    )
    odometry.pose.pose.orientation.w = 1.0
    with BagWriter(path, "/") as bag:
        bag.write_record(topics.ARRAY, 0.0, load_array("stereo"))
        for number in progress(range(round(duration_s / CHUNK_S)), "Writing a bag"):
            places = number * CHUNK_SAMPLES + np.arange(CHUNK_SAMPLES)[:, None] + np.array([4, 0])
            block = AudioBlock(speech.take(places, mode="wrap") + rng.normal(0, 0.002, places.shape), number * CHUNK_S)
            bag.write_audio(block)
            odometry.header.stamp.sec, odometry.header.stamp.nanosec = divmod(round(block.end_s * 1e9), 10**9)
            bag.write(
                topics.ODOMETRY, round(block.end_s * 1e9), bytes(types.serialize_cdr(odometry, topics.ODOMETRY.type))
            )
    return path


def _evaluate(bag: Path, *options: str) -> Cost:
    return cost_of(*SOUNDROBOT, "evaluate", bag, *options)
