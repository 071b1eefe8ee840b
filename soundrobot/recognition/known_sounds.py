"""Which sounds the robot knows, and what each tells it to do."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator, model_validator

from soundrobot.bodies.body import built_in_targets
from soundrobot.core.commands import STOP, Command, is_stop
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import Description, validate
from soundrobot.recognition.speech.grammar.lists import SlotList, SlotValue, WrittenValue
from soundrobot.recognition.taught import Recorded
from soundrobot.vision.objects.stored import StoredObject

MAX_SOUNDS = 500
MAX_OBJECTS = 50
USUAL_WAKE_WORD = "marvin"
OBJECT_LIST = "object"
_SLOT = re.compile(r"\{(\w+)\}")
_OneOrMany = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value or ())
]
_OrEmpty = BeforeValidator(lambda value: value or {})


def _no_bare_list(words: object) -> object:
    if isinstance(words, str) and set(words) & set(",;"):
        raise ValueError(f"'{words}' may be one phrase or several. Write [one, another], or drop the punctuation")
    return words


_Phrases = Annotated[_OneOrMany, BeforeValidator(_no_bare_list)]


class _SoundEntry(Description):
    words: _Phrases = Field(default=(), max_length=20)
    sentences: _OneOrMany = Field(default=(), max_length=200)
    slots: Annotated[dict[str, WrittenValue], _OrEmpty] = Field(default_factory=dict)
    recordings: _OneOrMany = ()
    command: str | None = None
    needs_wake_word: bool | None = None


class KnownObject(Description):
    photos: _OneOrMany = ()  # Files and folders
    detected_as: _OneOrMany = ()  # Class names or numbers, of the user's own detector

    @model_validator(mode="after")
    def _is_found_one_way(self) -> "KnownObject":
        if bool(self.photos) == bool(self.detected_as):
            raise ValueError("give it either `photos` or `detected_as`")
        return self


class _VocabularyFile(Description):
    sounds: dict[str, _SoundEntry] = Field(min_length=1, max_length=MAX_SOUNDS)
    wake_word: str | None = None
    skip_words: _Phrases = Field(default=(), max_length=100)
    expansion_rules: Annotated[dict[str, str], _OrEmpty] = Field(default_factory=dict, max_length=500)
    lists: Annotated[dict[str, SlotList], _OrEmpty] = Field(default_factory=dict)
    objects: Annotated[dict[str, KnownObject], _OrEmpty] = Field(default_factory=dict, max_length=MAX_OBJECTS)

    @field_validator("objects")
    @classmethod
    def _by_plain_names(cls, objects: dict[str, KnownObject]) -> dict[str, KnownObject]:
        names = Counter([*built_in_targets(), "", *map(plain, objects)])
        if taken := [name for name in objects if names[plain(name)] > 1]:
            raise ValueError(f"the name '{taken[0]}' is empty, or that of a shape or of another object")
        return {plain(name): known for name, known in objects.items()}


@dataclass(frozen=True)
class KnownSound:
    """One with no phrases, sentences or recordings is an everyday sound, by the name that its listener gives it."""

    label: str
    phrases: tuple[str, ...] = ()
    command: Command | None = None  # None if it has none, or if that depends on what is said
    open_command: str | None = None  # With slots to fill
    sentences: tuple[str, ...] = ()
    defaults: tuple[tuple[str, SlotValue], ...] = ()
    wakes: bool = False
    needs_wake_word: bool | None = None  # None leaves it to the vocabulary and the robot.
    recordings: tuple[str, ...] = ()  # Files and folders, as the vocabulary gives them
    recorded: Recorded | None = field(default=None, compare=False)

    def __hash__(self) -> int:
        return hash(self.label)

    @property
    def is_typed(self) -> bool:
        return bool(self.phrases or self.sentences)

    @property
    def command_form(self) -> str | None:
        return self.open_command or (str(self.command) if self.command else None)

    @property
    def moves(self) -> bool:
        """No slot can change a command's verb, and only a text to publish has slots and moves nothing."""
        if self.open_command:
            return self.open_command.split()[0].lower() != "publish"
        return self.command is not None and self.command.moves

    @property
    def is_alert(self) -> bool:
        """A sound that nobody says, and that only tells of itself."""
        is_speech = self.is_typed or bool(self.recorded and self.recorded.learnt.pronunciations)
        return not (is_speech or self.moves or self.wakes or self.command == STOP)

    @property
    def command_slots(self) -> list[str]:
        return _SLOT.findall(self.open_command or "")

    @property
    def usual_command(self) -> Command | None:
        """With no slot said. None if some slot must be."""
        defaults = dict(self.defaults)
        return self.command_for(defaults) if defaults.keys() >= set(self.command_slots) else None

    def check_slots(self, always_said: Collection[str]) -> None:
        if lacking := set(self.command_slots) - {*always_said, *dict(self.defaults)}:
            raise SoundrobotError(
                f"the command needs {{{min(lacking)}}}, which may not be said. "
                "Check its spelling, or give it a default under `slots`"
            )

    def command_for(self, slots: Mapping[str, SlotValue]) -> Command | None:
        if self.open_command is None:
            return self.command
        # A number that follows a minus sign may have one of its own.
        text = re.sub(r"(-?)" + _SLOT.pattern, lambda match: _signed(match[1], slots[match[2]]), self.open_command)
        command = Command.parse(text)
        topic = _SLOT.findall(self.open_command.split()[1]) if command.verb == "publish" else []
        if any(len(str(slots[slot]).split()) != 1 for slot in topic):
            raise SoundrobotError("A topic is one word.")
        return command


@dataclass(frozen=True)
class Vocabulary:
    sounds: tuple[KnownSound, ...]
    names_its_wake_word: bool = False  # Then every command but `stop` waits for it.
    skip_words: tuple[str, ...] = ()
    rules: Mapping[str, str] = field(default_factory=dict)
    lists: Mapping[str, SlotList] = field(default_factory=dict)
    objects: Mapping[str, KnownObject] = field(default_factory=dict)
    photographed: Mapping[str, StoredObject] = field(default_factory=dict, compare=False)
    spellings: Mapping[str, str] = field(default_factory=dict, compare=False)  # Of words that the lexicon lacks
    source: Path | str = field(default="The vocabulary", compare=False)

    def __iter__(self) -> Iterator[KnownSound]:
        return iter(self.sounds)

    @property
    def wake_word(self) -> KnownSound | None:
        return next((sound for sound in self.sounds if sound.wakes), None)

    @property
    def targets(self) -> list[str]:
        """What `go_to` may name."""
        return _targets(self.objects)

    def needs_waking(self, sound: KnownSound, wake_to_move: bool) -> bool:
        if sound.command == STOP or sound.wakes or self.wake_word is None:
            return False
        if sound.needs_wake_word is not None:
            return sound.needs_wake_word
        return self.names_its_wake_word or (wake_to_move and sound.moves)


def parse_vocabulary(values: dict[str, Any], source: Path | str) -> Vocabulary:
    """Every vocabulary can stop the robot: one that does not use the word "stop" gets it."""
    file = validate(_VocabularyFile, values, source)
    sounds = [_known_sound(label, entry, _targets(file.objects), source) for label, entry in file.sounds.items()]
    names = Counter(plain(sound.label) for sound in sounds)
    if twice := [sound.label for sound in sounds if names[plain(sound.label)] > 1]:
        raise SoundrobotError(f"{source}: '{twice[0]}' and '{twice[1]}' are the same name.")
    wake_word = plain(file.wake_word or "")
    if wake_word != "none":
        sounds = _with_wake_word(sounds, wake_word or USUAL_WAKE_WORD, source)
    elif waiting := [sound.label for sound in sounds if sound.needs_wake_word]:
        raise SoundrobotError(f"{source}: '{waiting[0]}' needs the wake word, but `wake_word` is none.")
    if not any("stop" in sound.phrases for sound in sounds):
        sounds = _with_stop(sounds)
    elif not any(sound.command == STOP and sound.phrases for sound in sounds):
        raise SoundrobotError(f"{source}: no word stops the robot. Give 'stop', or another word, `command: stop`.")
    said_objects = [{"in": name.replace("_", " "), "out": name} for name in file.objects]
    lists = {OBJECT_LIST: SlotList.model_validate(said_objects)} if said_objects else {}
    return Vocabulary(
        tuple(sounds),
        names_its_wake_word=wake_word not in ("", "none"),
        skip_words=tuple(filter(None, map(plain, file.skip_words))),
        rules=file.expansion_rules,
        lists=lists | file.lists,
        objects=file.objects,
        source=source,
    )


def sound_name(label: str) -> str:
    """A model's `dog_bark` may be typed as "Dog bark"."""
    return plain(label).replace(" ", "_")


def plain(text: str) -> str:
    """The same for every way in which people type one name or phrase."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split()).strip(".!? ")


def words_in(phrase: str) -> list[str]:
    return re.findall(r"[\w']+", plain(phrase).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")) or [phrase]


def _targets(objects: Collection[str]) -> list[str]:
    return [*built_in_targets(), *objects]


def _signed(sign: str, value: SlotValue) -> str:
    return str(-value) if sign and not isinstance(value, str) and value < 0 else f"{sign}{value}"


def _with_stop(sounds: list[KnownSound]) -> list[KnownSound]:
    named = next((sound for sound in sounds if plain(sound.label) == "stop" and sound.command == STOP), None)
    if named is None:
        return [*sounds, KnownSound("stop", ("stop",), STOP)]
    return [replace(sound, phrases=(*sound.phrases, "stop")) if sound is named else sound for sound in sounds]


def _with_wake_word(sounds: list[KnownSound], wake_word: str, source: Path | str) -> list[KnownSound]:
    waking = next((sound for sound in sounds if wake_word in (plain(sound.label), *sound.phrases)), None)
    if wake_word == "stop" or (waking and waking.command == STOP):
        raise SoundrobotError(
            f"{source}: '{wake_word}' stops the robot, so it cannot be its wake word. Name another as `wake_word`."
        )
    if waking is None:
        return [*sounds, KnownSound(wake_word, (wake_word,), wakes=True)]
    return [replace(sound, wakes=sound is waking) for sound in sounds]


def _known_sound(label: str, entry: _SoundEntry, targets: Collection[str], source: Path | str) -> KnownSound:
    sentences = tuple(filter(None, map(str.strip, entry.sentences)))
    text = (entry.command or "").strip()
    # With nothing to fill them, braces are part of a text to publish.
    is_open = bool((sentences or entry.slots) and _SLOT.search(text)) and not is_stop(text)
    try:
        if is_open and _SLOT.search(text.split()[0]):
            raise SoundrobotError("A slot cannot choose the command. Give each command a sound of its own.")
        command = Command.parse(text, targets) if text and not is_open else None
    except SoundrobotError as error:
        raise SoundrobotError(f"{source}: '{label}': {error}") from error
    return KnownSound(
        label,
        phrases=tuple(filter(None, map(plain, entry.words))),
        command=command,
        open_command=text if is_open else None,
        sentences=sentences,
        defaults=tuple(entry.slots.items()),
        needs_wake_word=entry.needs_wake_word,
        recordings=tuple(name.strip() for name in entry.recordings if name.strip()),
    )
