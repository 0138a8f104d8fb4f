import copy
import json
import pickle
import re
import sys
import urllib.request

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support import EVERYTHING, SMALL, assert_same, play

import mashgym

IDS = [env["id"] for env in mashgym.list_envs()]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
LEVEL = "plan: |\n  #######\n  #.....#\n  #.....#\n  #.....#\n  #.....#\n  #######\n"


def test_the_registry_is_the_servers_table():
    registered = {
        spec.name + f"-v{spec.version}" for spec in gymnasium.registry.values() if spec.namespace == "mashgym"
    }
    assert registered == set(IDS) >= {"BlueThenRed-v0", "Gridworld-v0", "Letters-v0"}


@pytest.mark.parametrize("name", IDS)
def test_check_env_has_no_warning(make, name):
    check_env(make(name).unwrapped)


@pytest.mark.parametrize("options", [SMALL, SMALL | {"observation": "depth"}, EVERYTHING])
def test_check_env_on_each_kind_of_observation(make, where, options):
    check_env(make(teacher=True, debug=True, **options, **where).unwrapped)


def test_shared_memory_and_tcp_give_the_same(make, where):
    envs = [make(max_steps=7, debug=True, **EVERYTHING, **place) for place in ({}, where)]
    assert_same(*([env.reset(seed=3), play(env, 20)] for env in envs))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares with a server at a URL")
def test_frames_from_a_server_on_this_machine_skip_the_socket(make, url, request):
    def sent_by_a_reset():
        env = make(url=url, observation="rgb")
        metrics = env.unwrapped.viewer_url + "metrics"
        counts = []
        for _ in range(2):
            env.reset()
            with DIRECT.open(metrics) as page:
                counts.append(float(re.search(rb"\nmashgym_sent_bytes_total (\S+)", page.read())[1]))
        return counts[1] - counts[0]

    assert sent_by_a_reset() < 1000
    request.getfixturevalue("tunnel")
    assert sent_by_a_reset() > 320 * 240 * 3


def test_a_private_server_that_inherits_nothing_as_on_windows(make, monkeypatch):
    usual = make(**EVERYTHING)
    monkeypatch.setattr(mashgym.private, "INHERITS", False)
    assert_same(*([env.reset(seed=3), play(env, 5)] for env in (make(**EVERYTHING), usual)))


def test_a_seed_of_any_size(make):
    env = make(**SMALL)
    starts = [env.reset(seed=seed)[0].tobytes() for seed in (0, 2**64 - 1, 2**64, 2**127, 2**127)]
    assert len(set(starts)) == 4


def test_the_teacher_wins_and_the_types_are_pythons(make):
    env = make(teacher=True)
    _, info = env.reset(seed=1)
    total, terminated = 0, False
    while not terminated:
        _, reward, terminated, truncated, info = env.step(info["teacher_action"])
        assert [type(value) for value in (reward, terminated, truncated)] == [float, bool, bool]
        assert not truncated
        total += reward
    assert info["success"] is True
    assert total == 15


def test_a_discrete_observation_is_an_integer(make):
    env = make("Gridworld-v0")
    assert isinstance(env.observation_space, gymnasium.spaces.Discrete)
    assert type(env.reset(seed=0)[0]) is int


def test_render_is_the_observation(make):
    env = make(render_mode="rgb_array", **SMALL)
    obs, _ = env.reset(seed=0)
    assert_same(env.render(), obs)


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")  # moviepy's own
def test_record_video(make, tmp_path):
    from moviepy import VideoFileClip

    env = make(render_mode="rgb_array", max_steps=9, **SMALL)
    with gymnasium.wrappers.RecordVideo(env, str(tmp_path / "videos")) as recorded:
        first, _ = recorded.reset(seed=0)
        for _ in range(9):
            recorded.step(2)
    with VideoFileClip(tmp_path / "videos/rl-video-episode-0.mp4") as clip:
        assert clip.n_frames >= 9
        assert np.abs(clip.get_frame(0).astype(int) - first).mean() < 10


def test_a_start_pose(make):
    _, info = make(debug=True).reset(seed=0, options={"pose": np.array([2, 3, np.pi / 2])})
    np.testing.assert_allclose(info["pose"], [2, 3, np.pi / 2], atol=1e-4)


def test_describe_names_each_features_pixel(make):
    env = make(heuristics=["identity"], **EVERYTHING)
    obs, _ = env.reset(seed=0)
    features = env.unwrapped.describe()
    assert features["heuristics"] == ["identity"]
    grey = obs["rgb"][features["y"], features["x"]] @ [77, 150, 29] >> 8
    np.testing.assert_array_equal(obs["features"], grey)


def test_a_level_is_read_here_however_it_is_given(make, url, tmp_path):
    path = tmp_path / "room.yaml"
    path.write_bytes(LEVEL.replace("\n", "\r\n").encode("utf-8-sig"))
    want = make(level=LEVEL, url=url).reset(seed=0)
    for level in path, str(path), path.read_bytes():
        assert_same(make(level=level, url=url).reset(seed=0), want)
    assert not np.array_equal(make(url=url).reset(seed=0)[0], want[0])

    env = make(level=path)
    path.unlink()
    with copy.deepcopy(env) as twin:
        assert_same(twin.reset(seed=0), want)
    with pytest.raises(FileNotFoundError, match=r"room\.yaml"):
        make(level=path)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike_and_alone(make, own, where, clone):
    env = make(max_steps=6, **SMALL, **where)
    unstarted = own(clone(env))
    assert_same(unstarted.reset(seed=4), env.reset(seed=4))
    play(env, 3)
    twin = own(clone(env))
    want = play(env, 20)
    env.close()
    assert_same(play(twin, 20), want)


def test_the_spec_makes_it_again(make, own):
    env = make(map="TwoRooms", **SMALL)
    spec = gymnasium.envs.registration.EnvSpec.from_json(env.spec.to_json())
    assert_same(own(spec.make()).reset(seed=0), env.reset(seed=0))


def test_options_may_be_numpys(make):
    env = make(observation=("rgb", "depth"), width=np.int64(32), height=np.uint8(24), teacher=np.True_)
    assert env.observation_space["rgb"].shape == (24, 32, 3)
    assert json.dumps(env.unwrapped.options["teacher"]) == "true"


def test_a_private_server_has_the_viewer(make):
    with DIRECT.open(make().unwrapped.viewer_url) as page:
        assert page.headers.get_content_type() == "text/html"
