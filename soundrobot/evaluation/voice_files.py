"""Each sound's clean audio, as a file for another recognizer."""

import itertools
from pathlib import Path

from soundrobot.audio.files import write_audio
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.graph.decoding import to_pcm


class VoiceFiles:
    """A file is named by its sound's number, counting from 1, and its start. So the names sort as `listen` prints."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise SoundrobotError(f"{folder} is not empty. Give a new folder for the voices.")
        except OSError as error:
            raise SoundrobotError(f"Cannot write voices to {folder}: {error.strerror}.") from error
        self._folder = folder
        self._numbers = itertools.count(1)

    def write(self, sound: Sound, voice: AudioBlock) -> None:
        path = self._folder / f"{next(self._numbers):05}_{sound.start_s:.2f}s.wav"
        write_audio(path, [to_pcm(voice.samples)], channels=1)
