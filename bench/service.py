#!/usr/bin/env python3
"""Measures the daemon with its default config. Build it first with `cargo build --release`.

    bench/service.py rate /dev/shm       files a second, beside a shell loop and the bare system calls
    bench/service.py backlog /dev/shm    the same for ten times the files, with memory, and then idle CPU
    bench/service.py latency /var/tmp    from drop to result, idle and busy, and the time to stop

The spool is made in the given folder, which so chooses the filesystem.
"""

import argparse
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from service_rig import RELEASE_BUILD, Spool, contest_boards, new_spool, wait_until

BOARDS = contest_boards(1000)
SHELL_LOOP = """ls inbox | xargs -P2 -n1 sh -c 'cat "inbox/$0" >"outbox/$0"'"""


def fill(spool: Spool, files: int) -> None:
    spool.outbox.mkdir()
    for number in range(files):
        (spool.inbox / f"{number}.in").write_bytes(BOARDS[number % len(BOARDS)])
    os.sync()


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def drain(spool: Spool, daemon: "subprocess.Popen[bytes]", files: int) -> None:
    """Follows the log, which costs the daemon nothing."""
    with open(spool.root / "log", "rb") as log:
        solved = 0
        while solved < files:
            assert daemon.poll() is None, "the daemon died"
            time.sleep(0.02)
            solved += log.read().count(b"\n")
    wait_until(lambda: spool.status()["totals"]["solved"] == files)


def daemon_rate(spool: Spool, files: int) -> tuple[float, float]:
    """Files a second from the daemon's start until the last is durable, and its peak memory in MB."""
    fill(spool, files)
    with spool.spawn() as daemon:
        try:
            seconds = timed(lambda: drain(spool, daemon, files))
            peak = Path(f"/proc/{daemon.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        finally:
            daemon.terminate()
    assert sum(name.endswith(".result.json") for name in os.listdir(spool.outbox)) == files
    return files / seconds, int(peak) * 1024 / 1e6


def command_rate(spool: Spool, files: int, command: list[str]) -> float:
    fill(spool, files)
    return files / timed(lambda: subprocess.run(command, cwd=spool.root, check=True))


def rate(flowd: Path, folder: Path, files: int) -> None:
    # All three stay until the end: on ext4, a mass deletion slows the creations that follow it.
    with (
        new_spool(flowd, folder) as ours,
        new_spool(flowd, folder) as shell,
        new_spool(flowd, folder) as bare,
        tempfile.TemporaryDirectory() as build,
    ):
        subprocess.run(["cc", "-O2", "-o", f"{build}/floor", Path(__file__).with_name("service_floor.c")], check=True)
        rates = {"flowd": daemon_rate(ours, files)[0]}
        json_size = round(statistics.mean(path.stat().st_size for path in ours.outbox.glob("*.json")))
        rates["xargs and cat"] = command_rate(shell, files, ["sh", "-c", SHELL_LOOP])
        rates["bare system calls"] = command_rate(bare, files, [f"{build}/floor", str(files), str(json_size)])
        for name, per_second in rates.items():
            print(f"{name:18} {per_second:7.0f} files/s  {per_second / rates['xargs and cat']:5.1f} x", flush=True)


def cpu_seconds(pid: int) -> float:
    return sum(int(stat.read_text().split()[0]) for stat in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def backlog(flowd: Path, folder: Path, files: int) -> None:
    with new_spool(flowd, folder) as small, new_spool(flowd, folder) as large:
        usual, _ = daemon_rate(small, files)
        swamped, peak = daemon_rate(large, files * 10)
        print(f"{files} files: {usual:.0f} a second")
        print(f"{files * 10} files: {swamped:.0f} a second ({swamped / usual:.0%}), {peak:.0f} MB at the peak")
        with large.running() as daemon:
            time.sleep(3)
            before = cpu_seconds(daemon.pid)
            time.sleep(10)
            print(f"idle beside {files * 30} files: {(cpu_seconds(daemon.pid) - before) / 10:.3%} of a core")


def time_drops(spool: Spool, label: str, drop: Callable[[str, bytes], object]) -> None:
    def drop_and_wait(name: str, board: bytes) -> None:
        drop(name, board)
        wait_until((spool.outbox / f"{name}.result.json").exists, pause=0.0001)

    times = []
    for number, board in enumerate(BOARDS[:200]):
        time.sleep(0.02)
        times.append(1000 * timed(lambda: drop_and_wait(f"{label}-{number}.in", board)))  # noqa: B023
    print(f"{label:24} median {statistics.median(times):5.1f} ms, slowest {max(times):5.1f} ms", flush=True)


def long_job(size: int = 1000) -> bytes:
    """A swaps board whose pieces must drift from left to right through tight limits."""
    rng = random.Random(1)
    chances = [0.5 + 4 * (1 - 2 * column / size) / size for column in range(size)]
    start = ["".join("01"[rng.random() < chance] for chance in chances) for _ in range(size)]
    limits = ["".join(rng.choices("6789", k=size)) for _ in range(size)]
    return "\n".join([f"{size} {size}", *start, *(row[::-1] for row in start), *limits, ""]).encode()


def latency(flowd: Path, folder: Path, _files: int) -> None:
    with new_spool(flowd, folder) as spool, spool.running() as daemon:
        time_drops(spool, "renamed in", spool.rename_in)
        time_drops(spool, "copied in", lambda name, board: (spool.inbox / name).write_bytes(board))
        workers, board = len(os.sched_getaffinity(0)), long_job()
        for number in range(workers):
            spool.rename_in(f"long-{number}.in", board)
        wait_until(lambda: sum(job["seconds"] > 0.2 for job in spool.status()["jobs"]) == workers)
        time_drops(spool, "copied in, workers busy", lambda name, board: (spool.inbox / name).write_bytes(board))
        assert not list(spool.outbox.glob("long-*")), "the long jobs ended too soon to keep the workers busy"
        daemon.terminate()
        print(f"SIGTERM, workers busy    {1000 * timed(daemon.wait):.0f} ms")


def main() -> None:
    measures = {measure.__name__: measure for measure in (rate, backlog, latency)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--flowd", type=Path, default=RELEASE_BUILD)
    args = parser.parse_args()
    measures[args.measure](args.flowd, args.folder, args.files)


if __name__ == "__main__":
    main()
