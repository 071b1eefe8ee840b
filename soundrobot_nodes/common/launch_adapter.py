"""Translates a graph into `Node` actions for `ros2 launch`.

`ros2` runs on the system's Python, which may lack this package's libraries. So the installed `soundrobot` command
checks the arguments and describes the graph, and this module needs nothing but what `ros2 launch` does.
"""

import inspect
import json
import os
import shutil
import signal
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from ament_index_python.packages import get_package_prefix
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, EmitEvent, GroupAction, IncludeLaunchDescription, OpaqueFunction
from launch.events import matches_action
from launch.events.process import ShutdownProcess, SignalProcess
from launch.logging import get_logger
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from soundrobot.graph.processes.launch_flags import flags, is_true, parameters_in
from soundrobot.graph.processes.lifetime import PARENT_VARIABLE, WATCHDOG
from soundrobot.graph.processes.namespaces import claim_namespace

_HELPS = {
    "params_file": "A ROS parameter file. The other arguments override it.",
    "use_sim_time": "Follow /clock, as beside Gazebo. A simulation or a replay always follows its own.",
}


def launch_description(command: str, *, can_be_real: bool = False, **defaults: str) -> LaunchDescription:
    """Each option of `soundrobot COMMAND` becomes a launch argument."""
    options = _ask("launch-arguments", command)
    if can_be_real:
        options = _ask("launch-arguments", "robot") | options
    helps = {name: option["help"] for name, option in options.items()} | _HELPS
    if can_be_real:
        helps["real"] = "Run beside real drivers, not in PyBullet."
    defaults = dict.fromkeys(helps, "") | defaults
    arguments = [DeclareLaunchArgument(name, default_value=defaults[name], description=helps[name]) for name in helps]
    # The group keeps these defaults from a parent that declares the same names later.
    start = OpaqueFunction(function=partial(_start, command, options, defaults))
    return LaunchDescription([GroupAction([*arguments, start])])


def _start(command: str, options: dict[str, Any], defaults: dict[str, str], context: LaunchContext) -> list[Node]:
    # A parent's `model` or `namespace` is in the context too, and means something else. Only the include that is being
    # visited knows which arguments were given to this file.
    visited = (frame.frame.f_locals.get("entity") for frame in inspect.stack(0))
    includes = [each for each in visited if isinstance(each, IncludeLaunchDescription)]
    given = [_text(context, name) for name, _ in includes[0].launch_arguments] if includes else defaults
    values = defaults | {name: context.launch_configurations[name] for name in (*given, "use_sim_time")}
    try:
        return _nodes(_describe(command, options, values, context))
    except (RuntimeError, ValueError, OSError, yaml.YAMLError) as error:
        if len(includes) < 2:
            raise
        get_logger("soundrobot").error(str(error))  # Raising would end the parent's nodes.
        return []


def _describe(command: str, options: dict[str, Any], values: dict[str, str], context: LaunchContext) -> Any:
    real = command == "robot" or is_true("real", values.get("real", ""))
    inner = values["namespace"] if real else claim_namespace(command)
    outer = "" if inner.startswith("/") else context.launch_configurations.get("ros_namespace", "")
    namespace = "/".join(filter(None, [outer.strip("/"), inner.strip("/")]))
    parameters: dict[str, Any] = {}
    for each in [*context.launch_configurations.get("global_params", ()), *filter(None, [values["params_file"]])]:
        if isinstance(each, tuple):
            parameters[each[0]] = each[1]
        else:
            parameters |= parameters_in(yaml.safe_load(Path(each).expanduser().read_bytes()), namespace, each)
    follows_clock = is_true("use_sim_time", values["use_sim_time"] or str(parameters.get("use_sim_time", "")))
    given = flags(options, values | {"namespace": namespace})
    graph = _ask(
        "robot" if real else command, *given, f"--parameters={json.dumps(parameters)}", f"--describe-graph=/{namespace}"
    )
    for node in graph["nodes"]:
        node["parameters"].setdefault("use_sim_time", real and follows_clock)
    return graph


def _nodes(graph: Any) -> list[Node]:
    nodes: dict[str, Node] = {}
    end_the_others = partial(_end_the_others, nodes, set())
    for node in graph["nodes"]:
        nodes[node["name"]] = Node(
            executable=graph["python"],
            arguments=["-m", "soundrobot_nodes", node["name"]],
            exec_name=node["name"],
            namespace=f"/{graph['namespace']}",
            parameters=[{name: ParameterValue(value) for name, value in node["parameters"].items()}],
            remappings=list(node["remappings"].items()),
            additional_env={**graph["environment"], PARENT_VARIABLE: str(os.getpid())},
            output="screen",
            on_exit=end_the_others,
        )
    return list(nodes.values())


def _end_the_others(nodes: dict[str, Node], told: set[str], _event: Any, context: LaunchContext) -> list[EmitEvent]:
    """Ours end together, the watchdog last. Nobody else's node is touched."""
    running = [name for name, node in nodes.items() if node.return_code is None]
    if running == [WATCHDOG] and context.is_shutdown:
        # It has left the terminal's session, so Ctrl-C does not reach it.
        return [
            EmitEvent(event=SignalProcess(signal_number=signal.SIGINT, process_matcher=matches_action(nodes[WATCHDOG])))
        ]
    due = [name for name in running if name not in told and (name != WATCHDOG or len(running) == 1)]
    told.update(due)
    return [
        EmitEvent(event=ShutdownProcess(process_matcher=matches_action(nodes[name])))
        for name in due
        if not context.is_shutdown
    ]


def _text(context: LaunchContext, name: Any) -> str:
    return str(perform_substitutions(context, normalize_to_list_of_substitutions(name)))


def _ask(*arguments: str) -> Any:
    prefix = get_package_prefix("soundrobot")
    # colcon installs the command under lib, and pip under bin.
    program = shutil.which("soundrobot", path=f"{prefix}/lib/soundrobot:{prefix}/bin")
    answer = subprocess.run([str(program), *arguments], capture_output=True, text=True, check=False)
    if answer.returncode:
        advice = "\nRun colcon with the Python that has the libraries, as the README shows."
        raise RuntimeError(answer.stderr.strip() + (advice if "ModuleNotFoundError" in answer.stderr else ""))
    for line in answer.stderr.splitlines():
        get_logger("soundrobot").warning(line)
    return json.loads(answer.stdout)
