"""What a command writes appears whole, or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from soundrobot.core.errors import SoundrobotError


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Gives a draft of the same name, to write as a file or a folder. It becomes `path` if the block ends well.

    The writer must raise when it fails. OpenCV and libsndfile do not always: give them memory to write to.
    """
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path  # A pipe or a device, such as /dev/stdout
        return
    target = path.resolve()  # A link stays a link.
    try:
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as scratch:
            draft = Path(scratch) / target.name
            yield draft
            _sync(draft)
            _replace(target, draft)
    except OSError as error:
        if error.filename and ".unfinished-" not in str(error.filename):
            raise  # It is about an input.
        raise SoundrobotError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_whole(path: Path, contents: str | bytes) -> None:
    with written_whole(path) as draft:
        draft.write_bytes(contents.encode() if isinstance(contents, str) else contents)


def _sync(draft: Path) -> None:
    """Otherwise a power cut could leave the new name on an empty file."""
    for file in filter(Path.is_file, [draft, *draft.rglob("*")]):
        with file.open("rb") as opened:
            os.fsync(opened.fileno())


def _replace(target: Path, draft: Path) -> None:
    if target.exists():
        shutil.copymode(target, draft)
    if not (draft.is_dir() and target.is_dir()):
        draft.replace(target)
        return
    # A folder cannot be renamed over another.
    older = draft.with_name(f"{draft.name}.older")
    try:
        target.rename(older)
        draft.rename(target)
    finally:
        if not target.exists():
            older.rename(target)
