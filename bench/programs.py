#!/usr/bin/env python3
"""How many trivial cases `flowd grade --programs` runs in a second, beside `oj test`.

    bench/programs.py [--flowd FILE] [--cases N]

Both run one compiled C program that adds two numbers, two at a time, and both measure its memory.
Needs gcc, GNU time, bubblewrap and `pip install online-judge-tools`.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ADDER = '#include <stdio.h>\nint main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\\n", a + b); }\n'


def prepare(folder: Path, cases: int) -> None:
    (folder / "test").mkdir()
    for number in range(cases):
        (folder / f"test/{number}.in").write_text(f"{number} 7\n")
        (folder / f"test/{number}.out").write_text(f"{number + 7}\n")
    subprocess.run(["gcc", "-O2", "-xc", "-o", folder / "adder", "-"], input=ADDER, text=True, check=True)


def timed(command: list[str], folder: Path, proofs: list[str]) -> float:
    """`proofs` must be in the output: that every case passed, and that memory was measured."""
    start = time.perf_counter()
    run = subprocess.run(command, cwd=folder, check=True, text=True, capture_output=True)
    seconds = time.perf_counter() - start
    if not all(proof in run.stdout + run.stderr for proof in proofs):
        raise SystemExit(f"{command[0]} did not print {proofs}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--flowd", type=Path, default=Path(__file__).parent.parent / "target/release/flowd")
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is shown")
    args = parser.parse_args()

    flowd = [str(args.flowd.resolve()), "grade", "test", "--workers", "2", "--programs", "adder"]
    flowd_proofs = [f"{args.cases}/{args.cases}", "peak memory"]
    graders = {
        "oj test -j 2": (["oj", "test", "-j", "2", "-c", "./adder"], [f"{args.cases} cases", "max memory"]),
        "flowd": (flowd, flowd_proofs),
        "flowd --sandbox": ([*flowd, "--sandbox"], flowd_proofs),
    }
    times: dict[str, list[float]] = {name: [] for name in graders}
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch), args.cases)
        # In turns, so that a noisy minute falls on all of them.
        for _ in range(args.runs):
            for name, (command, proofs) in graders.items():
                times[name].append(timed(command, Path(scratch), proofs))

    print(f"{'grader':16} {'seconds':>8} {'cases/s':>8} {'ratio':>6}")
    baseline = statistics.median(times["oj test -j 2"])
    for name, runs in times.items():
        seconds = statistics.median(runs)
        print(f"{name:16} {seconds:8.2f} {args.cases / seconds:8.0f} {baseline / seconds:6.1f}")


if __name__ == "__main__":
    main()
