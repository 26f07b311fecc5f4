"""What the service's benchmark and its soak share: contest-size boards, and a spool with a daemon on it."""

import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RELEASE_BUILD = Path(__file__).resolve().parent.parent / "target" / "release" / "flowd"


def tiles_board(rng: random.Random, size: int = 47) -> bytes:
    rows = ("".join(rng.choices(".X", (9, 1), k=size)) for _ in range(size))
    return "\n".join([f"{size} {size}", *rows, ""]).encode()


def swaps_board(rng: random.Random, size: int = 20) -> bytes:
    start = rng.choices("01", k=size * size)
    squares = "".join(start + rng.sample(start, len(start)) + rng.choices("23456789", k=len(start)))
    rows = (squares[at : at + size] for at in range(0, len(squares), size))
    return "\n".join([f"{size} {size}", *rows, ""]).encode()


def contest_boards(count: int) -> list[bytes]:
    """Tiles and swaps in turn, each at the largest size that its contest allows."""
    rng = random.Random(1)
    return [swaps_board(rng) if number % 2 else tiles_board(rng) for number in range(count)]


def wait_until(condition: Callable[[], bool], pause: float = 0.01) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the daemon did not get there")
        time.sleep(pause)


@dataclass
class Spool:
    flowd: Path
    root: Path

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def outbox(self) -> Path:
        return self.root / "outbox"

    def spawn(self, *args: str) -> "subprocess.Popen[bytes]":
        with open(self.root / "log", "ab") as log:
            return subprocess.Popen([self.flowd, *args], cwd=self.root, stderr=log)

    def status(self) -> Any:
        asked = subprocess.run([self.flowd, "status", "--json"], cwd=self.root, capture_output=True, check=False)
        return json.loads(asked.stdout)

    @contextmanager
    def running(self) -> Iterator["subprocess.Popen[bytes]"]:
        with self.spawn() as daemon:
            try:
                wait_until(lambda: self.status()["healthy"])
                yield daemon
            finally:
                daemon.terminate()

    def rename_in(self, name: str, content: bytes) -> None:
        (self.root / "arriving").write_bytes(content)
        os.rename(self.root / "arriving", self.inbox / name)


@contextmanager
def new_spool(flowd: Path, parent: Path, config: str = "") -> Iterator[Spool]:
    with tempfile.TemporaryDirectory(prefix="flowd-", dir=parent) as root:
        spool = Spool(flowd.resolve(), Path(root))
        spool.inbox.mkdir()
        (spool.root / "config.toml").write_text(config)
        yield spool
