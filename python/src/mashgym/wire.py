"""The protocol's tensors, spaces and results, as NumPy and Gymnasium have them."""

from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

Observation = Any  # an array, an integer for a discrete space, or a dict of these
Info = dict[str, Any]


class Tensor(msgspec.Struct, gc=False):
    dtype: str
    shape: tuple[int, ...]
    data: bytearray | None = None  # a copy of its own, so arrays on it are fresh and writable
    offset: int = 0  # in shared memory, when there is no data

    def array(self) -> NDArray[Any]:
        return np.ndarray(self.shape, self.dtype, self.data)


ObsT = TypeVar("ObsT", Tensor, dict[str, Tensor])


def empty() -> Tensor:
    return Tensor("bool", (0,), bytearray())


class Result(msgspec.Struct, Generic[ObsT], gc=False):
    """The reply to a reset, step or restore."""

    error: dict[str, Any] | None = None
    obs: ObsT | None = None
    info: dict[str, Tensor] = {}
    reward: Tensor = msgspec.field(default_factory=empty)
    terminated: Tensor = msgspec.field(default_factory=empty)
    truncated: Tensor = msgspec.field(default_factory=empty)
    final_obs: ObsT | None = None
    final_info: dict[str, Tensor] = {}


def to_array(tensor: dict[str, Any]) -> NDArray[Any]:
    return msgspec.convert(tensor, Tensor).array()


def to_space(space: dict[str, Any]) -> spaces.Space[Any]:
    if space["type"] == "discrete":
        return spaces.Discrete(space["n"])
    if space["type"] == "dict":
        return spaces.Dict({key: to_space(part) for key, part in sorted(space["spaces"].items())})
    scalar = np.dtype(space["dtype"]).type
    return spaces.Box(scalar(space["low"]), scalar(space["high"]), space["shape"], scalar)


def to_arrays(tensors: Any) -> Observation:
    """Converts a tensor, or a dict of them."""
    if isinstance(tensors, Tensor):
        return tensors.array()
    return {key: tensor.array() for key, tensor in tensors.items()}


def row(batch: Observation, index: int) -> Observation:
    """Gives one environment's share of an observation or of info, with numbers as Python's own."""
    if isinstance(batch, dict):
        return {key: part.item(index) if part.ndim == 1 else part[index] for key, part in batch.items()}
    return batch.item(index) if batch.ndim == 1 else batch[index]
