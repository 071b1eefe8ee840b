"""Commands heard in talk, noise and everyday sounds, where none was given."""

from collections.abc import Iterator

from soundrobot.audio.files import file_blocks, open_audio
from soundrobot.bench.run import Run
from soundrobot.core.commands import STOP
from soundrobot.core.progress import progress
from soundrobot.datasets import librispeech
from soundrobot.datasets.esc50 import everyday_sounds
from soundrobot.datasets.noise import noise_files
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, per_hour


def measure(run: Run) -> Iterator[Figure]:
    files = [
        *librispeech.utterances(run.data, test=True),
        *noise_files(run.data, test=True),
        *everyday_sounds(run.data, test=True),
    ]
    recognizer, commands, hours = load_recognizer(run.settings), [], 0.0
    for path in progress(run.some(files, run.count), "Listening"):
        sounds = Hearing(run.settings, recognizer=recognizer).listen(file_blocks(path, None))
        commands += [sound.command for sound in sounds if sound.command]
        with open_audio(path) as file:
            hours += file.frames / file.samplerate / 3600
    yield per_hour("False starts", len(commands) - commands.count(STOP), hours)
    yield per_hour("False stops", commands.count(STOP), hours)
