"""Numbers as people say them in English."""

import re
from collections.abc import Sequence

LARGEST = 999_999
_DIGITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = (
    *("ten", "eleven", "twelve", "thirteen", "fourteen"),
    *("fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {
    "zero": 0,
    "oh": 0,
    **{word: value for value, word in enumerate((*_DIGITS, *_TEENS), 1)},
    **{word: 10 * value for value, word in enumerate(_TENS, 2)},
}
_SCALES = {"thousand": 1000, "hundred": 100}
_FRACTIONS = {"half": 0.5, "three quarters": 0.75, "quarter": 0.25}
_FRACTION = re.compile(rf"(?:(.+) and )?(?:a |one )?({'|'.join(_FRACTIONS)})(?: of)?(?: an?)?")


def number_template(largest: float, *, signed: bool, fractional: bool, before_a_unit: bool) -> str:
    """Every way to say a number of up to as many digits as `largest`. The one in "a metre" needs its unit."""
    places = len(str(int(largest)))
    digit = _any(_DIGITS)
    any_digit = _any(("zero", "oh", digit))
    under_100 = _any((digit, *_TEENS, f"{_any(_TENS)} [{digit}]"))
    hundreds = f"[a|{digit if places < 4 else under_100}] hundred [[and] {under_100}]"
    under_1000 = _any((under_100, hundreds))
    # "One eighty" and "four seven oh three" give the digits in groups.
    group = _any(("zero", "oh", under_100))
    wholes = [any_digit if places == 1 else " ".join([group, *[f"[{group}]"] * (places - 1)])]
    if places >= 3:
        wholes.append(hundreds)
    if places >= 4:
        wholes.append(f"[a|{under_1000}] thousand [[and] {under_1000}]")
    whole = _any(wholes)
    forms = [whole, *(["a", "an"] if before_a_unit else [])]
    if fractional:
        part = "([a|one] half|[a|one] quarter|three quarters)"
        forms += [
            f"[{whole}] point {any_digit} [{any_digit}]",
            f"{whole} and (a half|a quarter|three quarters)",
            f"{part} [[of] (a|an)]" if before_a_unit else part,
        ]
    return f"{'[minus|negative] ' if signed else ''}{_any(forms)}"


def value_of(words: Sequence[str]) -> float:
    """Of words that `number_template` allows."""
    if words[0] in ("minus", "negative"):
        return -value_of(words[1:])
    if fraction := _FRACTION.fullmatch(" ".join(words)):
        return _whole((fraction[1] or "").split()) + _FRACTIONS[fraction[2]]
    if "point" in words:
        point = words.index("point")
        return _whole(words[:point]) + float("0." + _digits(words[point + 1 :]))
    return _whole(words)


def _whole(words: Sequence[str]) -> int:
    words = ["one" if word in ("a", "an") else word for word in words if word != "and"]
    for name, scale in _SCALES.items():
        if name in words:
            place = words.index(name)
            return (_whole(words[:place]) or 1) * scale + _whole(words[place + 1 :])
    return int(_digits(words) or 0)


def _digits(words: Sequence[str]) -> str:
    digits = ""
    for before, word in zip(["", *words], words, strict=False):
        digits = digits[:-1] if before in _TENS and word in _DIGITS else digits
        digits += str(_VALUES[word])
    return digits


def _any(choices: Sequence[str]) -> str:
    return f"({'|'.join(choices)})"
