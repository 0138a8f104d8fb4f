"""The memory that a private server draws observations into."""

import math
import mmap
import os
import weakref
from typing import IO, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

# A smaller observation is quick to copy, and its copy does not keep the mapping alive.
LEND_FROM_BYTES = 1 << 20
LOANS = 4
CACHE_LINE = 64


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

    def __init__(self, file: IO[bytes], space: spaces.Space[Any], num_envs: int) -> None:
        self._stride = region_bytes(space, num_envs)
        count = LOANS if self._stride >= LEND_FROM_BYTES else 0
        self._loans: dict[int, weakref.ref[NDArray[np.uint8]] | None] = {
            self._stride * region: None for region in range(1, count + 1)
        }
        file.truncate(self._stride * (count + 1))
        self._map = mmap.mmap(file.fileno(), 0)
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


_memories: weakref.WeakSet[SharedMemory] = weakref.WeakSet()


def _before_fork() -> None:
    """The child will hold the lent arrays too, for a time that the parent cannot know."""
    for memory in list(_memories):
        memory.give_up_loans()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork)
