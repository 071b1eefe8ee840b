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
_WHY_UNTRIED = {
    "words": "not tried: `sudo apt install flite` gives it voices to try",
    "everyday": "known already",
}
_WEAK_SHARE = 0.75


def describe_lesson(lesson: Lesson) -> Iterator[str]:
    width = max(len(each.label) for each in lesson.forecasts)
    for each in lesson.forecasts:
        yield f"{each.label:{width}}  {_SOURCES[each.heard_as]:17}  {_outlook(each)}"
    for pair in dict.fromkeys(
        tuple(sorted((each.label, other))) for each in lesson.forecasts for other in each.too_like
    ):
        yield f"'{pair[0]}' and '{pair[1]}' are too alike, and may be taken for each other. Change one of them."
    for label, count in lesson.only_stored.items():
        yield f"Kept {count} stored takes of '{label}' whose files are not here. `--forget '{label}'` drops them."
    yield f"Wrote {lesson.path}" if lesson.path else "A shipped vocabulary needs no teaching, so nothing was written."


def _outlook(forecast: Forecast) -> str:
    if not forecast.tried:
        return _WHY_UNTRIED.get(forecast.heard_as, "not tried: one recording leaves none to hold back")
    text = f"{forecast.right} of {forecast.tried} held-back examples recognized"
    if forecast.missed:
        text += f"; missed {', '.join(forecast.missed)}"
    if forecast.right < _WEAK_SHARE * forecast.tried:
        text += ". Weak: " + (
            "try a longer phrase, or add recordings" if forecast.heard_as == "words" else "add recordings"
        )
    return text
