#!/usr/bin/env python3
"""Compare `deadline-too-early` with brute force: deadline_property_test.py PWC [FIRST LAST].

Each deadline is set just at the longest time that any run of its job needs, or a minute short of it.
So a bound that is too tight, and a date that the search leaves out, both show.
"""

import json
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import UTC, datetime, time, timedelta
from graphlib import TopologicalSorter
from pathlib import Path
from zoneinfo import ZoneInfo

from brute_force import Expansion
from random_project import Project, month_end, shifted

MINUTE, HOUR = 60, 3600

# Ruby, and the wall time at which a run of that day is then due.
START_TIMES = [
    *(
        (
            f"start_after '{start}'",
            lambda day, start=start: datetime.combine(shifted(day, 1), time.fromisoformat(start)),
        )
        for start in ("01:30:00", "02:30:00", "03:00:00", "05:30:00")
    ),
    ("exec_date date_add(_date_, 3)", lambda day: datetime.combine(shifted(day, 3), time())),
    (
        "exec_date to_end_of_month(_date_)",
        lambda day: datetime.combine(month_end(day), time()),
    ),
]


class Schedule:
    """A random project with due times and measured times, and what follows for each of its runs."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.project = Project(seed)
        self.names = {job.file: job.file[:4] for job in self.project.jobs}

        # The model dates a coordinator's actions in UTC.
        has_actions = any(file.endswith(".xml") for file in self.names)
        self.zone = "UTC" if has_actions else self.random.choice(["UTC", *["America/New_York"] * 2])

        self.start_times = {}
        for job in self.project.jobs:
            if job.file.endswith(".pbc") and self.random.random() < 0.6:
                ruby, self.start_times[job.file] = self.random.choice(START_TIMES)
                job.text = job.text.replace("  commands", f"  {ruby}\n  commands")

        is_timed = self.random.random() < 0.4
        self.durations = self.some_seconds([10 * MINUTE, 2 * HOUR, 30 * HOUR], is_timed)
        self.arrivals = self.some_seconds([0, 0, 3 * HOUR], is_timed)

    def some_seconds(self, choices, is_timed):
        return {file: self.random.choice(choices) if is_timed else 0 for file in self.names}

    def due(self, run):
        if run.job.file.endswith(".xml"):
            return run.time.replace(tzinfo=UTC).timestamp()

        wall = run.time + timedelta(hours=12 if "0,12" in run.job.text else 24)
        if run.job.file in self.start_times:
            wall = self.start_times[run.job.file](run.day)
        return wall.replace(tzinfo=ZoneInfo(self.zone)).timestamp()

    def times_needed(self, expansion):
        """For each file, the longest time from when one of its runs is due to when it can end."""
        ends, longest = {}, {}

        for run in TopologicalSorter(expansion.waits).static_order():
            file, due = run.job.file, self.due(run)
            start = max([due + self.arrivals[file], *(ends[p] for p in expansion.waits[run])])
            ends[run] = start + self.durations[file]
            longest[file] = max(longest.get(file, 0), int(ends[run] - due))
        return longest

    def pattern(self, file):
        return f"sh_{self.names[file]}_*" if file.endswith(".pbc") else f"{self.names[file]}@*"

    def write_timings(self, store):
        with sqlite3.connect(store) as database:
            database.execute("DELETE FROM pwc_timings")
            for file, name in self.names.items():
                times = [str(1000 * seconds[file]) for seconds in (self.durations, self.arrivals)]
                for job in (name, *(f"sh_{name}{hour}_{{date}}" for hour in ("", "_00", "_12"))):
                    database.execute("INSERT INTO pwc_timings VALUES (?, ?, ?)", (job, *times))
        database.close()


def has_plain_ids(project):
    return all(
        f'name "{job.file[:4]}' in job.id.source and "_month_" not in job.id.source
        for job in project.jobs
        if job.file.endswith(".pbc")
    )


def check(pwc, store, files):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            path = Path(folder, name)
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)

        command = [pwc, "check", ".", "--format", "json", "--timings", store]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)

    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


def jobs_reported(findings):
    texts = []
    for finding in findings:
        assert finding["rule"] != "deadline-partly-checked"
        if finding["rule"] == "deadline-too-early":
            texts.append(finding["message"].split("`")[1])
            texts += [n["message"] for n in finding["notes"] if "the same goes" in n["message"]]
    return set(re.findall(r"job\d", " ".join(texts)))


def compare(pwc, store, seed):
    """Returns what came of each deadline, and nothing for a project with other mistakes."""
    schedule = Schedule(seed)
    if not has_plain_ids(schedule.project):
        return []

    expansion = Expansion(schedule.project)
    if expansion.duplicate_ids() or expansion.cycles() or expansion.waits_far_ahead():
        return []

    # A finding names only three jobs besides its first, and a file of two times a day has two.
    needed = schedule.times_needed(expansion)
    chosen = schedule.random.sample(sorted(needed), 2)
    deadlines = {f: max(MINUTE, needed[f] - schedule.random.choice([0, MINUTE])) for f in chosen}

    files = schedule.project.files()
    lines = [f'"{schedule.pattern(file)}" = "{seconds}s"' for file, seconds in deadlines.items()]
    settings = [f'zone = "{schedule.zone}"', files["pwc.toml"], "[deadlines]", *lines]
    files["pwc.toml"] = "\n".join(settings) + "\n"

    schedule.write_timings(store)
    found = jobs_reported(check(pwc, store, files))
    missed = {schedule.names[file] for file in chosen if needed[file] > deadlines[file]}

    if found != missed:
        for name, text in files.items():
            print(f"--- {name}\n{text}")
        print("durations", schedule.durations, "arrivals", schedule.arrivals, "needed", needed)
        sys.exit(f"seed {seed}: {missed or 'no job'} should be reported, and not {found or 'none'}")

    return [
        "missed" if needed[file] > deadlines[file] else "just met" if needed[file] else "free"
        for file in chosen
    ]


def make_store(pwc, folder):
    store = str(Path(folder, "state.db"))
    Path(folder, "job.pbc").write_text("sh { name 'a'; commands 'true' }\n")

    command = [pwc, "execute", "2015-01-01", "job.pbc", "--store", store]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return store


def main():
    pwc = str(Path(sys.argv[1]).absolute())
    first, last = map(int, sys.argv[2:4] or (1, 80))

    # In this one a coordinator falls ever further behind, and misses only with its last action.
    seeds = [*range(first, last + 1), 589]
    tally = Counter()

    with tempfile.TemporaryDirectory() as folder:
        store = make_store(pwc, folder)
        for seed in seeds:
            tally.update(compare(pwc, store, seed))

    print(dict(tally))
    assert min(tally["missed"], tally["just met"]) >= 10 or sys.argv[2:], "too few are compared"


if __name__ == "__main__":
    main()
