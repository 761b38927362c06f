#!/usr/bin/env python3
"""Measure pwc against Ninja on the same graph, and print the table of docs/performance.md.

Every figure is a ratio of two times that are taken in turn in this one run. Run it on a quiet
machine. It takes about fifteen minutes, a third of that to run a chain of 100,000 jobs.
"""

import argparse
import os
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from console import console
from editing import editing
from make_estate import DAY
from measuring import HERE, Cost, Row, generate, in_turn, memory_row, ratio_row, run
from stores import add_history, add_timings, forget_date

NINJA_DRY_RUN = ["ninja", "-n", "-C", "estate"]
NEXT_DAY = str(date.fromisoformat(DAY) + timedelta(1))

# At this time the runs of DAY are due, and no later ones.
NOW = f"{NEXT_DAY}T12:00Z"

# No run of the benchmark misses this deadline.
ON_CALL_SETTINGS = """
[deadlines]
"sh_*" = "23h"

[alerts]
command = ["true"]
"""


def building() -> Iterator[Row]:
    costs = in_turn(["pwc", "build", "estate/pbc"], NINJA_DRY_RUN, 11)
    yield ratio_row("`pwc build` of 13,000 jobs", costs, "`ninja -n`", 3)
    yield memory_row(costs[0], 200)

    plan, manifest = Path("pbc.plan").stat().st_size, Path("estate/build.ninja").stat().st_size
    result = f"{plan / manifest:.2f} x `build.ninja` ({plan:,} to {manifest:,} bytes)"
    yield Row("the size of its plan", result, "at most 1/3", 3 * plan <= manifest)

    run(["pwc", "init", "small"])
    costs = in_turn(["pwc", "check", "small/daily.pbc"], ["/bin/true"], 201)
    yield ratio_row("`pwc check` of one small file", costs, "`/bin/true`", 15)

    generate("make_coordinators.py", "coordinators")
    costs = in_turn(["pwc", "build", "coordinators"], NINJA_DRY_RUN, 11)
    yield ratio_row("`pwc build` of 1,000 chained coordinators", costs, "`ninja -n`", 2)


def scaling() -> Iterator[Row]:
    generate("make_estate.py", "large", "--jobs", "130000")
    build_large = ["pwc", "build", "large/pbc", "-o", "large.plan"]
    large, usual = in_turn(build_large, ["pwc", "build", "estate/pbc"], 5)
    yield ratio_row("`pwc build` of 130,000 jobs", (large, usual), "13,000", 12)

    ratio = large.megabytes / usual.megabytes
    yield Row(
        "its memory", f"{ratio:.1f} x ({large.megabytes:.0f} MB)", "at most 11 x", ratio <= 11
    )


def running() -> Iterator[Row]:
    run_day = ["pwc-run", "run", "pbc.plan", DAY, "--store", "day/state.db"]
    costs = in_turn([*run_day, "--dry-run"], NINJA_DRY_RUN, 11)
    yield ratio_row("`pwc-run run --dry-run` of one day", costs, "`ninja -n`", 1)

    def forget_runs() -> None:
        shutil.rmtree("day", ignore_errors=True)
        Path("estate/.ninja_log").unlink(missing_ok=True)

    register = ["pwc-run", "register", *run_day[2:]]
    costs = in_turn(register, NINJA_DRY_RUN, 5, forget_runs)
    yield ratio_row("`pwc-run register` of one day, in a new SQLite store", costs, "`ninja -n`", 10)

    ours, ninja = in_turn([*run_day, "-j2"], ["ninja", "-j2", "-C", "estate"], 3, forget_runs)
    forget_runs()

    rate = ninja.seconds / ours.seconds
    result = f"{rate:.2f} x the jobs a second of `ninja -j2` ({ours} to {ninja})"
    yield Row("`pwc-run run -j2` of one day", result, "at least 0.7 x", rate >= 0.7)
    yield memory_row(ours, 50)


def history() -> Iterator[Row]:
    tick = ["pwc-run", "tick", "pbc.plan", "--now", NOW]
    run([*tick, "--store", "day.db"])
    shutil.copy("day.db", "year.db")
    add_history("year.db", DAY, 365)

    def forget_next_day() -> None:
        for store in "year.db", "day.db":
            forget_date(store, NEXT_DAY)

    for measure, command in (
        ("`tick` with nothing due", tick),
        ("`status` of one day", ["pwc-run", "status", DAY]),
        ("`register` of one day", ["pwc-run", "register", "pbc.plan", NEXT_DAY]),
    ):
        costs = in_turn(
            [*command, "--store", "year.db"], [*command, "--store", "day.db"], 11, forget_next_day
        )
        yield ratio_row(f"{measure}, with a year of history", costs, "a day of history", 2)


def idle_ticks(measure: str, ticks: list[list[str]], yardstick: str, hour: int) -> Iterator[Row]:
    """Each of the two commands ticks once a minute for half an hour, as under cron."""
    times = [
        [run([*tick, "--now", f"{NEXT_DAY}T{hour}:{minute:02}Z"]).seconds for tick in ticks]
        for minute in range(30)
    ]
    ours, theirs = zip(*times, strict=True)

    medians = Cost(statistics.median(ours), 0), Cost(statistics.median(theirs), 0)
    yield ratio_row(measure, medians, yardstick, 1.2)

    means = Cost(statistics.mean(ours), 0), Cost(statistics.mean(theirs), 0)
    yield ratio_row("the same, by their means", means, yardstick, 1.2)


def on_call(other_build: Path | None) -> Iterator[Row]:
    def tick(plan: str, store: str, program: str = "pwc-run") -> list[str]:
        return [program, "tick", plan, "--store", store, "-j", "64"]

    shutil.copytree("estate/pbc", "watched")
    Path("watched/pwc.toml").write_text(ON_CALL_SETTINGS)
    run(["pwc", "build", "watched"])

    plain, watched = tick("pbc.plan", "plain.db"), tick("watched.plan", "watched.db")
    run([*plain, "--now", NOW])
    add_timings("plain.db")
    shutil.copy("plain.db", "watched.db")
    run([*watched, "--now", f"{NEXT_DAY}T12:30Z"])

    # Runs need products of up to 30 days before, and a forecast has to read how those went.
    shutil.copy("watched.db", "month.db")
    add_history("month.db", DAY, 31)

    forecast = ["pwc-run", "forecast", "--store", "month.db", "--now", f"{NEXT_DAY}T13:00Z"]
    costs = in_turn(forecast, NINJA_DRY_RUN, 11)
    yield ratio_row("`pwc-run forecast` of the next day", costs, "`ninja -n`", 2)

    costs = in_turn([*forecast, "--format", "jsonl"], NINJA_DRY_RUN, 11)
    yield ratio_row("the same, with `--format jsonl`", costs, "`ninja -n`", 2)

    measure = "`tick` with nothing due, with deadlines and alerts on every job"
    yield from idle_ticks(measure, [watched, plain], "without", 13)

    if other_build is not None:
        run([str(other_build / "pwc"), "build", "estate/pbc", "-o", "other.plan"])
        other = tick("other.plan", "other.db", str(other_build / "pwc-run"))
        run([*other, "--now", NOW])
        yield from idle_ticks(measure, [watched, other], "the other build's without", 14)


def growth(shape: str, jobs: int, subject: str) -> Iterator[Row]:
    """Compares each command on a shape of make_shape.py with the same on a tenth of it."""
    # Linear growth is 10 x, and somewhat more once the caches are outgrown. Quadratic is 100 x.
    most = 15
    sizes = {f"{shape}-full": jobs, f"{shape}-tenth": jobs // 10}
    first, last = f"sh_first_{DAY}", f"sh_last_{DAY}"

    def on_both(line: str) -> list[list[str]]:
        store = " --store {0}.state/db" if line.startswith("pwc-run") else ""
        return [(line + store).format(project).split() for project in sizes]

    def forget_runs() -> None:
        for project in sizes:
            shutil.rmtree(f"{project}.state", ignore_errors=True)

    def row(name: str, line: str, times: int = 5, reset: Callable[[], None] = lambda: None) -> Row:
        on_full, on_tenth = on_both(line)
        full, tenth = in_turn(on_full, on_tenth, times, reset)

        slower, larger = full.seconds / tenth.seconds, full.megabytes / tenth.megabytes
        result = (
            f"{slower:.1f} x the time of a tenth ({full} to {tenth}), "
            f"and {larger:.1f} x its memory ({full.megabytes:.0f} MB)"
        )
        return Row(
            f"`{name}` of {subject}", result, f"at most {most} x", max(slower, larger) <= most
        )

    for project, size in sizes.items():
        generate("make_shape.py", shape, project, "--jobs", str(size))

    yield row("pwc build", "pwc build {0}", 3)
    yield row("run --dry-run", f"pwc-run run {{0}}.plan {DAY} --dry-run")
    yield row("register", f"pwc-run register {{0}}.plan {DAY}", reset=forget_runs)
    yield row("status", f"pwc-run status {DAY}")

    # With the first job held back, these see the whole graph and start nothing.
    for command in on_both(f"pwc-run mark suspended {first}"):
        run(command)
    yield row("why", f"pwc-run why {last}")
    yield row("tick", f"pwc-run tick {{0}}.plan --now {NOW}")
    yield row("worker --until-idle", "pwc-run worker --until-idle")

    yield row("rerun --downstream", f"pwc-run rerun {first} --downstream")
    yield row("run -j2", f"pwc-run run {{0}}.plan {DAY} -j2", 1)


def chain() -> Iterator[Row]:
    return growth("chain", 100_000, "a chain of 100,000 jobs")


def fan() -> Iterator[Row]:
    return growth("fan", 10_000, "a product with 10,000 producers and 10,000 consumers")


def parts(
    other_build: Path | None = None, scale: float = 1
) -> dict[str, Callable[[], Iterator[Row]]]:
    return {
        "building": building,
        "scaling": scaling,
        "editing": partial(editing, NINJA_DRY_RUN),
        "running": running,
        "history": history,
        "on-call": partial(on_call, other_build),
        "console": partial(console, scale),
        "chain": chain,
        "fan": fan,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=HERE.parents[1] / "build" / "bin")
    parser.add_argument("--only", action="append", choices=parts(), help="may be repeated")
    parser.add_argument(
        "--against",
        type=lambda folder: Path(folder).resolve(),
        metavar="BIN",
        help="on-call also holds its idle tick against that of the programs in this folder",
    )
    parser.add_argument(
        "--scale", type=float, default=1, help="console has this share of its jobs and its history"
    )
    args = parser.parse_args()

    os.environ["PATH"] = f"{args.bin.resolve()}{os.pathsep}{os.environ['PATH']}"

    with tempfile.TemporaryDirectory(prefix="pwc-bench-") as folder:
        os.chdir(folder)
        generate("make_estate.py", "estate")
        run(["pwc", "build", "estate/pbc"])

        print("| measure | result | target |\n| --- | --- | --- |")
        for part in args.only or parts():
            for row in parts(args.against, args.scale)[part]():
                verdict = "" if row.is_met else ": **missed**"
                print(f"| {row.measure} | {row.result} | {row.target}{verdict} |", flush=True)


if __name__ == "__main__":
    main()
