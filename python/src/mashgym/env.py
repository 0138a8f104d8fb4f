"""One environment, for `gymnasium.make`."""

import operator
from typing import Any, SupportsIndex

import gymnasium

from mashgym.batch import RENDER_FPS, Batch, HasBatch, check_reset_options
from mashgym.wire import Info, Observation, row, to_arrays

TRUE = bytearray([1])


class Env(HasBatch, gymnasium.Env[Observation, Any]):
    """An environment on a mashgym server.

    Args:
        env_id: The server's id, such as "BlueThenRed-v0".
        url: A running server. Without it the environment starts a private one.
        token: That server's token. The default is $MASHGYM_TOKEN.
        server_args: More flags for the private server.
        render_mode: "rgb_array" or None.
        render_view: What `render` draws: "camera" or "top".
        level: The path of a level file, which is read here and sent to the server.
        **options: The server's options, such as `observation="rgb"`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": RENDER_FPS}  # noqa: RUF012 (as in the base)

    def __init__(self, env_id: str, **options: Any) -> None:
        self._batch = batch = Batch(env_id, 1, "disabled", **options)
        self.action_space, self.observation_space = batch.action_space, batch.observation_space
        self.metadata, self.render_mode = batch.metadata(), batch.render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Starts the seed's first episode or, with no seed, the next. `options` may give a start `pose`."""
        pose = check_reset_options(options, "pose").get("pose")
        super().reset(seed=seed)
        obs, info = self._batch.reset([seed], None if pose is None else [pose])
        return row(obs, 0), row(info, 0)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        obs, result = self._batch.advance({"op": "step", "actions": (operator.index(action),)})
        return (
            row(obs, 0),
            result.reward.array().item(),
            result.terminated.data == TRUE,
            result.truncated.data == TRUE,
            row(to_arrays(result.info), 0),
        )

    def render(self) -> Any:
        return self._batch.render(0) if self.render_mode else None

    def close(self) -> None:
        self._batch.close()

    def snapshot(self) -> bytes:
        """Saves the whole state, the random stream included."""
        return self._batch.snapshot()[0]

    def restore(self, state: bytes) -> tuple[Observation, Info]:
        """Goes back to a snapshot of an environment with the same id and options."""
        obs, info = self._batch.restore([state])
        return row(obs, 0), row(info, 0)
