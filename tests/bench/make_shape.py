#!/usr/bin/env python3
"""Write a PBC project whose graph has an extreme shape, from the job `first` to the job `last`.

chain   JOBS jobs, each of which needs the one before it
fan     one product with JOBS producers and JOBS consumers
"""

import argparse
from pathlib import Path

JOBS_PER_FILE = 1000


def job(name: str, needs: str | None, makes: str) -> str:
    """The three texts are the insides of Ruby strings."""
    require = f'require ["{needs}_#{{_date_}}"]; ' if needs else ""
    return f'sh {{ name "{name}"; {require}produce ["{makes}_#{{_date_}}"]; commands ":" }}\n'


def write_many(out: Path, stem: str, count: int, template: str) -> None:
    """Repeats a job for each `i` below the count."""
    for first in range(0, count, JOBS_PER_FILE):
        last = min(first + JOBS_PER_FILE, count) - 1
        (out / f"{stem}{first}.pbc").write_text(f"({first}..{last}).each do |i|\n  {template}end\n")


def chain(out: Path, jobs: int) -> None:
    write_many(out, "links", jobs, job("link#{i}", "part#{i}", "part#{i + 1}"))
    (out / "ends.pbc").write_text(job("first", None, "part0") + job("last", f"part{jobs}", "all"))


def fan(out: Path, jobs: int) -> None:
    write_many(out, "producers", jobs, job("producer#{i}", "source", "shared"))
    write_many(out, "consumers", jobs, job("consumer#{i}", "shared", "results"))
    (out / "ends.pbc").write_text(job("first", None, "source") + job("last", "results", "all"))


SHAPES = {shape.__name__: shape for shape in (chain, fan)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("out", type=Path)
    parser.add_argument("--jobs", type=int, default=10_000)
    args = parser.parse_args()

    args.out.mkdir(parents=True, exist_ok=True)
    SHAPES[args.shape](args.out, args.jobs)


if __name__ == "__main__":
    main()
