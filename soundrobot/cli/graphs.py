"""What the commands that start a ROS graph share."""

import json
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from soundrobot.graph.layout import Graph


def run_or_describe(graph: "Graph", describe: bool) -> None:
    from soundrobot.graph.processes.supervisor import become_supervisor

    if not describe:
        become_supervisor(graph.commands(), graph.environment, graph.lead)
    print(graph.description())


def over_parameters(parameters: str, overrides: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, over a launch file's ROS parameters."""
    from soundrobot.graph.parameters import ROS_PARAMETERS, STRANGERS, is_ours

    given = json.loads(parameters)
    if strangers := [name for name in given if not (is_ours(name) or name.startswith(ROS_PARAMETERS))]:
        print(STRANGERS.format(", ".join(strangers)), file=sys.stderr)
    ours = {name: value for name, value in given.items() if is_ours(name)}
    return ours | {name: value for name, value in overrides.items() if value is not None}
