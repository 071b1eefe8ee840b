"""A sound as the console and the report show it: what it was taken for, why, and what to change."""

from typing import Any

from soundrobot.core.angles import for_people
from soundrobot.core.commands import STOP
from soundrobot.core.records import Sound
from soundrobot.graph.reports import describe_bearing, sound_summary
from soundrobot.recognition.known_sounds import Vocabulary
from soundrobot.recognition.recognizer import RecognizerSettings

Card = dict[str, Any]
NO_COMMAND = "it has no command"
_TEACH = "Teach this take as an example of the sound."
_REWORD = "Use a longer phrase for it, or teach this take as an example."
# By a part of the recognizer's reason
ADVICE = {
    "there was no wake word": "Begin with the wake word, or give the sound `needs_wake_word: false`.",
    "someone else than the caller": "Whoever says the wake word must give the command too, from the same place.",
    "was too like": "Two of the vocabulary's phrases sound alike. Reword one of them.",
    "was more like": _REWORD,
    "too faint or unclear": f"Speak nearer to the microphones. {_TEACH}",
    "too quiet": "Speak nearer to the microphones, or turn the other sound down.",
    "was not finished": "Say the sentence in one breath, or raise `recognizer.pause_s`.",
    "too long for a command": "Leave a pause before and after the command.",
    "start was not heard": "Leave a pause before the command.",
    "not said by itself": "Leave a pause before the wake word.",
    "audio was lost": "Run `soundrobot doctor`: the computer or the link is not keeping up.",
    "range for": "Widen that range, under the vocabulary's `lists`.",
    "was said during it": "Wait for a moment after `stop`.",
    "given during it": "Wait until the last command has been said.",
    NO_COMMAND: "Give the sound a `command` in the vocabulary, if it should have one.",
}
_OTHERWISE = "Add these words to the vocabulary, or teach this take as an example."


def sound_card(sound: Sound, settings: RecognizerSettings, vocabulary: Vocabulary) -> Card:
    reason = sound_summary(sound).get("reason")
    return {
        "start_s": round(sound.start_s, 2),
        "end_s": round(sound.end_s, 2),
        "verdict": "obeyed" if sound.command else "refused" if sound.label or sound.addressed else "unknown",
        "heard": sound.text or sound.label or "",
        "label": sound.label,
        "commands": [str(command) for command in (sound.command, *sound.then) if command],
        "score": round(sound.score, 3),
        "needed": _needed_score(sound, settings, vocabulary),
        "nearest": [(label, round(score, 3)) for label, score in sound.nearest],
        "azimuth_deg": for_people(sound.bearing.azimuth_rad) if sound.bearing else None,
        "direction": describe_bearing(sound.bearing) if sound.bearing else None,
        "source": sound.source,
        "reason": reason,
        "advice": next((advice for part, advice in ADVICE.items() if part in reason), _OTHERWISE) if reason else None,
    }


def _needed_score(sound: Sound, settings: RecognizerSettings, vocabulary: Vocabulary) -> float:
    known = next((each for each in vocabulary if each.label == sound.label), None)
    if sound.label and not (known and (known.is_typed or known.recordings)):
        return settings.events.accept_score
    spotted = sound.command == STOP and sound.score < settings.accept_score
    return settings.spot_stop_score if spotted else settings.accept_score
