import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

from soundrobot.graph import topics
from soundrobot.graph.parameters import OWN, owns, parameters
from soundrobot.graph.settings_table import with_current_table
from soundrobot.runtime.settings import StackSettings, dotted

ROOT = Path(__file__).parents[1]


def test_the_settings_page_is_current_and_every_setting_has_a_node_and_a_meaning():
    page = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    assert page == with_current_table(page), "Run `python -m soundrobot.graph.settings_table docs/settings.md`."
    assert re.findall(r"^\| `([\w.]+)` \|", page, re.M) == list(dotted(StackSettings().model_dump()))
    assert [each.name for each in parameters() if not any(owns(node, each.name) for node in OWN)] == []
    assert [each.name for each in parameters() if not each.field.description] == []


def test_the_topics_page_gives_each_quality_of_service():
    page = (ROOT / "docs" / "topics.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"^\| `([\w/]+)` \| `\w+/\w+` \| (.*?) \|", page, re.M))
    declared = [topics.trajectory("head_controller"), *vars(topics).values()]
    assert len(documented) > 40
    assert documented <= {(each.name, each.quality) for each in declared if isinstance(each, topics.Topic)}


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
