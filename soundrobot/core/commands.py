"""What the robot can be told to do."""

from dataclasses import dataclass

from pydantic_core import core_schema

from soundrobot.core.errors import SoundrobotError

SHAPES = ("cube", "sphere", "cone", "cylinder")
_FORMS = f"go_to {'|'.join(SHAPES)}, face_sound, come, home, stop"


@dataclass(frozen=True)
class Command:
    verb: str
    arguments: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Command":
        match text.lower().split():
            case ["go_to", shape] if shape in SHAPES:
                return cls("go_to", (shape,))
            case [("face_sound" | "come" | "home" | "stop") as verb]:
                return cls(verb)
        raise SoundrobotError(f"Unknown command '{text}'. The commands are: {_FORMS}.")

    def __str__(self) -> str:
        return " ".join((self.verb, *self.arguments))

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        """In JSON, a command is its text."""
        return core_schema.no_info_after_validator_function(
            cls.parse, core_schema.str_schema(), serialization=core_schema.to_string_ser_schema()
        )


FACE_SOUND, COME, HOME, STOP = map(Command, ("face_sound", "come", "home", "stop"))
