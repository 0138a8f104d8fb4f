"""A batch for Stable-Baselines3. It needs the `sb3` extra."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common import vec_env

from mashgym.batch import Batch, HasBatch, check_reset_options
from mashgym.wire import Info, Observation, row, to_arrays

Indices = int | Iterable[int] | None


def rows(info: Info) -> list[Info]:
    """Splits batched info into a dict for each environment, with `is_success` for SB3's logs."""
    columns = {key: values.tolist() if values.ndim == 1 else values for key, values in info.items()}
    columns["is_success"] = columns["success"]
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


class VecEnv(HasBatch, vec_env.VecEnv):
    """Behaves as a `DummyVecEnv` of `mashgym.Env`, whose other arguments it takes.

    Wrap it in `VecMonitor` to have episodes logged.
    """

    def __init__(self, env_id: str, num_envs: int = 1, **options: Any) -> None:
        self._batch = batch = Batch(env_id, num_envs, "same_step", **options)
        self.render_mode = batch.render_mode
        super().__init__(num_envs, batch.observation_space, batch.action_space)
        self.metadata["render_fps"] = batch.metadata()["render_fps"]

    def reset(self) -> Observation:
        poses = [check_reset_options(options, "pose").get("pose") for options in self._options]
        obs, info = self._batch.reset(self._seeds, poses)
        self.reset_infos = rows(info)
        self._reset_seeds()
        self._reset_options()
        return obs

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = np.asarray(actions).tolist()

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], list[Info]]:
        obs, result = self._batch.advance({"op": "step", "actions": self._actions})
        terminated, truncated = result.terminated.array(), result.truncated.array()
        done, infos = terminated | truncated, rows(to_arrays(result.info))
        if result.final_obs is not None:
            last, finals = to_arrays(result.final_obs), rows(to_arrays(result.final_info))
            for i, index in enumerate(np.flatnonzero(done)):
                self.reset_infos[index] = infos[index]
                infos[index] = finals[i] | {"terminal_observation": row(last, i)}
        for info, timed_out in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            info["TimeLimit.truncated"] = timed_out
        return obs, result.reward.array(), done, infos

    def close(self) -> None:
        self._batch.close()

    def get_images(self) -> Sequence[NDArray[np.uint8]]:
        return [self._batch.render(i) for i in range(self.num_envs)]

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        """The environments live in the server, so they all have this object's attributes."""
        return [getattr(self, attr_name) for _ in self._chosen(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        raise AttributeError(f"cannot set {attr_name!r}: the environments live in the server")

    def env_method(self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any) -> list[Any]:
        if method_name not in ("render", "snapshot"):
            raise AttributeError(f"cannot call {method_name!r}: the environments have render and snapshot")
        results = self.get_images() if method_name == "render" else self._batch.snapshot()
        return [results[i] for i in self._chosen(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._chosen(indices)]

    def _chosen(self, indices: Indices) -> Iterable[int]:
        return range(self._batch.num_envs) if indices is None else self._get_indices(indices)
