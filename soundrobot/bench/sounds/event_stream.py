"""The shipped model of everyday sounds, through all of `Hearing`: what it names, what it leaves, and what it costs."""

import time
from collections.abc import Iterator

import numpy as np

from soundrobot.audio.files import audio_in, read_mono
from soundrobot.audio.framing import CHUNK_SAMPLES, Framer
from soundrobot.audio.levels import noise_at, rms
from soundrobot.bench.run import Run
from soundrobot.bench.sounds.restaurant import Restaurant
from soundrobot.bench.speech.word_scenes import OverMotors, with_its_own_floor
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets import librispeech
from soundrobot.datasets.event_sets import load_event_set
from soundrobot.datasets.noise import RESTAURANT, held_out_noise
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.recognition.sounds.event_stream import EventStream
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, per_hour, rate
from soundrobot.scoring.frames import event_f1
from soundrobot.scoring.labels import Truth


def measure(run: Run) -> Iterator[Figure]:
    recognizer = load_recognizer(run.settings)
    rng = run.rng()
    if not recognizer.everyday:
        raise SoundrobotError("`recognizer.events.enabled` is false, so there is nothing to measure.")

    def heard(samples: Array) -> list[Sound]:
        return list(Hearing(run.settings, recognizer=recognizer).listen([AudioBlock(samples[:, None], 0.0)]))

    def events(samples: Array) -> list[Truth]:
        return [
            Truth(each.start_s, each.end_s, each.label) for each in heard(samples) if each.label in recognizer.untaught
        ]

    clips = load_event_set("esc10", run.data).split(5)[1]
    restaurant = Restaurant(run.data, clips)
    scenes = (restaurant.audible_scene(10, run.rng(number)) for number in progress(range(run.count or 160), "Scenes"))
    yield event_f1(
        "Audible scenes of fold 5 at 10 dB, event F1", [(each.truths, events(each.samples)) for each in scenes]
    )

    speech = [read_mono(path) for path in run.some(librispeech.utterances(run.data, test=True), run.count)]
    streams = {
        "running speech": speech,
        "music": [read_mono(path) for path in audio_in(run.data / "music")],
        "the restaurant": [read_mono(held_out_noise(run.data, RESTAURANT))],
        "the hiss and hum of home recordings": [
            np.tile(with_its_own_floor(read_mono(path), rng)[-SAMPLE_RATE:], 5)
            for path in run.unheard_words(run.count or 120)
        ],
    }
    for name, recordings in streams.items():
        count = sum(len(events(each)) for each in progress(recordings, name))
        yield per_hour(f"Events in {name}", count, sum(map(len, recordings)) / SAMPLE_RATE / 3600)

    robot = OverMotors(run.data)
    motors = (np.pad(robot.noise(samples_in(5), rng), samples_in(2)) for _ in range(run.count or 30))
    drives = (each + noise_at(rng.normal(size=len(each)), 20, rms(each)) for each in motors)
    yield rate("Five seconds of motor noise that are given a name", (bool(events(each)) for each in drives))
    dogs = (with_its_own_floor(read_mono(path), rng) for path in SpeechCommands(run.data).unheard("dog"))
    yield rate("The word 'dog' taken for an event", (bool(events(each)) for each in dogs))
    barks = (np.pad(read_mono(clip.path), SAMPLE_RATE) for clip in clips if clip.label == "dog_bark")
    yield rate("Barks that give a command", (any(sound.command for sound in heard(each)) for each in barks))
    yield from _costs(run, recognizer, np.concatenate(speech)[: samples_in(120)])


def _costs(run: Run, recognizer: Recognizer, speech: Array) -> Iterator[Figure]:
    assert recognizer.models.events is not None
    audio = AudioBlock(np.column_stack([speech, speech]), 0.0)
    stream = EventStream(recognizer.models.events, recognizer.settings.events, 0.0, lambda _: None)
    chunks = list(Framer.for_levels().push(audio))
    hearing = Hearing(run.settings, recognizer=recognizer)
    work: dict[str, Iterator[object]] = {
        "Marking events": map(stream.update, chunks),
        "The whole interpreter": map(hearing.on_audio, audio.split(CHUNK_SAMPLES)),
    }
    for name, steps in work.items():
        began_s = time.process_time()
        done = len(list(steps))
        share = round(100 * (time.process_time() - began_s) / audio.end_s, 2)
        yield Figure(f"{name}, share of a core in stereo speech", share, "%", done)
