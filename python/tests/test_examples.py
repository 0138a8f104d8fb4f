"""Runs the light examples. Those that need PyTorch, Ray or Node are tested in examples/tests."""

import subprocess
import sys

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from support import REPOSITORY

import mashgym


def test_the_raw_client_wins(url):
    out = subprocess.check_output(
        [sys.executable, REPOSITORY / "examples/raw-python/client.py", url], text=True
    )
    assert out.count("success") == 5


def test_another_servers_environments_register(make, programs):
    command = [programs / "go-server", "-listen=127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            mashgym.register_envs(server.stdout.readline().split()[-1])
            check_env(make("OddOrEven-v0").unwrapped)
            with pytest.raises(ValueError, match="no pictures"):
                make("OddOrEven-v0", render_mode="rgb_array")
            assert make("GreenNotRed-v0", heuristics=["saturation"]).reset()[0].shape == (10000,)
        finally:
            server.kill()
            del gymnasium.registry["mashgym/OddOrEven-v0"], gymnasium.registry["mashgym/GreenNotRed-v0"]
