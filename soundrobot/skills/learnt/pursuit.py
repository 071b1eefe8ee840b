"""Going to what a finder finds: look round, confirm, approach, and look again from close up."""

import cmath
import math

import numpy as np

from soundrobot.bodies.base import Base
from soundrobot.core.poses import Pose
from soundrobot.core.records import Velocity
from soundrobot.core.types import Array
from soundrobot.skills.learnt.controller import STAND_OFF_M, Controller
from soundrobot.skills.learnt.episode import SURE_STEPS, WHOLE_TURN_RAD
from soundrobot.skills.learnt.lead import Belief, Lead
from soundrobot.skills.learnt.ranging import Glimpse, place
from soundrobot.skills.learnt.search import Search, way_round
from soundrobot.skills.skill import Ending, Senses, Start
from soundrobot.vision.finder import Sightings

_DOUBT_S = 3.0  # For which a thing that could not be confirmed is passed over
_TRAVEL_S = 14.0
_AT_WAYPOINT_M = 0.2
_ARRIVED_M = (0.18, 0.33)
_NEAREST_M = 0.24
_NEAR_ON_A_DETOUR_M = 0.36
_FACING_RAD = 0.12
_SLOW_M_S = 0.05
_MOVED_M = 0.04
_STUCK_S = 1.2
_BACKING_S = 1.5
_BACKING = Velocity(-0.12)
_MOST_TIMES_STUCK = 3
_TURNED_RAD = 0.3
_TURN_STUCK_S = 2.0
_TURNING_BACK_RAD_S = 0.9


class FinderPursuit:
    def __init__(self, start: Start[Base], target: str) -> None:
        assert start.toolkit.finder_model
        self._body = start.body
        self._target = target
        self._finder = start.toolkit.finders[target]
        self._model = start.toolkit.finder_model
        self._show = start.toolkit.show
        self._search = Search(start.pose.place, start.toolkit.search_radius_m)
        self._lead: Lead | None = None
        self._passed_over: list[tuple[Lead, float]] = []  # With until when
        self._waypoint: tuple[complex, float] | None = None  # With when to give up on it
        self._moved_from = start.pose.place, math.inf  # With when
        self._backing_until_s: float | None = None
        self._turned_from = start.pose, math.inf  # With when
        self._turning_back: Velocity | None = None
        self._times_stuck = 0
        self._steps_arrived = 0
        self._look_round_from(start.pose)

    def velocity(self, pose: Pose) -> Velocity:
        if self._backing_until_s is not None:
            return _BACKING
        if self._turning_back:
            return self._turning_back
        wanted = self._controller.velocity(pose)
        # The obstacle stop cannot see a low target.
        if self._lead and self._lead.seen_from(self._camera(pose))[1] < _NEAREST_M:
            return Velocity(min(0.0, wanted.forward_m_s), wanted.turn_rad_s)
        return wanted

    def _camera(self, pose: Pose) -> Pose:
        return pose.then(Pose(self._body.camera.forward_m))

    def step(self, senses: Senses) -> Ending | None:
        camera = self._camera(senses.pose)
        obstacles = self._obstacles(senses)
        from_camera = camera.from_world(obstacles)
        sightings = self._finder.find(senses.picture(), [self._target])
        if sightings is not None:
            glimpses = [place(each, self._body.camera, from_camera) for each in sightings]
            self._show(Sightings(self._target, tuple(each.sighting for each in glimpses if each.sure)))
            self._follow(glimpses, camera, senses)
        if ending := self._get_unstuck(senses, obstacles) or self._keep_searching(senses, obstacles):
            return ending
        self._turn_back_if_stuck(senses)
        if self._backing_until_s is None and self._turning_back is None:
            self._controller.step(senses.pose, self._aim(camera), from_camera)
        self._steps_arrived = self._steps_arrived + 1 if self._has_arrived(senses.pose) else 0
        return Ending("done") if self._steps_arrived >= SURE_STEPS else None

    def _has_arrived(self, pose: Pose) -> bool:
        if not self._lead or self._lead.belief != Belief.VERIFIED:
            return False
        bearing_rad, distance_m = self._lead.seen_from(self._camera(pose))
        slow = abs(self.velocity(pose).forward_m_s) < _SLOW_M_S
        return slow and abs(bearing_rad) < _FACING_RAD and _ARRIVED_M[0] < distance_m < _ARRIVED_M[1]

    def _get_unstuck(self, senses: Senses, obstacles: Array) -> Ending | None:
        """The controller steers round what is ahead, but knows nothing of what the obstacle stop finds at its side."""
        here = senses.pose.place
        if self._backing_until_s is not None and senses.now_s > self._backing_until_s:
            self._backing_until_s = None
            self._look_round_from(senses.pose)
            if self._lead and (corner := way_round(here, complex(self._lead.place), obstacles)) is not None:
                self._waypoint = corner, senses.now_s + _TRAVEL_S
        if self.velocity(senses.pose).forward_m_s < 2 * _SLOW_M_S or abs(here - self._moved_from[0]) > _MOVED_M:
            self._moved_from = here, senses.now_s
        elif senses.now_s - self._moved_from[1] > _STUCK_S:
            self._backing_until_s = senses.now_s + _BACKING_S
            self._times_stuck += bool(self._lead)
        blocked = self._times_stuck > _MOST_TIMES_STUCK
        return Ending("failed", f"something is in the way to the {self._target}") if blocked else None

    def _turn_back_if_stuck(self, senses: Senses) -> None:
        """The controller always looks round the same way, though the tail may have room only for the other."""
        pose = senses.pose
        looking = not (self._lead or self._waypoint)
        if self._turning_back and not looking:
            self._turning_back = None
            self._controller = Controller(self._model, self._body, pose)
        before, since_s = self._turned_from
        turned = abs(pose.yaw_rad - before.yaw_rad) > _TURNED_RAD
        wanted = self.velocity(pose)
        on_the_spot = looking and abs(wanted.forward_m_s) < _SLOW_M_S
        # The obstacle stop rolls the robot to make room for a turn, which between two things only wedges it.
        rolled = abs(pose.place - before.place) > _MOVED_M
        if not on_the_spot or since_s > senses.now_s or turned or (rolled and self._turning_back):
            self._turned_from = pose, senses.now_s
        elif rolled or senses.now_s - since_s > _TURN_STUCK_S:
            turn_rad_s = -math.copysign(_TURNING_BACK_RAD_S, wanted.turn_rad_s)
            self._turning_back = Velocity(0.0, turn_rad_s)
            self._turned_from = pose, senses.now_s
            self._turn_began_rad = pose.yaw_rad

    def _follow(self, glimpses: list[Glimpse], camera: Pose, senses: Senses) -> None:
        passed_over = [lead for lead, until_s in self._passed_over if senses.now_s < until_s]
        glimpses = [each for each in glimpses if not any(lead.explains(each, camera) for lead in passed_over)]
        for glimpse in glimpses:
            self._search.note(glimpse, camera)
        if not self._lead:
            best = max((each for each in glimpses if each.sure), key=lambda each: each.sighting.score, default=None)
            self._lead = Lead(best, camera) if best else None
            return
        was_glimpsed = self._lead.belief == Belief.GLIMPSED
        self._lead.update(glimpses, camera)
        if was_glimpsed and self._lead.belief == Belief.CONFIRMED:
            self._waypoint = None
        if self._lead.belief == Belief.DOUBTED:
            self._passed_over.append((self._lead, senses.now_s + _DOUBT_S))
            self._lead = None
            self._controller = Controller(self._model, self._body, senses.pose)
        elif self._lead.belief in (Belief.REFUTED, Belief.LOST):
            self._passed_over += [(self._lead, math.inf)] if self._lead.belief == Belief.REFUTED else []
            self._lead = None
            self._look_round_from(senses.pose)

    def _keep_searching(self, senses: Senses, obstacles: Array) -> Ending | None:
        pose = senses.pose
        if self._waypoint:
            waypoint, until_s = self._waypoint
            strays = not self._lead and self._search.is_leaving(pose) and self.velocity(pose).forward_m_s > _SLOW_M_S
            # The way round may pass the target itself, and the robot would wait against it.
            near = self._lead and self._lead.seen_from(self._camera(pose))[1] < _NEAR_ON_A_DETOUR_M
            if abs(waypoint - pose.place) < _AT_WAYPOINT_M or senses.now_s > until_s or strays or near:
                self._look_round_from(pose)
        elif not self._lead and abs(pose.yaw_rad - self._turn_began_rad) > WHOLE_TURN_RAD:
            if (viewpoint := self._search.next_viewpoint(pose.place, obstacles)) is None:
                return Ending("not_found", self._where_it_looked())
            self._waypoint = viewpoint, senses.now_s + _TRAVEL_S
        return None

    def _look_round_from(self, pose: Pose) -> None:
        """With a new controller, as the old one would remember its target."""
        self._controller = Controller(self._model, self._body, pose)
        self._waypoint = None
        self._turn_began_rad = pose.yaw_rad

    def _aim(self, camera: Pose) -> tuple[float, float] | None:
        if self._lead and self._lead.belief == Belief.GLIMPSED:
            return self._lead.seen_from(camera)[0], STAND_OFF_M  # At the distance where it stops, it only turns.
        if self._waypoint:
            distance_m, bearing_rad = cmath.polar(complex(camera.from_world(np.array(self._waypoint[0]))))
            return bearing_rad, distance_m + STAND_OFF_M
        return self._lead.seen_from(camera) if self._lead else None

    def _obstacles(self, senses: Senses) -> Array:
        if senses.scan is None:
            return np.zeros(0, complex)
        scan, pose = senses.scan
        return pose.to_world(scan.ranges_m * np.exp(1j * scan.angles_rad) + self._body.lidar.forward_m)

    def _where_it_looked(self) -> str:
        places = f" from {len(self._search.visited)} places" * (len(self._search.visited) > 1)
        refuted = any(until_s == math.inf for _, until_s in self._passed_over)
        return f"looked all round{places} and saw no {self._target}" + "; what looked like it was not" * refuted
