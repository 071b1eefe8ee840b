"""Sets a sound's card beside its label: what went wrong, and what would put it right."""

from soundrobot.evaluation.rehearing import Moment, Rehearing
from soundrobot.graph.cards import NO_COMMAND, Card, sound_card
from soundrobot.recognition.recognizer import RecognizerSettings


def moment_card(moment: Moment, rehearing: Rehearing, settings: RecognizerSettings) -> Card:
    if moment.sound:
        card = sound_card(moment.sound, settings, rehearing.vocabulary)
    else:
        card = {"start_s": round(moment.span.start_s, 2), "end_s": round(moment.span.end_s, 2), "verdict": "unknown"}
        card |= _unheard(moment, rehearing.duration_s) if moment.is_mistake else {}
    if truth := moment.truth:
        meant = list(map(str, moment.meant))
        card["said"] = {"text": truth.label, "start_s": truth.start_s, "end_s": truth.end_s, "commands": meant}
    if moment.verdict == "ignored":
        card["advice"] = None
    elif moment.verdict != "unscored":
        card["verdict"] = moment.verdict
    return card | (_wrongly_named(moment, card) if moment.is_mistake and card.get("label") else {})


def _unheard(moment: Moment, duration_s: float) -> Card:
    if moment.span.start_s >= duration_s:
        return {
            "reason": f"the label starts after the audio, which ends at {duration_s:.2f} s",
            "advice": "Correct the label. Its times are seconds from the first sample.",
        }
    return {
        "reason": "nothing was detected here",
        "advice": "Play it. If it is faint, speak nearer or raise the gain. If it is not there, correct the label.",
    }


def _wrongly_named(moment: Moment, card: Card) -> Card:
    label = card["label"]
    if moment.verdict == "false":
        return {
            "reason": f"it passed for '{label}', and no label calls for a command here",
            "advice": f"If it was said, label it. If not, give '{label}' a longer phrase, or `needs_wake_word: true`.",
        }
    # What was named and has a command was refused for a reason of its own, which stands.
    if moment.truth and (moment.verdict == "confused" or card["reason"] == NO_COMMAND):
        return {
            "reason": f"'{moment.truth.label}' was taken for '{card['heard']}'",
            "advice": "Check the label. Then reword one of the two, or teach this take as an example.",
        }
    return {}
