"""whisper-tiny.en with hassil, and PocketSphinx with the grammar, beside soundrobot on the same coffee orders."""

import re
import time
from collections.abc import Callable, Iterator
from typing import Any

import hassil
import numpy as np
import pocketsphinx
import transformers

from soundrobot.bench.run import Run
from soundrobot.bench.speech.sentences.coffee_orders import in_the_kitchen
from soundrobot.bench.speech.word_trials import Trials, spelt_out
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.datasets import picovoice
from soundrobot.graph.decoding import to_pcm
from soundrobot.scoring.figures import Figure, rate

_SNR_DB = 12
_AS_TYPED = {"8": "eight", "12": "twelve", "16": "sixteen", "20": "twenty", "oz": "ounce", "ounces": "ounce"}
Slots = dict[str, Any] | None


def measure(run: Run) -> Iterator[Figure]:
    vocabulary = picovoice.coffee_vocabulary(run.data)
    trials = Trials(run, spelt_out(run, vocabulary))
    match = _matcher(vocabulary)
    whisper = _whisper()
    sphinx = _sphinx(vocabulary)
    systems: dict[str, Callable[[Array], Slots]] = {
        "soundrobot": lambda scene: _only([sound.slots for sound in trials.heard_in(scene) if sound.command]),
        "whisper-tiny.en with hassil": lambda scene: match(whisper(scene)),
        "PocketSphinx with the grammar": lambda scene: match(sphinx(scene)),
    }
    scenes = list(in_the_kitchen(run, _SNR_DB))
    for name, system in systems.items():
        began_s = time.process_time()
        yield rate(f"{name}, at {_SNR_DB} dB", [system(scene) == order.slots for order, scene in scenes])
        spent_ms = 1000 * (time.process_time() - began_s) / len(scenes)
        yield Figure(f"{name}, CPU time an order", round(spent_ms), " ms", len(scenes))


def _only(found: list[dict[str, Any]]) -> Slots:
    return found[0] if len(found) == 1 else None


def _matcher(vocabulary: dict[str, Any]) -> Callable[[str], Slots]:
    sentences = {name: {"data": [{"sentences": sound["sentences"]}]} for name, sound in vocabulary["sounds"].items()}
    intents = hassil.Intents.from_dict({"language": "en", "intents": sentences, "lists": vocabulary["lists"]})

    def match(text: str) -> Slots:
        typed = " ".join(_AS_TYPED.get(word, word) for word in re.findall(r"\d+|[a-z']+", text.lower()))
        result = hassil.recognize(typed, intents)
        return {name: entity.value for name, entity in result.entities.items()} if result else None

    return match


def _whisper() -> Callable[[Array], str]:
    transformers.logging.set_verbosity_error()
    transcribe = transformers.pipeline("automatic-speech-recognition", "openai/whisper-tiny.en", device="cpu")
    return lambda scene: str(transcribe(scene[:, 0], generate_kwargs={"max_new_tokens": 40, "num_beams": 1})["text"])


def _sphinx(vocabulary: dict[str, Any]) -> Callable[[Array], str]:
    sentences = [sentence for sound in vocabulary["sounds"].values() for sentence in sound["sentences"]]
    rules = [f"public <order> = {' | '.join(re.sub(r'{(.*?):.*?}', _rule, each.lower()) for each in sentences)};"]
    rules += [f"<{name.lower()}> = {' | '.join(each['values'])};" for name, each in vocabulary["lists"].items()]
    decoder = pocketsphinx.Decoder(lm=None, samprate=SAMPLE_RATE, loglevel="FATAL", bestpath=False)
    if decoder.lookup_word("americano") is None:
        decoder.add_word("americano", "AH M EH R IH K AA N OW")
    decoder.add_jsgf_string("orders", "#JSGF V1.0; grammar orders; " + " ".join(rules))
    decoder.activate_search("orders")

    def transcribe(scene: Array) -> str:
        decoder.start_utt()
        decoder.process_raw(to_pcm(scene[:, 0] * np.float32(0.5 / np.abs(scene).max())).tobytes(), full_utt=True)
        decoder.end_utt()
        return str(decoder.hyp().hypstr) if decoder.hyp() else ""

    return transcribe


def _rule(match: re.Match[str]) -> str:
    return f"<{match[1]}>"
