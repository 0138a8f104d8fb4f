"""Faults that users of other simulators report, and that must not happen here."""

import copy
import gc
import multiprocessing
import socket
import subprocess
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import gymnasium
import numpy as np
import psutil
import pytest
from support import EVERYTHING, SMALL, assert_same, play, script, server_process, stopped

import mashgym
from mashgym.private import OWN_SERVER, PrivateServer

LARGE = {"observation": ["rgb", "depth"], "width": 320, "height": 240}  # two of these are lent, not copied
forks = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def test_it_needs_no_display(make, monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)
    assert make(**SMALL).reset(seed=0)[0].std() > 0


def test_fresh_and_reused_agree(make):
    reused = make(max_steps=9, **EVERYTHING)
    reused.reset(seed=99)
    play(reused, 23, seed=1)
    assert_same(*([env.reset(seed=5), play(env, 30)] for env in (reused, make(max_steps=9, **EVERYTHING))))


def test_a_seed_starts_a_stream(make):
    env = make(**SMALL)
    starts = [env.reset(seed=seed)[0].tobytes() for seed in (0, None, None, 1, None, None)]
    assert len(set(starts)) == 6


def test_a_snapshot_has_the_random_state(make):
    env, other = (make(max_steps=5, **SMALL).unwrapped for _ in range(2))
    env.reset()
    obs = env.step(2)[0]
    assert_same(other.restore(env.snapshot())[0], obs)
    assert_same(play(other, 20), play(env, 20))


def test_the_last_frame_is_real_and_only_next_step_drops_an_action(make, make_vec):
    endless = make(**SMALL)
    endless.reset(seed=0)
    last = endless.step(2)[0]
    second = endless.reset()[0]
    turned = endless.step(2)[0]

    same_step = make_vec(1, autoreset_mode="same_step", max_steps=1, **SMALL)
    same_step.reset(seed=0)
    obs, *_, info = same_step.step([2])
    assert_same((info["final_obs"][0], obs[0]), (last, second))
    assert_same(same_step.step([2])[-1]["final_obs"][0], turned)

    next_step = make_vec(1, max_steps=1, **SMALL)
    next_step.reset(seed=0)
    assert_same([next_step.step([2])[0][0] for _ in range(3)], [last, second, turned])


@pytest.mark.parametrize("options", [SMALL, LARGE])
def test_what_is_returned_never_changes(make_vec, where, options):
    envs = make_vec(2, autoreset_mode="same_step", max_steps=4, debug=True, **options, **where)
    results, copies = [], []
    envs.reset(seed=0)
    for _ in range(12):
        results.append(envs.step([2, 3]))
        copies.append(copy.deepcopy(results[-1]))
    envs.close()
    gc.collect()
    assert_same(results, copies)


@pytest.mark.parametrize("view", [lambda a: a[1][::2].T, memoryview, np.from_dlpack, np.ma.array])
def test_any_view_keeps_lent_memory_from_the_server(make_vec, view):
    envs = make_vec(2, **LARGE)
    obs, _ = envs.reset(seed=0)
    assert not obs["rgb"].flags.owndata
    kept, want = view(obs["rgb"]), np.array(view(obs["rgb"]))
    del obs
    for _ in range(8):
        assert not envs.step([2, 2])[0]["rgb"].flags.owndata
    np.testing.assert_array_equal(kept, want)


def test_writing_to_an_observation_harms_nothing(make_vec, where):
    envs = make_vec(2, **LARGE, **where)
    obs, _ = envs.reset(seed=0)
    want = obs["depth"][1].copy()
    assert obs["depth"].flags.aligned
    obs["depth"][:] = 0
    del obs
    assert_same(envs.reset(options={"reset_mask": np.array([True, False])})[0]["depth"][1], want)


@forks
def test_a_forked_child_keeps_its_observations_and_spares_its_parent(make_vec):
    envs = make_vec(2, **LARGE)
    held = [envs.reset(seed=0)[0]]
    want = copy.deepcopy(held)
    context = multiprocessing.get_context("fork")
    stepped = context.Event()

    def child():
        stepped.wait()
        assert_same(held, want)
        with pytest.raises(mashgym.ServerError, match="fork"):
            envs.step([0, 0])
        assert_same([envs.reset(seed=0)[0]], want)
        envs.close()

    process = context.Process(target=child)
    process.start()
    held.clear()
    for _ in range(8):
        envs.step([2, 2])
    stepped.set()
    process.join()
    assert process.exitcode == 0
    assert_same([envs.reset(seed=0)[0]], want)


def test_a_dead_private_server_raises_with_the_cause(make):
    env = make()
    env.reset()
    process = server_process(env)
    with stopped(process), pytest.raises(mashgym.ServerError, match="killed by signal 9"):
        threading.Timer(0.02, process.kill).start()
        env.step(0)
    with pytest.raises(mashgym.ServerError, match="killed by signal 9"):
        env.reset()


def test_a_dead_remote_server_raises(make, own):
    server = own(PrivateServer())
    env = make(url=server.url)
    env.reset()
    server.process.kill()
    server.process.wait()
    with pytest.raises(mashgym.ServerError, match=f"lost the server at {server.url}"):
        env.step(0)


def test_the_server_dies_with_a_killed_parent_whose_fork_lives_on():
    source = """
import threading
envs = []
maker = threading.Thread(target=lambda: envs.append(gymnasium.make("mashgym/BlueThenRed-v0")))
maker.start()
maker.join()
envs[0].reset()
if os.fork():
    print(envs[0].unwrapped.viewer_url)
sys.stdin.read()
"""
    with script(source) as parent:
        port = urlsplit(parent.stdout.readline()).port
        with socket.create_connection(("127.0.0.1", port), timeout=3) as connection:
            parent.kill()
            with suppress(ConnectionResetError):
                assert connection.recv(1) == b""


def test_many_start_at_once_without_a_clash(make):
    with ThreadPoolExecutor(8) as pool:
        envs = list(pool.map(lambda _: make(**SMALL), range(8)))
    assert len({env.unwrapped.viewer_url for env in envs}) == 8
    assert len({env.reset()[0].tobytes() for env in envs}) == 8


def test_closed_refused_and_forgotten_environments_leave_nothing():
    this = psutil.Process()
    gc.collect()
    before = this.num_fds(), this.children()
    closed = gymnasium.make("mashgym/BlueThenRed-v0")
    kept = closed.reset()
    closed.close()
    with pytest.raises(mashgym.RequestError) as refused:
        gymnasium.make("mashgym/BlueThenRed-v0", width=0)
    gymnasium.make_vec("mashgym/BlueThenRed-v0", 2, **LARGE).reset()
    gc.collect()
    assert (this.num_fds(), this.children()) == before, (kept, refused)


def test_steps_and_resets_leave_nothing_in_python(make, where):
    env = make(max_steps=5, **SMALL, **where)
    env.reset()
    play(env, 50)
    tracemalloc.start()
    play(env, 1000)
    gc.collect()
    grown, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert grown < 8 * 1000


def test_depth_is_in_metres(make):
    env = make(**SMALL | {"observation": "depth"})
    depth, _ = env.reset(seed=0, options={"pose": (2.5, 2, np.pi)})
    nearer = env.step(0)[0]
    np.testing.assert_allclose([depth[12, 16], nearer[12, 16]], [2.5, 2.3], atol=0.01)


def test_a_top_view(make):
    top, camera = (make(render_mode="rgb_array", render_view=view) for view in ("top", "camera"))
    top.reset(seed=0)
    camera.reset(seed=0)
    red, green, blue = top.render().astype(int).transpose(2, 0, 1)
    assert (red > 2 * np.maximum(green, blue)).any() and (blue > 2 * np.maximum(red, green)).any()
    assert not np.array_equal(top.render(), camera.render())


def test_a_private_servers_recording_replays(make, tmp_path):
    env = make(server_args=[f"--record={tmp_path}"], max_steps=7, **SMALL)
    env.reset()
    play(env, 21)
    env.close()
    (recording,) = tmp_path.iterdir()
    report = subprocess.check_output([OWN_SERVER, "replay", recording], text=True)
    assert "state: the same (steps: 21" in report and "pixels: the same" in report
