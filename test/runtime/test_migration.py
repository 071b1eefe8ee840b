"""Settings that an earlier release stored."""

import json

import pytest

from soundrobot.runtime import migration
from soundrobot.runtime.settings import StackSettings, dotted, resolve

PRESENT = dotted(StackSettings().model_dump())


@pytest.mark.parametrize(("old", "present"), migration.RENAMED.items())
def test_an_old_name_opens_from_a_file_a_parameter_a_bag_and_python(old, present, tmp_path):
    assert not any(f"{name}.".startswith(f"{old}.") for name in PRESENT)
    if present and present not in PRESENT:  # A whole section
        key = next(name for name in PRESENT if name.startswith(f"{present}.")).removeprefix(f"{present}.")
        old = f"{old}.{key}"
        present = f"{present}.{key}"
    value = PRESENT.get(present, 1)
    value = value * 0.5 if isinstance(value, float) else value
    nested = value
    for part in reversed(old.split(".")):
        nested = {part: nested}
    (tmp_path / "old.yaml").write_text(json.dumps(nested))
    expected = resolve(None, {present: value} if present else {})
    assert resolve(tmp_path / "old.yaml", {}) == expected
    assert resolve(None, {old: value}) == resolve(None, {}, {old: value}) == StackSettings(**nested) == expected


def test_a_later_layer_wins_under_either_name():
    assert resolve(None, {"pilot.pause_after_s": 0.3}, {"timeouts.pause_s": 0.4}).timeouts.pause_s == 0.3
    assert resolve(None, {"timeouts.pause_s": 0.3}, {"pilot.pause_after_s": 0.4}).timeouts.pause_s == 0.3


def test_a_section_can_be_removed_or_renamed_whole(monkeypatch):
    monkeypatch.setattr(migration, "RENAMED", {"gone": None, "limits": "timeouts"})
    assert resolve(None, {"gone.a.b": 1, "limits.scan_s": 0.5}) == StackSettings(timeouts={"scan_s": 0.5})
