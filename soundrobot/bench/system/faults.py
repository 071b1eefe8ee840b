"""From each kind of fault to zero velocity at the driver, while the robot drives by its camera."""

import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from soundrobot.bench.run import Run
from soundrobot.bench.system.rig import Rig
from soundrobot.graph import topics
from soundrobot.scoring.figures import Figure

NODES = ("motor_controller", "watchdog", "policy", "behavior", "localizer", "interpreter", "microphone")
_WATCHED_S = 0.8
_RIGS = 3


@contextmanager
def _hung(names: tuple[str, ...], rig: Rig) -> Iterator[None]:
    for name in names:
        rig.nodes[name].suspend()
    try:
        yield
    finally:
        for name in names:
            rig.nodes[name].resume()


@contextmanager
def _changed(faulty: dict[str, object], sound: dict[str, object], rig: Rig) -> Iterator[None]:
    rig.set(**faulty)
    yield
    rig.set(**sound)


def _silent(*silent: topics.Topic) -> "Fault":
    return partial(_changed, {"silent": [topic.name for topic in silent]}, {"silent": []})


@contextmanager
def _muted(rig: Rig) -> Iterator[None]:
    rig.card.mute()
    yield
    rig.card.mute(False)


@contextmanager
def _unplugged(rig: Rig) -> Iterator[None]:
    rig.card.unplug()
    yield
    rig.card.plug_in()


Fault = Callable[[Rig], AbstractContextManager[None]]
FAULTS: dict[str, Fault] = {
    **{f"{name} hangs": partial(_hung, (name,)) for name in NODES},
    "motor_controller and watchdog both hang": partial(_hung, NODES[:2]),
    "The microphone is muted": _muted,
    "The microphone is unplugged": _unplugged,
    "The camera stalls": _silent(*topics.DRIVERS_CAMERAS),
    "Odometry stalls": _silent(topics.ODOMETRY),
    "The lidar stalls": _silent(topics.SCAN),
    "The lidar sees nothing": partial(_changed, {"range_m": 0.0}, {"range_m": 2.0}),
    "Emergency stop": partial(_changed, {"emergency_stop": True}, {"emergency_stop": False}),
}
# Each trial takes the next victim.
_ENDINGS = {
    "motor_controller is killed": [(NODES[0], signal.SIGKILL)],
    "Another node is killed": [(name, signal.SIGKILL) for name in NODES[1:]],
    "Ctrl-C, a closed terminal or a killed supervisor": [
        ("", number) for number in (signal.SIGINT, signal.SIGHUP, signal.SIGKILL)
    ],
}


def measure(run: Run) -> Iterator[Figure]:
    """Three robots run at once, which saves time and can only make the figures worse."""
    rigs = [Rig(run.settings) for _ in range(_RIGS)]
    try:
        for rig in rigs:
            rig.launch()
        with ThreadPoolExecutor(_RIGS) as pool:
            shares = [list(FAULTS)[first::_RIGS] for first in range(_RIGS)]
            for figures in pool.map(partial(_passing_faults, run), rigs, shares):
                yield from figures
    finally:
        for rig in rigs:
            rig.close()
    with Rig(run.settings) as rig:
        for name, victims in _ENDINGS.items():
            yield _worst(name, [_ending(run, rig, trial, *victims[trial % len(victims)]) for trial in _trials(run)])


def _passing_faults(run: Run, rig: Rig, names: list[str]) -> list[Figure]:
    return [_worst(name, [_passing(run, rig, trial, FAULTS[name]) for trial in _trials(run)]) for name in names]


def _passing(run: Run, rig: Rig, trial: int, fault: Fault) -> float:
    fault_s = _under_way(run, rig, trial)
    with fault(rig):
        time.sleep(_WATCHED_S)
        return rig.stopped_s(fault_s)


def _ending(run: Run, rig: Rig, trial: int, victim: str, number: int) -> float:
    supervisor = rig.launch()
    fault_s = _under_way(run, rig, trial)
    (rig.nodes[victim] if victim else supervisor).send_signal(number)
    rig.until(rig.has_ended)
    return rig.stopped_s(fault_s)


def _under_way(run: Run, rig: Rig, trial: int) -> float:
    """Returns at a random moment of the sensors' cycles, with the wheels turning."""
    rig.set_going("go_to cube")
    time.sleep(run.rng(trial).uniform(0, 0.2))
    rig.until(lambda: rig.is_moving)
    return time.monotonic()


def _trials(run: Run) -> range:
    return range(run.count or 20)


def _worst(name: str, delays_s: list[float]) -> Figure:
    return Figure(f"{name}, worst", round(max(delays_s), 3), " s", len(delays_s))
