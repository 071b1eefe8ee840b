"""Commands, faults and gaps in the senses, in any order."""

import random

import pytest
from desk_robot import DeskRobot

from soundrobot.core.records import STILL, TaskResult, Velocity

MOVES = ("drive 0.05", "drive -2", "turn 8", "turn -300")
MOTIONLESS = ("publish lights on", "fly away", "go_to moon", "navigate 1 2 0")
STOPS = ("typed stop", "spoken stop", "emergency stop", "bumper", "teleop", "long gap")
SENSES = ("audio", "odometry", "scan")


def stop(robot, how, rng):
    """Returns how many commands that took."""
    safety = robot.agent.safety
    if how == "typed stop":
        robot.agent.on_command("stop")
    elif how == "spoken stop":
        robot.say("stop")
    elif how == "emergency stop":
        safety.on_emergency_stop(True, robot.now_s)
        assert set(robot.run(rng.choice([0, 0.05, 0.6]))) <= {STILL}
        safety.on_emergency_stop(False, robot.now_s)
    elif how == "bumper":
        safety.interlocks.on_switches(True, False, robot.now_s)
        safety.interlocks.on_switches(False, False, robot.now_s)
    elif how == "teleop":
        robot.run(1.2)  # Just after a Nav2 goal, a velocity is taken for Nav2's.
        safety.rivals.on_heard(Velocity(0.123), robot.now_s)
    else:
        held = robot.run(1.0, silent=[rng.choice(SENSES[:2])])
        assert set(held[5:]) == {STILL}  # From 0.3 s on
    return how in ("typed stop", "spoken stop")


@pytest.mark.parametrize("seed", range(25))
def test_after_a_stop_nothing_moves_until_a_new_command_and_each_command_has_one_result(seed):
    rng = random.Random(seed)
    robot = DeskRobot()
    stopped = True
    commands = 0
    moved = False
    for _ in range(50):
        action = rng.choice(["type", "say", "motionless", "stop", "wait"])
        if action == "type":
            robot.agent.on_command(rng.choice(MOVES))
            commands += 1
        elif action == "say":
            robot.say(*(sentence := rng.choices((*MOVES, MOTIONLESS[0]), k=rng.randint(1, 5))))
            commands += len(sentence)
        elif action == "motionless":
            robot.agent.on_command(rng.choice(MOTIONLESS))
            commands += 1
        elif action == "stop":
            commands += stop(robot, rng.choice(STOPS), rng)
        stopped = action == "stop" or (stopped and action not in ("type", "say"))
        held = robot.run(rng.choice([0, 0.05, 0.3, 0.8]), silent=rng.choice([(), (), (), rng.sample(SENSES, 1)]))
        assert not stopped or set(held) <= {STILL}
        moved |= bool(set(held) - {STILL})
    robot.agent.on_command("stop")
    assert set(robot.run(2)) == {STILL}
    results = [each for each in robot.events if isinstance(each, TaskResult)]
    unasked = [each for each in results if str(each.command) == "stop" and each.reason]
    assert moved
    assert len({each.task_id for each in results}) == len(results)
    assert len(results) - len(unasked) == commands + 1
