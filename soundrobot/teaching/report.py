"""What `soundrobot teach` tells its user."""

from collections.abc import Iterator

from soundrobot.teaching.forecast import Forecast
from soundrobot.teaching.objects import ObjectForecast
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
    width = max(
        len(name) for name in (*(each.label for each in lesson.forecasts), *(each.object for each in lesson.objects))
    )
    for each in lesson.forecasts:
        yield f"{each.label:{width}}  {_SOURCES[each.heard_as]:17}  {_outlook(each)}"
        yield from _caveats(each)
    for thing in lesson.objects:
        yield f"{thing.object:{width}}  {'an object':17}  {_object_outlook(thing)}"
    pairs = [(each.label, other) for each in lesson.forecasts for other in each.too_like]
    pairs += [(thing.object, other) for thing in lesson.objects for other in thing.too_like]
    for pair in dict.fromkeys(tuple(sorted(pair)) for pair in pairs):
        yield f"'{pair[0]}' and '{pair[1]}' are too alike, and may be taken for each other. Change one of them."
    for label, count in lesson.only_stored.items():
        yield f"Kept {count} stored takes of '{label}' whose files are not here. `--forget '{label}'` drops them."
    for name, count in ((thing.object, thing.only_stored) for thing in lesson.objects if thing.only_stored):
        yield f"Kept {count} stored photographs of '{name}' whose files are not here. `--forget '{name}'` drops them."
    if lesson.cutouts:
        yield f"{lesson.cutouts} shows what was cut out of each photograph. Check that it is the object."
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


def _object_outlook(forecast: ObjectForecast) -> str:
    found = forecast.tried - len(forecast.missed)
    parts = [f"found in {found} of {forecast.tried} held-back photographs"]
    if forecast.missed:
        parts.append(f"missed {', '.join(forecast.missed)}")
    if found < _WEAK_SHARE * forecast.tried:
        parts.append("weak: add photographs from the sides between these")
    return "; ".join(parts)


def _caveats(forecast: Forecast) -> Iterator[str]:
    for word, ipa in forecast.guessed.items():
        yield f"  It listens for /{ipa}/, as worked out from {word if ' ' in word else repr(word)}."
    for name in forecast.strays:
        yield f"  {name} does not agree with the other takes. If it is not the same sound, remove it."
    for name in forecast.in_pieces:
        yield f"  {name} has a pause in it, and each piece counts by itself. If it is one phrase, record it again."
