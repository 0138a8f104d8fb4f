import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).parents[2]
SMALL = {"observation": "rgb", "width": 32, "height": 24}
EVERYTHING = SMALL | {"observation": ["rgb", "depth", "segmentation", "features"], "features": 100}


def assert_same(got, want):
    """Equal in value, type and dtype, all the way down."""
    assert type(got) is type(want)
    if isinstance(want, dict):
        assert got.keys() == want.keys()
        for key in want:
            assert_same(got[key], want[key])
    elif isinstance(want, list | tuple) or (isinstance(want, np.ndarray) and want.dtype == object):
        for pair in zip(got, want, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(got, want, strict=True)


def play(env, steps, seed=0):
    """Takes seeded random actions in a single or vector environment, and returns all that it gave."""
    env.action_space.seed(seed)
    results = []
    for _ in range(steps):
        results.append(result := env.step(env.action_space.sample()))
        if result[2] is True or result[3] is True:
            results.append(env.reset())
    return results


def server_process(env):
    return env.unwrapped._batch.client.server.process


@contextmanager
def stopped(process):
    """Holds a server still, so that a call to it is surely in progress when something happens."""
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


@contextmanager
def interrupted_after(seconds):
    """Raises KeyboardInterrupt from a signal, as Ctrl-C does."""
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def script(source):
    """Runs Python in a process group of its own, as a terminal would."""
    command = [sys.executable, "-u", "-c", f"import gymnasium, mashgym, os, sys\n{source}"]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True
    )
