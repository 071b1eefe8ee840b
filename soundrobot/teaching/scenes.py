"""Teaches a simulated scene's objects, from pictures of them, on top of any vocabulary."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from soundrobot.core import paths
from soundrobot.core.outputs import write_whole
from soundrobot.core.types import Array
from soundrobot.recognition.known_sounds import OBJECT_LIST, parse_vocabulary, plain
from soundrobot.recognition.recognizer import Models
from soundrobot.recognition.taught import Taught, fingerprint
from soundrobot.recognition.vocabulary import read_vocabulary
from soundrobot.runtime.settings import StackSettings
from soundrobot.teaching.teacher import spellings_of
from soundrobot.vision.finder_model import load_finder_model
from soundrobot.vision.objects.learning import store, study
from soundrobot.vision.objects.stored import StoredObject, StoredPhoto

_SENTENCES = {
    "sentences": [f"((go|drive|head) [over] to|[go [and]] find|look for) (the|my) {{{OBJECT_LIST}}}"],
    "command": f"go_to {{{OBJECT_LIST}}}",
}


def with_objects(settings: StackSettings, pictures: Mapping[str, Sequence[Array]]) -> Taught:
    """An object that the vocabulary has already keeps its own photographs."""
    values, source = read_vocabulary(settings.vocabulary)
    taught = (
        Taught.parse(values, source) if "taught" in values else Taught(vocabulary=values, spellings={}, recorded={})
    )
    written: dict[str, Any] = {key.lower(): value for key, value in taught.vocabulary.items()}
    listed = written.get("objects") or {}
    new = {name: each for name, each in pictures.items() if name not in map(plain, listed)}
    if new and f"{{{OBJECT_LIST}" not in json.dumps(written):
        written["sounds"] = {**(written.get("sounds") or {}), "go_to_object": _SENTENCES}
    written["objects"] = {**listed, **{name: {"photos": [name]} for name in new}}
    objects = {name: _learnt(each, settings.finder.model) for name, each in new.items()}
    spellings = spellings_of(parse_vocabulary(written, source), Models(settings.recognizer).encoder) | taught.spellings
    return taught.model_copy(
        update={"vocabulary": written, "objects": taught.objects | objects, "spellings": spellings}
    )


def _learnt(pictures: Sequence[Array], model_name: str) -> StoredObject:
    """Learning takes a second, which each run after the first is spared."""
    model = load_finder_model(model_name)
    photos = [
        StoredPhoto.of(f"{number}.jpg", fingerprint(rgb.tobytes()), rgb) for number, rgb in enumerate(pictures, 1)
    ]
    file = (
        paths.cache_folder() / f"{model.id}-{fingerprint(''.join(photo.fingerprint for photo in photos).encode())}.json"
    )
    if not file.exists():
        write_whole(file, store(model, photos, study(model, [photo.rgb() for photo in photos])).model_dump_json())
    return StoredObject.model_validate_json(file.read_bytes())
