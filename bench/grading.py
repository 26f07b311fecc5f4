#!/usr/bin/env python3
"""How many contest-size cases `flowd grade` audits in a second, and whether its time is linear.

    bench/grading.py [--flowd FILE] [--cases N...] [--kinds KIND...]

Each case is a different seeded board: 47x47 for tiles, 20x20 for swaps. The kind is left for flowd to
guess, and all three report files are written. Every hundredth answer is wrong, and must be caught.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

WRONG_EVERY = 100


def board(size: int, *grids: list[str]) -> str:
    rows = ("".join(grid[start : start + size]) for grid in grids for start in range(0, size * size, size))
    return f"{size} {size}\n" + "\n".join(rows) + "\n"


def tiles(rng: random.Random) -> str:
    return board(47, rng.choices("X.........", k=47 * 47))


def swaps(rng: random.Random) -> str:
    start = rng.choices("01", k=20 * 20)
    return board(20, start, rng.sample(start, len(start)), rng.choices("23456789", k=20 * 20))


BOARDS: dict[str, Callable[[random.Random], str]] = {"tiles": tiles, "swaps": swaps}


def make_suite(flowd: Path, suite: Path, kind: str, cases: int) -> None:
    suite.mkdir()
    rng = random.Random(1)
    for number in range(cases):
        (suite / f"{number}.in").write_text(BOARDS[kind](rng))
    subprocess.run([flowd, "grade", suite, "--write-missing"], check=True, stdout=subprocess.DEVNULL)
    for number in range(0, cases, WRONG_EVERY):
        answer = suite / f"{number}.ans"
        answer.write_text(f"{int(answer.read_text()) + 1}\n")


def grade(flowd: Path, suite: Path, report: Path) -> float:
    start = time.perf_counter()
    subprocess.run([flowd, "grade", suite, "--report", report], check=False, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def check(report: Path, cases: int) -> None:
    results = json.loads((report / "flowd-report.json").read_text())["results"]
    if [result["verdict"] for result in results] != ["AC" if n % WRONG_EVERY else "WA" for n in range(cases)]:
        raise SystemExit("flowd gave the wrong verdicts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--flowd", type=Path, default=Path(__file__).parent.parent / "target/release/flowd")
    parser.add_argument("--cases", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--kinds", nargs="+", choices=BOARDS, default=list(BOARDS))
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is shown")
    args = parser.parse_args()

    print(f"{'kind':6} {'cases':>7} {'seconds':>8} {'cases/s':>8}   on {len(os.sched_getaffinity(0))} cores")
    for kind in args.kinds:
        for cases in args.cases:
            with tempfile.TemporaryDirectory() as scratch:
                suite, report = Path(scratch, "suite"), Path(scratch, "report")
                make_suite(args.flowd, suite, kind, cases)
                seconds = statistics.median(grade(args.flowd, suite, report) for _ in range(args.runs))
                check(report, cases)
                print(f"{kind:6} {cases:7} {seconds:8.2f} {cases / seconds:8.0f}", flush=True)


if __name__ == "__main__":
    main()
