"""A batch of environments on a server: what the Gymnasium and SB3 interfaces have in common."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
import numpy as np
from numpy.typing import NDArray

from mashgym.client import Client, refusal
from mashgym.errors import RequestError
from mashgym.shared import share
from mashgym.wire import Info, Observation, Result, Tensor, to_array, to_arrays, to_space

Pose = Sequence[float]  # x and z in metres, and the heading in radians
Level = str | bytes | os.PathLike[str]

RENDER_FPS = 30


def read_level(level: Level) -> str | bytes:
    """Reads a level from its path. Bytes, and text of several lines, are the level itself."""
    if isinstance(level, bytes) or (isinstance(level, str) and "\n" in level):
        return level
    return Path(level).expanduser().read_bytes()


def fit_seed(seed: int | None) -> int | None:
    """Gymnasium takes a seed of any size, and its own have 128 bits. The protocol takes 64."""
    if seed is None or seed < 2**64:
        return seed
    return int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])


class Batch:
    """Its arguments, but for `num_envs` and `autoreset`, are those of `mashgym.Env`.

    It pickles as those arguments and a snapshot, so a copy has a connection of its own.
    """

    def __init__(
        self,
        env_id: str,
        num_envs: int,
        autoreset: str,
        /,
        *,
        url: str | None = None,
        token: str | None = None,
        server_args: Sequence[str] = (),
        render_mode: str | None = None,
        render_view: str = "camera",
        level: Level | None = None,
        **options: Any,
    ) -> None:
        if url is not None and server_args:
            raise ValueError("server_args are for a private server, and cannot go with url")
        if level is not None:
            options["level"] = read_level(level)
        env_id = env_id.removeprefix("mashgym/")
        request = {"op": "make", "env": env_id, "num_envs": num_envs, "autoreset": autoreset}
        self._recipe = (url, token, tuple(server_args)), request | {"options": options}
        self.num_envs, self.render_mode, self.render_view = num_envs, render_mode, render_view
        self._open()
        if render_mode is not None and (render_mode != "rgb_array" or render_view not in self.views):
            self.close()
            offer = f"'rgb_array' with a render_view in {self.views}" if self.views else "no pictures"
            raise ValueError(f"{env_id} cannot render {render_mode!r} of {render_view!r}: it has {offer}")

    def _open(self) -> None:
        address, request = self._recipe
        self.client: Client = Client(*address, one_core=self.num_envs == 1)
        try:
            made = self.client.call(request)
        except BaseException:
            self.client.close()
            raise
        self.action_space = to_space(made["action_space"])
        self.observation_space = to_space(made["observation_space"])
        self.options: dict[str, Any] = made["options"]
        self.layout: str = made["layout"]
        self.action_names: list[str] = made.get("action_names", [])
        self.views: list[str] = made.get("views", ["camera", "top"])

        shape = Result[dict[str, Tensor]] if made["observation_space"]["type"] == "dict" else Result[Tensor]
        self._decode: Callable[[memoryview], Any] = msgspec.msgpack.Decoder(shape).decode
        self._memory = share(self.client, self.observation_space, self.num_envs)

    def close(self) -> None:
        self._memory = None
        self.client.close()

    def __getstate__(self) -> dict[str, Any]:
        state = {key: getattr(self, key) for key in ("_recipe", "num_envs", "render_mode", "render_view")}
        try:
            return state | {"states": None if self.client.lost else self.snapshot()}
        except RequestError as error:
            if error.code != "out_of_order":
                raise
            return state | {"states": None}  # it has not been reset yet

    def __setstate__(self, state: dict[str, Any]) -> None:
        states = state.pop("states")
        self.__dict__.update(state)
        self._open()
        if states:
            self.restore(states)

    def metadata(self) -> dict[str, Any]:
        return {"render_modes": ["rgb_array"] if self.views else [], "render_fps": RENDER_FPS}

    def viewer_url(self) -> str:
        parts = urlsplit(self.client.url)
        return parts._replace(scheme=parts.scheme.replace("ws", "http"), path="/").geturl()

    def reset(
        self,
        seeds: Sequence[int | None] | None,
        poses: Sequence[Pose | None] | None = None,
        mask: Sequence[bool] | None = None,
    ) -> tuple[Observation, Info]:
        if self.client.lost:
            self.close()
            self._open()
        if seeds is not None:
            seeds = [fit_seed(seed) for seed in seeds]
        obs, result = self.advance({"op": "reset", "seeds": seeds, "poses": poses, "mask": mask})
        return obs, to_arrays(result.info)

    def restore(self, states: Sequence[bytes | None]) -> tuple[Observation, Info]:
        obs, result = self.advance({"op": "restore", "states": states})
        return obs, to_arrays(result.info)

    def advance(self, request: dict[str, Any]) -> tuple[Observation, Result[Any]]:
        """Sends a reset, step or restore. No later call changes the observation that it returns."""
        if self._memory:
            request["shared_offset"], region = self._memory.take()
        result: Result[Any] = self._decode(self.client.exchange(request))
        if result.error:
            raise refusal(result.error)
        obs: Any = result.obs
        if not self._memory:
            return to_arrays(obs), result
        start = request["shared_offset"]
        if isinstance(obs, Tensor):
            return from_region(obs, region, start), result
        return {key: from_region(part, region, start) for key, part in obs.items()}, result

    def snapshot(self) -> list[bytes]:
        states: list[bytes] = self.client.call({"op": "snapshot"})["states"]
        return states

    def render(self, index: int) -> NDArray[np.uint8]:
        return to_array(self.client.call({"op": "render", "index": index, "view": self.render_view})["image"])

    def describe(self) -> dict[str, Any]:
        reply = self.client.call({"op": "describe"})
        return reply | {key: to_array(reply[key]) for key in ("heuristic", "x", "y")}


def from_region(tensor: Tensor, region: NDArray[np.uint8], start: int) -> NDArray[Any]:
    array: NDArray[Any] = np.ndarray(tensor.shape, tensor.dtype, region, tensor.offset - start)
    return array if start else array.copy()


class HasBatch:
    """What every interface offers beyond its framework's own."""

    _batch: Batch

    @property
    def options(self) -> dict[str, Any]:
        """The server's options, with their defaults filled in."""
        return self._batch.options

    @property
    def layout(self) -> str:
        """Differs whenever the observation's entries mean something else."""
        return self._batch.layout

    @property
    def action_names(self) -> list[str]:
        """What each action does."""
        return self._batch.action_names

    @property
    def viewer_url(self) -> str:
        """Where a browser can watch this server."""
        return self._batch.viewer_url()

    def describe(self) -> dict[str, Any]:
        """Gives `heuristics` (names) and, for each feature, its `heuristic`, `x` and `y`."""
        return self._batch.describe()


def check_reset_options(options: dict[str, Any] | None, *known: str) -> dict[str, Any]:
    if options and (unknown := [key for key in options if key not in known]):
        raise ValueError(f"unknown reset options {unknown}; the options are {list(known)}")
    return options or {}
