"""`soundrobot sim`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from soundrobot.cli import options
from soundrobot.cli.graphs import over_parameters, run_or_describe


def sim(
    robot: options.Robot = None,
    say: Annotated[
        list[str] | None, Option(metavar="FILE|TEXT", help="Say this in the room. Repeat it for several, in turn.")
    ] = None,
    from_deg: Annotated[
        float | None, Option(metavar="A", help="The talker's bearing from the robot. Left is positive; 30 by default.")
    ] = None,
    scene: Annotated[
        str | None, Option(metavar="NAME|FILE", help="arena, open (for `come`), furnished, or your own room in YAML.")
    ] = None,
    television: Annotated[
        Path | None,
        Option(metavar="FILE", help="Play this on the robot's right, 10 dB below the talker."),
    ] = None,
    gears: Annotated[
        bool, Option("--gears", help="The gears rattle as the robot moves, 10 dB below the talker.")
    ] = False,
    array: options.Array = None,
    vocabulary: options.Vocabulary = None,
    model: options.Model = None,
    device: options.Device = None,
    seed: Annotated[int | None, Option(metavar="N", help="Chooses the layout, the colours and the noise.")] = None,
    headless: Annotated[bool, Option("--headless", help="Open no window, even with a display.")] = False,
    video: Annotated[Path | None, Option(metavar="FILE", help="Write a video of the run (.mp4 or .avi).")] = None,
    record: options.Record = None,
    console: options.Console = False,
    console_host: options.ConsoleHost = None,
    console_port: options.ConsolePort = None,
    config: options.Config = None,
    json_lines: options.Json = False,
    describe_graph: options.DescribeGraph = None,
    parameters: options.Parameters = "{}",
) -> None:
    """Run the ROS 2 graph on a simulated robot.

    With --say, the run ends when the last task does. Without, it listens to your microphone.
    """
    from soundrobot.graph.layout import simulation_graph
    from soundrobot.graph.processes.namespaces import claim_namespace
    from soundrobot.runtime.settings import resolve
    from soundrobot.sim.preparation import prepare, scene_photographs
    from soundrobot.teaching.synthesizers import file_saying

    overrides = {
        "robot": robot,
        "array": array,
        "vocabulary": vocabulary,
        "model": model,
        "device": device,
        "record": record,
        "sim.say": say or None,
        "sim.from_deg": from_deg,
        "sim.seed": seed,
        "sim.scene": scene,
        "sim.room.others": [{"file": str(television)}] if television else None,
        "sim.room.gears_db": -10.0 if gears else None,
        "sim.video": video,
        "sim.headless": headless or None,
        "sim.json_lines": json_lines or None,
        **options.console_overrides(console, console_host, console_port),
    }
    settings = resolve(config, over_parameters(parameters, overrides))
    if photographs := scene_photographs(settings):
        from soundrobot.teaching.scenes import with_objects

        settings = settings.model_copy(update={"vocabulary": str(with_objects(settings, photographs).cached())})
    graph = simulation_graph(prepare(settings, file_saying), describe_graph or claim_namespace("sim"))
    run_or_describe(graph, bool(describe_graph))
