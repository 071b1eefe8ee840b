"""A PyBullet connection that keeps quiet."""

import ctypes
import ctypes.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def _silenced() -> Iterator[None]:
    """PyBullet prints banners from C, on both streams, which would spoil `--json`."""
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    with open(os.devnull, "wb") as nowhere:
        for stream in saved:
            os.dup2(nowhere.fileno(), stream)
    try:
        yield
    finally:
        ctypes.CDLL(None).fflush(None)
        for stream, original in saved.items():
            os.dup2(original, stream)
            os.close(original)


def _keep_stdout_for_python() -> None:
    """The window's own thread prints whenever it likes, so C loses standard output for good."""
    sys.stdout.flush()
    sys.stdout = os.fdopen(os.dup(1), "w", encoding=sys.stdout.encoding)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)


def connect(window: bool) -> Any:
    if window:
        _keep_stdout_for_python()
    with _silenced():
        import pybullet
        from pybullet_utils.bullet_client import BulletClient

        return BulletClient(pybullet.GUI if window else pybullet.DIRECT)


def bundled_file(name: str) -> Path:
    """One of the models that come with PyBullet."""
    import pybullet_data

    return Path(pybullet_data.getDataPath()) / name


def load_bundled(client: Any, name: str) -> int:
    with _silenced():
        return int(client.loadSDF(str(bundled_file(name)))[0])


def disconnect(client: Any) -> None:
    with _silenced():
        client.disconnect()


def has_display() -> bool:
    """PyBullet ends the whole process if it cannot open its window, so ask X first."""
    library = ctypes.util.find_library("X11") if os.environ.get("DISPLAY") else None
    if library is None:
        return False
    x11 = ctypes.CDLL(library)
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = x11.XOpenDisplay(None)
    if display:
        x11.XCloseDisplay(ctypes.c_void_p(display))
    return bool(display)
