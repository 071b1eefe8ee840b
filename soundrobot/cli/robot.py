"""`soundrobot robot`"""

import sys
from typing import Annotated

from typer import Option

from soundrobot.cli import options
from soundrobot.cli.graphs import run_or_describe


def robot(
    robot: Annotated[str | None, Option(metavar="NAME", help="The robot: head, or a YAML file of a head.")] = None,
    device: options.Device = None,
    array: options.Array = None,
    vocabulary: options.Vocabulary = None,
    record: options.Record = None,
    config: options.Config = None,
    describe_graph: options.DescribeGraph = None,
) -> None:
    """Run the ROS 2 graph beside a real head's controller."""
    from soundrobot.runtime.checks import check_real_robot
    from soundrobot.runtime.graph import robot_graph
    from soundrobot.runtime.settings import resolve

    settings = resolve(
        config, {"robot": robot, "device": device, "array": array, "vocabulary": vocabulary, "record": record}
    )
    check_real_robot(settings)
    if not describe_graph:
        print("Starting. Watch sound/events and /diagnostics. Ctrl-C ends.", file=sys.stderr)
    run_or_describe(robot_graph(settings), bool(describe_graph))
