"""The console beside the real robot's graph, with one page in Chromium. `--count` is the minutes of watching."""

import itertools
import shutil
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from soundrobot.audio.files import read_mono
from soundrobot.bench.run import Run
from soundrobot.bench.system.footprint import cpu_share
from soundrobot.bench.system.rig import Rig
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import samples_in
from soundrobot.scoring.figures import Figure

_ADDRESS = "The console is at "
_STOPS = 10
_CPU_S = 15
_PAUSE_S = 1.0
_MEMORY_FROM_MINUTES = (1, 5)  # By the second, the list of what was heard is full.
_NOTE_THE_TIMES = """
  window.shown = [];
  link.on("sound", () => requestAnimationFrame(() => shown.push(Date.now() / 1000)));
  addEventListener("click", event => { window.clicked = (Date.now() - performance.now() + event.timeStamp) / 1000; });
"""


def measure(run: Run) -> Iterator[Figure]:
    if not (chromium := shutil.which("chromium")):
        raise SoundrobotError("This benchmark needs a browser: apt install chromium.")
    with Rig(run.settings) as rig, sync_playwright() as playwright:
        rig.launch("--console", "--console-port=0")
        node = rig.nodes["console"]
        yield cpu_share("The node's CPU, with no viewer", [node], _CPU_S, lambda: None)
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page()
        page.goto(next(line for _, line in rig.lines if line.startswith(_ADDRESS)).removeprefix(_ADDRESS))
        page.locator("#camera").wait_for()
        page.evaluate(f"() => {{ {_NOTE_THE_TIMES} }}")
        yield cpu_share("The node's CPU, with one viewer", [node], _CPU_S, lambda: None)
        yield from _delays("From the stop button to zero velocity", [_stop(rig, page) for _ in range(_STOPS)])
        yield from _watch(rig, page, run.count or 60)


def _stop(rig: Rig, page: Any) -> float:
    rig.set_going("turn 360")
    page.click("#stop")
    rig.until(lambda: not rig.is_moving)
    return rig.stopped_s(_steady_s(page.evaluate("clicked")))


def _watch(rig: Rig, page: Any, minutes: int) -> Iterator[Figure]:
    """An event's time is when it reaches the stand-in for the drivers, and the page's is its next frame."""
    words = [read_mono(paths.find(word, "word", "resource/sounds", ".flac")) for word in ("zero", "stop", "cat")]
    clips = itertools.cycle(np.pad(word, samples_in(_PAUSE_S)) for word in words)
    page.evaluate("shown.length = 0")
    began_s = time.monotonic()
    memory_b = []
    for minute in range(1, minutes + 1):
        while time.monotonic() - began_s < 60 * minute:
            rig.card.play(next(clips))
        memory_b.append((_private_b(rig.nodes["console"]), _page_b(page)))
    events_s = np.array([at_s for at_s, _ in rig.seen["sound/events"] if at_s > began_s])
    shown_s = np.array([_steady_s(each) for each in page.evaluate("shown")])
    yield Figure("Events that the page did not show", len(events_s) - len(shown_s), "", len(events_s))
    yield from _delays("From a sound's event to the page", shown_s - events_s[: len(shown_s)])
    for start in (minute for minute in _MEMORY_FROM_MINUTES if minute < minutes):
        for name, growth in zip(("node", "page"), np.divide(memory_b[-1], memory_b[start - 1]) - 1, strict=True):
            title = f"Growth of the {name}'s private memory since minute {start}"
            yield Figure(title, round(100 * growth, 1), "%", minutes)


def _page_b(page: Any) -> int:
    page.request_gc()
    processes = page.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return max(_private_b(psutil.Process(each["id"])) for each in processes if each["type"] == "renderer")


def _private_b(process: psutil.Process) -> int:
    return int(process.memory_info().rss - process.memory_info().shared)


def _steady_s(time_of_day_s: float) -> float:
    return time_of_day_s - time.time() + time.monotonic()


def _delays(name: str, delays_s: Any) -> Iterator[Figure]:
    for which, delay_s in (("median", np.median(delays_s)), ("worst", np.max(delays_s))):
        yield Figure(f"{name}, {which}", round(1000 * delay_s), " ms", len(delays_s))
