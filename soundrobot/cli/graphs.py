"""What the commands that start a ROS graph share."""

from typing import TYPE_CHECKING

from typer import Exit

if TYPE_CHECKING:
    from soundrobot.graph.layout import Graph


def run_or_describe(graph: "Graph", describe: bool) -> None:
    from soundrobot.graph.processes.supervisor import supervise

    if not describe:
        raise Exit(supervise(graph))
    print(graph.description())
