"""What a whole Python process costs."""

import os
import subprocess
import sys
from typing import NamedTuple

from soundrobot.core.errors import SoundrobotError

SOUNDROBOT = ("-m", "soundrobot")


class Cost(NamedTuple):
    cpu_s: float
    peak_kb: int


def cost_of(*arguments: object) -> Cost:
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SoundrobotError(f"`{' '.join(command)}` failed.")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
