"""A project whose dates are the real ones, on either store.

Its zone is one in which it is just past noon, so no test meets a midnight. The runs of yesterday
have then been due for 12 to 13 hours.
"""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from console_harness import ConsoleCase
from workers import WorkerCase

HOUR = timedelta(hours=1)
HOSTILE = '<img src=x onerror=alert(1)>"&amp; %2F?# 日本語'

START = datetime.now(UTC)
OFFSET = 12 - START.hour
DUE = START.replace(minute=0, second=0, microsecond=0) - 12 * HOUR


def day(days):
    """Gives the date so many days after today."""
    return str((START + timedelta(days, hours=OFFSET)).date())


YESTERDAY = day(-1)


def time_of(text):
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def ids(rows):
    return [row["id"] for row in rows]


def run_id(name, date=YESTERDAY):
    return f"sh_{name}_{date}"


class TodayCase(ConsoleCase, WorkerCase):
    def build(self, jobs="", settings="", options=""):
        zone = f'zone = "Etc/GMT{-OFFSET:+}"'
        dates = f"[dates]\nfirst = {day(-60)}\nlast = {day(400)}\n"

        self.write("p/pwc.toml", f"{zone}\n{settings}\n{dates}")
        self.write("p/jobs.pbc", jobs)
        return self.call(f"pwc build p {options}")

    def start_console(self):
        return super().start_console(f"--store {self.address}")

    def tick(self, options="", status=0):
        self.runtime(f"tick p.plan --since {YESTERDAY} {options}", status)

    def sql(self, statement):
        if self.address.startswith("mysql:"):
            self.database.sql(f"USE pwc; {statement}")
        else:
            with closing(sqlite3.connect(self.store)) as database, database:
                database.execute(statement)

    def age_runs(self, days):
        """All that has happened to runs so far is then so many days older."""
        columns = "entered", "started", "finished"
        changes = ", ".join(f"{name} = {name} - {days * 86_400_000}" for name in columns)
        self.sql(f"UPDATE pwc_runs SET {changes}")

    def make_history(self):
        """The runs of the day before yesterday succeed, and each job has then taken an hour."""
        self.write("gate")
        self.runtime(f"run p.plan {day(-2)}")
        (self.folder / "gate").unlink()
        (self.folder / "events").unlink()
        self.sql("UPDATE pwc_timings SET durations = '3600000'")

    def await_start(self, name):
        self.await_event(f"start {name}_{YESTERDAY}")
