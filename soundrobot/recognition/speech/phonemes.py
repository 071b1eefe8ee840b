"""The sounds of English that the encoder tells apart."""

import re
from collections.abc import Iterable

BLANK = 0
# One character each. Capitals are the diphthongs of day, my, now, go and boy.
PHONEMES = "-iɪɛæɑɔʊuʌəɚAIWOYpbtdkɡfvθðszʃʒʧʤhmnŋlɹwj"

_FROM_IPA = {
    "eɪ": "A",
    "aɪ": "I",
    "aʊ": "W",
    "oʊ": "O",
    "ɔɪ": "Y",
    "tʃ": "ʧ",
    "dʒ": "ʤ",
    "iəɹ": "ɪɹ",
    "ɚɹ": "ɚ",
    "ɜɹ": "ɚ",
    "ɜ": "ɚ",
    "ᵻ": "ɪ",
    "ɐ": "ə",
    "ɾ": "t",
    "ʔ": "t",
    "n̩": "ən",
    "o": "ɔ",
    "e": "ɛ",
    "a": "æ",
    "r": "ɹ",
    "x": "k",
}
_IPA = re.compile("|".join(_FROM_IPA))
_TO_IPA = str.maketrans({ours: ipa for ipa, ours in _FROM_IPA.items() if ours in "AIWOYʧʤ"})
_ARPABET = "iy ih eh ae aa ao uh uw ah ax er ey ay aw ow oy g th dh sh zh ch jh hh ng r y"
_FROM_ARPABET = dict(zip(_ARPABET.split(), "iɪɛæɑɔʊuʌəɚAIWOYɡθðʃʒʧʤhŋɹj", strict=True))


def from_ipa(ipa: str) -> str:
    """Drops stress and length, and merges what speakers do not keep apart."""
    merged = _IPA.sub(lambda match: _FROM_IPA[match[0]], re.sub("[ˈˌː]", "", ipa))
    return "".join(symbol for symbol in merged if symbol in PHONEMES[1:])


def from_arpabet(symbols: Iterable[str]) -> str:
    return "".join(_FROM_ARPABET.get(symbol, symbol if symbol in PHONEMES[1:] else "") for symbol in symbols)


def to_ipa(phonemes: str) -> str:
    return phonemes.translate(_TO_IPA)


def to_ids(phonemes: str) -> list[int]:
    return [PHONEMES.index(symbol) for symbol in phonemes]


def one_edit_apart(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    if len(short) == len(long):
        return sum(a != b for a, b in zip(short, long, strict=True)) == 1
    return any(long[:cut] + long[cut + 1 :] == short for cut in range(len(long)))
