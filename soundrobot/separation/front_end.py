"""From the microphones' audio to sources, and to streams for the listeners."""

from collections.abc import Iterator

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.framing import Chunk, Framer
from soundrobot.audio.levels import rms, strongest_channel
from soundrobot.audio.streams import LEVEL_S, Origin, Stream
from soundrobot.core.records import AudioBlock
from soundrobot.localization.localizer import Localizer, LocalizerSettings
from soundrobot.separation.mixture import Mixture
from soundrobot.separation.separator import Separator
from soundrobot.separation.voice import Voice

_AROUND_S = 0.25
_SOUNDING_DB = 3.0
_LEAST_SHARE = 0.3


class FrontEnd:
    """Separation needs only several channels. Bearings also need the array."""

    def __init__(self, array: MicrophoneArray | None, settings: LocalizerSettings) -> None:
        self._settings = settings
        self._separator = Separator()
        self._mixture: Mixture | None = None
        self.framer = Framer.for_levels()
        self.localizer: Localizer | None = None
        if array:
            self.set_array(array)

    def set_array(self, array: MicrophoneArray) -> None:
        """It may become known after the audio has begun."""
        self.localizer = Localizer(array, self._settings)
        self.framer.set_array(array)
        self._separator.use(self.localizer)

    @property
    def streams(self) -> list[Stream]:
        """The mixture first."""
        return [self._mixture, *self._separator.voices] if self._mixture else []

    def push(self, block: AudioBlock) -> Iterator[Chunk]:
        """Yields each chunk once the streams reach to its end."""
        for chunk in self.framer.push(block):
            if self.localizer:
                self.localizer.on_chunk(chunk)
            if self._mixture is None or chunk.follows_gap:
                self._mixture = Mixture(chunk, self.origin)
            else:
                self._mixture.add(chunk)
            self._separator.update(chunk, self._mixture)
            yield chunk

    def origin(self, start_s: float, end_s: float) -> Origin:
        """Of whoever talked over the background then, or else of all that was heard."""
        if voice := self._voice_during(start_s, end_s):
            return voice.origin(start_s, end_s)
        return self.localizer.origin(start_s, end_s) if self.localizer else (None, None)

    def cleaned(self, start_s: float, end_s: float) -> AudioBlock | None:
        """The same sound as one channel, with a little round it. None if that audio is no longer kept."""
        stream = self._voice_during(start_s, end_s) or self._mixture
        if stream is None or not (stream.start_s < end_s and start_s < stream.end_s):
            return None
        first_s = max(start_s - _AROUND_S, stream.start_s)
        samples = stream.between(first_s, min(end_s + _AROUND_S, stream.end_s))
        return AudioBlock(strongest_channel(samples)[:, None], first_s)

    def _voice_during(self, start_s: float, end_s: float) -> Voice | None:
        """The one that the sound was heard in, or else the louder of those that sounded for much of it."""
        length = max(1, round((end_s - start_s) / LEVEL_S))
        # A sound may be reported after a gap, or after the clock has jumped.
        present = [voice for voice in self._separator.voices if voice.start_s < end_s and start_s < voice.end_s]
        voices = [voice for voice in present if end_s in voice.placed_ends_s] or [
            voice
            for voice in present
            if np.count_nonzero(voice.levels_db(start_s)[:length] > _SOUNDING_DB) > _LEAST_SHARE * length
        ]
        if len(voices) > 1:
            return max(voices, key=lambda voice: rms(voice.between(start_s, end_s)))
        return voices[0] if voices else None
