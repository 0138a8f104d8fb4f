"""Evolves a linear policy on Ray. Each worker owns a batch of environments and its private server.

Needs: pip install ./python ray
Only weights and returns cross the cluster. Without --address it starts a local one.
"""

import argparse
from typing import Any

import gymnasium
import numpy as np
import ray
from numpy.typing import NDArray

ACTIONS, BANDS, ELITE = 4, 5, 8


@ray.remote(num_cpus=1)
class Worker:
    def __init__(self, num_envs: int) -> None:
        # The prefix imports mashgym in the worker's process.
        self.envs: Any = gymnasium.make_vec(
            "mashgym:mashgym/ReachFlag-v0", num_envs, heuristics=["red"], features=2000, max_steps=200
        )
        features = self.envs.describe()
        self.bands = np.eye(BANDS, dtype=np.float32)[features["x"] * BANDS // features["width"]]

    def roll_out(self, policies: NDArray[np.float64], seeds: list[int]) -> NDArray[np.float64]:
        """Plays each policy in an environment of its own, once for each seed, and gives mean returns."""
        returns = np.zeros(len(policies))
        for seed in seeds:
            obs, _ = self.envs.reset(seed=[seed] * len(policies))
            playing = np.ones(len(policies), bool)
            while playing.any():
                seen = obs @ self.bands > 0  # whether there is red in each upright band of the view
                inputs = np.column_stack([seen, ~seen.any(axis=1)])
                actions = np.einsum("nai,ni->na", policies, inputs).argmax(axis=1)
                obs, reward, terminated, truncated, _ = self.envs.step(actions)
                returns += reward * playing
                playing &= ~(terminated | truncated)
        return returns / len(seeds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--address", default="local", help='a running cluster, such as "auto"')
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--batch", type=int, default=32, help="environments for each worker")
    parser.add_argument("--generations", type=int, default=8)
    args = parser.parse_args()
    ray.init(args.address, **{"num_cpus": args.workers} if args.address == "local" else {})
    workers = [Worker.remote(args.batch) for _ in range(args.workers)]

    # The cross-entropy method: draw policies, and refit the distribution to the best.
    random = np.random.default_rng(0)
    mean, spread = np.zeros((ACTIONS, BANDS + 1)), 1.0
    for generation in range(args.generations):
        policies = random.normal(mean, spread, (args.workers * args.batch, *mean.shape))
        seeds = random.integers(2**32, size=4).tolist()
        shares = zip(workers, np.split(policies, args.workers), strict=True)
        returns = np.concatenate(ray.get([worker.roll_out.remote(share, seeds) for worker, share in shares]))
        elite = policies[np.argsort(returns)[-ELITE:]]
        mean, spread = elite.mean(axis=0), elite.std(axis=0) + 0.05
        print(f"generation {generation}: mean return {returns.mean():.2f}")


if __name__ == "__main__":
    main()
