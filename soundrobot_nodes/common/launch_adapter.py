"""Translates a graph for `ros2 launch`.

`ros2` runs on the system's Python, which may lack this package's libraries. So the installed `soundrobot` command
checks the arguments and describes the graph, and this module needs nothing but `launch`.
"""

import json
import os
import shutil
import signal
import subprocess
from functools import partial
from typing import Any

from ament_index_python.packages import get_package_prefix
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, EmitEvent, ExecuteProcess, OpaqueFunction, Shutdown
from launch.events import matches_action
from launch.events.process import SignalProcess

from soundrobot.graph.processes.launch_flags import flags, is_true
from soundrobot.graph.processes.lifetime import PARENT_VARIABLE, WATCHDOG
from soundrobot.graph.processes.namespaces import claim_namespace


def launch_description(command: str, *, can_be_real: bool = False, **defaults: str) -> LaunchDescription:
    """Each option of `soundrobot COMMAND` becomes a launch argument."""
    options = _ask("launch-arguments", command)
    if can_be_real:
        options = _ask("launch-arguments", "robot") | options
    helps = {name: option["help"] for name, option in options.items()}
    if can_be_real:
        helps["real"] = "Run beside real drivers, not in PyBullet."
    arguments = [
        DeclareLaunchArgument(name, default_value=defaults.get(name, ""), description=text)
        for name, text in helps.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=partial(_processes, command, options, can_be_real))])


def _processes(
    command: str, options: dict[str, Any], can_be_real: bool, context: LaunchContext
) -> list[ExecuteProcess]:
    values = context.launch_configurations
    given = flags(options, values)
    if command == "robot" or (can_be_real and is_true("real", values["real"])):
        graph = _ask("robot", *given, "--describe-graph=/")
    else:
        graph = _ask(command, *given, f"--describe-graph={claim_namespace(command)}")
    environment = {**graph["environment"], PARENT_VARIABLE: str(os.getpid())}
    processes: dict[str, ExecuteProcess] = {}
    for name, words in graph["commands"].items():
        on_exit = partial(_end_all, processes)
        processes[name] = ExecuteProcess(
            cmd=words, name=name, additional_env=environment, output="screen", on_exit=on_exit
        )
    return list(processes.values())


def _end_all(processes: dict[str, ExecuteProcess], event: Any, context: LaunchContext) -> list[Any]:
    if not context.is_shutdown:
        return [Shutdown(reason=f"{event.process_name} ended")]
    # The watchdog has left the terminal's session, so Ctrl-C does not reach it.
    if [name for name, process in processes.items() if process.return_code is None] == [WATCHDOG]:
        last = matches_action(processes[WATCHDOG])
        return [EmitEvent(event=SignalProcess(signal_number=signal.SIGINT, process_matcher=last))]
    return []


def _ask(*arguments: str) -> Any:
    prefix = get_package_prefix("soundrobot")
    # colcon installs the command under lib, and pip under bin.
    program = shutil.which("soundrobot", path=f"{prefix}/lib/soundrobot:{prefix}/bin")
    answer = subprocess.run([str(program), *arguments], capture_output=True, text=True, check=False)
    if answer.returncode:
        advice = "\nRun colcon with the Python that has the libraries, as the README shows."
        raise RuntimeError(answer.stderr.strip() + (advice if "ModuleNotFoundError" in answer.stderr else ""))
    return json.loads(answer.stdout)
