"""The learnt controller, steered by a finder that is told the truth, or a chosen lie. Nothing is rendered."""

import json
import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from soundrobot.bodies.base import load_base
from soundrobot.core.commands import Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Task
from soundrobot.runtime.equipment import load_toolkit
from soundrobot.runtime.settings import StackSettings
from soundrobot.skills.go_to import GoTo
from soundrobot.skills.skill import Ending, Senses, Start
from soundrobot.vision.finder import Box, Sighting
from soundrobot.vision.lens import Lens

pytest.importorskip("pybullet")
from soundrobot.sim.scenery import looks
from soundrobot.sim.scenery.layouts import Layout, Thing
from soundrobot.sim.worlds.base import World

BODY = load_base()
DETECTED = json.dumps({"sounds": {"dog": {}}, "objects": {"bag": {"detected_as": ["Handbag", "26"]}}})


def true_box(world, name):
    thing = next(thing for thing in world.layout.things if thing.name == name)
    corners = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) * thing.size_m[0] / 2
    seen = world.pose.then(Pose(BODY.camera.forward_m)).from_world(thing.pose.to_world(corners))
    if seen.real.min() < 0.02 or abs(np.angle(seen.mean())) > 0.55:
        return None
    across = 0.5 - seen.imag / seen.real / 1.206
    down = 0.5 + (BODY.camera.height_m - np.array([[0], [thing.size_m[2]]])) / seen.real / 0.907
    return Box(*np.clip([across.min(), down.min(), across.max(), down.max()], 0, 1))


class Oracle:
    names = ("bag",)

    def __init__(self, world, **shown_when):
        """For each thing, whether it looks like the bag from this distance"""
        self.world = world
        self.shown_when = shown_when

    def find(self, rgb, names):
        shown = [name for name, when in self.shown_when.items() if when(self.world.placement(name).distance_m)]
        return [Sighting("bag", 0.9, box) for name in shown if (box := true_box(self.world, name))]


@pytest.fixture
def room():
    worlds = []

    def build(*things):
        layout = Layout((5.0, 5.0, 1.0), things, Pose())
        worlds.append(World(BODY, layout, looks.plain(np.random.default_rng(0), len(things))))
        return worlds[-1]

    yield build
    for world in worlds:
        world.close()


def drive(world, toolkit, each_tick=lambda: None):
    skill = GoTo(Start(Task("1", Command("go_to", ("bag",))), BODY, Pose(), None, toolkit), "bag")
    wheels = BODY.actuator()
    while world.now_s < skill.limit_s:
        world.tick()
        each_tick()
        odometry = world.odometry()
        wheels.on_odometry(odometry, world.now_s)
        if world.ticks % 4 == 1:
            scan = world.scan(), odometry.pose
            wheels.on_scan(scan[0], world.now_s)
        act = skill.act(Senses(world.now_s, odometry.pose, lambda: None, scan, ()))
        if isinstance(act, Ending):
            assert world.collisions == 0
            return act
        wheels.on_motion(act, world.now_s)
        world.drive(wheels.command(world.now_s) or STILL)
    return Ending("timed_out")


def toolkit_with(finder, **changes):
    return replace(load_toolkit(StackSettings(), own_finders=[finder]), **changes)


def is_at(world, name):
    placement = world.placement(name)
    return 0.2 < placement.distance_m < 0.35 and abs(placement.bearing_rad) < math.radians(10)


@pytest.mark.parametrize("size_m", [(0.2, 0.2, 0.06), (0.16, 0.16, 0.16), (0.45, 0.45, 0.6)])
def test_it_stops_short_of_a_target_that_is_under_the_lidar_or_fills_the_view(room, size_m):
    world = room(Thing("bag", Pose(-0.6, 1.2), size_m))
    assert drive(world, toolkit_with(Oracle(world, bag=lambda _: True))).outcome == "done"
    assert is_at(world, "bag")


def test_boxes_round_only_the_top_of_a_near_low_target_do_not_lead_the_robot_into_it(room):
    world = room(Thing("bag", Pose(1.0, 0.3), (0.15, 0.15, 0.1)))

    class Cropping(Oracle):
        def find(self, rgb, names):
            near = world.placement("bag").distance_m < 0.38
            return [
                replace(each, box=each.box._replace(bottom=0.6)) if near else each for each in super().find(rgb, names)
            ]

    assert drive(world, toolkit_with(Cropping(world, bag=lambda _: True))).outcome == "done"
    assert is_at(world, "bag")


@pytest.mark.parametrize("late", [3, 4])
def test_pictures_that_are_half_a_second_late_do_not_set_it_swinging(room, late):
    world = room(Thing("bag", Pose(-0.6, 1.2)))
    answers = [[]] * late

    class Late(Oracle):
        def find(self, rgb, names):
            answers.append(super().find(rgb, names))
            return answers.pop(0)

    assert drive(world, toolkit_with(Late(world, bag=lambda _: True))).outcome == "done"
    assert is_at(world, "bag")
    assert world.now_s < 15


def test_a_thing_that_shows_in_only_two_pictures_is_not_driven_to(room):
    world = room(Thing("shadow", Pose(1.2, 0.2)))
    answers = iter([True, True])
    ending = drive(world, toolkit_with(Oracle(world, shadow=lambda _: next(answers, False))))
    assert ending == Ending("not_found", "looked all round and saw no bag")
    assert world.pose.range_m < 0.05


def test_a_false_lead_is_given_up_from_close_and_the_target_is_then_found(room):
    world = room(Thing("coat", Pose(1.5, 0.3)), Thing("bag", Pose(0.3, -1.4)))
    approached_m = []
    finder = Oracle(world, coat=lambda distance_m: distance_m > 0.8, bag=lambda _: True)
    ending = drive(world, toolkit_with(finder), lambda: approached_m.append(world.placement("coat").distance_m))
    assert min(approached_m) < 0.75
    assert ending.outcome == "done"
    assert is_at(world, "bag")


@pytest.mark.parametrize(("radius_m", "outcome"), [(0.0, "not_found"), (1.0, "not_found"), (2.0, "done")])
def test_a_search_stays_within_its_radius_until_it_sees_the_target(room, radius_m, outcome):
    world = room(Thing("bag", Pose(-1.6, -1.6)))
    reach_m = 1.0 if radius_m < 2 else 2.0  # The bag is 2.1 m from the start.
    strayed_m = []
    toolkit = toolkit_with(Oracle(world, bag=lambda distance_m: distance_m < reach_m), search_radius_m=radius_m)
    shown = []

    def note():
        if not any(each.sightings for each in shown):
            strayed_m.append(world.pose.range_m)

    assert drive(world, replace(toolkit, show=shown.append), note).outcome == outcome
    assert radius_m - 0.5 < max(strayed_m) < radius_m + 0.05


def detections(box, class_id, score):
    position = SimpleNamespace(x=640 * box.centre[0], y=480 * box.centre[1])
    bbox = SimpleNamespace(center=SimpleNamespace(position=position), size_x=640 * box.width, size_y=480 * box.height)
    result = SimpleNamespace(hypothesis=SimpleNamespace(class_id=class_id, score=score))
    return SimpleNamespace(detections=[SimpleNamespace(bbox=bbox, results=[result])])


@pytest.mark.parametrize(
    ("class_id", "score", "outcome"), [("handbag", 0.8, "done"), ("26", 0.3, "not_found"), ("dog", 0.9, "not_found")]
)
def test_a_slow_detector_that_is_silent_when_it_sees_nothing_is_a_finder(room, class_id, score, outcome):
    world = room(Thing("bag", Pose(-1.0, 1.0), (0.2, 0.2, 0.3)))
    toolkit = load_toolkit(StackSettings(vocabulary=DETECTED))

    def detect():
        if world.ticks % 8 == 0 and (box := true_box(world, "bag")):
            toolkit.finders["bag"].on_detections(detections(box, class_id, score), (640, 480))

    assert drive(world, toolkit, detect).outcome == outcome
    assert is_at(world, "bag") == (outcome == "done")


def test_a_detector_that_is_not_there_is_named(room):
    toolkit = load_toolkit(StackSettings(vocabulary=DETECTED))
    toolkit.finders["bag"].problem = "no detector publishes"
    with pytest.raises(SoundrobotError, match="no detector"):
        drive(room(), toolkit)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(SoundrobotError, match="cube, sphere, cone, cylinder, bag"):
        Command.parse("go_to hat", load_toolkit(StackSettings(vocabulary=DETECTED)).targets)


def test_a_detectors_box_keeps_its_bearing_under_a_wider_lens():
    lens = Lens(BODY.camera)
    k = [320, 0, 320, 0, 320, 240, 0, 0, 1]  # 90° wide
    lens.on_info(SimpleNamespace(k=k, d=[], width=640, height=480, distortion_model="plumb_bob"))
    box = lens.fit_box(Box(0.5, 0.4, 0.5 + math.tan(math.radians(31.1)) / 2, 0.5))
    assert (box.left, box.right, box.bottom) == pytest.approx((0.5, 1.0, 0.5), abs=1e-3)


def test_the_papers_policy_sees_the_shapes_for_itself():
    assert list(load_toolkit(StackSettings(model="paper", vocabulary=DETECTED)).finders) == ["bag"]
