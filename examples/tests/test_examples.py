"""Runs the examples that need PyTorch, Ray or Node. CI leaves this folder out."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from mashgym.private import PrivateServer

EXAMPLES = Path(__file__).parents[1]


def run(*command, cwd):
    environment = os.environ | {"RAY_USAGE_STATS_ENABLED": "0"}
    return subprocess.check_output(command, cwd=cwd, env=environment, text=True)


def test_node_plays_as_python_does(tmp_path):
    shutil.copytree(EXAMPLES / "raw-node", tmp_path, dirs_exist_ok=True)
    run("npm", "install", "--silent", "--no-audit", cwd=tmp_path)
    with closing(PrivateServer()) as server:
        node = run("node", "client.mjs", server.url, cwd=tmp_path)
        python = run(sys.executable, EXAMPLES / "raw-python/client.py", server.url, cwd=tmp_path)
    assert node == python
    assert node.count("success") == 5


def test_ppo_trains_and_is_plotted(tmp_path):
    out = run(sys.executable, EXAMPLES / "ppo/train.py", "--steps=36000", "--episodes=4", cwd=tmp_path)
    assert json.loads(out)["env_steps"] >= 36000
    assert "rollout/success_rate" in (tmp_path / "ppo-run/progress.csv").read_text()

    run("go", "build", "-o", tmp_path, "./cmd/agent", cwd=EXAMPLES.parent)
    run(sys.executable, EXAMPLES / "ppo/plot.py", "--agent=./agent", cwd=tmp_path)
    assert (tmp_path / "ppo-run/curves.png").read_bytes().startswith(b"\x89PNG")


def test_ray_learns_to_reach_the_flag(tmp_path):
    out = run(sys.executable, EXAMPLES / "ray/rollouts.py", cwd=tmp_path)
    first, *_, last = (float(line.split()[-1]) for line in out.splitlines() if line.startswith("generation"))
    assert first < 2 and last > 7
