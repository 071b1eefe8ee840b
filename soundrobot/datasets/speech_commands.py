"""Speech Commands (Warden, CC BY 4.0), split by speaker as its lists say."""

from functools import cached_property
from pathlib import Path

from soundrobot.audio.files import audio_in
from soundrobot.core.errors import SoundrobotError
from soundrobot.datasets.speech_corpora import HeldOut

# No human recording of these trains a model, so they show what a typed word gets.
NEVER_HEARD = ("down", "eight", "four", "happy", "house", "nine", "seven", "six", "three", "tree", "two", "yes")
_FEWEST_TRAINING_CLIPS = 25
_FEWEST_TEST_CLIPS = 20


class SpeechCommands:
    def __init__(self, data: Path) -> None:
        root = data / "speech_commands"
        try:
            lists = [(root / f"{part}_list.txt").read_text(encoding="utf-8") for part in ("validation", "testing")]
        except OSError as error:
            raise SoundrobotError(f"Speech Commands is not in {data}: cannot read {error.filename}.") from error
        self._validation, testing = ({line.rsplit(".", 1)[0] for line in text.split()} for text in lists)
        self._listed = self._validation | testing
        self.clips = {folder.name: audio_in(folder) for folder in sorted(root.glob("[a-z]*")) if folder.is_dir()}
        self._training: dict[str, list[Path]] = {}
        self._unheard: dict[str, list[Path]] = {}
        for word, clips in self.clips.items():
            if word in NEVER_HEARD or len(clips) < _FEWEST_TRAINING_CLIPS:
                self._unheard[word] = clips
            else:
                self._unheard[word] = [clip for clip in clips if self.is_listed(clip)]
                self._training[word] = [clip for clip in clips if not self.is_listed(clip)]

    @property
    def words(self) -> list[str]:
        return list(self._unheard)

    @property
    def training(self) -> dict[str, list[Path]]:
        return self._training

    def is_listed(self, clip: Path) -> bool:
        """Whether its speaker is officially kept for validation or testing."""
        return f"{clip.parent.name}/{clip.stem}" in self._listed

    def held_out(self, word: str, part: HeldOut) -> list[Path]:
        """By speakers who trained nothing. A word with too few clips to split is only for testing."""
        clips = [clip for clip in self._unheard.get(word, []) if _speaker(clip) not in self._training_speakers]
        tuning = [clip for clip in clips if f"{word}/{clip.stem}" in self._validation]
        if len(clips) - len(tuning) < _FEWEST_TEST_CLIPS:
            return clips if part == "test" else []
        return tuning if part == "tuning" else sorted(set(clips) - set(tuning))

    @cached_property
    def _training_speakers(self) -> set[str]:
        return {_speaker(clip) for clips in self._training.values() for clip in clips}

    def unheard(self, word: str) -> list[Path]:
        if not self._unheard.get(word):
            raise SoundrobotError(f"Speech Commands has no test clips of '{word}' in this data folder.")
        return self._unheard[word]


def _speaker(clip: Path) -> str:
    return clip.stem.split("_")[0]
