import math

import gymnasium
import numpy as np
import pyroomacoustics
import pytest
from gymnasium.utils.env_checker import check_env
from scenes import RATE, bursts

from soundrobot.audio.arrays import load_array
from soundrobot.core.angles import wrap
from soundrobot.core.poses import Pose
from soundrobot.core.records import Velocity
from soundrobot.runtime.settings import RoomSettings
from soundrobot.sim.acoustics import Emitter, Room
from soundrobot.sim.environments.turtlebot import TurtleBotEnv
from soundrobot.sim.scenery import layouts, looks
from soundrobot.sim.success import EPISODE_S, Trial
from soundrobot.sim.worlds.base import World


def world_with(body, *things):
    red = looks.Looks(looks.Finish((0, 0, 1)), looks.Finish((0, 1, 0)), (looks.Finish((1, 0, 0)),) * len(things))
    return World(body, layouts.Layout((2, 2, 0.3), things, Pose()), red)


def run(world, seconds, trial=None):
    for _ in range(round(seconds / 0.05)):
        world.tick()
        if trial:
            trial.observe()


def test_the_wheels_drive_the_arc_asked_for_and_hold_it_for_ever(body):
    world = world_with(body)
    world.drive(Velocity(0.109, 0.5))  # The driver truncates to 0.1.
    run(world, math.pi / 0.5)
    assert (world.pose.x_m, world.pose.y_m, world.pose.yaw_rad) == pytest.approx((0, 0.4, math.pi), abs=0.03)
    assert world.odometry().pose.step_to(world.pose).range_m < 0.001


def test_the_lidar_measures_walls_and_loses_what_is_too_near(body):
    world = world_with(body, layouts.Thing("cube", Pose(0.17, 0)))
    assert world.lidar_ranges()[[0, 90, 180]] == pytest.approx([0, 1.0, 0.936], abs=0.005)


def test_the_camera_has_the_real_field_of_view(body):
    bearing_rad = math.radians(20)
    world = world_with(
        body, layouts.Thing("cylinder", Pose(0.076 + 0.8 * math.cos(bearing_rad), 0.8 * math.sin(bearing_rad)))
    )
    picture = world.camera()
    red = np.flatnonzero(picture[72, :, 0] > 2 * picture[72, :, 1:].max(axis=1).astype(int) + 20)
    assert red.mean() == pytest.approx(96 * (1 - math.tan(bearing_rad) / math.tan(math.radians(31.1))), abs=2)


@pytest.mark.parametrize(
    ("x_m", "y_m", "reached"), [(0.45, 0, "sphere"), (0.52, 0, None), (0.29, 0, None), (0.42, 0.11, None)]
)
def test_success_needs_the_right_distance_and_bearing_held_for_21_steps(body, x_m, y_m, reached):
    world = world_with(body, layouts.Thing("sphere", Pose(x_m, y_m)))
    trial = Trial(world, EPISODE_S)
    run(world, 3.0, trial)
    assert trial.reached is None
    run(world, 0.3, trial)
    assert trial.reached == reached


def test_touching_anything_is_a_failure(body):
    world = world_with(body, layouts.Thing("cube", Pose(0.3, 0)))
    trial = Trial(world, EPISODE_S)
    for speed_m_s, seconds in [(0.2, 1), (-0.2, 1.2), (0, 4)]:
        world.drive(Velocity(speed_m_s))
        run(world, seconds, trial)
    assert 0.15 < world.placement("cube").distance_m < 0.35
    assert (trial.collisions, trial.reached) == (1, None)


def test_arenas_follow_the_benchmark():
    for seed in range(50):
        layout = layouts.arena(np.random.default_rng(seed))
        bearings = np.array([thing.pose.bearing_rad for thing in layout.things])
        assert np.abs(wrap(bearings[:, None] - bearings))[~np.eye(4, dtype=bool)].min() >= math.radians(35)
        assert all(0.7 <= thing.pose.range_m <= 0.85 for thing in layout.things)
        assert layout.robot.range_m <= 0.1


def test_the_room_has_its_reverberation_time_and_follows_the_robot():
    room = Room(RoomSettings(snr_db=80, talker_height_m=0.3), load_array("stereo"), 0.2, np.random.default_rng(0))
    talker = Emitter(room, Pose(), Pose(0, 1.4), 0.3)
    click = np.eye(1, RATE // 2)[0]
    facing_ahead = talker.hear(click, Pose())
    facing_back = talker.hear(click, Pose(yaw_rad=math.pi))
    assert pyroomacoustics.experimental.measure_rt60(facing_ahead[:, 0], RATE, 20) == pytest.approx(0.3, abs=0.06)
    # Sound takes 9.3 samples to cross 0.2 m.
    assert np.diff(np.abs(facing_ahead).argmax(axis=0)) == pytest.approx(9.3, abs=1)
    assert np.diff(np.abs(facing_back).argmax(axis=0)) == pytest.approx(-9.3, abs=1)


def test_speech_arrives_at_the_stated_level_over_the_noise():
    room = Room(RoomSettings(snr_db=20), load_array("stereo"), 0.2, np.random.default_rng(0))
    talker = Emitter(room, Pose(), Pose(1, 1), 1.5)
    noise = room.noise(4 * RATE)
    speech = talker.hear(talker.at_speaking_level(bursts(1.9), Pose()), Pose())
    assert 20 * np.log10(speech.std() / noise.std()) == pytest.approx(20, abs=0.5)


@pytest.mark.parametrize("randomize", [False, True])
def test_the_environment_passes_gymnasiums_checker(randomize):
    check_env(gymnasium.make("soundrobot/TurtleBot-v0", randomize=randomize).unwrapped)


def test_an_episode_has_80_steps_and_the_papers_action_rule():
    env = TurtleBotEnv()
    env.reset(seed=0)
    observation, *_ = env.step(np.array([0.5, -1.0]))
    assert observation["state"] == pytest.approx([0.025, -0.15])
    ends = [env.step(np.zeros(2))[3] for _ in range(79)]
    assert ends == [False] * 78 + [True]
