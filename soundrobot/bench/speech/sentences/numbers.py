"""AN4: "enter" with a number, and strings of digits. Its spelt words and dates must be refused."""

import json
from collections.abc import Iterator

from soundrobot.audio.files import read_mono
from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_trials import Trials
from soundrobot.core.progress import progress
from soundrobot.core.records import Sound
from soundrobot.datasets.speech_corpora import Transcribed, an4
from soundrobot.scoring.figures import Figure, rate

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MOST_DIGITS = 11
_MONTHS = "january february march april may june july august september october november december"
VOCABULARY = json.dumps(
    {
        "sounds": {
            "enter": {"sentences": ["enter {number}"], "command": "publish keypad {number}"},
            "digits": {
                "sentences": [
                    " ".join(f"{{digit:d{place}}}" for place in range(count)) for count in range(3, _MOST_DIGITS + 1)
                ],
                "command": "publish keypad digits",
            },
        },
        "lists": {"number": {"range": {"from": 0, "to": 99_999}}, "digit": {"range": {"from": 0, "to": 9}}},
    }
)


def measure(run: Run) -> Iterator[Figure]:
    trials = Trials(run, VOCABULARY)
    said = run.some(an4(run.data, run.part), run.count)
    heard = {
        each: trials.sounds(read_mono(each.path))
        for each in progress(said, "Listening")
        if is_number(each) or _is_other(each)
    }
    yield rate("Numbers right", (is_right(sounds, each) for each, sounds in heard.items() if is_number(each)))
    accepted = (any(sound.command for sound in sounds) for each, sounds in heard.items() if _is_other(each))
    yield rate("Spelling and dates accepted", accepted)


def is_number(said: Transcribed) -> bool:
    words = said.text.split()
    return words[0] == "enter" or (len(words) >= 3 and set(words) <= {*_DIGITS, "oh"})


def is_right(sounds: list[Sound], said: Transcribed) -> bool:
    """Judged by the words, so as not to lean on the product's own reading of them. "Oh" is "zero"."""
    texts = [_plain(sound.text or "") for sound in sounds if sound.command and not sound.then]
    return texts == [_plain(said.text)] and sum(bool(sound.command) for sound in sounds) == 1


def _plain(text: str) -> list[str]:
    return ["zero" if word == "oh" else word for word in text.split() if word not in ("and", "marvin")]


def _is_other(said: Transcribed) -> bool:
    return any(word.isupper() or word in _MONTHS.split() for word in said.text.split())
