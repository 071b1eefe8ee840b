"""Finds the files that ship with the package. Nothing writes there."""

import os
from functools import cache
from pathlib import Path

from soundrobot.core.errors import SoundrobotError

RUNS = Path("runs")  # Training and benchmarks write here, under the folder that they are run in.
LOGS = "tensorboard"  # In a run's folder


@cache
def shipped_root() -> Path:
    """The checkout for an editable install; `share/soundrobot` under pip or colcon."""
    package = Path(__file__).resolve().parents[1]
    for folder in (package.parent, *(prefix / "share" / "soundrobot" for prefix in package.parents)):
        if (folder / "package.xml").is_file() and (folder / "resource" / "models").is_dir():
            return folder
    raise SoundrobotError(f"The models and configuration are missing beside {package}. Reinstall soundrobot.")


def user_path(name: str | Path) -> Path:
    """As a shell reads it: `~` is the home folder, and `~word` is a plain name unless a user is called that."""
    return Path(os.path.expanduser(name))


def shipped_names(folder: str, suffix: str = "") -> list[str]:
    return sorted(path.stem for path in (shipped_root() / folder).glob(f"*{suffix}"))


def exists(name: str | Path, folder: str, suffix: str = "") -> bool:
    return str(name).lower() in shipped_names(folder, suffix) or bool(name and user_path(name).exists())


def find(name: str | Path, kind: str, folder: str, suffix: str = "") -> Path:
    """Resolves a shipped name, in any letter case, or else a user's path."""
    names = shipped_names(folder, suffix)
    if str(name).lower() in names:
        return shipped_root() / folder / f"{str(name).lower()}{suffix}"
    path = user_path(name)
    if name and path.exists():
        return path.resolve()
    raise SoundrobotError(
        f"Unknown {kind} '{name}': there is no such file, and the shipped ones are {', '.join(names)}."
    )
