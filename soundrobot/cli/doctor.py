"""`soundrobot doctor`"""

import json
from dataclasses import asdict

from typer import Exit

from soundrobot.cli import options


def doctor(
    robot: options.Robot = None,
    device: options.Device = None,
    array: options.Array = None,
    part: options.Part = "all",
    namespace: options.Namespace = "",
    config: options.Config = None,
    json_lines: options.Json = False,
) -> None:
    """Check the microphones and the robot's drivers, and say how to fix each fault.

    It moves nothing, and may run beside `soundrobot robot`. The exit status is 1 if there is a fault.
    """
    from soundrobot.checkup.examination import examine
    from soundrobot.runtime.settings import resolve

    faults = 0
    for finding in examine(resolve(config, {"robot": robot, "device": device, "array": array}), part, namespace):
        print(json.dumps(asdict(finding)) if json_lines else finding, flush=True)
        faults += finding.level == "fault"
    raise Exit(1 if faults else 0)
