"""Finding audio in a data folder, whatever its extension."""

from pathlib import Path

from soundrobot.core.errors import SoundrobotError

_SUFFIXES = {".wav", ".flac", ".ogg", ".opus", ".mp3"}


def audio_in(folder: Path) -> list[Path]:
    """Every audio file at or below `folder`, sorted."""
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES)
    if not files:
        raise SoundrobotError(f"There is no audio in {folder}. Check the data folder.")
    return files
