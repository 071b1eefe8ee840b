"""Gives each simulation or replay a ROS namespace of its own.

The launch adapter imports this, so it needs no library.
"""

import errno
import itertools
import socket

_held: list[socket.socket] = []


def claim_namespace(stem: str) -> str:
    """`sim`, or `sim2` while that is in use, and so on. The claim ends with the process, however that ends."""
    for number in itertools.count(1):
        name = f"{stem}{number if number > 1 else ''}"
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0soundrobot/{name}")
        except OSError as error:
            claim.close()
            if error.errno != errno.EADDRINUSE:
                raise
        else:
            _held.append(claim)
            break
    return name
