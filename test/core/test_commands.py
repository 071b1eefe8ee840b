"""Commands, as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from soundrobot.core.commands import Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.graph import topics


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Drive  +0.50", "drive 0.5"),
        ("drive -.3", "drive -0.3"),
        ("TURN -90\n", "turn -90"),
        ("navigate 1234.567 -2 180.0", "navigate 1234.567 -2 180"),
        (" Publish  /Lights/hall  Turn  ON, s'il te plaît\n", "publish /Lights/hall Turn  ON, s'il te plaît"),
    ],
)
def test_a_command_has_one_spelling_and_text_stays_as_typed(typed, meant):
    assert str(Command.parse(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("drive", "drive METRES"),
        ("drive 0,5", "plain numbers"),
        ("drive nan", "plain numbers"),
        ("drive 50", "METRES must be from -3 to 3"),
        ("turn 1e999", "DEG must be from -360 to 360"),
        ("navigate 1 2", "navigate X Y YAW_DEG"),
        ("publish lights", "publish TOPIC TEXT"),
        ("publish ../lights on", "A topic is"),
        ("publish ~/lights on", "A topic is"),
        ("publish lights a\0b", "NUL"),
    ],
)
def test_a_bad_command_names_the_cause(typed, cause):
    with pytest.raises(SoundrobotError, match=cause):
        Command.parse(typed)


def test_publish_cannot_reach_any_topic_of_the_stack():
    for name in {each.name.lstrip("/") for each in vars(topics).values() if isinstance(each, topics.Topic)}:
        for spelling in (name, f"/{name}"):
            with pytest.raises(SoundrobotError, match="the robot itself uses"):
                Command.parse(f"publish {spelling} drive 3")


@settings(derandomize=True, deadline=None)
@given(some.sampled_from(["drive", "turn", "navigate 1 2", "publish a"]), some.text() | some.floats().map(str))
def test_any_text_is_refused_or_survives_being_written_and_read(start, rest):
    try:
        command = Command.parse(f"{start} {rest}")
    except SoundrobotError:
        return
    assert Command.parse(str(command)) == command
