import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

from soundrobot.runtime.settings import StackSettings, dotted

ROOT = Path(__file__).parents[1]


def test_the_settings_page_lists_every_setting_with_its_default():
    rows = dict(
        re.findall(r"^\| `([\w.]+)` \| ?(.*?) \|", (ROOT / "docs" / "settings.md").read_text(encoding="utf-8"), re.M)
    )
    defaults = dotted(StackSettings().model_dump())
    assert rows.keys() == defaults.keys()
    numbers = {name: value for name, value in defaults.items() if type(value) in (int, float)}
    assert {name: float(rows[name]) for name in numbers} == numbers


@pytest.mark.parametrize(
    ("page", "number", "printed"),
    [("python.md", 0, "house go_to cube"), ("python.md", 1, "done cone"), ("simulation.md", 0, "(72, 128, 3)")],
)
def test_the_python_examples_run(page, number, printed):
    example = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S)[number]
    assert (
        printed
        in subprocess.run([sys.executable, "-c", example], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    )


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append((page.name, name, anchor))
    assert broken == []


@pytest.mark.parametrize(
    "name",
    [
        *("audio.arrays.load_array", "audio.files.file_blocks", "core.commands.Command", "core.errors.SoundrobotError"),
        *("runtime.hearing.Hearing", "runtime.settings.StackSettings", "bench.driving.Course"),
        *("sim.environment.Rewards", "sim.episodes.run_typed"),
    ],
)
def test_each_python_name_that_a_release_documented_is_still_there(name):
    assert callable(pkgutil.resolve_name(f"soundrobot.{name}"))


def test_each_file_that_the_architecture_page_names_exists():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").partition("## Layers")[0]
    assert [name for name in re.findall(r"`([\w/]+\.py)`", page) if not (ROOT / "soundrobot" / name).exists()] == []
