"""`soundrobot bench`"""

import importlib
import json
from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from soundrobot.cli import options

# A folder of `soundrobot.bench` lists its benchmarks in `BENCHMARKS`. Each is the module of that name.
_FOLDERS = (
    "speech",
    "speech.sentences",
    "sounds",
    "bearings",
    "noisy",
    "driving",
    "driving.paper",
    "finding",
    "system",
)
_MODULES = {
    name: f"soundrobot.bench.{folder}.{name.replace('-', '_')}"
    for folder in _FOLDERS
    for name in importlib.import_module(f"soundrobot.bench.{folder}").BENCHMARKS
}
Benchmark = Enum("Benchmark", {name: name for name in _MODULES})  # type: ignore[misc]


def bench(
    name: Annotated[Benchmark, Argument(help="Which figures to measure. docs/results.md explains each.")],
    data: options.Data = None,
    count: Annotated[int | None, Option(metavar="N", min=1, help="Fewer trials than the published figure has.")] = None,
    seed: options.Seed = 0,
    robot: options.Robot = None,
    model: options.Model = None,
    recipe: Annotated[
        str, Option(metavar="NAME|FILE", help="What event-classes and event-scenes train, once for each fold.")
    ] = "events",
    sounds: options.Sounds = None,
    textures: Annotated[
        Path | None, Option(metavar="FOLDER", help="Photographs for `looks`. By default, scikit-image's.")
    ] = None,
    tuning: Annotated[bool, Option("--tuning", help="Hear the speech that is kept for choosing settings.")] = False,
    config: options.Config = None,
    json_lines: options.Json = False,
) -> None:
    """Reproduce published figures."""
    from soundrobot.bench.run import Run
    from soundrobot.runtime.settings import resolve

    measure = importlib.import_module(_MODULES[name.value]).measure
    settings = resolve(config, {"robot": robot, "model": model})
    for figure in measure(Run(settings, data, count, seed, recipe, sounds, textures, "tuning" if tuning else "test")):
        print(json.dumps(figure.summary()) if json_lines else figure, flush=True)
