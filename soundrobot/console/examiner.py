"""Learns one lesson in a process of its own, and fails it if "stop" would suffer."""

import os
import sys
from dataclasses import replace
from pathlib import Path

from soundrobot.console.additions import Lesson
from soundrobot.core import paths
from soundrobot.core.commands import STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import read_yaml
from soundrobot.recognition.known_sounds import parse_vocabulary, plain
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import StackSettings
from soundrobot.teaching.recordings import read_utterances
from soundrobot.teaching.report import describe_lesson
from soundrobot.teaching.teacher import teach


def examine(before: Path, after: Path, examples: Path, lesson: Lesson, settings: StackSettings) -> list[str]:
    earlier = Recognizer(load_vocabulary(before), settings.recognizer)
    takes = sorted(examples.glob("*")) if lesson.kind != "object" else []
    stops = [path for path in (*takes, paths.find("stop", "word", "resource/sounds", ".flac")) if _stops(earlier, path)]
    name = plain(lesson.name)
    written = parse_vocabulary(read_yaml(after), after)
    sounds = [each for each in written if name in (plain(each.label).removeprefix("find "), *each.phrases)]
    labels = [sound.label for sound in sounds]
    taught = teach(after, settings.recognizer, finder_model=settings.finder.model, spoken=labels)
    later = Recognizer(load_vocabulary(after), settings.recognizer, earlier.models)
    for path in stops:
        if path in takes and any(sound.command != STOP for sound in sounds):
            raise SoundrobotError(f"{path} sounds like what stops the robot, so it cannot mean anything else.")
        if not _stops(later, path):
            raise SoundrobotError(f"With '{name}', the robot would no longer hear \"stop\". Choose other words.")
    forecasts = [each for each in taught.forecasts if each.label in labels]
    objects = [replace(each, only_stored=0) for each in taught.objects if each.object == name]
    *lines, _file = describe_lesson(replace(taught, forecasts=forecasts, objects=objects, only_stored={}, cutouts=None))
    return lines


def _stops(recognizer: Recognizer, recording: Path) -> bool:
    meanings = (recognizer.match(utterance).meaning for utterance in read_utterances(recording))
    return any(meaning and STOP in meaning.commands for meaning in meanings)


def main() -> int:
    os.nice(10)  # The robot's hearing comes first.
    before, after, examples = map(Path, sys.argv[1:4])
    lesson = Lesson.model_validate_json(sys.argv[4])
    try:
        print(*examine(before, after, examples, lesson, StackSettings.model_validate_json(sys.argv[5])), sep="\n")
    except SoundrobotError as error:
        print(error)
        return 1
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
