"""The arm: its world, its environment, its motors, and the whole stack on it."""

import json
import math

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from scenes import sample, soundrobot

from soundrobot.bags.reading import Bag
from soundrobot.bench.driving.course import Course
from soundrobot.bodies.arm import BLOCKS
from soundrobot.bodies.body import load_body
from soundrobot.core.commands import STOP, Command
from soundrobot.core.poses import Pose
from soundrobot.core.records import Odometry, Velocity
from soundrobot.graph import topics
from soundrobot.runtime.settings import SimSettings, StackSettings
from soundrobot.sim.environments.kuka import KukaEnv
from soundrobot.sim.episodes import run_spoken, run_typed, tick
from soundrobot.sim.scenery import layouts

ARM = load_body("kuka")


@pytest.fixture(scope="module")
def env():
    with KukaEnv() as made:
        yield made


@pytest.fixture(scope="module")
def table():
    def start(seed):
        rng = np.random.default_rng(seed)
        return course.episode(layouts.table(rng, ARM).with_talker(0.5, 1.7), rng)

    with Course(StackSettings(robot="kuka")) as course:
        yield start


def start_over_the_target(env, beside_m=0.0):
    env.reset(seed=1)
    block = next(thing.pose for thing in env.world.layout.things if thing.name == env.target)
    env.world.place(block.then(Pose(0, beside_m)))


def test_the_environment_passes_gymnasiums_checker():
    check_env(gymnasium.make("soundrobot.sim.environment:soundrobot/Kuka-v0").unwrapped)


def test_an_episode_does_not_depend_on_the_one_before(env):
    tips = []
    for earlier in ((1, 1), (-1, 0.3)):
        for action in (earlier, (0.7, -0.4)):
            env.reset(seed=4)
            for _ in range(10):
                env.step(np.array(action))
        tips.append(env.world.tip)
    assert tips[0] == tips[1]


def test_a_full_action_moves_the_tip_a_centimetre_and_the_workspace_stops_it(env):
    env.reset(seed=0)
    env.world.place(Pose(0.6, 0.0))
    for action in [(0.5, -1.0)] * 10 + [(0, 0)] * 3:
        env.step(np.array(action))
    assert (env.world.tip.x_m, env.world.tip.y_m) == pytest.approx((0.65, -0.1), abs=0.002)
    for _ in range(30):
        env.step(np.array([-1, -1]))
    assert (env.world.tip.x_m, env.world.tip.y_m) == pytest.approx((0.45, -0.25), abs=0.002)


def test_the_grey_picture_shows_each_block_where_geometry_puts_it(env):
    env.reset(seed=3)
    env.world.place(Pose(0.45, 0.35))
    picture = env.step(np.zeros(2))[0]["image"]
    assert picture.shape == (80, 80, 1)
    dark = np.flatnonzero((picture[33:50, :, 0] < 80).any(axis=0))
    runs = np.split(dark, np.flatnonzero(np.diff(dark) > 1) + 1)
    expected = [80 * env.world.column_of(thing.pose) - 0.5 for thing in env.world.layout.things]
    assert [run.mean() for run in runs] == pytest.approx(expected, abs=1.5)


@pytest.mark.parametrize(("beside_m", "succeeds"), [(0.015, True), (0.03, False)])
def test_success_and_reward_need_the_tip_above_the_block_for_over_100_steps(env, beside_m, succeeds):
    start_over_the_target(env, beside_m)
    steps = [env.step(np.zeros(2)) for _ in range(101)]
    assert [step[4]["is_success"] for step in steps[-2:]] == [False, succeeds]
    paper = -0.5 * beside_m - 0.1 * (math.log(beside_m**2 + 5e-5) + 3.5) + succeeds
    assert steps[-1][1] == pytest.approx(paper, abs=0.02)


@pytest.mark.parametrize("wanted", [Velocity(2.0, left_m_s=-2.0), Velocity(math.nan, left_m_s=0.1)], ids=str)
def test_a_tip_that_is_stuck_gets_no_far_target_and_none_once_motion_is_silent(wanted):
    motors = ARM.actuator()
    for now_s in np.arange(0, 2, 0.05):
        motors.on_odometry(Odometry(Pose(0.6, 0), now_s), now_s)
        motors.on_motion(wanted, now_s)
        target = motors.command(now_s)
    assert 0 < math.hypot(target.x_m - 0.6, target.y_m) < 0.06
    motors.on_odometry(Odometry(Pose(0.6, 0), 2.2), 2.2)
    assert motors.command(2.2) is None


def test_four_words_in_a_row_lead_to_their_blocks(table):
    scores = run_spoken(*table(0), [sample(word) for word in ("two", "zero", "three", "one")], SimSettings())
    assert [score.reached for score in scores] == [BLOCKS[number] for number in (2, 0, 3, 1)]


def test_stop_halts_the_arm(table):
    simulation, agent = table(1)
    world = simulation.world
    world.place(Pose(0.6, 0.35))
    agent.on_command(Command.parse("go_to block 1"))
    for _ in range(10):
        tick(simulation, agent)
    agent.on_command(STOP)
    told = world.tip
    for _ in range(30):
        tick(simulation, agent)
    assert told.y_m < 0.32
    assert told.step_to(world.tip).range_m < 0.015


def test_an_arm_does_not_go_to_a_cube(table):
    simulation, agent = table(2)
    before = simulation.world.tip
    result, _ = run_typed(simulation, agent, Command.parse("go_to cube"), 12)
    assert (result.outcome, result.reason) == (
        "failed",
        "Unknown target 'cube'. The targets are: block 1, block 2, block 3, block 4.",
    )
    assert before.step_to(simulation.world.tip).range_m < 0.005


def test_the_graph_takes_the_arm_to_a_spoken_block_and_its_bag_can_be_evaluated(tmp_path):
    ran = soundrobot("sim", "--robot", "kuka", "--say", "two", "--json", "--record", tmp_path / "bag")
    assert ran.returncode == 0, ran.stderr
    score = json.loads(ran.stdout)
    assert (score["label"], score["command"], score["reached"]) == ("two", "go_to block 3", "block 3")
    assert Bag(tmp_path / "bag").name_of(topics.TIP_POSE)
    assert Bag(tmp_path / "bag").name_of(topics.TIP_TARGET)
    assert "go_to block 3" in soundrobot("evaluate", tmp_path / "bag").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sim", "--robot", "kuka", "--model", "turtlebot", "--say", "two"], "is for another robot"),
        (["sim", "--model", "kuka", "--say", "house"], "is for another robot"),
        (["robot", "--robot", "kuka"], "only in simulation"),
    ],
)
def test_a_wrong_pairing_is_named(arguments, cause):
    ran = soundrobot(*arguments)
    assert ran.returncode != 0
    assert cause in ran.stderr
