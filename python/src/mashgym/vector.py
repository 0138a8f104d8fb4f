"""A batch that the server steps in one request, for `gymnasium.make_vec`."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from mashgym.batch import Batch, HasBatch, check_reset_options
from mashgym.wire import Info, Observation, row, to_arrays

Mask = NDArray[np.bool_]

# Gymnasium batches the Python numbers in info as these.
WIDEST = {"b": np.bool_, "i": np.int64, "u": np.int64, "f": np.float64}


def batch_info(rows: Info, mask: Mask) -> Info:
    """Lays info out as Gymnasium does, given one row for each environment in the mask."""
    info = {}
    for key, values in rows.items():
        if values.ndim == 1:
            values = values.astype(WIDEST[values.dtype.kind], copy=False)
        if len(values) == len(mask):
            info[key] = values
        else:
            info[key] = np.zeros((len(mask), *values.shape[1:]), values.dtype)
            info[key][mask] = values
        info[f"_{key}"] = mask.copy()
    return info


def parse_mode(mode: AutoresetMode | str) -> AutoresetMode:
    for known in AutoresetMode:
        if mode in (known, known.value, known.name.lower()):
            return known
    raise ValueError(f"autoreset_mode is {mode!r}, not one of {[m.name.lower() for m in AutoresetMode]}")


class VectorEnv(HasBatch, gymnasium.vector.VectorEnv[Observation, Any, Any]):
    """Behaves as a `SyncVectorEnv` of `mashgym.Env`, whose other arguments it takes."""

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        self.autoreset_mode = parse_mode(autoreset_mode)
        self._batch = batch = Batch(env_id, num_envs, self.autoreset_mode.name.lower(), **options)
        self.num_envs, self.render_mode = num_envs, batch.render_mode
        self.metadata = batch.metadata() | {"autoreset_mode": self.autoreset_mode}
        self.single_action_space = batch.action_space
        self.single_observation_space = batch.observation_space
        self.action_space = batch_space(batch.action_space, num_envs)
        self.observation_space = batch_space(batch.observation_space, num_envs)
        self._all = np.ones(num_envs, np.bool_)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """An integer seed gives environment i the seed `seed + i`.

        `options` may give a `reset_mask`, and one start `pose` for all or a list of `poses`.
        """
        options = check_reset_options(options, "reset_mask", "pose", "poses")
        mask = np.asarray(options.get("reset_mask", self._all))
        poses = options.get("poses", [options["pose"]] * self.num_envs if "pose" in options else None)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = [int(seed) + i for i in range(self.num_envs)]
        obs, info = self._batch.reset(seed, poses, mask.tolist())
        return obs, batch_info({key: values[mask] for key, values in info.items()}, mask)

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float64], Mask, Mask, Info]:
        obs, result = self._batch.advance({"op": "step", "actions": np.asarray(actions).tolist()})
        terminated, truncated = result.terminated.array(), result.truncated.array()
        info = batch_info(to_arrays(result.info), self._all)
        if result.final_obs is not None:
            ended = terminated | truncated
            last, final_obs = to_arrays(result.final_obs), np.full(self.num_envs, None, object)
            for i, index in enumerate(np.flatnonzero(ended)):
                final_obs[index] = row(last, i)
            final_info = batch_info(to_arrays(result.final_info), ended)
            info.update(
                final_obs=final_obs, _final_obs=ended, final_info=final_info, _final_info=ended.copy()
            )
        return obs, result.reward.array().astype(np.float64), terminated, truncated, info

    def render(self) -> tuple[Any, ...]:
        return tuple(self._batch.render(i) if self.render_mode else None for i in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_batch"):  # Gymnasium 1.1 also closes one whose __init__ failed
            self._batch.close()

    def snapshot(self) -> list[bytes]:
        """Saves each environment's whole state, with its random stream and any pending autoreset."""
        return self._batch.snapshot()

    def restore(self, states: Sequence[bytes | None]) -> tuple[Observation, Info]:
        """Takes a snapshot for each environment, or None to leave it alone."""
        obs, info = self._batch.restore(states)
        return obs, batch_info(info, self._all)
