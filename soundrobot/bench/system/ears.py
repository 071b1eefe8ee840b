"""What hearing alone costs, and how long ROS adds to its answers. `--count` is the seconds of talk."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
import soundfile

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import read_mono
from soundrobot.audio.framing import CHUNK_SAMPLES
from soundrobot.bench.run import Run
from soundrobot.core import paths
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets.librispeech import utterances
from soundrobot.graph.layout import ONE_THREAD, NodeSpec, on_this_machine
from soundrobot.graph.processes.namespaces import claim_namespace
from soundrobot.runtime.hearing import Hearing
from soundrobot.scoring.figures import Figure

_ARRAY = {"microphones_m": load_array("respeaker").microphones_m}
_WORDS = ("house", "dog", "stop", "marvin", "tree", "bird", "cube", "cone")
_SOUND_M_S = 343.0


def measure(run: Run) -> Iterator[Figure]:
    seconds = run.count or 60
    talk = np.concatenate([read_mono(path) for path in run.some(utterances(run.data, test=True), 10)])
    words = [read_mono(paths.find(word, "word", "resource/sounds", ".flac")) for word in _WORDS]
    spaced = [np.pad(word, (SAMPLE_RATE, SAMPLE_RATE // 2)) for word in words]
    samples = _at_the_array(np.concatenate([np.resize(talk, samples_in(seconds)), *spaced, np.zeros(SAMPLE_RATE)]), run)
    namespace = claim_namespace("ears")
    environment = {**os.environ, **ONE_THREAD, **on_this_machine()}
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(audio := Path(folder, "audio.wav"), samples, SAMPLE_RATE)
        (config := Path(folder, "settings.yaml")).write_text(
            json.dumps({"array": _ARRAY, "microphone": {"topic": "mic"}})
        )
        robot = [
            sys.executable,
            "-m",
            "soundrobot",
            "robot",
            "--robot=ears",
            f"--namespace={namespace}",
            f"--config={config}",
        ]
        user = NodeSpec("simulated.audio_driver", {"microphone.files": [str(audio)]}).command(namespace)
        with (
            subprocess.Popen(robot, env=environment, stdout=subprocess.DEVNULL) as ears,
            subprocess.Popen(user, env=environment, stdout=subprocess.PIPE, text=True) as driver,
        ):
            try:
                lines = iter(driver.stdout or ())
                next(lines)
                processes = [psutil.Process(ears.pid), *psutil.Process(ears.pid).children()]
                before_s = _used_s(processes)
                time.sleep(seconds)
                share = (_used_s(processes) - before_s) / seconds
                memory_mb = sum(process.memory_full_info().pss for process in processes) / 1e6
                resident_mb = sum(process.memory_info().rss for process in processes) / 1e6
                arrivals = [json.loads(line) for line in lines]
            finally:
                ears.terminate()
                driver.terminate()
        recorded = soundfile.read(audio, dtype="float32")[0]
    yield Figure("CPU, four microphones, in talk", round(100 * share, 1), "% of a core", seconds)
    yield Figure("Memory (PSS)", round(memory_mb), " MB", len(processes))
    yield Figure("Memory (RSS)", round(resident_mb), " MB", len(processes))
    added_ms = [
        1000 * (arrived_s - decided_s)
        for start_s, decided_s in _decisions(recorded, run)
        for heard_s, arrived_s in arrivals
        if abs(heard_s - start_s) < 0.03
    ]
    for name, value in (("median", np.median(added_ms)), ("worst", max(added_ms))):
        yield Figure(
            f"Added from a user's topic to their subscriber, {name}", round(float(value)), " ms", len(added_ms)
        )


def _at_the_array(voice: Array, run: Run) -> Array:
    """From straight ahead, over each microphone's own noise"""
    leads_s = np.array(_ARRAY["microphones_m"])[:, 0] / _SOUND_M_S
    turns = np.outer(np.fft.rfftfreq(len(voice), 1 / SAMPLE_RATE), leads_s)
    heard = np.fft.irfft(np.fft.rfft(voice)[:, None] * np.exp(2j * np.pi * turns), axis=0)
    noisy: Array = 0.5 * heard + run.rng().normal(0, 1e-3, heard.shape)
    return noisy


def _decisions(samples: Array, run: Run) -> Iterator[tuple[float, float]]:
    """With no ROS: each named sound's start, and when `Hearing` would give it if it had each block as that ended."""
    hearing = Hearing(run.settings, load_array(json.dumps(_ARRAY)))
    for block in AudioBlock(samples, 0.0).split(CHUNK_SAMPLES):
        began_s = time.process_time()
        sounds = hearing.on_audio(block)
        yield from ((each.start_s, block.end_s + time.process_time() - began_s) for each in sounds if each.label)


def _used_s(processes: list[psutil.Process]) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in processes))
