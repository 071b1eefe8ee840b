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


def cache_folder() -> Path:
    """For files that a command makes for its nodes, which may start after it has ended."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "soundrobot"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def shipped_names(folder: str, suffix: str = "") -> list[str]:
    return sorted(path.stem for path in (shipped_root() / folder).glob(f"*{suffix}"))


def look_up(name: str | Path, folder: str, suffix: str = "") -> Path | None:
    """Resolves a shipped name, in any letter case, or else a user's path."""
    if str(name).lower() in shipped_names(folder, suffix):
        return shipped_root() / folder / f"{str(name).lower()}{suffix}"
    return user_path(name).resolve() if name and os.path.exists(user_path(name)) else None


def find(name: str | Path, kind: str, folder: str, suffix: str = "") -> Path:
    if path := look_up(name, folder, suffix):
        return path
    names = ", ".join(shipped_names(folder, suffix))
    raise SoundrobotError(f"Unknown {kind} '{name}': there is no such file, and the shipped ones are {names}.")
