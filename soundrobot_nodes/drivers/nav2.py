"""Nav2's NavigateToPose action."""

from collections import deque
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalInfo, GoalStatus
from action_msgs.srv import CancelGoal
from rclpy.action import ActionClient
from unique_identifier_msgs.msg import UUID

from soundrobot.core.records import Goal, Outcome
from soundrobot.graph import topics
from soundrobot.safety.goal_holder import Progress
from soundrobot_nodes.common.base import SoundrobotNode, optional_import
from soundrobot_nodes.common.messages import goal_pose_message

_GONE = (CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID, CancelGoal.Response.ERROR_GOAL_TERMINATED)
_AWAITED_ANSWERS = 20


class GoalCanceller:
    """Uses the action's own service, so it needs only a goal's id, and can cancel what another process sent."""

    def __init__(self, node: SoundrobotNode) -> None:
        self._client = node.create_client(CancelGoal, f"{topics.NAVIGATE_ACTION}/_action/cancel_goal")
        self._awaited: deque[Any] = deque()

    @property
    def ready(self) -> bool:
        return bool(self._client.service_is_ready())

    def cancel(self, goal_id: str, on_gone: Callable[[], None]) -> None:
        def on_answer(answer: Any) -> None:
            if answer.result().return_code in _GONE:
                on_gone()

        self._awaited.append(self._client.call_async(CancelGoal.Request(goal_info=GoalInfo(goal_id=_uuid(goal_id)))))
        self._awaited[-1].add_done_callback(on_answer)
        if len(self._awaited) > _AWAITED_ANSWERS:
            self._client.remove_pending_request(self._awaited.popleft())


class Nav2Client(GoalCanceller):
    def __init__(self, node: SoundrobotNode, action: Any) -> None:
        super().__init__(node)
        self._node = node
        self._action = action
        self._goals = ActionClient(node, action, topics.NAVIGATE_ACTION)

    @property
    def available(self) -> bool:
        return bool(self._goals.server_is_ready())

    def send(self, goal: Goal, goal_id: str, progress: Progress, on_end: Callable[[Outcome, str], None]) -> None:
        def on_answer(answer: Any) -> None:
            progress.accepted = answer.result().accepted
            if progress.accepted:
                answer.result().get_result_async().add_done_callback(lambda ended: on_end(*_outcome(ended.result())))
            else:
                on_end("failed", "Nav2 rejected the goal")

        self._goals.send_goal_async(
            self._action.Goal(pose=goal_pose_message(goal)),
            feedback_callback=lambda _: progress.on_report(self._node.steady_s()),
            goal_uuid=_uuid(goal_id),
        ).add_done_callback(on_answer)


def nav2_client(node: SoundrobotNode) -> Nav2Client | None:
    actions = optional_import("nav2_msgs.action")
    return Nav2Client(node, actions.NavigateToPose) if actions else None


def _outcome(ended: Any) -> tuple[Outcome, str]:
    if ended.status == GoalStatus.STATUS_SUCCEEDED:
        return "done", ""
    if ended.status == GoalStatus.STATUS_CANCELED:
        return "stopped", "the goal was cancelled in Nav2"
    # Humble's result is empty.
    return "failed", ": ".join(filter(None, ["Nav2 gave up", getattr(ended.result, "error_msg", "")]))


def _uuid(goal_id: str) -> UUID:
    return UUID(uuid=list(bytes.fromhex(goal_id)))
