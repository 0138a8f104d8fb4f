import json
import subprocess

import numpy as np


def test_numpy_loads_demonstrations_that_replay(make, programs, tmp_path):
    path = tmp_path / "teacher.npz"
    subprocess.run(
        [programs / "agent", "collect", "--episodes=3", "--option=features=100", "--out", path], check=True
    )
    with np.load(path) as file:
        data = dict(file)
    assert data["obs"].shape == (len(data["action"]), 100)
    assert data["success"].all()

    env = make(json.loads(data["meta"][0])["env"], features=100)
    first = data["episode"] == 0
    seen = [env.reset(seed=int(data["seed"][0]))[0]] + [env.step(a)[0] for a in data["action"][first]]
    np.testing.assert_array_equal(seen[:-1], data["obs"][first])
