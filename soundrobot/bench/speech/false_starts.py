"""Commands and wake words heard in talk, music, noise and everyday sounds, where none was given.

`--count` is the number of files. One pass serves for all: the robot waits for the wake word, and what it would have
done without is in each sound's label.
"""

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from soundrobot.audio.files import audio_in, file_blocks
from soundrobot.bench.run import Run
from soundrobot.bench.speech.sentences.wake_words import with_every_wake_word
from soundrobot.bench.speech.word_trials import spelt_out
from soundrobot.core.commands import STOP
from soundrobot.core.progress import progress
from soundrobot.core.records import Sound
from soundrobot.datasets import librispeech, speech_corpora
from soundrobot.datasets.esc50 import everyday_sounds
from soundrobot.datasets.noise import noise_files
from soundrobot.recognition.known_sounds import USUAL_WAKE_WORD, Vocabulary
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, per_hour

_WAKES = "False wakes, by any of seven wake words"
_OWN_WAKES = f"False wakes by '{USUAL_WAKE_WORD}'"
_OBEYED = "Commands obeyed falsely behind the wake word"
_STARTS = "False starts, if no wake word were needed"
_STOPS = "False stops"


def measure(run: Run) -> Iterator[Figure]:
    gated = run.settings.recognizer.model_copy(update={"wake_to_move": True})
    vocabulary = spelt_out(run, with_every_wake_word(run))
    settings = run.settings.model_copy(update={"vocabulary": vocabulary, "recognizer": gated})
    recognizer = load_recognizer(settings)
    wake_word = recognizer.vocabulary.wake_word
    keywords = ("stop", *(wake_word.phrases if wake_word else ()))
    files = [path for path, text in recordings(run).items() if not any(word in text.lower() for word in keywords)]
    counts: Counter[str] = Counter()
    hours = 0.0
    began_s = time.process_time()
    for path in progress(run.some(files, run.count), "Listening"):
        hearing = Hearing(settings, recognizer=recognizer)
        for sound in hearing.listen(file_blocks(path, None)):
            counts.update(_mistakes(sound, recognizer.vocabulary))
        hours += hearing.heard_until_s / 3600
    for name in (_WAKES, _OWN_WAKES, _OBEYED, _STARTS, _STOPS):
        yield per_hour(name, counts[name], hours)
    yield Figure(
        "Share of a core, with decoding the files", round((time.process_time() - began_s) / hours / 36, 1), "%", 1
    )


def recordings(run: Run) -> dict[Path, str]:
    """Each with its transcript, if it has one. The two large corpora only add hours, so they may be absent."""
    data = run.data
    optional = {"speechocean762": speech_corpora.speechocean, "common_voice": speech_corpora.common_voice}
    present = [corpus for folder, corpus in optional.items() if (data / folder).exists()]
    texts = {each.path: each.text for corpus in present for each in corpus(data, run.part)}
    texts |= dict.fromkeys(everyday_sounds(data, run.part), "")
    if run.part == "tuning":
        return texts | dict.fromkeys(speech_corpora.more_readers(data, "tuning"), "")
    texts |= {path: " ".join(librispeech.transcript(path)) for path in librispeech.utterances(data, test=True)}
    return texts | dict.fromkeys([*audio_in(data / "music"), *noise_files(data, test=True)], "")


def _mistakes(sound: Sound, vocabulary: Vocabulary) -> Iterator[str]:
    known = next((each for each in vocabulary if each.label == sound.label), None)
    if known is None:
        return
    by_its_name = USUAL_WAKE_WORD in (sound.text or "")
    if sound.command == STOP:
        yield _STOPS
    elif known.wakes:
        yield from [_WAKES, *[_OWN_WAKES] * by_its_name, *[_OBEYED] * (by_its_name and sound.command is not None)]
    else:
        yield from [_STARTS, *[_OBEYED] * (sound.command is not None)]
