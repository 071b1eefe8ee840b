"""What `soundrobot robot` costs: time to start, CPU and memory. `--count` is the seconds of each phase."""

import threading
import time
from collections.abc import Callable, Iterator

import numpy as np
import psutil

from soundrobot.audio.files import read_mono
from soundrobot.bench.run import Run
from soundrobot.bench.system.rig import Rig
from soundrobot.core.types import samples_in
from soundrobot.datasets.librispeech import utterances
from soundrobot.scoring.figures import Figure

_LAUNCHES = 3


def measure(run: Run) -> Iterator[Figure]:
    seconds = run.count or 20
    talk = np.concatenate([read_mono(path) for path in run.some(utterances(run.data, test=True), 10)])
    with Rig(run.settings) as rig:
        launches_s = []
        for left in reversed(range(min(_LAUNCHES, seconds))):
            supervisor = rig.launch()
            launches_s.append((rig.listening_s - rig.launched_s, rig.connected_s - rig.launched_s))
            if left:
                supervisor.terminate()
                supervisor.wait()
        for state, worst_s in zip(("listening", "connected drivers"), np.max(launches_s, axis=0), strict=True):
            yield Figure(f"From launch to {state}, worst", round(float(worst_s), 2), " s", len(launches_s))
        processes = [psutil.Process(supervisor.pid), *rig.nodes.values()]
        time.sleep(2)
        yield cpu_share("CPU, listening in a quiet room", processes, seconds, lambda: None)
        talker = threading.Thread(target=rig.card.play, args=[np.resize(talk, samples_in(seconds))])
        talker.start()
        yield cpu_share("CPU, listening to talk", processes, seconds, lambda: None)
        talker.join()
        rig.set_going("go_to cube")
        yield cpu_share("CPU, driving by the camera", processes, seconds, lambda: rig.set_going("go_to cube"))
        memory_mb = sum(process.memory_full_info().pss for process in processes) / 1e6
        yield Figure("Memory (PSS)", round(memory_mb), " MB", len(processes))


def cpu_share(name: str, processes: list[psutil.Process], seconds: int, now_and_then: Callable[[], None]) -> Figure:
    def used_s() -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in processes))

    began_s = time.monotonic()
    before_s = used_s()
    while (left_s := began_s + seconds - time.monotonic()) > 0:
        now_and_then()
        time.sleep(min(3.0, left_s))
    return Figure(name, round(100 * (used_s() - before_s) / (time.monotonic() - began_s), 1), "% of a core", seconds)
