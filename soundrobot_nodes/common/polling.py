"""Saves wake-ups. rclpy rebuilds its whole wait set for each one, which costs more than most callbacks do."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.subscription import Subscription


class Polled(ReentrantCallbackGroup):  # type: ignore[misc]
    """Subscriptions that the executor leaves alone. Their messages wait until the node is awake anyway."""

    def can_execute(self, entity: Any) -> bool:
        return False


class Timed(ReentrantCallbackGroup):  # type: ignore[misc]
    """Takes a subscription's messages in the executor's place, as Humble's drops the time at which each was sent."""

    def __init__(self, take: Callable[[], None]) -> None:
        super().__init__()
        self._take = take

    def beginning_execution(self, entity: Any) -> bool:
        if isinstance(entity, Subscription):
            self._take()
        return not isinstance(entity, Subscription)


def drain(subscription: Any) -> None:
    for message, _ in waiting_messages(subscription):
        subscription.callback(message)


def waiting_messages(subscription: Any) -> Iterator[tuple[Any, float]]:
    """Each with how long it took to arrive, by its sender's clock and ours."""
    with subscription.handle:
        while taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
            message, info = taken
            yield message, 1e-9 * ((info["received_timestamp"] or time.time_ns()) - info["source_timestamp"])


class TwoSpeedTimer:
    def __init__(
        self,
        every_s: Callable[[float, Callable[[], None]], Any],
        callback: Callable[[], None],
        quick_s: float,
        slow_s: float,
    ) -> None:
        self._timer = every_s(quick_s, callback)
        self._periods_s = (slow_s, quick_s)
        self._quick = True

    def set_quick(self, quick: bool) -> None:
        if quick != self._quick:
            self._quick = quick
            self._timer.timer_period_ns = round(self._periods_s[quick] * 1e9)
            self._timer.reset()
