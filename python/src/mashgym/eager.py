"""Waiting for a quick reply without going to sleep."""

import os
import select
import socket
import sys
from time import perf_counter

# This covers one environment's step on a server on the same machine.
SPIN_SECONDS = 100e-6
# So many replies are awaited asleep after a spin that was in vain.
REST = 32


class Eager:
    """Polls briefly for a reply, because waking a core takes longer than drawing a small frame.

    A server that is distant, slow or waiting for this core makes the spin fail, and then it is rarely tried.
    """

    def __init__(self, sock: socket.socket) -> None:
        self._poller = select.poll()
        self._poller.register(sock, select.POLLIN)
        self._resting = 0

    def wait(self) -> None:
        if self._resting:
            self._resting -= 1
            return
        deadline = perf_counter() + SPIN_SECONDS
        while not self._poller.poll(0):
            if perf_counter() > deadline:
                self._resting = REST
                return


def eager_for(sock: socket.socket) -> Eager | None:
    """Gives None unless the server is known to have another core to work on."""
    return Eager(sock) if sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1 else None
