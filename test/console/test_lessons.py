import io
import shutil

import pytest

from soundrobot.console.additions import Lesson, with_lesson
from soundrobot.console.examiner import examine
from soundrobot.console.lessons import Draft, Example
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.speech.grammar.grammar import Grammar
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import StackSettings, resolve
from soundrobot.sim.preparation import scene_photographs
from soundrobot.teaching.scenes import with_objects
from soundrobot.vision.photos import as_jpeg

MINE = """# My robot
Sounds:
  no: {words: [no], command: turn 90}  # Not a truth value
  # The usual
  halt:
    words: [halt]
    command: &halting stop
  freeze: {words: [freeze], command: *halting}
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.yaml").write_text(MINE)
    return tmp_path / "mine.yaml"


def take(word):
    return Example(f"../../{word}.FLAC", io.BytesIO(paths.find(word, "word", "resource/sounds", ".flac").read_bytes()))


def tried(draft, examples=(), **lesson):
    path, folder = draft.with_lesson(Lesson(**lesson), list(examples))
    report = examine(draft.path, path, folder, Lesson(**lesson), StackSettings())
    draft.path = path
    return report


def test_a_lesson_adds_a_line_and_changes_no_other(mine):
    text = with_lesson(mine, Lesson(kind="word", name="Spin", command="turn 360"), None).decode()
    assert text == f"{MINE}  spin: {{words: [spin], command: turn 360}}\n"


@pytest.mark.parametrize(
    ("lesson", "cause"),
    [
        ({"kind": "word", "name": "Stop!", "command": "drive 1"}, "always stops"),
        ({"kind": "sound", "name": "ｓｔｏｐ", "command": "drive 1"}, "always stops"),
        ({"kind": "word", "name": "do not stop"}, "always stops"),
        ({"kind": "object", "name": "stop sign"}, "always stops"),
        ({"kind": "word", "name": "halt", "command": "drive 1"}, "changes no meaning"),
        ({"kind": "word", "name": "a: {b}"}, "letters"),
        ({"kind": "word", "name": "fly", "command": "fly 3"}, "Unknown command"),
    ],
)
def test_a_lesson_cannot_change_a_meaning(mine, lesson, cause):
    with pytest.raises(SoundrobotError, match=cause):
        with_lesson(mine, Lesson(**lesson), "takes/")


def test_a_recording_of_stop_cannot_be_taught_as_a_move(mine):
    with pytest.raises(SoundrobotError, match="sounds like what stops the robot"):
        tried(Draft(str(mine)), [take("stop")], kind="sound", name="onward", command="drive 1")


def test_keeping_writes_the_users_file_only_then_and_loses_no_earlier_take(mine):
    first = Draft(str(mine))
    tried(first, [take("dog")], kind="sound", name="woof", command="turn 10")
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], MINE)
    assert first.keep() == mine
    shutil.rmtree(mine.parent / "examples")

    second = Draft(str(mine))
    tried(second, [take("bird")], kind="sound", name="woof")
    second.keep()
    assert mine.read_text().startswith(MINE)
    assert len(next(sound for sound in load_vocabulary(mine) if sound.label == "woof").recorded.fingerprints) == 2
    assert [path.name for path in mine.parent.glob("examples/*/*")] == ["01.flac"]


def test_a_file_that_was_edited_meanwhile_is_left_alone(mine):
    draft = Draft(str(mine))
    mine.write_text(f"{MINE}# More\n")
    with pytest.raises(SoundrobotError, match="changed meanwhile"):
        draft.keep()
    assert mine.read_text() == f"{MINE}# More\n"


def test_a_file_of_another_kind_is_refused_by_name(mine):
    with pytest.raises(SoundrobotError, match=r"'notes\.txt' is no recording"):
        Draft(str(mine)).with_lesson(Lesson(kind="sound", name="x"), [Example("notes.txt", io.BytesIO(b"hello"))])


def test_an_object_joins_a_scenes_own_and_is_kept_in_a_new_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = resolve(None, {"sim.scene": "furnished", "vocabulary": "things"})
    photos = scene_photographs(settings)
    with_objects(settings, {"teddy": photos["teddy"][:2]}).write(tmp_path / "scene.taught")
    draft = Draft(str(tmp_path / "scene.taught"))
    ducks = [Example("IMG.JPG", io.BytesIO(as_jpeg(rgb))) for rgb in photos["duck"][:3]]
    assert "held-back photographs" in "".join(tried(draft, ducks, kind="object", name="Rubber duck"))
    kept = load_vocabulary(draft.keep())
    assert (kept.source.name, list(kept.objects)) == ("my_vocabulary.yaml", ["teddy", "rubber duck"])
    assert str(Grammar(kept).understand("find my rubber duck").commands[0]) == "go_to rubber duck"
