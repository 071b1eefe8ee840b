"""Background noise. The restaurant and the exercise bike are kept for testing."""

from pathlib import Path

from soundrobot.audio.files import audio_in
from soundrobot.core.errors import SoundrobotError

RESTAURANT = "coffee-shop"
MOTOR = "exercise_bike"


def noise_files(data: Path, *, test: bool) -> list[Path]:
    files = audio_in(data / "noise") + audio_in(data / "speech_commands" / "_background_noise_")
    return [file for file in files if (file.stem in (RESTAURANT, MOTOR)) == test]


def held_out_noise(data: Path, name: str) -> Path:
    for file in noise_files(data, test=True):
        if file.stem == name:
            return file
    raise SoundrobotError(f"The noise '{name}' is not in {data}.")
