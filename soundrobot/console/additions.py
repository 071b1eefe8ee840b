"""Writes a lesson into a vocabulary's text. It only ever adds, so no sound can change its meaning."""

import copy
import io
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import StringConstraints
from ruamel.yaml.error import YAMLError

from soundrobot.core.commands import STOP, Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.round_trip import in_one_line, round_trip_yaml
from soundrobot.core.settings import Settings, read_yaml, yaml_text
from soundrobot.recognition.known_sounds import parse_vocabulary, plain, words_in

_NAME = re.compile(r"[^\W_][\w' -]*")
_COMMENT = re.compile(r"(?:^|\s)(#.*\S)", re.MULTILINE)
_BY_HAND = "Add it to the file yourself, and run `soundrobot teach`."


class Lesson(Settings):
    kind: Literal["word", "sound", "object"]
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
    command: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)] = ""


def with_lesson(path: Path, lesson: Lesson, examples: str | None) -> bytes:
    """`examples` is their folder. The result is read back, so that nothing of the user's is lost unnoticed."""
    values = read_yaml(path)
    additions = _additions(values, lesson, examples)
    text = yaml_text(path)
    yaml = round_trip_yaml()
    written = io.BytesIO()
    try:
        document = yaml.load(text)
        for keys, items in additions:
            _add(document, keys, items)
        yaml.dump(document, written)
    except YAMLError as error:
        raise SoundrobotError(f"The vocabulary's file cannot be edited from here. {_BY_HAND}") from error
    for keys, items in additions:
        _add(values, keys, items)
    trial = path.with_name("trial.yaml")
    trial.write_bytes(written.getvalue())
    if read_yaml(trial) != values or any(comment not in yaml_text(trial) for comment in _COMMENT.findall(text)):
        raise SoundrobotError(f"Editing the vocabulary's file from here would change more of it. {_BY_HAND}")
    parse_vocabulary(values, "The lesson")
    return written.getvalue()


def _additions(values: dict[str, Any], lesson: Lesson, examples: str | None) -> list[tuple[tuple[str, ...], Any]]:
    name = plain(lesson.name)
    if not _NAME.fullmatch(name):
        raise SoundrobotError("A name is letters, digits, spaces and hyphens.")
    vocabulary = parse_vocabulary(values, "The vocabulary")
    command = str(Command.parse(lesson.command)) if lesson.command and lesson.kind != "object" else None
    known = next((sound for sound in vocabulary if name in (plain(sound.label), *sound.phrases)), None)
    meant = command or (known.command_form if known and lesson.kind != "object" else None)
    if "stop" in words_in(name.replace("_", " ")) and meant != str(STOP):
        raise SoundrobotError('"stop" always stops the robot, so it cannot be part of anything else.')
    if not examples and (known or lesson.kind != "word"):
        raise SoundrobotError(f"'{name}' {'is known already. It needs' if known else 'needs'} at least one example.")
    if lesson.kind == "object":
        asking = {
            "sentences": [f"(find|look for|go to) (the|my) {' '.join(words_in(name))}"],
            "command": f"go_to {name}",
        }
        is_new = name not in vocabulary.targets
        return [(("objects", name, "photos"), [examples]), *[(("sounds", f"find {name}"), asking)] * is_new]
    if known and meant != known.command_form:
        now = f"`{known.command_form}`" if known.command_form else "no command"
        raise SoundrobotError(f"'{name}' has {now} already. The page adds examples, and changes no meaning.")
    if known and known.label in values[_key(values, "sounds")]:
        return [(("sounds", known.label, "recordings"), [examples])]
    entry = {
        "words": [name] if lesson.kind == "word" or known else None,
        "recordings": [examples] if examples else None,
        "command": meant,
    }
    return [(("sounds", name), {key: value for key, value in entry.items() if value})]


def _add(section: Any, keys: tuple[str, ...], items: Any) -> None:
    """Lengthens the list under these keys, or makes a new entry."""
    key = _key(section, keys[0])
    present = section.get(key)
    if keys[1:]:
        # A copy, as an alias may share the entry with another sound
        section[key] = copy.copy(present) if present and len(keys) == 2 else present or {}
        _add(section[key], keys[1:], items)
    elif isinstance(items, list):
        section[key] = in_one_line([*([present] if isinstance(present, str) else present or ()), *items])
    elif key in section:
        raise SoundrobotError(f"The vocabulary has '{key}' already.")
    else:
        section[key] = in_one_line(items)


def _key(section: Any, name: str) -> Any:
    return next((key for key in section if plain(str(key)) == plain(name)), name)
