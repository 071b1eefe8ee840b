"""Gives each simulation or replay a ROS namespace of its own.

The launch adapter imports this, so it needs no library.
"""

import errno
import hashlib
import itertools
import socket

_held: list[socket.socket] = []


def claim_namespace(stem: str) -> str:
    """`sim`, or `sim2` while that is in use, and so on."""
    names = (f"{stem}{number if number > 1 else ''}" for number in itertools.count(1))
    return next(filter(claim, names))


def claim(name: str) -> bool:
    """False if another process on this machine has it. The claim ends with the process, however that ends."""
    holder = socket.socket(socket.AF_UNIX)
    try:
        holder.bind(f"\0soundrobot/{hashlib.sha256(name.encode()).hexdigest()}")
    except OSError as error:
        holder.close()
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    holder.set_inheritable(True)  # The supervisor replaces this program, and keeps the claim.
    _held.append(holder)
    return True
