"""Forecasts of stores that real workers are at work on, in SQLite and in MariaDB."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

from harness import DATE, wait_until
from workers import WorkerCase, sh

NEXT_DATE = "2015-04-02"
HOUR = timedelta(hours=1)

JOBS = (
    sh("load", command="job gate")
    + sh("big_a", ["load"], extra="exec_node 'big'")
    + sh("big_b", ["load"], extra="exec_node 'big'")
    + sh("report", ["big_a", "big_b"])
)


def time_of(text):
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


class Sqlite(WorkerCase):
    def sql(self, statement):
        with closing(sqlite3.connect(self.store)) as database, database:
            return database.execute(statement).fetchall()

    def reader(self):
        return self.address

    def forecast(self, options=""):
        line = f"pwc-run forecast {options} --format jsonl --store {self.reader()}"
        rows = map(json.loads, self.call(line).stdout.splitlines())
        return {row["id"].removeprefix("sh_").rpartition("_")[0]: row for row in rows}

    def make_history(self):
        """Each job has then taken an hour."""
        self.build(JOBS, '[deadlines]\n"sh_report_*" = "6h"')
        self.write("gate")
        self.runtime("run p.plan 2015-03-31")
        (self.folder / "gate").unlink()
        (self.folder / "events").unlink()
        self.sql("UPDATE pwc_timings SET durations = '3600000'")

    def test_real_runs_give_the_history(self):
        self.register(JOBS)
        self.assertEqual({row["expected_finish"] for row in self.forecast(DATE).values()}, {None})

        self.write("gate")
        self.runtime(f"run p.plan {DATE}")
        rows = self.forecast(NEXT_DATE)

        self.assertEqual(len(rows), 4)
        self.assertEqual({row["state"] for row in rows.values()}, {None})
        self.assertNotIn(None, [row["expected_finish"] for row in rows.values()])

    def test_it_goes_on_from_a_running_run_with_the_nodes_of_the_workers(self):
        self.make_history()
        self.runtime(f"register p.plan {DATE}")
        self.start_worker("--node usual=4")
        self.await_event("start load")

        report = self.forecast(DATE)["report"]
        self.assertEqual((report["expected_finish"], report["late"]), (None, True))
        self.assertEqual(self.forecast(DATE)["big_a"]["waits_for"], "worker")

        self.start_worker("--node big=1:own")
        self.await_runtimes(2)
        started = time_of(self.row("load")["started"])
        tables = "pwc_runs", "pwc_timings", "pwc_projects"
        before = [self.sql(f"SELECT * FROM {table}") for table in tables]
        rows = self.forecast(DATE)

        self.assertEqual(time_of(rows["load"]["expected_finish"]), started + HOUR)
        self.assertEqual(rows["big_b"]["waits_for"], "slot")
        self.assertEqual(time_of(rows["report"]["expected_finish"]), started + 4 * HOUR)
        self.assertEqual(
            rows["report"]["critical_path"],
            [f"sh_{name}_{DATE}" for name in ("load", "big_b", "report")],
        )

        with_more = self.forecast(f"{DATE} -j 2")["report"]
        self.assertEqual(time_of(with_more["expected_finish"]), started + 3 * HOUR)
        self.assertEqual([self.sql(f"SELECT * FROM {table}") for table in tables], before)

    def await_runtimes(self, count):
        wait_until(lambda: len(self.sql("SELECT * FROM pwc_runtimes")) == count)

    def test_simulate_takes_its_timings_from_the_store(self):
        self.make_history()

        for slots, length in (1, "4h00m"), (2, "3h00m"):
            line = f"pwc-run simulate p.plan {DATE} -j {slots} --timings {self.reader()}"
            self.assertIn(f"they take {length}", self.call(line).stderr)


class Mysql(Sqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql()
        self.database.sql(
            "CREATE USER IF NOT EXISTS forecaster@'%'; GRANT SELECT ON pwc.* TO forecaster@'%'"
        )

    def sql(self, statement):
        return self.database.sql(f"USE pwc; {statement}")

    def reader(self):
        return self.address.replace("pwc@", "forecaster@")
