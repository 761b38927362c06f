"""Times commands, and makes the rows of the benchmark's table."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms" if self.seconds < 10 else f"{self.seconds:.1f} s"


@dataclass
class Row:
    measure: str
    result: str
    target: str
    is_met: bool


def run(command: list[str]) -> Cost:
    """The memory is never below this script's own, since a child begins as a copy of it."""
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start

        if status != 0:
            messages.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{messages.read()[-2000:].decode()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def in_turn(
    first: list[str], second: list[str], times: int, reset: Callable[[], None] = lambda: None
) -> tuple[Cost, Cost]:
    """The median time and the most memory of each command. They alternate, to share any drift."""
    costs: tuple[list[Cost], list[Cost]] = ([], [])
    for _ in range(times):
        reset()
        costs[0].append(run(first))
        costs[1].append(run(second))

    def summary(samples: list[Cost]) -> Cost:
        seconds = statistics.median(sample.seconds for sample in samples)
        return Cost(seconds, max(sample.megabytes for sample in samples))

    return summary(costs[0]), summary(costs[1])


def ratio_row(measure: str, costs: tuple[Cost, Cost], yardstick: str, most: float) -> Row:
    ratio = costs[0].seconds / costs[1].seconds
    result = f"{ratio:.2f} x {yardstick} ({costs[0]} to {costs[1]})"
    return Row(measure, result, f"at most {most} x", ratio <= most)


def memory_row(cost: Cost, most: int) -> Row:
    return Row(
        "its memory", f"{cost.megabytes:.0f} MB", f"at most {most} MB", cost.megabytes <= most
    )


def generate(script: str, *arguments: str) -> None:
    run([sys.executable, str(HERE / script), *arguments])
