"""A NavigateToPose server that drives as Nav2 does, on `cmd_vel`, and prints what happens to each goal.

The goal's x is how many seconds it takes. A negative y makes it fail, and a y over 100 is rejected.
"""

import json
import math
import sys

import rclpy
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future

from soundrobot.core.records import Velocity
from soundrobot.graph import topics
from soundrobot_nodes.common.base import message_class
from soundrobot_nodes.common.messages import output_message

FEEDBACK_S = 0.01  # Nav2's behaviour tree reports at 100 Hz, and its controller drives at 20.

rclpy.init()
node = rclpy.create_node("bt_navigator", namespace=sys.argv[1])
wheels = node.create_publisher(message_class(topics.cmd_vel()), "cmd_vel", 10)
ticks = []


def tick():
    while ticks:
        ticks.pop().set_result(None)


async def execute(goal):
    target = goal.request.pose
    position = target.pose.position
    turn = target.pose.orientation
    yaw_deg = round(math.degrees(2 * math.atan2(turn.z, turn.w)))
    print(json.dumps([target.header.frame_id, position.x, position.y, yaw_deg]), flush=True)
    for count in range(round(position.x / FEEDBACK_S)):
        # Unlike Nav2, it sends no zero of its own.
        if goal.is_cancel_requested:
            goal.canceled()
            print('"cancelled"', flush=True)
            return NavigateToPose.Result()
        if count % 5 == 0:
            wheels.publish(output_message(Velocity(0.11), topics.cmd_vel(), 0.0))
        goal.publish_feedback(NavigateToPose.Feedback())
        ticks.append(Future(executor=node.executor))
        await ticks[-1]
    (goal.succeed if position.y >= 0 else goal.abort)()
    return NavigateToPose.Result()


node.create_timer(FEEDBACK_S, tick)
server = ActionServer(
    node,
    NavigateToPose,
    "navigate_to_pose",
    execute,
    goal_callback=lambda goal: GoalResponse.REJECT if goal.pose.pose.position.y > 100 else GoalResponse.ACCEPT,
    cancel_callback=lambda _: CancelResponse.ACCEPT,
)
print("ready", flush=True)
rclpy.spin(node)
