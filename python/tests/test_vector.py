import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from support import EVERYTHING, SMALL, assert_same, play

import mashgym

CASES = {
    "dict": ("BlueThenRed-v0", EVERYTHING | {"teacher": True, "debug": True, "max_steps": 45}),
    "discrete": ("Gridworld-v0", {}),
    "letters": ("Letters-v0", {}),
}


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("case", CASES)
def test_equals_sync_vector_env(make_vec, url, where, mode, case):
    name, options = CASES[case]
    native = make_vec(3, name, autoreset_mode=mode, **options, **where)
    sync = make_vec(
        3, name, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, url=url, **options
    )
    assert isinstance(native, mashgym.VectorEnv)
    for attribute in "metadata", "observation_space", "action_space", "single_observation_space":
        assert getattr(native, attribute) == getattr(sync, attribute)

    assert_same(result := native.reset(seed=7), sync.reset(seed=7))
    sync.action_space.seed(0)
    episodes = 0
    while episodes < 6:
        actions = sync.action_space.sample()
        if "teacher_action" in result[-1]:  # so that episodes end apart, and in both ways
            actions[0] = native_teacher(native)
        assert_same(result := native.step(actions), sync.step(actions))
        ended = result[2] | result[3]
        episodes += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            assert_same(*(envs.reset(options={"reset_mask": ended}) for envs in (native, sync)))


def native_teacher(envs):
    return envs.restore(envs.snapshot())[1]["teacher_action"][0]


def test_a_masked_reset_takes_seeds_and_poses(make_vec, url):
    native, sync = (
        make_vec(3, vectorization_mode=mode, debug=True, url=url, **SMALL)
        for mode in ("vector_entry_point", "sync")
    )

    def run(envs):
        first = envs.reset(seed=[5, 9, 2**63])
        options = {"reset_mask": np.array([True, False, True]), "pose": (2, 2, 0)}
        return first, envs.reset(seed=[1, 1, None], options=options), play(envs, 3)

    assert_same(run(native), run(sync))
    _, info = native.reset(options={"poses": [(2, 2, 0), None, (3, 2, 0)]})
    np.testing.assert_allclose(info["pose"][[0, 2], 0], [2, 3])


@pytest.mark.parametrize("context", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_async_vector_env(make_vec, context):
    options = SMALL | {"max_steps": 5}
    workers = make_vec(2, vectorization_mode="async", vector_kwargs={"context": context}, **options)
    assert_same(*([envs.reset(seed=1), play(envs, 12)] for envs in (workers, make_vec(2, **options))))


def test_a_copy_keeps_a_pending_autoreset(make_vec, own):
    envs = make_vec(2, max_steps=4, **SMALL)
    envs.reset(seed=0)
    assert play(envs, 4)[-1][3].all()
    assert_same(play(own(copy.deepcopy(envs)), 9), play(envs, 9))


def test_restore_may_leave_some_alone(make_vec):
    envs = make_vec(2, **SMALL)
    first, _ = envs.reset(seed=0)
    states = envs.snapshot()
    later = envs.step([2, 2])[0]
    assert_same(envs.restore([states[0], None])[0], np.stack([first[0], later[1]]))


def test_gymnasiums_vector_wrappers(make_vec):
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(
        make_vec(2, max_steps=3, render_mode="rgb_array", **SMALL)
    )
    envs.reset(seed=0)
    obs, *_, info = play(envs, 3)[-1]
    assert info["episode"]["l"].tolist() == [3, 3]
    assert_same(envs.render(), tuple(obs))


@pytest.mark.parametrize("spelling", ["same_step", "SameStep"])
def test_the_mode_may_be_a_string(make_vec, spelling):
    assert make_vec(1, autoreset_mode=spelling).metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
