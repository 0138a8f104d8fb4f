"""Prints a subject's steps a second as a JSON list, one entry for each repeat.

Actions are random, resets are included, no frame is skipped and warm-up is left out.
"""

import argparse
import json
import os
import sys
import tempfile
import time

from subjects import SUBJECTS, Step, Subject

WARM_UP_SECONDS = 0.3


def rate(step: Step, seconds: float) -> float:
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        steps += step()
    return steps / elapsed


def measure(subject: Subject, args: argparse.Namespace, repeats: int) -> list[float]:
    with subject(args) as step:
        step()
        rate(step, WARM_UP_SECONDS)
        return [rate(step, args.seconds) for _ in range(repeats)]


def fastest(subjects: list[Subject], args: argparse.Namespace) -> Subject:
    if len(subjects) == 1:
        return subjects[0]
    trials = {subject: measure(subject, args, 1)[0] for subject in subjects}
    for subject, speed in trials.items():
        print(f"{args.subject} {getattr(subject, 'keywords', '')}: {speed:.0f} steps/s", file=sys.stderr)
    return max(trials, key=trials.__getitem__)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subject", choices=SUBJECTS)
    parser.add_argument("--width", type=int, default=160)
    parser.add_argument("--height", type=int, default=120)
    parser.add_argument("--observation", choices=["rgb", "features", "depth", "segmentation"], default="rgb")
    parser.add_argument("--features", type=int, default=10_000, help="for the mashgym subjects")
    parser.add_argument(
        "--op", choices=["step", "reset", "snapshot", "restore"], default="step", help="likewise"
    )
    parser.add_argument("--batch", type=int, default=1, help="environments, for the vector subjects")
    parser.add_argument("--seconds", type=float, default=2, help="length of one repeat")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--one-core", action="store_true", help="pin it, and what it starts, to one core")
    args = parser.parse_args()

    if args.subject == "miniworld" and "DISPLAY" not in os.environ:
        os.execvp("xvfb-run", ["xvfb-run", "--auto-servernum", sys.executable, *sys.argv])
    if args.one_core:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    # The peers print to standard output and leave files in the working directory.
    with os.fdopen(os.dup(1), "w") as result, tempfile.TemporaryDirectory() as scratch:
        os.dup2(2, 1)
        os.chdir(scratch)
        rates = measure(fastest(SUBJECTS[args.subject], args), args, args.repeats)
        print(json.dumps([round(r, 1) for r in rates]), file=result)


if __name__ == "__main__":
    main()
