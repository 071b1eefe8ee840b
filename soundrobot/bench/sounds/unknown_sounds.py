"""How often a name is given to what is none of the shipped model's classes, through all of `Hearing`."""

from collections.abc import Iterator

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_scenes import InRoom
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.datasets.event_sets import load_event_set
from soundrobot.datasets.picovoice import coffee_orders
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, rate

_TUNING_KINDS = 9
_URBAN_KINDS = ("car_horn", "gun_shot", "jackhammer")
_CLIPS_OF_A_KIND = 8  # As many as ESC-50's other kinds have here, so that each kind counts equally
_ORDERS = 40


def measure(run: Run) -> Iterator[Figure]:
    recognizer = load_recognizer(run.settings)

    def is_named(samples: Array) -> bool:
        sounds = Hearing(run.settings, recognizer=recognizer).listen([AudioBlock(samples, 0.0)])
        return any(sound.label in recognizer.untaught for sound in sounds)

    esc = load_event_set("esc50", run.data)
    kinds = sorted(set(esc.labels) - set(load_event_set("esc10", run.data).labels))
    kinds = kinds[:_TUNING_KINDS] if run.part == "tuning" else [*kinds[_TUNING_KINDS:], *_URBAN_KINDS]
    clips = [*esc.clips, *load_event_set("urbansound8k", run.data).clips]
    named: dict[str, list[bool]] = {}
    for kind in progress(kinds, "Unknown sounds"):
        chosen = run.some([clip for clip in clips if clip.label == kind], run.count or _CLIPS_OF_A_KIND)
        named[kind] = [is_named(np.pad(read_mono(clip.path), SAMPLE_RATE)[:, None]) for clip in chosen]
    yield rate("Clips of unknown kinds that are given a name", (each for kind in kinds for each in named[kind]))
    yield from (rate(f"Of them, {kind}", named[kind]) for kind in kinds if any(named[kind]))

    room = InRoom(run.data, run.part)
    rng = run.rng()
    orders = progress(run.some(coffee_orders(run.data, run.part), run.count or _ORDERS), "Speech in a room")
    yield rate(
        "Sentences outside the vocabulary, in a room, that are given a sound's name",
        (is_named(room(read_mono(order.path), rng)) for order in orders),
    )
