"""Background noise. The restaurant and the exercise bike are kept for testing."""

from pathlib import Path

from soundrobot.datasets.folders import audio_in

_TEST_ONLY = {"coffee-shop", "exercise_bike"}


def noise_files(data: Path, *, test: bool) -> list[Path]:
    files = audio_in(data / "noise") + audio_in(data / "speech_commands" / "_background_noise_")
    return [file for file in files if (file.stem in _TEST_ONLY) == test]
