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
    ("page", "printed"), [("architecture.md", "house go_to cube"), ("simulation.md", "(72, 128, 3)")]
)
def test_the_python_examples_run(page, printed):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S)
    assert (
        printed
        in subprocess.run([sys.executable, "-c", example], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    )
