"""What measure.py can time: mashgym's Python interfaces and the peers, each set up to run its fastest.

A subject is a context manager that yields a function. Each call takes one random action in every
environment, resets those that ended, and returns how many steps that was. Every step draws a frame.
"""

import itertools
import random
import shutil
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

Step = Callable[[], int]
Subject = Callable[[Namespace], AbstractContextManager[Step]]

MASHGYM = "mashgym:mashgym/BlueThenRed-v0"
VIZDOOM = "vizdoom.gymnasium_wrapper:VizdoomMyWayHome-v1"


def random_actions(choices: int, batch: int | None = None) -> Iterator[Any]:
    """Draws the actions beforehand, so that no subject pays for it."""
    draws = np.random.default_rng(0).integers(choices, size=(10_007, batch or 1))
    return itertools.cycle(list(draws) if batch else draws[:, 0].tolist())


@contextmanager
def single(env: Any, choices: int | None = None) -> Iterator[Step]:
    actions = random_actions(choices or env.action_space.n)

    def step() -> int:
        _, _, terminated, truncated, _ = env.step(next(actions))
        if terminated or truncated:
            env.reset()
        return 1

    with closing(env):
        env.reset(seed=0)
        yield step


@contextmanager
def vector(envs: Any, choices: int) -> Iterator[Step]:
    actions = random_actions(choices, envs.num_envs)

    def step() -> int:
        return len(envs.step(next(actions))[1])

    with closing(envs):
        envs.reset()
        yield step


def mashgym_options(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("observation", "width", "height", "features")}


@contextmanager
def operation(env: Any, args: Namespace) -> Iterator[Step]:
    """Resets, saves or restores in place of stepping."""

    def once() -> int:
        call()
        return int(args.batch)

    with closing(env):
        env.reset()
        if args.op == "restore":
            call = partial(env.unwrapped.restore, env.unwrapped.snapshot())
        else:
            call = env.reset if args.op == "reset" else env.unwrapped.snapshot
        yield once


def timed(
    env: Any, args: Namespace, stepper: Callable[[Any, int], AbstractContextManager[Step]]
) -> AbstractContextManager[Step]:
    return stepper(env, 4) if args.op == "step" else operation(env, args)


def mashgym_single(args: Namespace) -> AbstractContextManager[Step]:
    return timed(gymnasium.make(MASHGYM, **mashgym_options(args)), args, single)


def mashgym_vector(args: Namespace, **where: Any) -> AbstractContextManager[Step]:
    return timed(gymnasium.make_vec(MASHGYM, args.batch, **where, **mashgym_options(args)), args, vector)


@contextmanager
def mashgym_url(args: Namespace) -> Iterator[Step]:
    """Connects as to an envserver that the user started."""
    from mashgym.private import PrivateServer

    with closing(PrivateServer()) as server, mashgym_vector(args, url=server.url) as step:
        yield step


def mashgym_sb3(args: Namespace) -> AbstractContextManager[Step]:
    from mashgym.sb3 import VecEnv

    return timed(VecEnv("BlueThenRed-v0", args.batch, **mashgym_options(args)), args, vector)


def doom_config(args: Namespace) -> dict[str, Any]:
    """my_way_home at the size asked for, without anything that can be left undrawn."""
    import vizdoom

    size = f"RES_{args.width}X{args.height}"
    if not hasattr(vizdoom.ScreenResolution, size):
        raise SystemExit(f"ViZDoom cannot draw {args.width}x{args.height}")
    if args.observation == "features":
        raise SystemExit("ViZDoom has no features: choose rgb, depth or segmentation")
    extras = "hud", "crosshair", "weapon", "decals", "particles", "messages", "corpses", "screen_flashes"
    return {f"render_{extra}": False for extra in extras} | {
        "screen_resolution": size,
        "depth_buffer_enabled": args.observation == "depth",
        "labels_buffer_enabled": args.observation == "segmentation",
        "sound_enabled": False,
        "window_visible": False,
    }


def doom_config_file(args: Namespace, screen_format: str) -> str:
    import vizdoom

    scenario = Path(vizdoom.scenarios_path, "my_way_home.cfg")
    shutil.copy(scenario.with_suffix(".wad"), ".")
    settings = doom_config(args) | {"screen_format": screen_format}
    path = Path("bench.cfg").resolve()
    path.write_text(scenario.read_text() + "".join(f"\n{key} = {value}" for key, value in settings.items()))
    return str(path)


@contextmanager
def vizdoom_native(args: Namespace) -> Iterator[Step]:
    import vizdoom

    game = vizdoom.DoomGame()
    game.load_config(doom_config_file(args, "RGB24"))
    buttons = np.eye(game.get_available_buttons_size()).tolist()
    actions = itertools.cycle(random.Random(0).choices(buttons, k=10_007))

    def step() -> int:
        game.make_action(next(actions))
        if game.is_episode_finished():
            game.new_episode()
        game.get_state()
        return 1

    with closing(game):
        game.init()
        assert game.get_state().screen_buffer.shape == (args.height, args.width, 3)
        yield step


def vizdoom_gym(args: Namespace) -> AbstractContextManager[Step]:
    return single(gymnasium.make(VIZDOOM, scenario_config_file=doom_config_file(args, "RGB24")))


def vizdoom_vector(args: Namespace, mode: str) -> AbstractContextManager[Step]:
    config = doom_config_file(args, "RGB24")
    envs = gymnasium.make_vec(VIZDOOM, args.batch, mode, {"copy": False}, scenario_config_file=config)
    return vector(envs, envs.single_action_space.n)


@contextmanager
def envpool_doom(args: Namespace, share: int, area: bool) -> Iterator[Step]:
    """Waits for one in `share` of the environments at a time. The resize is to the frame's own size."""
    import envpool

    if args.observation != "rgb":
        raise SystemExit("EnvPool's ViZDoom gives only rgb")
    batch = max(args.batch // share, 1)
    pool = envpool.make_gymnasium(
        "MyWayHome-v1",
        num_envs=args.batch,
        batch_size=batch,
        cfg_path=doom_config_file(args, "CRCGCB"),  # EnvPool reads the frame as three planes
        img_width=args.width,
        img_height=args.height,
        use_inter_area_resize=area,
        frame_skip=1,
        stack_num=1,
        max_episode_steps=2100,  # the scenario's own limit; the default assumes a skip of 4
        use_combined_action=True,
    )
    assert pool.observation_space.shape == (3, args.height, args.width)
    actions = random_actions(pool.action_space.n, batch)

    def step() -> int:
        ready = pool.recv()[-1]["env_id"]
        pool.send(next(actions), ready)
        return batch

    with closing(pool):
        pool.async_reset()
        yield step


def miniworld_room(args: Namespace, samples: int) -> AbstractContextManager[Step]:
    from miniworld.opengl import FrameBuffer

    if args.observation != "rgb":
        raise SystemExit("Miniworld's step gives only rgb")
    env: Any = gymnasium.make("MiniWorld-OneRoom-v0", obs_width=args.width, obs_height=args.height)
    env.unwrapped.obs_fb = FrameBuffer(args.width, args.height, samples)
    return single(env)


# Where a name has several set-ups, measure.py tries each and times the fastest.
SUBJECTS: dict[str, list[Subject]] = {
    "mashgym": [mashgym_single],
    "mashgym-vector": [mashgym_vector],
    "mashgym-url": [mashgym_url],
    "mashgym-sb3": [mashgym_sb3],
    "vizdoom": [vizdoom_native],
    "vizdoom-gym": [vizdoom_gym],
    "vizdoom-vector": [partial(vizdoom_vector, mode=mode) for mode in ("sync", "async")],
    "envpool": [partial(envpool_doom, share=s, area=a) for s, a in ((1, True), (1, False), (2, True))],
    "miniworld": [partial(miniworld_room, samples=samples) for samples in (1, 8)],
}
