#!/usr/bin/env python3
"""Measure pwc against Ninja on the same graph, and print the table of docs/performance.md.

Every figure is a ratio of two times that are taken in turn in this one run. Run it on a quiet
machine. It takes about ten minutes, half of that to run a chain of 100,000 jobs.
"""

import argparse
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from make_estate import DAY

HERE = Path(__file__).resolve().parent
NINJA_DRY_RUN = ["ninja", "-n", "-C", "estate"]
NEXT_DAY = str(date.fromisoformat(DAY) + timedelta(1))

# At this time the runs of DAY are due, and no later ones.
NOW = f"{NEXT_DAY}T12:00Z"
SECONDS_PER_DAY = 86_400

# No run of the benchmark misses this deadline.
ON_CALL_SETTINGS = """
[deadlines]
"sh_*" = "23h"

[alerts]
command = ["true"]
"""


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


def add_history(store: str, days: int) -> None:
    """Makes a store that has run DAY into what it would be had it run so many days up to DAY.

    Each date gets the real day's rows, moved in time, with ids and revisions that rise by date.
    The logs are left out, since no command that is measured opens them.
    """
    moved = {
        "run": "NULL",
        "slot": "slot - :seconds",
        "name": "replace(name, :real_day, :day)",
        "date": "date - :back",
        "revision": "revision + :earlier_days * :revisions",
        "started": "started - 1000 * :seconds",
        "finished": "finished - 1000 * :seconds",
    }

    with closing(sqlite3.connect(store)) as database:
        database.executescript(
            """PRAGMA journal_mode = OFF;
            CREATE TEMPORARY TABLE real_day AS SELECT * FROM pwc_runs ORDER BY run;
            DELETE FROM pwc_runs;"""
        )
        (revisions,) = database.execute("SELECT max(revision) FROM real_day").fetchone()
        columns = [column[0] for column in database.execute("SELECT * FROM real_day").description]
        values = ", ".join(moved.get(column, column) for column in columns)

        for back in reversed(range(days)):
            database.execute(
                f"INSERT INTO pwc_runs SELECT {values} FROM real_day",
                {
                    "back": back,
                    "seconds": back * SECONDS_PER_DAY,
                    "real_day": DAY,
                    "day": str(date.fromisoformat(DAY) - timedelta(back)),
                    "earlier_days": days - 1 - back,
                    "revisions": revisions,
                },
            )

        database.execute(
            "UPDATE pwc_projects SET first_date = first_date - :back,"
            " since_date = since_date - :back",
            {"back": days - 1},
        )
        database.execute("UPDATE pwc_jobs SET first_date = first_date - :back", {"back": days - 1})
        database.commit()
        database.execute("PRAGMA journal_mode = WAL")


def history() -> Iterator[Row]:
    tick = ["pwc-run", "tick", "pbc.plan", "--now", NOW]
    run([*tick, "--store", "day.db"])
    shutil.copy("day.db", "year.db")
    add_history("year.db", 365)

    def forget_next_day() -> None:
        next_day = (date.fromisoformat(NEXT_DAY) - date(1970, 1, 1)).days
        for store in "year.db", "day.db":
            with closing(sqlite3.connect(store)) as database, database:
                database.execute("DELETE FROM pwc_runs WHERE date = ?", [next_day])

    for measure, command in (
        ("`tick` with nothing due", tick),
        ("`status` of one day", ["pwc-run", "status", DAY]),
        ("`register` of one day", ["pwc-run", "register", "pbc.plan", NEXT_DAY]),
    ):
        costs = in_turn(
            [*command, "--store", "year.db"], [*command, "--store", "day.db"], 11, forget_next_day
        )
        yield ratio_row(f"{measure}, with a year of history", costs, "a day of history", 2)


def add_timings(store: str) -> None:
    """Gives each job a full history, so that no two runs of a forecast end at the same moment."""
    rng = random.Random(1)

    def durations() -> str:
        usual = rng.uniform(10_000, 300_000)
        return " ".join(str(round(usual * rng.lognormvariate(0, 0.25))) for _ in range(15))

    with closing(sqlite3.connect(store)) as database, database:
        jobs = database.execute("SELECT job FROM pwc_timings").fetchall()
        database.executemany(
            "UPDATE pwc_timings SET durations = ? WHERE job = ?",
            [(durations(), job) for (job,) in jobs],
        )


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
    add_history("month.db", 31)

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


def parts(other_build: Path | None = None) -> dict[str, Callable[[], Iterator[Row]]]:
    return {
        "building": building,
        "scaling": scaling,
        "running": running,
        "history": history,
        "on-call": partial(on_call, other_build),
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
    args = parser.parse_args()

    os.environ["PATH"] = f"{args.bin.resolve()}{os.pathsep}{os.environ['PATH']}"

    with tempfile.TemporaryDirectory(prefix="pwc-bench-") as folder:
        os.chdir(folder)
        generate("make_estate.py", "estate")
        run(["pwc", "build", "estate/pbc"])

        print("| measure | result | target |\n| --- | --- | --- |")
        for part in args.only or parts():
            for row in parts(args.against)[part]():
                verdict = "" if row.is_met else ": **missed**"
                print(f"| {row.measure} | {row.result} | {row.target}{verdict} |", flush=True)


if __name__ == "__main__":
    main()
