"""Where a bag's robot went, and what stood round it."""

from collections import deque
from collections.abc import Iterator

from soundrobot.bags.reading import Bag
from soundrobot.core.poses import Pose
from soundrobot.graph import topics
from soundrobot.graph.decoding import odometry_from
from soundrobot.scoring.outcomes import FloorPlan, Footprint, GroundTruth

_STEP_M = 0.02
_STEP_RAD = 0.1
_OBJECT_M = (0.16, 0.16)


def journey(bag: Bag) -> list[dict[str, float]]:
    """The true path, from a simulation. Otherwise the odometry's."""
    visits: list[tuple[float, Pose]] = []
    for time_s, pose in _poses(bag):
        step = visits[-1][1].step_to(pose) if visits else None
        if step is None or step.range_m > _STEP_M or abs(step.yaw_rad) > _STEP_RAD:
            visits.append((time_s, pose))
    return [
        {name: round(value, 2) for name, value in {"time_s": time_s, **vars(pose)}.items()} for time_s, pose in visits
    ]


def floor_plan(bag: Bag) -> FloorPlan | None:
    """As it was at the end. A bag with only `ground_truth` has no walls or furniture."""
    for plan in deque(bag.records(topics.FLOOR_PLAN, FloorPlan), 1):
        return plan
    for truth in deque(bag.records(topics.GROUND_TRUTH, GroundTruth), 1):
        return FloorPlan(None, tuple(Footprint(*each, _OBJECT_M) for each in truth.objects.items()), truth.talker)
    return None


def _poses(bag: Bag) -> Iterator[tuple[float, Pose]]:
    if bag.name_of(topics.GROUND_TRUTH):
        yield from ((time_s, truth.robot) for time_s, truth in bag.timed_records(topics.GROUND_TRUTH, GroundTruth))
        return
    for _, stored in bag.read(topics.ODOMETRY):
        with bag.tolerating(stored):
            yield stored.time_s - bag.first_arrival_s, odometry_from(stored.message()).pose
