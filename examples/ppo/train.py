"""Trains Stable-Baselines3's PPO on blue-then-red, with every option at its default.

Needs: pip install "./python[sb3]"
The learning curve goes to OUT/progress.csv, and the final evaluation to standard output.
"""

import argparse
import json

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.logger import configure
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecMonitor

from mashgym.sb3 import VecEnv

WIDTH = 64


class Encoder(BaseFeaturesExtractor):
    """One layer over the 10,000 features, which the policy and the value share."""

    def __init__(self, space: gymnasium.spaces.Box) -> None:
        super().__init__(space, WIDTH)
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(space.shape[0], WIDTH), torch.nn.LayerNorm(WIDTH), torch.nn.ReLU()
        )

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return self.layers(features / 255)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_200_000)
    parser.add_argument("--episodes", type=int, default=200, help="for the evaluation")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default="ppo-run")
    args = parser.parse_args()
    torch.set_num_threads(1)

    model = PPO(
        "MlpPolicy",
        VecMonitor(VecEnv("BlueThenRed-v0", num_envs=32)),
        n_steps=128,
        batch_size=256,
        n_epochs=3,
        ent_coef=0.01,
        policy_kwargs={"features_extractor_class": Encoder},
        seed=args.seed,
    )
    model.set_logger(configure(args.out, ["csv"]))
    model.learn(args.steps)
    model.save(f"{args.out}/model")

    fresh = VecMonitor(VecEnv("BlueThenRed-v0", num_envs=args.episodes))
    fresh.seed(args.seed + 1_000_000)
    wins: list[bool] = []

    def note_win(step: dict, _: dict) -> None:
        if step["done"]:
            wins.append(step["info"]["success"])

    mean_return, _ = evaluate_policy(model, fresh, args.episodes, deterministic=False, callback=note_win)
    result = {"env_steps": model.num_timesteps, "success_rate": sum(wins) / len(wins)}
    print(json.dumps(result | {"mean_return": float(mean_return)}))


if __name__ == "__main__":
    main()
