"""Live audio as stamped 16 kHz blocks: from a sound card, or a recording played in its place."""

import itertools
import re
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import soxr

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.audio.framing import CHUNK_S, CHUNK_SAMPLES
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array

_RATES_HZ = (SAMPLE_RATE, 48_000, 44_100, 32_000, 96_000, 24_000, 22_050, 88_200, 192_000, 11_025, 8_000)
_LOST_AUDIO_S = 0.3
# Subscribers need time to find the topic, or they would miss the first word.
_LEAD_IN_CHUNKS = 40
# By part of a card's name, its shipped array. These have six channels each, but not the same raw ones.
_LOOK_ALIKES = {"XVF3800": "xvf3800", "ReSpeaker 4 Mic Array": "respeaker"}
_STAND_INS = ("default", "pulse", "pipewire")  # These do not say which card is behind them.


class SoundCard:
    """`device` is a number or part of a name. None is the system's default; a missing one is never replaced."""

    def __init__(self, device: str | None, array: MicrophoneArray | None) -> None:
        self._portaudio = _sounddevice()
        self._array = array
        self._device = self._find(device)
        self.name = f"the microphone '{self._device['name']}'"
        if array:
            self._refuse_look_alike(array)
        self._channels, self._rate_hz = self._choose_format(max(array.device_channels) + 1 if array else 1)
        self.overflows = 0
        # After a plug is pulled, the default or a number may mean another device, and ALSA may renumber this one.
        self.lasting_name = (
            device if device and not device.isdecimal() else re.sub(r" \(hw:.*", "", self._device["name"])
        )

    def blocks_from_zero(self) -> Iterator[AudioBlock]:
        """Stamped in seconds since this call."""
        began_s = time.monotonic()
        return self.blocks(lambda: time.monotonic() - began_s)

    def blocks(self, clock: Callable[[], float]) -> Iterator[AudioBlock]:
        resampler = soxr.ResampleStream(self._rate_hz, SAMPLE_RATE, self._channels)
        frames = round(CHUNK_S * self._rate_hz)
        start_s = None
        try:
            with self._portaudio.InputStream(
                self._rate_hz, frames, self._device["index"], self._channels, latency=0.1
            ) as stream:
                while True:
                    captured, overflowed = stream.read(frames)
                    samples = resampler.resample_chunk(captured)
                    # Counting samples gives even stamps. The clock only corrects the card's drift, and lost audio.
                    by_clock_s = (
                        clock()
                        - (len(samples) + resampler.delay()) / SAMPLE_RATE
                        - stream.read_available / self._rate_hz
                    )
                    if start_s is None or overflowed or abs(by_clock_s - start_s) > _LOST_AUDIO_S:
                        self.overflows += start_s is not None
                        start_s = by_clock_s
                    start_s += max(-1e-4, min(1e-4, by_clock_s - start_s))
                    if len(samples):
                        yield AudioBlock(self._array.pick(samples, self.name) if self._array else samples, start_s)
                    start_s += len(samples) / SAMPLE_RATE
        except self._portaudio.PortAudioError as error:
            raise SoundrobotError(f"Cannot record from {self.name}: {error.args[0]}") from error

    def _find(self, device: str | None) -> dict[str, Any]:
        try:
            found: dict[str, Any] = self._portaudio.query_devices(
                int(device) if device and device.isdecimal() else device, "input"
            )
        except (ValueError, OverflowError, self._portaudio.PortAudioError) as error:
            inputs = [
                f"{each['index']}: {each['name']}"
                for each in self._portaudio.query_devices()
                if each["max_input_channels"]
            ]
            fault = f"No single microphone matches '{device}'." if device else "There is no microphone."
            advice = f"Choose one with --device: {'; '.join(inputs)}." if inputs else "Plug one in, or use a file."
            raise SoundrobotError(f"{fault} {advice}") from error
        return found

    def _refuse_look_alike(self, array: MicrophoneArray) -> None:
        cards = self._portaudio.query_devices() if self._device["name"] in _STAND_INS else [self._device]
        present = {name: part for part, name in _LOOK_ALIKES.items() if any(part in card["name"] for card in cards)}
        if not present:
            return
        used = set(array.device_channels)
        meant = next((name for name in _LOOK_ALIKES.values() if set(load_array(name).device_channels) == used), None)
        if meant and meant not in present:
            name, part = present.popitem()
            raise SoundrobotError(
                f"The array has the channels of `{meant}`, but the card is the {part}, whose raw channels are "
                f"{load_array(name).device_channels}. Use `--array {name}`."
            )

    def _choose_format(self, needed: int) -> tuple[int, int]:
        offered = self._device["max_input_channels"]
        if offered < needed:
            raise SoundrobotError(f"The array needs {needed} channels, but {self.name} has {offered}.")
        for channels in (needed, offered):
            for rate_hz in (*_RATES_HZ, round(self._device["default_samplerate"])):
                try:
                    self._portaudio.check_input_settings(self._device["index"], channels, samplerate=rate_hz)
                except self._portaudio.PortAudioError:
                    continue
                return channels, rate_hz
        raise SoundrobotError(
            f"Cannot open {self.name} with {needed} channels at any rate from {min(_RATES_HZ)} to {max(_RATES_HZ)} Hz. "
            f"It offers {offered} at {self._device['default_samplerate']:.0f} Hz. Is another program using it?"
        )


def in_real_time(blocks: Iterable[AudioBlock], clock: Callable[[], float]) -> Iterator[AudioBlock]:
    """Two seconds of silence, the recording, then silence for ever, stamped and paced by `clock`."""
    start_s = clock()
    for samples in _chunks(blocks):
        block = AudioBlock(samples, start_s)
        time.sleep(max(0.0, block.end_s - clock()))
        yield block
        start_s = block.end_s


def _chunks(blocks: Iterable[AudioBlock]) -> Iterator[Array]:
    last = None
    for block in filter(lambda block: len(block.samples), blocks):
        if last is None:
            yield from [_silence_like(block)] * _LEAD_IN_CHUNKS
        yield from (chunk.samples for chunk in block.split(CHUNK_SAMPLES))
        last = block
    if last is not None:
        yield from itertools.repeat(_silence_like(last))


def _silence_like(block: AudioBlock) -> Array:
    """At its DC offset, as a step to zero would be a click."""
    return np.tile(np.median(block.samples, axis=0), (CHUNK_SAMPLES, 1))


def rescan_devices() -> None:
    """PortAudio lists the devices only when it starts, and sounddevice has no public way to restart it."""
    _sounddevice()._terminate()
    _sounddevice()._initialize()


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise SoundrobotError(
            "There is no microphone without PortAudio: `sudo apt install libportaudio2`, or use a file."
        ) from error
    return sounddevice
