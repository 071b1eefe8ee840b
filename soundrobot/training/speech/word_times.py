"""When each word of read speech is said. The times are model-labelled, by wav2vec 2.0."""

import difflib
import json
import re
from collections.abc import Container, Mapping
from pathlib import Path

import torch
from transformers import Wav2Vec2CTCTokenizer, Wav2Vec2ForCTC

from soundrobot.audio.files import read_mono
from soundrobot.core.progress import progress
from soundrobot.training.optimization import mixed_precision

_MODEL = "facebook/wav2vec2-base-960h"
_FRAME_SAMPLES = 320

# The word, or None where it is in doubt; its first sample; its end.
TimedWord = tuple[str | None, int, int]


def word_times(
    transcripts: Mapping[Path, list[str] | None], known_words: Container[str], cache: Path
) -> dict[str, list[TimedWord]]:
    """By each file's stem. The model's word must be the transcript's or, where there is none, a known word."""
    if not cache.exists():
        model = Wav2Vec2ForCTC.from_pretrained(_MODEL)
        letters = {number: token for token, number in Wav2Vec2CTCTokenizer.from_pretrained(_MODEL).get_vocab().items()}
        times = {
            path.stem: _timed(_letter_frames(path, model, letters), transcript, known_words)
            for path, transcript in progress(transcripts.items(), "Timing read speech")
        }
        cache.write_text(json.dumps(times), encoding="utf-8")
    loaded: dict[str, list[TimedWord]] = json.loads(cache.read_bytes())
    return loaded


@torch.no_grad()
def _letter_frames(utterance: Path, model: Wav2Vec2ForCTC, letters: dict[int, str]) -> str:
    speech = torch.from_numpy(read_mono(utterance))
    with mixed_precision():
        best = model((speech / speech.std())[None]).logits[0].argmax(-1).tolist()
    return "".join(letters[number].lower() if len(letters[number]) == 1 else "-" for number in best)


def _timed(frames: str, transcript: list[str] | None, known_words: Container[str]) -> list[TimedWord]:
    spans = list(re.finditer(r"[a-z'](?:[a-z'-]*[a-z'])?", frames))
    heard = [re.sub(r"(.)\1+", r"\1", span[0]).replace("-", "") for span in spans]
    if transcript is None:
        trusted = {index for index, word in enumerate(heard) if word in known_words}
    else:
        matches = difflib.SequenceMatcher(a=heard, b=transcript, autojunk=False).get_matching_blocks()
        trusted = {index for match in matches for index in range(match.a, match.a + match.size)}
    # A word's first letter fires about a frame late, and its last letter well before the sound ends.
    starts = [max(0, span.start() - 1) for span in spans]
    ends = [min(span.end() + 8, following) for span, following in zip(spans, [*starts[1:], len(frames)], strict=False)]
    return [
        (word if index in trusted else None, start * _FRAME_SAMPLES, end * _FRAME_SAMPLES)
        for index, (word, start, end) in enumerate(zip(heard, starts, ends, strict=True))
    ]
