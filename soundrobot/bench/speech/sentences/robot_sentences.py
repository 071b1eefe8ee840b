"""Sentences for the default vocabulary, and others that must do nothing, in synthetic voices in the room."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass

from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_scenes import InRoom
from soundrobot.bench.speech.word_trials import Trials
from soundrobot.core import paths
from soundrobot.core.commands import STOP
from soundrobot.core.progress import progress
from soundrobot.core.records import Sound
from soundrobot.core.types import Array
from soundrobot.scoring.figures import Figure, rate
from soundrobot.teaching import synthesizers


@dataclass(frozen=True)
class RobotSentence:
    text: str
    commands: list[str]
    clip: Array


def measure(run: Run) -> Iterator[Figure]:
    trials = Trials(run, "default", InRoom(run.data, run.part))
    heard = [(each, obeyed(trials.sounds(each.clip), each.text)) for each in spoken_sentences(run)]
    yield rate("Robot sentences obeyed", (given == each.commands for each, given in heard if each.commands))
    wrong = (given not in ([], each.commands) for each, given in heard if each.commands)
    yield rate("Robot sentences taken for another command", wrong)
    moved = (any(command != str(STOP) for command in given) for each, given in heard if not each.commands)
    yield rate("Sentences that must do nothing, obeyed", moved)


def spoken_sentences(run: Run) -> Iterator[RobotSentence]:
    synthesizers.require_voices()
    with (paths.shipped_root() / "resource" / "sentences" / "robot.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["part"] == run.part]
    for number, row in enumerate(progress(run.some(rows, run.count), "Speaking")):
        clip = synthesizers.speak(row["sentence"], synthesizers.MANNERS[number % len(synthesizers.MANNERS)])
        yield RobotSentence(row["sentence"], row["commands"].split(";") if row["commands"] else [], clip)


def obeyed(sounds: list[Sound], text: str) -> list[str]:
    """A pause after the robot's name lets it turn to the talker, as it should."""
    called = "marvin" in text.lower().replace(",", " ").split()
    return [
        str(command)
        for sound in sounds
        if sound.command and not (called and sound.label == "marvin")
        for command in (sound.command, *sound.then)
    ]
