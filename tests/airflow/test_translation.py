"""Airflow imports the DAGs, and they have the runs, commands and edges that pwc gives.

Nothing here runs a command or looks for data.
"""

import datetime as dt
import os
import re
import sys
import unittest
from collections import defaultdict
from unittest import mock

from installation import PROJECTS, PWC, SCRATCH, expand, load, new_folder

# isort: split
import corpus
import pendulum
from airflow.serialization.serialized_objects import SerializedDAG
from airflow.timetables.base import TimeRestriction

# How far around the sampled dates producers are compared.
REACH = dt.timedelta(days=70)

COORDINATOR = """
<coordinator-app xmlns="uri:oozie:coordinator:0.4"
                 name="{}" frequency="{}" start="{}" end="{}" timezone="{}">
  <action><workflow><app-path>hdfs://nn/apps/remote</app-path></workflow></action>
</coordinator-app>
"""


def date_range(dates):
    first, _, last = dates.partition(",")
    return dt.date.fromisoformat(first), dt.date.fromisoformat(last or first)


def logical_dates(dag, first, last):
    """As the scheduler gives them, from the DAG as it is stored, each with when it is due."""
    stored = SerializedDAG.from_dict(SerializedDAG.to_dict(dag))
    start, end = (pendulum.datetime(*day.timetuple()[:3]) for day in (first, last))
    start = stored.start_date or start.subtract(days=3)
    limits = TimeRestriction(start, min(end.add(days=5), stored.end_date), catchup=True)

    interval = None
    while info := stored.timetable.next_dagrun_info(
        last_automated_data_interval=interval, restriction=limits
    ):
        interval = info.data_interval
        yield int(info.logical_date.timestamp()), int(info.run_after.timestamp())


def is_job(task):
    return task.task_type == "Job" or (task.task_id == "start" and task.task_type == "Start")


def run_id(task, run):
    return task.job_id(run) if task.task_type == "Job" else f"{task.coordinator.name}@{run.number}"


def expected_producers(row, makers):
    """All that give a name by the consumer's date, or else those of the first later date."""
    needs = row.get("requires") or [uri for uris in row.get("inputs", {}).values() for uri in uris]
    for name in needs:
        made = [maker for maker in makers[name] if maker["date"] <= row["date"]]
        day = min((maker["date"] for maker in makers[name]), default=None)

        # A name with no date in it means the latest date alone.
        if made and not re.search(r"\d\d", name):
            day, made = max(maker["date"] for maker in made), []
        yield from made or (maker for maker in makers[name] if maker["date"] == day)


def is_own_later_action(row, maker):
    """An action waits for the done-flag of such a one, but not for its record."""
    return (
        "nominal_time" in row
        and maker["id"].rpartition("@")[0] == row["id"].rpartition("@")[0]
        and maker["nominal_time"] >= row["nominal_time"]
    )


class Translation(unittest.TestCase):
    maxDiff = None

    def test_example(self):
        self.compare(corpus.example())

    def test_every_kind_of_need(self):
        for dates in ["2024-02-25,2024-03-12", "2024-10-30,2024-11-05", "2071-12-30,2072-01-02"]:
            with self.subTest(dates):
                self.compare(corpus.Project("needs", PROJECTS / "needs", dates))

    def test_the_stages_of_a_folder(self):
        day = dt.date(2024, 1, 5)
        dags = self.translate(corpus.Project("stages", PROJECTS / "stages", ""))
        runs = {run_id(task, run): (task, run) for task, run, _ in self.runs_of(dags, day, day)}

        self.assertEqual(
            {name: set(self.producers_of(dags, *found)) for name, found in runs.items()},
            {
                "sh_load_2024-01-05": set(),
                "verify@5": {"sh_load_2024-01-05"},
                "compact@5": {"verify@5"},
                "sh_report_2024-01-05": {"sh_load_2024-01-05", "verify@5", "compact@5"},
            },
        )

        for name, flag in [("verify@5", "_IMPORTED"), ("compact@5", "_SUCCESS")]:
            task, run = runs[name]
            (wanted,) = task.coordinator.inputs
            path = wanted.flag_path(*wanted.uris(run))
            self.assertEqual(path, f"hdfs://nn:8020/orders/2024-01-05/{flag}")

    def test_every_kind_of_frequency(self):
        folder = new_folder("frequencies")
        for line in (PROJECTS / "frequencies.txt").read_text().splitlines()[1:]:
            name, *fields = line.split(", ")
            (folder / f"{name}.xml").write_text(COORDINATOR.format(name, *fields))
        self.compare(corpus.Project("frequencies", folder, "2024-01-01,2024-12-31"))

    def test_conformance_sources(self):
        projects = corpus.conformance()
        refused = []
        for project in projects:
            if project.build(PWC, "airflow", SCRATCH / "built" / project.name).returncode != 0:
                refused.append(project.name)
                continue
            with self.subTest(project.name):
                self.compare(project)

        accepted = len(projects) - len(refused)
        print(f"\n{accepted} of {len(projects)} accepted; not {refused}", file=sys.stderr)
        self.assertGreaterEqual(accepted, 0.9 * len(projects))

    def test_estate(self):
        dags = self.translate(corpus.estate(SCRATCH))
        self.assertEqual(sum(is_job(task) for dag in dags.values() for task in dag.tasks), 13000)

    def test_a_dag_starts_with_what_fell_due_last_and_then_misses_nothing(self):
        dags = self.translate(corpus.example())
        daily, weekly = (
            SerializedDAG.from_dict(SerializedDAG.to_dict(dags[f"pipelines.{name}"]))
            for name in ("daily", "weekly.0.on_SUN")
        )

        def next_run(dag, now, after=None):
            with mock.patch("airflow.timetables.trigger.utcnow", lambda: pendulum.parse(now)):
                return dag.next_dagrun_info(after and after.data_interval)

        first = next_run(daily, "2027-01-13T15:00Z")
        self.assertEqual(first.logical_date, pendulum.parse("2027-01-12"))
        second = next_run(daily, "2027-02-01T15:00Z", after=first)
        self.assertEqual(second.logical_date, pendulum.parse("2027-01-13"))
        sunday = next_run(weekly, "2027-01-13T15:00Z")
        self.assertEqual(sunday.logical_date, pendulum.parse("2027-01-17"))

    def test_when_runs_are_due(self):
        dags = self.translate(corpus.Project("needs", PROJECTS / "needs", ""))
        day = dt.date(2024, 3, 9)
        due = {}

        for dag in dags.values():
            for logical_date, start in logical_dates(dag, day, day + dt.timedelta(days=1)):
                for task in (task for task in dag.tasks if task.task_type == "Job"):
                    if run := task.schedule.run_at(logical_date):
                        wait = dag.task_dict.get(task.task_id + ".wait")
                        time = max(start, wait.until(run) if wait and wait.until else start)
                        due[task.job_id(run)] = run.project.zone.local(time).isoformat()

        # The clocks skip 02:00 to 03:00 on the 10th, and the lag is a day and two and a half hours.
        self.assertEqual(due["sh_base_2024-03-08"], "2024-03-09T02:30:00-08:00")
        self.assertEqual(due["sh_base_2024-03-09"], "2024-03-10T03:30:00-07:00")
        self.assertEqual(due["sh_base_2024-03-10"], "2024-03-11T02:30:00-07:00")
        self.assertEqual(due["sh_late_2024-03-09"], "2024-03-10T09:15:00-07:00")
        self.assertEqual(due["sh_part_00_2024-03-10"], "2024-03-10T08:00:00-07:00")
        self.assertEqual(due["sh_part_16_2024-03-10"], "2024-03-11T00:00:00-07:00")

    def translate(self, project):
        output = SCRATCH / "built" / project.name
        built = project.build(PWC, "airflow", output)
        self.assertEqual(built.returncode, 0, built.stderr)
        return load(output)

    def compare(self, project):
        first, last = date_range(project.dates)
        with mock.patch.dict(os.environ, PWC_SINCE=str(first - dt.timedelta(days=2))):
            dags = self.translate(project)

        around = expand(project.folder, f"{first - REACH},{last + REACH}")
        makers = defaultdict(list)
        for row in around:
            uris = [uri for uris in row.get("outputs", {}).values() for uri in uris]
            for name in row.get("produces", uris):
                if row.get("state") != "skip":
                    makers[name].append(row)

        rows = [row for row in around if str(first) <= row["date"] <= str(last)]
        wanted = defaultdict(list)
        for row in rows:
            if row.get("state") != "skip":
                wanted[row["id"]].append(row)

        near = {row["id"] for row in around}
        for task, run, logical_date in self.runs_of(dags, first, last):
            self.assertTrue(wanted[run_id(task, run)], f"{run_id(task, run)} is no run")
            row = wanted[run_id(task, run)].pop(0)

            # Sensors look for it there.
            self.assertEqual(logical_date, run.schedule.logical_dates(run)[0])

            compare = self.compare_job if task.task_type == "Job" else self.compare_action
            compare(task, run, row)
            expected = expected_producers(row, makers)
            self.assertEqual(
                set(self.producers_of(dags, task, run)) & near,
                {maker["id"] for maker in expected if not is_own_later_action(row, maker)},
                row["id"],
            )
        self.assertEqual([name for name, left in wanted.items() if left], [])

    def runs_of(self, dags, first, last):
        from pwc_airflow import civil

        for dag in dags.values():
            for logical_date, _ in logical_dates(dag, first, last):
                for task in filter(is_job, dag.tasks):
                    run = task.schedule.run_at(logical_date)
                    if run is not None and first <= civil(run.day) <= last:
                        run.actual_time = run.time
                        yield task, run, logical_date

    def compare_job(self, task, run, row):
        steps = row["steps"] or [row]
        becomes = row.get("becomes", {})
        commands = [line for step in steps for line in becomes.get(step["id"], step["commands"])]
        self.assertEqual(task.commands(run), commands)
        self.assertEqual(task.priority_weight, 2 - row["priority"])
        self.assertEqual(task.queue.partition("@")[0], row["exec_node"] or "default")
        self.assertEqual(task.queue.partition("@")[2], row["exec_host"] or "")
        self.assertEqual(
            f"{task.task_id}.hold" in task.upstream_task_ids, row["state"] == "suspend"
        )

        counts = [hook["count"] for hook in row["hooks"] if hook["kind"] == "retrial"]
        self.assertEqual(task.retries + 1, int(counts[-1]) if counts else 1)

    def compare_action(self, task, run, row):
        from pwc_airflow import clock
        from pwc_airflow.data import flag_path

        self.assertEqual(clock(run.time, "%Y-%m-%dT%H:%MZ"), row["nominal_time"])
        inputs = task.coordinator.inputs
        self.assertEqual({each.name: each.uris(run) for each in inputs}, row["inputs"])

        flags = {flag_path(uri, each.done_flag) for each in inputs for uri in each.uris(run)}
        self.assertEqual(flags, set(row["waits_for"]))

    def producers_of(self, dags, task, run):
        from pwc_airflow.needs import Runs, by_task, needs_of

        needs = task.coordinator.needs if task.task_type == "Start" else []
        for upstream in task.upstream_list:
            if upstream.task_type == "Job":
                (made,) = upstream.schedule.runs_on(run.day)
                yield upstream.job_id(made)
            elif upstream.task_type == "Wait":
                self.assertEqual(upstream.mode, "reschedule")
                needs = upstream.needs

        for need in needs_of(run, needs):
            found = need.upstream(run) if isinstance(need, Runs) else by_task(need.makings(run))
            for dag_id, task_id, _, runs in found:
                maker = dags[dag_id].get_task("start" if task_id == "end" else task_id)
                for made in runs if is_job(maker) else []:
                    own = maker.schedule.run_at(made.schedule.logical_dates(made)[0])
                    yield run_id(maker, own)
