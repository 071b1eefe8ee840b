"""Draws a video's frames: the room with the bearings, the words and the path, the camera, and what happened."""

import math
import textwrap
from collections import deque
from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from soundrobot.core.poses import Pose
from soundrobot.core.records import Sound, Sources, TaskResult
from soundrobot.core.types import Array
from soundrobot.graph.reports import describe_bearing
from soundrobot.sim.worlds.stage import Stage
from soundrobot.vision.finder import Sightings

PIXELS = (1120, 630)
_ROOM = (800, 630)
_DRAWN_ROOM = (533, 420)  # The software renderer's time goes by the pixel.
_INSET = (296, 222)
_SIDE = _ROOM[0] + 12
_WORDS_SHOWN_S = 6.0
_SIGHTING_SHOWN_S = 0.5
_LEVELS = 148
_PAGE = (13, 18, 23)
_INK = (233, 238, 243)
_DIM = (159, 173, 187)
_PATH = (30, 225, 205)
_SOUND = (255, 196, 87)
_GOOD = (123, 224, 154)
_Colour = tuple[int, int, int]


class Filming:
    def __init__(self, world: Stage) -> None:
        self._world = world
        self._path = [world.pose]
        self._levels: deque[float] = deque([0.0] * _LEVELS, _LEVELS)
        self._story: deque[tuple[str, str, _Colour]] = deque(maxlen=4)
        self._sources: list[float] = []
        self._words: tuple[float, Pose, Sound] | None = None
        self._sighted: tuple[float, Sightings] | None = None
        self._drawn: tuple[object, Array, Array] | None = None

    def on_audio(self, samples: Array) -> None:
        self._levels.append(float(np.abs(samples).max()))

    def on_sources(self, sources: Sources) -> None:
        self._sources = [each.bearing.azimuth_rad for each in sources.sources if each.sounding]

    def on_sightings(self, sightings: Sightings) -> None:
        self._sighted = (self._world.now_s, sightings)

    def on_sound(self, sound: Sound) -> None:
        if not (sound.label or sound.not_understood):
            return
        self._words = (self._world.now_s, self._world.pose, sound)
        outcome = ", then ".join(map(str, (sound.command, *sound.then))) if sound.command else sound.reason
        whence = f"from {describe_bearing(sound.bearing)}: " if sound.bearing else ""
        self._story.append((_quoted(sound), f"{whence}{outcome}", _SOUND))

    def on_result(self, result: TaskResult) -> None:
        headline = f"{result.command or 'typed text'}: {result.outcome.replace('_', ' ')}"
        self._story.append((headline, result.reason, _GOOD if result.outcome == "done" else _INK))

    def frame(self, others: Sequence[Pose] = ()) -> Array:
        """`others` are the places of the television and the like."""
        world = self._world
        if self._path[-1].step_to(world.pose).range_m > 0.02:
            self._path.append(world.pose)
        room, inset = self._views()
        frame = np.empty((PIXELS[1], PIXELS[0], 3), np.uint8)
        frame[:] = _PAGE
        frame[:, : _ROOM[0]] = self._with_lines(room.copy())
        frame[34 : 34 + len(inset), _SIDE : _SIDE + inset.shape[1]] = inset
        image = Image.fromarray(frame)
        pen = ImageDraw.Draw(image)
        self._name_the_voices(pen, others)
        self._draw_the_side(pen, inset.shape[1])
        return np.asarray(image)

    def _views(self) -> tuple[Array, Array]:
        """They are drawn again only when something has moved."""
        world = self._world
        state = np.round([*vars(world.pose).values(), *vars(world.odometry().pose).values()], 3).tolist()
        state += [world.layout.talker, world.at_rest or world.ticks]
        if self._drawn is None or self._drawn[0] != state:
            room = cv2.resize(world.picture(*world.overview(), _DRAWN_ROOM), _ROOM, interpolation=cv2.INTER_CUBIC)
            inset = world.inset()
            self._drawn = (state, room, cv2.resize(inset, (inset.shape[1] * _INSET[1] // len(inset), _INSET[1])))
        return self._drawn[1:]

    def _with_lines(self, room: Array) -> Array:
        def line(places: Sequence[Pose], colour: _Colour, width: int) -> None:
            points = np.array([self._pixel(place) for place in places], np.int32)
            cv2.polylines(room, [points], False, _PAGE, width + 2, cv2.LINE_AA)
            cv2.polylines(room, [points], False, colour, width, cv2.LINE_AA)

        robot = self._world.pose
        line(self._path, _PATH, 3)
        for azimuth_rad in self._sources:
            for radius_m in (0.35, 0.47, 0.59):
                line(
                    [robot.toward(azimuth_rad + off_rad, radius_m) for off_rad in np.linspace(-0.25, 0.25, 7)], _INK, 2
                )
        if (words := self._recent_words()) and (bearing := words[1].bearing):
            line([words[0].toward(bearing.azimuth_rad, distance_m) for distance_m in (0.25, 1.4)], _SOUND, 3)
        return room

    def _name_the_voices(self, pen: Any, others: Sequence[Pose]) -> None:
        for number, place in enumerate(others):
            _label(pen, self._pixel(place), f"sound {number + 1}" if number else "television", 15, _INK, _PAGE)
        if talker := self._world.layout.talker:
            _label(pen, self._pixel(Pose(talker.x_m, talker.y_m - 0.3)), "talker", 15, _INK, _PAGE)
        if words := self._recent_words():
            _label(pen, (_ROOM[0] // 2, 36), _quoted(words[1])[:56], 26, _PAGE, _SOUND)

    def _draw_the_side(self, pen: Any, inset_width: int) -> None:
        now_s = self._world.now_s
        pen.text((_SIDE, 10), "CAMERA" if self._world.body.camera else "CLOSE UP", _DIM, _font(13))
        pen.text((PIXELS[0] - 12, 10), f"{now_s:.1f} s", _DIM, _font(13), anchor="ra")
        if self._sighted and now_s - self._sighted[0] < _SIGHTING_SHOWN_S:
            for each in self._sighted[1].sightings:
                corners = _box(each.box, inset_width)
                pen.rectangle(corners, outline=_GOOD, width=2)
                pen.text(
                    (corners[0], corners[1] - 2),
                    each.name,
                    _GOOD,
                    _font(14),
                    anchor="ld",
                    stroke_width=2,
                    stroke_fill=_PAGE,
                )
        pen.text((_SIDE, 270), "MICROPHONE", _DIM, _font(13))
        for column, level in enumerate(self._levels):
            height = min(24.0, 55 * math.sqrt(level))
            pen.line([(_SIDE + 2 * column, 316 - height), (_SIDE + 2 * column, 316 + height)], _PATH)
        pen.text((_SIDE, 352), "HEARD AND DONE", _DIM, _font(13))
        row = 376
        for headline, detail, colour in self._story:
            lines = [(text, colour, 18) for text in textwrap.wrap(headline, 33, max_lines=1, placeholder="...")]
            lines += [(text, _DIM, 14) for text in textwrap.wrap(detail, 42, max_lines=2, placeholder="...")]
            for text, ink, size in lines:
                pen.text((_SIDE, row), text, ink, _font(size))
                row += size + 3
            row += 8

    def _recent_words(self) -> tuple[Pose, Sound] | None:
        return self._words[1:] if self._words and self._world.now_s - self._words[0] < _WORDS_SHOWN_S else None

    def _pixel(self, place: Pose) -> tuple[int, int]:
        """Where a point of the floor is, in the room's picture."""
        eye, centre, height_deg = self._world.overview()
        ahead = (centre - eye) / np.linalg.norm(centre - eye)
        right = np.array([ahead[1], -ahead[0], 0]) / math.hypot(*ahead[:2])
        offset = np.array([place.x_m, place.y_m, 0]) - eye
        scale = _ROOM[1] / 2 / math.tan(math.radians(height_deg / 2)) / max(offset @ ahead, 0.1)
        down = -np.cross(right, ahead)
        return round(_ROOM[0] / 2 + scale * offset @ right), round(_ROOM[1] / 2 + scale * offset @ down)


def _box(box: Sequence[float], inset_width: int) -> list[float]:
    corners: list[float] = (np.reshape(box, (2, 2)) * (inset_width, _INSET[1]) + (_SIDE, 34)).ravel().tolist()
    return corners


def _quoted(sound: Sound) -> str:
    return f'"{sound.text or sound.label}"' if sound.text or sound.label else "Not understood"


def _label(pen: Any, centre: tuple[int, int], text: str, size: int, ink: _Colour, ground: _Colour) -> None:
    half_width = pen.textlength(text, _font(size)) / 2 + size / 2
    column = min(max(centre[0], half_width), _ROOM[0] - half_width)
    row = min(max(centre[1], size), _ROOM[1] - size)
    pen.rounded_rectangle([column - half_width, row - 0.8 * size, column + half_width, row + 0.8 * size], 8, ground)
    pen.text((column, row), text, ink, _font(size), anchor="mm")


@cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size)
