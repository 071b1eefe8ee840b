"""`soundrobot robot`"""

import sys

from soundrobot.cli import options
from soundrobot.cli.graphs import over_parameters, run_or_describe
from soundrobot.core.errors import SoundrobotError


def robot(
    robot: options.Robot = None,
    device: options.Device = None,
    array: options.Array = None,
    vocabulary: options.Vocabulary = None,
    model: options.Model = None,
    part: options.Part = "all",
    namespace: options.Namespace = "",
    record: options.Record = None,
    console: options.Console = False,
    console_host: options.ConsoleHost = None,
    console_port: options.ConsolePort = None,
    config: options.Config = None,
    describe_graph: options.DescribeGraph = None,
    parameters: options.Parameters = "{}",
) -> None:
    """Run the ROS 2 graph beside a real robot's drivers. `--robot ears` only hears."""
    from concurrent.futures import ProcessPoolExecutor

    from soundrobot.graph.layout import robot_graph
    from soundrobot.graph.processes.checks import check_only_one, check_real_robot
    from soundrobot.runtime.settings import resolve

    serving = options.console_overrides(console, console_host, console_port)
    if serving["console.enabled"] and part == "robot":
        raise SoundrobotError("The console runs with the hearing. Give `--console` to `--part laptop`.")
    chosen = {"robot": robot, "device": device, "array": array, "vocabulary": vocabulary, "model": model}
    settings = resolve(config, over_parameters(parameters, {**chosen, "record": record, **serving}))
    graph = robot_graph(settings, part, namespace)
    check_only_one(graph)
    # The checks load every model, and that memory should not be held for the whole run.
    with ProcessPoolExecutor(1) as elsewhere:
        elsewhere.submit(check_real_robot, settings, part).result()
    if not describe_graph:
        print("Starting. If nothing happens, run `soundrobot doctor`. Ctrl-C ends.", file=sys.stderr)
    run_or_describe(graph, bool(describe_graph))
