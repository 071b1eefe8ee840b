"""`come`, from a standing talker at each of 72 bearings, on an open floor."""

import tempfile
from collections.abc import Iterator

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.bench.bearings.scenes import error_deg
from soundrobot.bench.driving.course import Course
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim.episodes import run_spoken
from soundrobot.sim.scenery import layouts


def measure(run: Run) -> Iterator[Figure]:
    """Speech Commands has no `come`, so unheard people say `go`, which this vocabulary binds to it."""
    clips = run.some(SpeechCommands(run.data).unheard("go"), None)
    azimuths_rad = run.some(np.radians(np.arange(0.0, 360, 5)).tolist(), run.count)
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as vocabulary:
        print("sounds: {go: {words: [go], command: come}}", file=vocabulary, flush=True)
        for case, array, calls in (
            ("Four microphones, one call", "respeaker", 1),
            ("Two, up to three calls", "stereo", 3),
        ):
            arrived = []
            strayed = []
            for number, azimuth_rad in enumerate(progress(azimuths_rad, case)):
                rng = run.rng(number)
                room = run.settings.sim.room.model_copy(update={"talker_height_m": rng.uniform(1.2, 1.8)})
                sim = run.settings.sim.model_copy(update={"room": room})
                with Course(
                    run.settings.model_copy(update={"array": array, "vocabulary": vocabulary.name, "sim": sim})
                ) as course:
                    simulation, agent = course.episode(_crowd(azimuth_rad, rng), rng)
                    scores = (
                        run_spoken(simulation, agent, [read_mono(clips[number % len(clips)])], sim)[0]
                        for _ in range(calls)
                    )
                    arrived.append(any(score.reached == "talker" for score in scores))
                    end = simulation.world.pose
                strayed.append(end.range_m > 0.15 and error_deg(end.bearing_rad, azimuth_rad) > 30)
            yield rate(f"{case}: arrivals", arrived)
            yield rate(f"{case}: drives the wrong way", strayed)


def _crowd(azimuth_rad: float, rng: np.random.Generator) -> layouts.Layout:
    """Silent people stand opposite the talker and at the mirror bearing, so that there is a wrong way to drive."""
    layout = layouts.open_floor()
    for other_rad in (azimuth_rad + np.pi, np.pi - azimuth_rad):
        if error_deg(other_rad, azimuth_rad) >= 45:
            layout = layout.with_talker(other_rad, rng.uniform(1.2, 2.5))
    return layout.with_talker(azimuth_rad, rng.uniform(0.9, 3))
