"""Questions to ask of a running `Rig`. Each command is given once, as a user would give it."""

import time


def outcome_of(rig, command, settle=True):
    if settle:
        rig.until_settled()
    sent_s = time.monotonic()
    rig.set(command=command)
    results = rig.until(lambda: [each for each in rig.since("task/result", sent_s) if each["command"] == command])
    return results[0]["outcome"], results[0]["reason"]


def reports(rig, node, text):
    """Waits until the node's diagnostics say so."""
    asked_s = time.monotonic()
    return rig.until(lambda: any(text in each["message"] for each in rig.since(f"diagnostics/{node}", asked_s)))


def stays_still(rig, for_s=1.0):
    """The robot comes to rest soon, long before its task would end by itself, and does not set off again."""
    if not rig.within(3.0, lambda: not rig.is_moving):
        return False
    time.sleep(0.4)
    return not rig.within(for_s, lambda: rig.is_moving)
