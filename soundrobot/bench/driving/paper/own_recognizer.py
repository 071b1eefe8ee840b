"""The product's own recognizer on a sound set: its words are typed, and its other sounds are taught."""

import itertools
import json
from pathlib import Path

from soundrobot.audio.files import read_audio
from soundrobot.bench.run import Run
from soundrobot.bench.speech.taught import is_usable
from soundrobot.datasets.command_sets import CommandSet, Recording
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.recognition.vocabulary import MAX_RECORDINGS, load_vocabulary
from soundrobot.teaching.recordings import utterances_in
from soundrobot.teaching.teacher import learn_vocabulary


def named_right(run: Run, sounds: CommandSet, calls: list[Recording], work: Path) -> list[bool]:
    """By forced choice, as the paper's network has no way to refuse a clip either."""
    recognizers = {fold: _taught(run, sounds, fold, work / f"fold-{fold}.yaml") for fold in sounds.folds}
    outcomes = []
    for call in calls:
        match = recognizers[call.fold].match(utterances_in(read_audio(call.path))[0])
        best = next((label for label, _ in match.nearest if label in sounds.targets), None)
        outcomes.append(best is not None and sounds.targets[best] == sounds.targets[call.name])
    return outcomes


def _taught(run: Run, sounds: CommandSet, fold: int, path: Path) -> Recognizer:
    training = run.some(sounds.training(fold), None)
    entries = {}
    for name, target in sounds.targets.items():
        usable = (str(each.path.resolve()) for each in training if each.name == name and is_usable(each.path))
        given = (
            {"words": [name]}
            if name in sounds.words
            else {"recordings": list(itertools.islice(usable, MAX_RECORDINGS))}
        )
        entries[name] = {**given, "command": f"turn {target + 1}"}
    text = json.dumps({"sounds": entries})
    if not (path.exists() and path.read_text(encoding="utf-8") == text and path.with_suffix(".taught").exists()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        learn_vocabulary(path, run.settings.recognizer)[1].write(path.with_suffix(".taught"))
    return Recognizer(load_vocabulary(path), run.settings.recognizer)
