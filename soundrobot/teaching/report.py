"""What `soundrobot teach` tells its user."""

from collections.abc import Iterator

from soundrobot.teaching.forecast import Forecast
from soundrobot.teaching.teacher import Lesson

_SOURCES = {
    "words": "typed",
    "speech": "recorded speech",
    "sound": "a recorded sound",
    "everyday": "an everyday sound",
}
_NO_VOICES = "not tried: `sudo apt install flite` gives it voices to try"
_WEAK_SHARE = 0.75


def describe_lesson(lesson: Lesson) -> Iterator[str]:
    width = max(len(each.label) for each in lesson.forecasts)
    for each in lesson.forecasts:
        yield f"{each.label:{width}}  {_SOURCES[each.heard_as]:17}  {_outlook(each)}"
        yield from _caveats(each)
    for pair in dict.fromkeys(
        tuple(sorted((each.label, other))) for each in lesson.forecasts for other in each.too_like
    ):
        yield f"'{pair[0]}' and '{pair[1]}' are too alike, and may be taken for each other. Change one of them."
    for label, count in lesson.only_stored.items():
        yield f"Kept {count} stored takes of '{label}' whose files are not here. `--forget '{label}'` drops them."
    yield f"Wrote {lesson.path}" if lesson.path else "A shipped vocabulary needs no teaching, so nothing was written."


def _outlook(forecast: Forecast) -> str:
    held_back = forecast.tried - forecast.synthetic
    parts = []
    if held_back:
        missed = f"; missed {', '.join(forecast.missed)}" if forecast.missed else ""
        parts.append(f"{forecast.right - forecast.synthetic_right} of {held_back} held-back takes recognized{missed}")
    elif forecast.takes:
        parts.append("its one take is not tried, as that leaves none to hold back. Add more")
    if forecast.synthetic:
        parts.append(f"{forecast.synthetic_right} of {forecast.synthetic} synthetic tries recognized")
    if forecast.mispronounced:
        parts.append(f"'{forecast.mispronounced[0]}' is not tried, as the synthesizer pronounces it otherwise")
    if not parts:
        return "known already" if forecast.heard_as == "everyday" else _NO_VOICES
    if forecast.right < _WEAK_SHARE * forecast.tried:
        parts.append("weak: " + ("try a longer phrase, or add takes" if forecast.heard_as == "words" else "add takes"))
    return "; ".join(parts)


def _caveats(forecast: Forecast) -> Iterator[str]:
    for word, ipa in forecast.guessed.items():
        yield f"  It listens for /{ipa}/, as worked out from {word if ' ' in word else repr(word)}."
    for name in forecast.in_pieces:
        yield f"  {name} has a pause in it, and each piece counts by itself. If it is one phrase, record it again."
