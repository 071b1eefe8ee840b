"""A poor link between two network namespaces. Not every kernel has netem, so packets pass through this process."""

import contextlib
import fcntl
import os
import random
import select
import struct
import subprocess
import threading
import time
from collections import deque

_TUNSETIFF = 0x400454CA
_TAP_WITHOUT_HEADER = 0x1002


class Wifi(contextlib.ExitStack):
    """`robot` and `laptop` are what to put before a command to run it there."""

    def __init__(self, delay_s, loss):
        super().__init__()
        self.delay_s = delay_s
        self.loss = loss
        self.cut = False
        self._closing = False
        names = [f"sr{os.getpid()}{side}" for side in "rl"]
        self._ends = [self._add_host(name, number) for number, name in enumerate(names, 1)]
        self.robot, self.laptop = (["ip", "netns", "exec", name] for name in names)
        carrier = threading.Thread(target=self._carry)
        carrier.start()
        self.callback(carrier.join)
        self.callback(setattr, self, "_closing", True)

    def _add_host(self, name, number):
        ip(f"netns add {name}")
        self.callback(ip, f"netns del {name}")
        end = os.open("/dev/net/tun", os.O_RDWR)
        self.callback(os.close, end)
        fcntl.ioctl(end, _TUNSETIFF, struct.pack("16sH", name.encode(), _TAP_WITHOUT_HEADER))
        ip(f"link set {name} netns {name}")
        for step in (f"addr add 10.7.0.{number}/24 dev {name}", "link set lo up", f"link set {name} up"):
            ip(f"-n {name} {step}")
        ip(f"-n {name} route add default dev {name}")
        return end

    def _carry(self):
        in_flight = deque()
        chance = random.Random(0)
        while not self._closing:
            wait_s = max(0, in_flight[0][0] - time.monotonic()) if in_flight else 0.1
            for end in select.select(self._ends, [], [], wait_s)[0]:
                packet = os.read(end, 2000)
                if not self.cut and chance.random() >= self.loss:
                    in_flight.append((time.monotonic() + self.delay_s, sum(self._ends) - end, packet))
            while in_flight and in_flight[0][0] <= time.monotonic():
                os.write(*in_flight.popleft()[1:])


def ip(arguments):
    subprocess.run(["ip", *arguments.split()], check=True)
