"""Hears a bag again, and sets the result beside the truth and beside what the robot decided then."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

from soundrobot.bags.reading import Bag
from soundrobot.bags.rerun import hearing_inputs, rerun_array
from soundrobot.core.angles import wrap
from soundrobot.core.commands import Command
from soundrobot.core.progress import progress
from soundrobot.core.records import Sound, TaskResult
from soundrobot.core.types import Array
from soundrobot.graph import topics
from soundrobot.graph.run_info import RunInfo, encoder_id
from soundrobot.recognition.known_sounds import Vocabulary, plain
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings
from soundrobot.scoring.labels import Truth
from soundrobot.scoring.matching import pair_up
from soundrobot.scoring.outcomes import Score

Verdict = Literal["right", "missed", "false", "confused", "ignored", "unscored"]
_Commands = tuple[Command, ...]
_Meanings = dict[str, _Commands | None]  # By label. None for one that is not in the vocabulary.
_Timed = TypeVar("_Timed", Sound, Truth)
_SAME_TIME_S = 0.051
_SAME_BEARING_RAD = math.radians(1)


@dataclass(frozen=True)
class Moment:
    """A sound that was heard, one that should have been, or both. A confused command is both missed and false."""

    truth: Truth | None
    sound: Sound | None
    verdict: Verdict
    decided_s: float | None
    meant: _Commands = ()

    @property
    def is_mistake(self) -> bool:
        return self.verdict in ("missed", "false", "confused")

    @property
    def span(self) -> Truth | Sound:
        span = self.sound or self.truth
        assert span is not None
        return span

    @property
    def bearing_error_rad(self) -> float | None:
        if self.truth is None or self.truth.azimuth_rad is None or self.sound is None or self.sound.bearing is None:
            return None
        return abs(wrap(self.sound.bearing.azimuth_rad - self.truth.azimuth_rad))


@dataclass(frozen=True)
class Rehearing:
    path: Path
    duration_s: float
    labelled: bool
    whole: bool  # False if the bag is damaged, or lacks messages
    moments: list[Moment]
    changes: list[tuple[Sound | None, Sound | None]] | None  # Then and now. None if the bag holds no decisions.
    results: list[tuple[float, TaskResult]]
    scores: list[Score]
    notes: list[str]
    vocabulary: Vocabulary


def rehear(
    bag: Bag,
    settings: StackSettings,
    labels: list[Truth] | None,
    on_mapped: Callable[[float, Array], None] | None = None,
) -> Rehearing:
    """Without `labels`, it scores against the simulator's ground truth, if the bag has that."""
    hearing = Hearing(settings, rerun_array(bag, settings))
    origin_s = bag.first_block.start_s
    if hearing.localizer:
        hearing.localizer.on_mapped = on_mapped
    decided_s = {}
    for sound in hearing.listen(progress(hearing_inputs(bag, settings), "Listening")):
        decided_s[sound] = hearing.heard_until_s
    if labels is None and bag.name_of(topics.TRUE_SPEECH):
        labels = [_shifted(truth, origin_s) for truth in bag.records(topics.TRUE_SPEECH, Truth)]
    meanings = _meanings(labels or [], hearing.recognizer)
    recorded = [_shifted(sound, origin_s) for sound in bag.records(topics.EVENTS, Sound)]
    return Rehearing(
        bag.storage.path,
        hearing.heard_until_s,
        labels is not None and (not labels or any(truth.label for truth in labels)),
        bag.storage.whole,
        _moments(labels, decided_s, meanings),
        _changes(recorded, list(decided_s)) if bag.name_of(topics.EVENTS) or bag.name_of(topics.RUN_INFO) else None,
        list(bag.timed_records(topics.RESULT, TaskResult)),
        list(bag.records(topics.TRUE_SCORE, Score)),
        _notes(bag, settings, hearing) + _label_notes(labels or [], meanings, hearing.heard_until_s),
        hearing.recognizer.vocabulary,
    )


def _moments(labels: list[Truth] | None, decided_s: dict[Sound, float], meanings: _Meanings) -> list[Moment]:
    def meant(truth: Truth | None) -> _Commands:
        return (meanings[truth.label] if truth and truth.label else None) or ()

    def agreement(truth: Truth, sound: Sound) -> int:
        # A key's click beside the word overlaps its label too, so a named sound is the better partner.
        return bool(sound.label) * (1 + (_obeyed(sound) == meant(truth)))

    def moment(truth: Truth | None, sound: Sound | None) -> Moment:
        known = labels is not None and (truth is None or truth.label is not None)
        verdict = _verdict(meant(truth), _obeyed(sound)) if known else "unscored"
        return Moment(truth, sound, verdict, decided_s[sound] if sound else None, meant(truth))

    return [moment(*pair) for pair in pair_up(labels or [], list(decided_s), agreement)]


def _meanings(labels: list[Truth], recognizer: Recognizer) -> _Meanings:
    """A label may be a sound's name, its words, its command, or a sentence."""
    sounds = recognizer.vocabulary
    named = {plain(str(known.command)): known for known in sounds if known.command}
    named |= {plain(name): known for known in sounds for name in (*known.phrases, known.label)}

    def commands(label: str) -> _Commands | None:
        known = named.get(plain(label))
        if known and known.command:
            return (known.command,)
        if meaning := recognizer.decoder.grammar.understand(label):
            return () if meaning.fault else meaning.commands
        return () if known else None

    return {label: commands(label) for label in {truth.label for truth in labels} if label}


def _obeyed(sound: Sound | None) -> _Commands:
    return (sound.command, *sound.then) if sound and sound.command else ()


def _shifted(item: _Timed, origin_s: float) -> _Timed:
    return replace(item, start_s=item.start_s - origin_s, end_s=item.end_s - origin_s)


def _verdict(meant: _Commands, obeyed: _Commands) -> Verdict:
    if not meant:
        return "false" if obeyed else "ignored"
    return "right" if obeyed == meant else "confused" if obeyed else "missed"


def _changes(recorded: list[Sound], heard: list[Sound]) -> list[tuple[Sound | None, Sound | None]]:
    pairs = pair_up(recorded, heard, lambda then, now: then.label == now.label)
    return [(then, now) for then, now in pairs if then is None or now is None or not _alike(then, now)]


def _alike(then: Sound, now: Sound) -> bool:
    if then.bearing and now.bearing:
        same_bearing = abs(wrap(then.bearing.azimuth_rad - now.bearing.azimuth_rad)) <= _SAME_BEARING_RAD
    else:
        same_bearing = then.bearing is now.bearing
    same_time = max(abs(then.start_s - now.start_s), abs(then.end_s - now.end_s)) <= _SAME_TIME_S
    return same_bearing and same_time and (then.label, then.command) == (now.label, now.command)


def _notes(bag: Bag, settings: StackSettings, hearing: Hearing) -> list[str]:
    notes = list(bag.storage.losses)
    then = next(bag.records(topics.RUN_INFO, RunInfo), None)
    if then and then.encoder_id != encoder_id(settings):
        notes.append(f"It was recorded with the encoder {then.encoder_id}, and is heard with {encoder_id(settings)}.")
    if then and (model := then.settings.get("model", settings.model)) != settings.model:
        notes.append(f"It was recorded with the policy '{model}'. Any interpreter of its own is not used here.")
    if hearing.localizer and hearing.localizer.fault:
        notes.append(f"{hearing.localizer.fault.capitalize()}.")
    return notes


def _label_notes(labels: list[Truth], meanings: _Meanings, duration_s: float) -> list[str]:
    notes = []
    if others := sorted(label for label, commands in meanings.items() if commands is None):
        notes.append(f"These labels are not in the vocabulary, so they call for no command: {', '.join(others[:20])}.")
    if late := [truth for truth in labels if truth.start_s > duration_s]:
        notes.append(f"{len(late)} labels start after the audio ends. Times are seconds from its first sample.")
    return notes
