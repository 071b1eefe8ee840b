"""Commands heard in talk, noise and everyday sounds, where none was given."""

from collections.abc import Iterator

from soundrobot.audio.files import file_blocks
from soundrobot.bench.run import Run
from soundrobot.core.commands import STOP
from soundrobot.core.progress import progress
from soundrobot.datasets import librispeech
from soundrobot.datasets.esc50 import everyday_sounds
from soundrobot.datasets.noise import noise_files
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, per_hour


def measure(run: Run) -> Iterator[Figure]:
    test = [
        *librispeech.utterances(run.data, test=True),
        *noise_files(run.data, test=True),
        *everyday_sounds(run.data, "test"),
    ]
    recognizer = load_recognizer(run.settings)
    for case, files in (("", test), (" on other everyday sounds", everyday_sounds(run.data, "tuning"))):
        commands, hours = [], 0.0
        for path in progress(run.some(files, run.count), "Listening"):
            hearing = Hearing(run.settings, recognizer=recognizer)
            commands += [sound.command for sound in hearing.listen(file_blocks(path, None)) if sound.command]
            hours += hearing.heard_until_s / 3600
        yield per_hour(f"False starts{case}", len(commands) - commands.count(STOP), hours)
        yield per_hour(f"False stops{case}", commands.count(STOP), hours)
