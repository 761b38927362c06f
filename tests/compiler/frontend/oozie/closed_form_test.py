#!/usr/bin/env python3
"""The closed forms of random coordinators give what plain evaluation gives for each action.

closed_form_test.py PWC
"""

import calendar
import json
import random
import subprocess
import sys
import tempfile
import unittest
from bisect import bisect_right
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

PWC = sys.argv.pop(1)
ZONES = ["UTC", "Europe/Berlin", "America/Los_Angeles", "Asia/Kolkata", "Australia/Sydney"]


def stamp(time):
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%MZ")


def coordinator(name, frequency, start, end, body="", values=()):
    properties = "".join(
        f"<property><name>p{index}</name><value>[${{{value}}}]</value></property>"
        for index, value in enumerate(values)
    )
    configuration = f"<configuration>{properties}</configuration>" if values else ""
    return (
        f'<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="{name}" timezone="UTC" '
        f'frequency="{frequency}" start="{stamp(start)}" end="{stamp(end)}">{body}'
        f"<action><workflow><app-path>/a/b</app-path>{configuration}</workflow></action>"
        "</coordinator-app>"
    )


def expand(coordinators):
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(coordinators):
            Path(folder, f"{index}.xml").write_text(text)
        command = [PWC, "expand", "2023-01-01,2025-12-31", folder, "--format", "jsonl"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)

    if done.returncode != 0:
        raise AssertionError(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


class Expressions:
    """Well-typed expressions, in which NOW stands for a time."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def time(self):
        unit = self.random.choice(["HOUR", "DAY", "WEEK", "MONTH", "YEAR"])
        return self.random.choice(
            [
                "NOW",
                f"coord:dateOffset(NOW, {self.random.randint(-14, 14)}, '{unit}')",
                f"coord:dateTzOffset(NOW, '{self.random.choice(ZONES)}')",
                """coord:formatTime(NOW, "yyyy-MM-01'T'HH:30'Z'")""",
            ]
        )

    def text(self):
        pattern = self.random.choice(["E", "MMM", "d", "dd", "M/d", "yyyyMMdd", "a", "ww"])
        constant = self.random.choice(["Sat", "1", "09", "20240229", "3/1", ""])
        return self.random.choice(
            [f"coord:formatTime({self.time()}, '{pattern}')", f"'{constant}'"]
        )

    def integer(self, depth):
        if depth == 0:
            pattern = self.random.choice(["d", "HH", "u", "MMdd"])
            field = f"(coord:formatTime({self.time()}, '{pattern}') + 0)"
            return self.random.choice([field, field, str(self.random.randint(-9, 20))])

        left, right = self.integer(depth - 1), self.integer(depth - 1)
        return self.random.choice(
            [
                f"({left} {self.random.choice('+-*')} {right})",
                f"({left} % {self.random.choice([-4, 3, 7])})",
                f"({self.condition(depth - 1)} ? {left} : {right})",
            ]
        )

    def condition(self, depth):
        compare = self.random.choice(["eq", "ne", "lt", "le", "gt", "ge"])
        return self.random.choice(
            [
                f"({self.text()} {compare} {self.text()})",
                f"({self.integer(depth)} {compare} {self.integer(depth)})",
                f"({self.integer(depth)} / -4 {compare} 2.5 - 4)",
            ]
        )

    def any(self):
        return self.random.choice(
            [
                self.integer(2),
                f"{self.condition(0)} {self.random.choice(['and', 'or'])} not {self.condition(0)}",
                f"{self.condition(1)} ? {self.text()} : {self.time()}",
                f"coord:dateOffset(NOW, {self.integer(0)} / -3, 'DAY')",
            ]
        )


def advance(time, amount, unit, zone):
    """Java's calendar, for times of day that no change of the clocks skips or repeats."""
    if unit == "HOUR":
        return time.astimezone(UTC) + timedelta(hours=amount)

    local = time.astimezone(zone)
    if unit == "DAY":
        return (local + timedelta(days=amount)).astimezone(UTC)

    year, month = divmod(local.year * 12 + local.month - 1 + amount, 12)
    day = min(local.day, calendar.monthrange(year, month + 1)[1])
    return local.replace(year=year, month=month + 1, day=day).astimezone(UTC)


class Dataset:
    def __init__(self, rng):
        self.zone = ZoneInfo(rng.choice(ZONES))
        self.unit, self.count = rng.choice([("HOUR", 24), ("DAY", 1), ("DAY", 3), ("MONTH", 1)])
        origin = datetime(2024, rng.randint(1, 4), rng.randint(1, 28), 12, tzinfo=self.zone)
        self.times = [advance(origin, i * self.count, self.unit, self.zone) for i in range(600)]

    def xml(self):
        return (
            f'<datasets><dataset name="d" initial-instance="{stamp(self.times[0])}" '
            f'frequency="${{coord:{self.unit.lower()}s({self.count})}}" timezone="{self.zone}">'
            "<uri-template>${YEAR}-${MONTH}-${DAY}T${HOUR}:${MINUTE}Z</uri-template>"
            "</dataset></datasets>"
        )

    def select(self, nominal, first, last, unit):
        current = bisect_right(self.times, nominal) - 1
        if current < 0:
            return []

        if unit is None:
            found = self.times[max(current + first, 0) : max(current + last + 1, 0)]
        else:
            low, high = (advance(self.times[current], n, unit, self.zone) for n in (first, last))
            found = [time for time in self.times if low <= time <= high]
        return [stamp(time) for time in reversed(found)]


class ClosedForms(unittest.TestCase):
    def test_expressions(self):
        values = [Expressions(seed).any() for seed in range(60)]
        start, end = datetime(2023, 12, 30, tzinfo=UTC), datetime(2024, 4, 5, tzinfo=UTC)

        symbolic = [value.replace("NOW", "coord:nominalTime()") for value in values]
        runs = expand([coordinator("all", 241 * 60, start, end, values=symbolic)])
        self.assertEqual(len(runs), 10)

        for run in runs:
            fixed = [value.replace("NOW", f"'{run['nominal_time']}'") for value in values]
            [plain] = expand([coordinator("one", 10**6, start, end, values=fixed)])
            for index, value in enumerate(fixed):
                self.assertEqual(run["config"][f"p{index}"], plain["config"][f"p{index}"], value)

    def test_ranges(self):
        rng = random.Random(1)
        start, end = datetime(2024, 2, 20, tzinfo=UTC), datetime(2024, 11, 20, tzinfo=UTC)
        cases, texts = [], []

        for index in range(40):
            dataset, unit = Dataset(rng), rng.choice([None, "HOUR", "DAY", "MONTH"])
            first, last = sorted(rng.randint(-5, 3) * (25 if unit == "HOUR" else 1) for _ in "ab")
            call = (
                "${{coord:current({})}}"
                if unit is None
                else f"${{{{coord:offset({{}}, '{unit}')}}}}"
            )
            body = (
                f'{dataset.xml()}<input-events><data-in name="in" dataset="d">'
                f"<start-instance>{call.format(first)}</start-instance>"
                f"<end-instance>{call.format(last)}</end-instance></data-in></input-events>"
            )
            cases.append((dataset, first, last, unit))
            texts.append(coordinator(index, 113 * 60, start, end, body, ["coord:dataIn('in')"]))

        runs = expand(texts)
        self.assertGreater(len(runs), 2000)

        for run in runs:
            index = int(run["id"].split("@")[0])
            dataset, *selection = cases[index]
            wanted = dataset.select(datetime.fromisoformat(run["nominal_time"]), *selection)
            self.assertEqual(run["inputs"]["in"], wanted, (run["nominal_time"], texts[index]))
            self.assertEqual(run["config"]["p0"], f"[{','.join(wanted)}]")


if __name__ == "__main__":
    unittest.main()
