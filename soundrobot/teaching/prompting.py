"""Records a sound's examples at the microphone."""

import io
import itertools
import sys
from pathlib import Path

import soundfile

from soundrobot.audio.arrays import load_array
from soundrobot.audio.capture import SoundCard
from soundrobot.audio.framing import CHUNK_S, Framer
from soundrobot.audio.recent import RecentAudio
from soundrobot.audio.trigger import PRIMING_S, Trigger, TriggerSettings
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import write_whole
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.recognition.known_sounds import parse_vocabulary
from soundrobot.recognition.vocabulary import folder_among, read_written, recording_places
from soundrobot.runtime.settings import StackSettings
from soundrobot.teaching.recordings import check_recording

_PATIENCE_S = 20.0
_MARGIN_S = 0.4
_SHORTEST_S = 0.15
# Someone who is asked for a sound makes it clearly, and may pause within it.
_TRIGGER = TriggerSettings(start_db=14, quiet_s=0.7, shortest_s=_SHORTEST_S)


def record_examples(vocabulary: str, label: str, count: int, settings: StackSettings) -> None:
    """Adds new files to the sound's folder of recordings. Each is saved at once, and none is overwritten."""
    folder = _folder_of(vocabulary, label)
    card = SoundCard(settings.device, load_array(settings.array) if settings.array else None)
    _say(f"Recording '{label}' with {card.name}. Make the sound once after each prompt. Ctrl-C ends.")
    booth = _Booth(card)
    names = (folder / f"{number:02}.flac" for number in itertools.count(1))
    for number in range(1, count + 1):
        take = booth.good_take(f"{number} of {count}: now.")
        folder.mkdir(parents=True, exist_ok=True)
        flac = io.BytesIO()
        soundfile.write(flac, take, SAMPLE_RATE, format="FLAC")
        write_whole(next(path for path in names if not path.exists()), flac.getvalue())


def _folder_of(vocabulary: str, label: str) -> Path:
    values, source = read_written(vocabulary)
    sounds = parse_vocabulary(values, source)
    sound = next((each for each in sounds if each.label.lower() == label.lower()), None)
    places = recording_places(sound, Path(source)) if sound else []
    folder = folder_among(places)
    if folder is None:
        raise SoundrobotError(
            f"{source} names no folder for the recordings of '{label}'. Under `sounds:`, write "
            f"`{label}: {{recordings: [{label}/], command: face_sound}}`, with the command that you want."
        )
    return folder


class _Booth:
    def __init__(self, card: SoundCard) -> None:
        framer = Framer.for_levels()
        self._name = card.name
        self._trigger = Trigger(_TRIGGER, framer.frequencies_hz)
        self._chunks = (chunk for block in card.blocks_from_zero() for chunk in framer.push(block))
        self._audio = RecentAudio(kept_s=_TRIGGER.longest_s + 2)
        self._listen(PRIMING_S)

    def good_take(self, prompt: str) -> Array:
        while True:
            _say(prompt)
            if (take := self._listen(_PATIENCE_S)) is None:
                raise SoundrobotError(f"Nothing was heard for {_PATIENCE_S:g} s. Is {self._name} muted?")
            try:
                check_recording(take, "That take")
            except SoundrobotError as error:
                _say(str(error))
            else:
                return take

    def _listen(self, duration_s: float) -> Array | None:
        for chunk in itertools.islice(self._chunks, round(duration_s / CHUNK_S)):
            self._audio.add(chunk)
            for sound in self._trigger.update(chunk):
                if sound.whole:
                    return self._audio.between(sound.start_s - _MARGIN_S, sound.end_s + _MARGIN_S)
        return None


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
