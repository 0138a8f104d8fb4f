import itertools
import socket

import pytest

from mashgym import eager


@pytest.fixture
def pair():
    near, far = socket.socketpair()
    with near, far:
        yield near, far


def spins(waiter, waits, monkeypatch):
    """Says which waits spun, by whether they read the clock."""
    clock, spun = itertools.count(), []
    monkeypatch.setattr(eager, "perf_counter", lambda: next(clock) * 1e-5)
    for _ in range(waits):
        before = next(clock)
        waiter.wait()
        spun.append(next(clock) > before + 1)
    return spun


def test_a_slow_server_is_rarely_spun_for(pair, monkeypatch):
    assert spins(eager.Eager(pair[0]), 66, monkeypatch) == 2 * ([True] + 32 * [False])


def test_a_quick_server_is_always_spun_for_and_its_reply_left_unread(pair, monkeypatch):
    near, far = pair
    far.sendall(b"reply")
    assert all(spins(eager.Eager(near), 66, monkeypatch))
    assert near.recv(10) == b"reply"
