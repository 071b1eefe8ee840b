"""Turns toward a sound."""

import math
from typing import Literal

from pydantic import Field

from soundrobot.bodies.actuator import clamp
from soundrobot.bodies.body import Body
from soundrobot.core.angles import wrap
from soundrobot.core.records import STILL, Bearing, Velocity
from soundrobot.core.settings import Settings
from soundrobot.skills.active_hearing import most_informative_turn
from soundrobot.skills.skill import Ending, Senses, Skill, Start
from soundrobot.skills.turn import Turn, turn_toward

_SAME_PLACE_RAD = math.radians(20)


class OrientingSettings(Settings):
    motion: Literal["informative", "toward", "away", "stay"] = Field(
        default="informative", description="What `face_sound` does"
    )
    turn_deg: float = Field(default=180.0, gt=0, le=180, description="The largest turn of `face_sound`")
    speed_deg_s: float = Field(default=70.0, ge=5, le=100, description="The speed of `face_sound`")
    wait_s: float = Field(default=3.0, ge=0, le=10, description="After an informative turn, how long to listen")


def listening_yaw(bearing: Bearing, yaw_rad: float, max_yaw_rad: float = math.inf) -> float:
    """Where to face, to place a sound that is still in doubt."""
    heard_rad = yaw_rad + wrap(bearing.world_rad - bearing.azimuth_rad - yaw_rad)
    if bearing.mirror_rad is None:
        return clamp(heard_rad + bearing.azimuth_rad, max_yaw_rad)
    return heard_rad + most_informative_turn(bearing, -max_yaw_rad - heard_rad, max_yaw_rad - heard_rad)


class FaceSound(Skill):
    """Where front and back are in doubt, it first turns as `most_informative_turn` says, and listens."""

    verb = "face_sound"
    limit_s = 45.0

    def __init__(self, start: Start[Body]) -> None:
        self._bearing = bearing = start.needed_bearing()
        self._first_yaw_rad = start.pose.yaw_rad
        self._max_yaw_rad = start.body.max_yaw_rad
        self._settings = settings = start.toolkit.orienting
        self._listening_yaw_rad: float | None = None
        self._listened_from_s = math.inf
        if settings.motion == "informative" and bearing.mirror_rad is not None:
            listen_rad = listening_yaw(bearing, self._first_yaw_rad, self._max_yaw_rad)
            self._listening_yaw_rad = listen_rad if abs(listen_rad - self._goal_rad()) > math.radians(8) else None

    @classmethod
    def suits(cls, body: Body) -> bool:
        return Turn.suits(body)

    def act(self, senses: Senses) -> Velocity | Ending:
        speed_rad_s = math.radians(self._settings.speed_deg_s)
        if self._settings.motion == "informative":
            self._follow_a_lasting_sound(senses)
        if self._listening_yaw_rad is not None and senses.now_s - self._listened_from_s < self._settings.wait_s:
            turn = turn_toward(self._listening_yaw_rad, senses, speed_rad_s)
            if turn is None:
                self._listened_from_s = min(self._listened_from_s, senses.now_s)
            return turn or STILL
        at_limit = abs(self._goal_rad()) >= self._max_yaw_rad
        return turn_toward(self._goal_rad(), senses, speed_rad_s) or Ending(
            "done", "as far as it turns" if at_limit else ""
        )

    def _follow_a_lasting_sound(self, senses: Senses) -> None:
        doubt = self._bearing
        if doubt.mirror_rad is None:
            return
        places_rad = (doubt.world_rad, doubt.world_rad - doubt.azimuth_rad + doubt.mirror_rad)
        for bearing in senses.sounding:
            if bearing.mirror_rad is None and any(
                abs(wrap(bearing.world_rad - place)) < _SAME_PLACE_RAD for place in places_rad
            ):
                self._bearing = bearing
                self._listening_yaw_rad = None
                return

    def _goal_rad(self) -> float:
        largest_rad = math.radians(self._settings.turn_deg)
        # A neck cannot take the short way round, through its back.
        toward_rad = wrap(self._bearing.world_rad - self._first_yaw_rad)
        if self._max_yaw_rad < math.pi:
            toward_rad = wrap(self._bearing.world_rad) - self._first_yaw_rad
        turn_rad = {"stay": 0.0, "away": -math.copysign(largest_rad, toward_rad)}.get(self._settings.motion, toward_rad)
        return clamp(self._first_yaw_rad + clamp(turn_rad, largest_rad), self._max_yaw_rad)
