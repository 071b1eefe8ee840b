"""Translates a graph for `ros2 launch`.

`ros2` runs on the system's Python, which may lack this package's libraries. So the installed `soundrobot` command
checks the arguments and describes the graph, and this module needs nothing but `launch`.
"""

import json
import os
import shutil
import subprocess
from functools import partial
from typing import Any

from ament_index_python.packages import get_package_prefix
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown

from soundrobot.runtime.lifetime import PARENT_VARIABLE
from soundrobot.runtime.namespaces import claim_namespace


def launch_description(command: str) -> LaunchDescription:
    """Each option of `soundrobot COMMAND` becomes a launch argument."""
    options = _ask("launch-arguments", command)
    arguments = [
        DeclareLaunchArgument(name, default_value="", description=option["help"]) for name, option in options.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=partial(_processes, command, options))])


def _processes(command: str, options: dict[str, Any], context: LaunchContext) -> list[ExecuteProcess]:
    given = [
        flag for name, option in options.items() for flag in _flags(name, option, context.launch_configurations[name])
    ]
    graph = _ask(command, *given, f"--describe-graph={claim_namespace()}")
    environment = {**graph["environment"], PARENT_VARIABLE: str(os.getpid())}
    return [
        ExecuteProcess(cmd=words, name=name, additional_env=environment, output="screen", on_exit=_end_all)
        for name, words in graph["commands"].items()
    ]


def _flags(name: str, option: dict[str, Any], value: str) -> list[str]:
    if not value:
        return []
    if option["switch"]:
        if value.lower() not in ("true", "false"):
            raise RuntimeError(f"{name}:={value} must be true or false.")
        return [option["flag"]] if value.lower() == "true" else []
    return [f"{option['flag']}={part.strip()}" for part in (value.split(",") if option["repeats"] else [value])]


def _end_all(event: Any, context: LaunchContext) -> list[Shutdown]:
    return [] if context.is_shutdown else [Shutdown(reason=f"{event.process_name} ended")]


def _ask(*arguments: str) -> Any:
    prefix = get_package_prefix("soundrobot")
    # colcon installs the command under lib, and pip under bin.
    program = shutil.which("soundrobot", path=f"{prefix}/lib/soundrobot:{prefix}/bin")
    answer = subprocess.run([str(program), *arguments], capture_output=True, text=True, check=False)
    if answer.returncode:
        raise RuntimeError(answer.stderr.strip())
    return json.loads(answer.stdout)
