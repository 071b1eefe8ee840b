"""`soundrobot replay`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from soundrobot.cli import options
from soundrobot.cli.graphs import over_parameters, run_or_describe


def replay(
    bag: Annotated[Path, Argument(help="The bag to play.")],
    array: options.Array = None,
    vocabulary: options.Vocabulary = None,
    model: options.Model = None,
    topic: options.Renamed = None,
    audio_format: options.AudioFormat = None,
    record: options.Record = None,
    console: options.Console = False,
    console_host: options.ConsoleHost = None,
    console_port: options.ConsolePort = None,
    config: options.Config = None,
    describe_graph: options.DescribeGraph = None,
    parameters: options.Parameters = "{}",
) -> None:
    """Play a bag's inputs through the live nodes, away from any real robot."""
    from soundrobot.bags.playing import replay_settings
    from soundrobot.graph.layout import replay_graph
    from soundrobot.graph.processes.namespaces import claim_namespace

    overrides: dict[str, object] = {"array": array, "vocabulary": vocabulary, "model": model, "record": record}
    overrides |= options.console_overrides(console, console_host, console_port)
    overrides |= options.bag_overrides(topic, audio_format)
    settings = replay_settings(bag, config, over_parameters(parameters, overrides))
    run_or_describe(replay_graph(settings, describe_graph or claim_namespace("replay")), bool(describe_graph))
