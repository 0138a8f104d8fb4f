"""The memory that a server on this machine draws observations into."""

import math
import mmap
import os
import weakref
from contextlib import suppress
from typing import IO, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from mashgym.client import Client
from mashgym.errors import RequestError

# A smaller observation is quick to copy, and its copy does not keep the mapping alive.
LEND_FROM_BYTES = 1 << 20
LOANS = 4
CACHE_LINE = 64
# A smaller batch comes as quickly through a socket.
BORROW_FROM_BYTES = 4 << 10


def region_bytes(space: spaces.Space[Any], num_envs: int) -> int:
    """The server starts each array of an observation on a cache line."""
    if isinstance(space, spaces.Dict):
        return sum(region_bytes(part, num_envs) for part in space.values())
    size = num_envs * math.prod(space.shape or ()) * np.dtype(space.dtype).itemsize
    return -(-size // CACHE_LINE) * CACHE_LINE


class SharedMemory:
    """Regions that each hold one batch of observations.

    A large batch is lent: the caller's array is the region itself, and the server is not sent there
    again until that array and every view of it are gone. What is drawn in region 0 is copied out,
    and so that is where everything goes when the batch is small or the caller keeps them all.
    """

    def __init__(self, file: IO[bytes], stride: int) -> None:
        self._map, self._stride = mmap.mmap(file.fileno(), 0), stride
        self._loans: dict[int, weakref.ref[NDArray[np.uint8]] | None]
        self._loans = dict.fromkeys(range(stride, len(self._map), stride))
        self._scratch: NDArray[np.uint8] = np.ndarray(self._stride, np.uint8, self._map)
        _memories.add(self)

    def take(self) -> tuple[int, NDArray[np.uint8]]:
        """Returns the offset and bytes of a region that no array of the caller's refers to."""
        for offset, loan in self._loans.items():
            if loan is None or loan() is None:
                # NumPy makes this array the base of every view, however derived.
                region: NDArray[np.uint8] = np.ndarray(self._stride, np.uint8, self._map, offset)
                self._loans[offset] = weakref.ref(region)
                return offset, region
        return 0, self._scratch

    def give_up_loans(self) -> None:
        self._loans = {offset: None for offset, loan in self._loans.items() if loan is None or loan() is None}


def share(client: Client, space: spaces.Space[Any], num_envs: int) -> SharedMemory | None:
    """Finds memory for the client's batch: its private server's file, or one that another server offers."""
    stride = region_bytes(space, num_envs)
    if file := client.server and client.server.memory:
        file.truncate(stride * (1 + LOANS if stride >= LEND_FROM_BYTES else 1))
        return SharedMemory(file, stride)
    if stride < BORROW_FROM_BYTES:
        return None
    try:
        offer = client.call({"op": "share"})
    except RequestError:
        return None
    path = f"/proc/{offer['pid']:d}/fd/{offer['fd']:d}"
    # Behind a tunnel or in a container the path is missing, or is some other file.
    with suppress(OSError):
        if os.readlink(path) == f"/memfd:mashgym-{offer['name']} (deleted)":
            with open(path, "r+b") as lent:
                return SharedMemory(lent, offer["size"])
    return None


_memories: weakref.WeakSet[SharedMemory] = weakref.WeakSet()


def _before_fork() -> None:
    """The child will hold the lent arrays too, for a time that the parent cannot know."""
    for memory in list(_memories):
        memory.give_up_loans()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork)
