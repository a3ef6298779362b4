"""Medians and peak memory. Memory is read from Linux's /proc, and is 0 elsewhere."""

import re
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float = 0

    def __str__(self) -> str:
        return duration(self.seconds) + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.megabytes, other.megabytes))


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"


def typical(costs: Sequence[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def peak_megabytes(pid: int) -> float:
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1]) * 1024 / 1e6
    return 0


def forget_peak(pid: int) -> None:
    with suppress(OSError):
        Path(f"/proc/{pid}/clear_refs").write_text("5")


def descendants(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for listed in lists for child in listed.read_text().split()]
    return [each for child in children for each in [child, *descendants(child)]]


def run(
    command: Sequence[object], environment: Mapping[str, str] | None = None
) -> tuple[str, Cost]:
    """A command's output, and its cost from start to exit."""
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0.0
        words = list(map(str, command))
        with subprocess.Popen(words, env=environment, stdout=output, stderr=errors) as process:
            # A child's `ru_maxrss` would not do: it starts from its parent's.
            while process.poll() is None:
                peak = max(peak, peak_megabytes(process.pid))
                time.sleep(0.005)
        cost = Cost(time.perf_counter() - started, peak)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{' '.join(words)} failed:\n{errors.read()}")
        return output.read(), cost
