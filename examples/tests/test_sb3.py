"""Tests mashgym.sb3, which is here because it needs PyTorch."""

from contextlib import closing

import gymnasium
import numpy as np
import pytest
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecMonitor

from mashgym.sb3 import VecEnv

SMALL = {"observation": "rgb", "width": 48, "height": 36}


def without_is_success(infos):
    assert all(info["is_success"] is info["success"] for info in infos)
    return [{key: value for key, value in info.items() if key != "is_success"} for info in infos]


@pytest.mark.parametrize("observation", ["rgb", ["rgb", "depth"]])
def test_equals_dummy_vec_env(observation):
    options = SMALL | {"observation": observation, "teacher": True, "debug": True, "max_steps": 90}
    dummy = DummyVecEnv([lambda: gymnasium.make("mashgym/BlueThenRed-v0", **options)] * 3)
    with closing(dummy), closing(VecEnv("mashgym/BlueThenRed-v0", 3, **options)) as native:
        for envs in native, dummy:
            envs.seed(5)
            envs.set_options([{}, {"pose": (2, 2, 0)}, {}])
        np.testing.assert_equal(native.reset(), dict(obs) if isinstance(obs := dummy.reset(), dict) else obs)
        action, endings = 0, set()
        for _ in range(400):
            *got, infos = native.step(np.array([action, 2, 0]))
            *want, wanted_infos = dummy.step(np.array([action, 2, 0]))
            np.testing.assert_equal(got, want)
            assert (got[1].dtype, got[2].dtype) == (want[1].dtype, want[2].dtype)
            np.testing.assert_equal(without_is_success(infos), wanted_infos)
            np.testing.assert_equal(without_is_success(native.reset_infos), dummy.reset_infos)
            endings |= {info["TimeLimit.truncated"] for info in infos if "terminal_observation" in info}
            action = (native.reset_infos if got[2][0] else infos)[0]["teacher_action"]
        assert endings == {True, False}


def test_a_cnn_trains_on_stacked_frames():
    with closing(VecEnv("ReachFlag-v0", 2, max_steps=10, render_mode="rgb_array", **SMALL)) as envs:
        model = PPO("CnnPolicy", VecFrameStack(VecMonitor(envs), 2), n_steps=16, batch_size=32, n_epochs=1)
        model.learn(32)
        assert [episode["l"] for episode in model.ep_info_buffer] == [10, 10]
        assert len(model.ep_success_buffer) == 2
        assert envs.render().shape == (2 * 36, 48, 3)


def test_sb3s_own_checker():
    with gymnasium.make("mashgym/BlueThenRed-v0", **SMALL) as env:
        check_env(env)
