"""Draws the curve that train.py logged beside that of `agent train`, which it runs at several budgets.

Needs: pip install matplotlib
"""

import argparse
import csv
import json
import subprocess
import tempfile
from typing import Any

import matplotlib.pyplot as plt

BUDGETS = 2_000, 3_000, 5_000, 10_000, 20_000, 1_000_000
MEASURES = {
    "Success rate": ("success_rate", "rollout/success_rate"),
    "Mean return": ("mean_return", "rollout/ep_rew_mean"),
}


def train(agent: str, budget: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        command = [agent, "train", "--json", "--seed=0", f"--steps={budget}", f"--out={scratch}/policy.json"]
        # A run that learns nothing exits with a failure, and still reports its score.
        done = subprocess.run(command, capture_output=True, text=True)
    if not done.stdout:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--progress", default="ppo-run/progress.csv")
    parser.add_argument("--agent", default="agent", help="the agent command")
    parser.add_argument("--out", default="ppo-run/curves.png")
    args = parser.parse_args()

    with open(args.progress) as file:
        ppo = [row for row in csv.DictReader(file) if row.get("rollout/ep_rew_mean")]
    ours = [train(args.agent, budget) for budget in BUDGETS]
    for run in ours:
        print({key: run[key] for key in ("env_steps", "success_rate", "mean_return")})

    figure, panels = plt.subplots(1, 2, figsize=(9, 3.2), layout="constrained")
    for panel, (title, (key, column)) in zip(panels, MEASURES.items(), strict=True):
        panel.plot([run["env_steps"] for run in ours], [run[key] for run in ours], "o-", label="agent train")
        panel.plot(
            [int(row["time/total_timesteps"]) for row in ppo],
            [float(row[column]) for row in ppo],
            label="PPO",
        )
        panel.set(title=title, xlabel="Environment steps", xscale="log")
        panel.grid(alpha=0.3)
    panels[1].legend(loc="lower right")
    figure.savefig(args.out, dpi=90)


if __name__ == "__main__":
    main()
