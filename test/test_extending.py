"""docs/extending.md, followed to the letter in a copy of the project."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
GRAPH = """
from soundrobot.graph.layout import robot_graph
from soundrobot.graph.wiring import wiring
settings = StackSettings(robot="turntable")
print(wiring(settings).output.name, *robot_graph(settings).commands())
"""


def test_a_new_skill_and_a_new_body_need_only_their_own_files(tmp_path):
    for folder in ("soundrobot", "config"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in ("resource", "urdf", "package.xml"):
        (tmp_path / name).symlink_to(ROOT / name)
    for name, text in re.findall(r"as `([\w/.]+)`:\n\n```\w+\n(.*?)```", PAGE, re.S):
        (tmp_path / name).write_text(text, encoding="utf-8")
    (example,) = re.findall(r"## Trying both without ROS\n\n```python\n(.*?)```", PAGE, re.S)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    ran = subprocess.run(
        [sys.executable, "-c", example + GRAPH], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert re.search(r"shake 10 done after a swing of (18|19|20)°", ran.stdout), ran.stderr
    assert "turntable/cmd_vel watchdog motor_controller" in ran.stdout


def test_a_listener_of_ones_own_gives_the_vocabularys_command(capsys):
    (example,) = re.findall(r"## A listener\n.*?```python\n(.*?)```", PAGE, re.S)
    exec(example, {})
    assert capsys.readouterr().out == "2.0 s: publish alerts a bang, score 1.00\n"
