"""A user's node that knows only `soundrobot_msgs`. It prints what it gets."""

import json
import sys

import rclpy
from rclpy.action import ActionClient

from soundrobot_msgs.action import RunCommand
from soundrobot_msgs.msg import Sound, Sources

rclpy.init()
node = rclpy.create_node("user", namespace=sys.argv[1])
sounds = []
sources = []
node.create_subscription(Sound, "sound/typed/events", sounds.append, 10)
node.create_subscription(Sources, "sound/typed/sources", sources.append, 1)
commands = ActionClient(node, RunCommand, "task/run")


def until(condition):
    while not condition():
        rclpy.spin_once(node, timeout_sec=0.05)


def answer(future):
    until(future.done)
    return future.result()


def run(command, cancel=False):
    feedback = []
    goal = answer(commands.send_goal_async(RunCommand.Goal(command=command), feedback_callback=feedback.append))
    if cancel:
        until(lambda: len(feedback) > 2)
        goal.cancel_goal_async()
    ended = answer(goal.get_result_async())
    return ended.status, ended.result.result.outcome, ended.result.result.reason[:15]


until(lambda: sources and commands.server_is_ready())
print(json.dumps([run("turn 2"), run("fly"), run("drive 3", cancel=True)]), flush=True)
until(lambda: any(sound.label for sound in sounds))
sound = next(sound for sound in sounds if sound.label)
print(json.dumps([sound.text, sound.command, len(sound.bearing), sound.nearest[0].key]), flush=True)
