"""`soundrobot`. Each command imports what it needs when it runs, so that `--help` is quick."""

import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from soundrobot.cli.audio import audio
from soundrobot.cli.bench import bench
from soundrobot.cli.calibrate import calibrate
from soundrobot.cli.data import data
from soundrobot.cli.doctor import doctor
from soundrobot.cli.evaluate import evaluate
from soundrobot.cli.launch_arguments import launch_arguments
from soundrobot.cli.listen import listen
from soundrobot.cli.look import look
from soundrobot.cli.replay import replay
from soundrobot.cli.robot import robot
from soundrobot.cli.sim import sim
from soundrobot.cli.teach import teach
from soundrobot.cli.train import train
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.graph.processes.lifetime import REPORTED_FAULT


def _with_home_folders(command: Callable[..., Any]) -> Callable[..., Any]:
    """No shell expands the `~` of `--record=~/bag`, or that of a launch argument."""

    def expanded(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(expanded, value))
        return paths.user_path(value) if isinstance(value, Path) else value

    @functools.wraps(command)
    def run(**arguments: Any) -> Any:
        return command(**{name: expanded(value) for name, value in arguments.items()})

    return run


app = typer.Typer(
    help="Ears for a robot.",
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (sim, robot, doctor, listen, look, teach, calibrate, evaluate, replay, train, bench):
    app.command()(command)
app.add_typer(audio, name="audio")
app.add_typer(data, name="data")
app.command(hidden=True)(launch_arguments)
for registered in (*app.registered_commands, *audio.registered_commands, *data.registered_commands):
    registered.callback = registered.callback and _with_home_folders(registered.callback)

_EXTRAS = {
    "matplotlib": "plot",
    "psutil": "test",
    **dict.fromkeys(["pybullet", "pyroomacoustics", "gymnasium", "scipy"], "sim"),
    **dict.fromkeys(["pocketsphinx", "skimage"], "peers"),
    **dict.fromkeys(["pooch", "requests", "tqdm"], "data"),
    "tensorboard": "train",
    **dict.fromkeys(
        ["torch", "transformers", "onnx", "onnxscript", "piper", "wordfreq", "huggingface_hub", "safetensors"], "train"
    ),
}


def main() -> None:
    # The matrices are small, and a pool of threads would only spin. Training sets its own number.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # A locale may lack "°".
    try:
        app(prog_name="soundrobot")
    except SoundrobotError as error:
        _fail(str(error))
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        _fail(f"This command needs {error.name}. Install the `{_EXTRAS[error.name]}` extra, as the README shows.")
    except OSError as error:
        _fail(f"{os.fspath(error.filename)}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> None:
    print(f"soundrobot: {message}", file=sys.stderr)
    raise SystemExit(REPORTED_FAULT)
