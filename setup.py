"""What setup.cfg cannot say: the shipped files, and the executables."""

import os
from pathlib import Path

from setuptools import setup

NODES = (
    "microphone",
    "interpreter",
    "localizer",
    "behavior",
    "policy",
    "motor_controller",
    "watchdog",
    "camera_relay",
    "sim_bridge",
    "recorder",
    "player",
    "console",
    "ears",
)

folders = [
    path
    for top in ("config", "launch", "resource", "urdf")
    for path in (Path(top), *Path(top).rglob("*"))
    if path.is_dir()
]
shipped = [
    (f"share/soundrobot/{folder}", [str(path) for path in sorted(folder.glob("*.*")) if path.suffix != ".pyc"])
    for folder in folders
]
# colcon puts executables in lib/soundrobot, for `ros2 run`. pip would put `policy` and the rest on the PATH.
nodes = [f"{node} = soundrobot_nodes.{node}:main" for node in NODES] if "COLCON" in os.environ else []

setup(
    # In setup.cfg this becomes an object that colcon cannot read.
    python_requires=">=3.10",
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/soundrobot"]),
        ("share/soundrobot", ["package.xml"]),
        *((target, files) for target, files in shipped if files),
    ],
    entry_points={"console_scripts": ["soundrobot = soundrobot.cli.main:main", *nodes]},
)
