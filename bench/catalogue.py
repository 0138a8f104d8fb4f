"""Print the table of docs/results.md: an experiment's scores beside random play and the teacher.

envserver teachers --json > teachers.json
agent experiment --env all --out catalogue
python bench/catalogue.py teachers.json catalogue/runs.csv
"""

import argparse
import csv
import json
from pathlib import Path
from statistics import mean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("teachers", type=Path)
    parser.add_argument("runs", type=Path)
    paths = parser.parse_args()
    runs = list(csv.DictReader(paths.runs.read_text(encoding="utf-8").splitlines()))

    print(
        "| Task | Map | Success, each seed | Random | Teacher | Return | Random | Teacher | Steps learning |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for pair in json.loads(paths.teachers.read_bytes())["pairs"]:
        own = [
            run for run in runs if run["case"] == f"{pair['env']} {pair['map']}" and run["variant"] == "full"
        ]
        baselines = pair["random"], pair["teacher"]
        cells = [
            f"`{pair['env']}`",
            f"`{pair['map']}`",
            "**" + ", ".join(f"{100 * float(run['success_rate']):g}" for run in own) + "**",
            *(f"{100 * score['success_rate']:.1f}" for score in baselines),
            f"**{mean(float(run['mean_return']) for run in own):.1f}**",
            *(f"{score['mean_return']:.1f}" for score in baselines),
            f"{mean(int(run['env_steps']) for run in own) / 1000:.0f}k",
        ]
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
