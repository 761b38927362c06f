"""What Airflow knows of other runs. Everything goes through the task SDK, never the database."""

import logging
import shlex
import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from airflow.exceptions import AirflowFailException, AirflowSkipException
from airflow.sdk import Context, Variable

from pwc_airflow.makers import MADE, Address, Makers
from pwc_airflow.project import Project
from pwc_airflow.schedules import Nominal, Run, Schedule, Unscheduled
from pwc_airflow.times import date, in_utc

log = logging.getLogger("airflow.task.pwc")

# Logical dates and task ids travel in a URL.
DATES_AT_ONCE = 100
TASKS_AT_ONCE = 20


class Upstream(NamedTuple):
    dag_id: str
    task_id: str

    # The key of what the runs are needed for.
    product: str
    runs: list[Run]

    def describe(self, run: Run) -> str:
        logical_date = run.project.zone.local(run.schedule.logical_dates(run)[0])
        return f"{self.task_id} of {self.dag_id} at {logical_date.isoformat()}"


def current_run(schedule: Schedule, context: Context) -> Run:
    """The run that a task stands for. If there is none, the task is skipped."""
    dag_run = context["dag_run"]
    if dag_run.logical_date is None and not isinstance(schedule, Unscheduled):
        raise AirflowFailException("a run needs a logical date, which says what day it is for")

    logical_date = int((dag_run.logical_date or dag_run.run_after).timestamp())
    run = schedule.run_at(logical_date)

    if run is None and isinstance(schedule, Nominal) and dag_run.run_type == "manual":
        later = schedule.neighbours(Run(schedule, 0, max(logical_date, schedule.start - 1)), 1)
        hint = f"the next is {in_utc(later[0].time).isoformat()}" if later else "none is later"
        raise AirflowFailException(f"the logical date is no nominal time; {hint}")
    if run is None:
        raise AirflowSkipException(f"this job has no run at {dag_run.logical_date.isoformat()}")

    run.actual_time = int(dag_run.start_date.timestamp())
    return run


def begin_run(schedule: Schedule, context: Context) -> Run:
    """The same, and it records the project's first date. A backfill does not."""
    run = current_run(schedule, context)
    run_type = context["dag_run"].run_type
    if (
        run_type == "backfill"
        or isinstance(schedule, Unscheduled)
        or run.project.since() is not None
    ):
        return run

    # A coordinator may be catching up on years that the other jobs never see.
    is_scheduled = run_type == "scheduled"
    is_action = isinstance(schedule, Nominal)
    day = run.project.zone.day_at(run.actual_time) if is_scheduled and is_action else run.day

    # DAGs that are unpaused together begin on different dates, and in any order.
    first = read_date(run.project, first_date_key(run.project))
    if first is None or (is_scheduled and day < first):
        Variable.set(
            first_date_key(run.project),
            date(day),
            description="A later run's need on an earlier date counts as met.",
        )
    return run


def began_at(context: Context) -> int:
    """When the DAG run began. `airflow dags test` gives it the logical date as its start."""
    dag_run = context["dag_run"]
    return int(max(dag_run.start_date, dag_run.run_after).timestamp())


def states_of(ti: Any, task_ids: Sequence[str]) -> dict[str, str]:
    """Of tasks in the same DAG run."""
    if not task_ids:
        return {}

    asked = list(task_ids) if len(task_ids) <= TASKS_AT_ONCE else None
    states = ti.get_task_states(ti.dag_id, task_ids=asked, run_ids=[ti.run_id])[ti.run_id]
    return {task_id: states.get(task_id) for task_id in task_ids}


def first_date_key(project: Project) -> str:
    return f"pwc.first_date.{project.name}"


def read_date(project: Project, key: str) -> int | None:
    text = Variable.get(key, default=None)
    return project.zone.day_at(project.parse_time(text)) if text else None


class History:
    def __init__(self, own_run: Run, context: Context) -> None:
        self.own_run = own_run
        self.ti: Any = context["ti"]
        self.is_backfill = context["dag_run"].run_type == "backfill"
        self.makers = Makers(own_run.project, context["task"])

    def blocker(self, upstream: Upstream) -> str | None:
        """One of the runs that has yet to succeed, in words."""
        dag_id, task_id, product, runs = upstream
        loop_start = self._start_of_loop(upstream)

        scheduled = [run.schedule.logical_dates(run)[0] for run in runs]
        if self.count(dag_id, task_id, scheduled, ["success"]) == len(scheduled):
            return None

        # With no earlier job to ask after, years of history take a few calls.
        former = self.makers.former(product)
        early = [] if former else [run for run in runs if self._excuse(run, loop_start)]
        if blocker := self.registered_blocker(upstream._replace(runs=early)):
            return blocker
        if early:
            excuse = self._excuse(early[-1], loop_start)
            log.info("%s and earlier count as met: %s", upstream.describe(early[-1]), excuse)

        blockers = (
            self._judge(upstream, run, former, self._excuse(run, loop_start))
            for run in reversed(runs[len(early) :])
        )
        return next(filter(None, blockers), None)

    def registered_blocker(self, upstream: Upstream) -> str | None:
        """The same, but a run that Airflow does not have holds nothing back."""
        dag_id, task_id, _, runs = upstream
        dates = [each for run in runs for each in run.schedule.logical_dates(run)]

        # In this order, a run that appears in between is seen as unfinished.
        if self.count(dag_id, task_id, dates, ["success"]) >= self.count(dag_id, task_id, dates):
            return None
        if len(runs) == 1:
            return f"{upstream.describe(runs[0])}, which has not succeeded"

        half = len(runs) // 2
        blocker = self.registered_blocker(upstream._replace(runs=runs[half:]))
        return blocker or self.registered_blocker(upstream._replace(runs=runs[:half]))

    def count(
        self, dag_id: str, task_id: str, dates: Sequence[int], states: list[str] | None = None
    ) -> int:
        return sum(
            self.ti.get_ti_count(
                dag_id,
                task_ids=[task_id],
                logical_dates=[in_utc(each) for each in dates[start : start + DATES_AT_ONCE]],
                states=states,
            )
            for start in range(0, len(dates), DATES_AT_ONCE)
        )

    def _judge(
        self, upstream: Upstream, run: Run, former: Sequence[Address], excuse: str | None
    ) -> str | None:
        name = upstream.describe(run)
        dates = run.schedule.logical_dates(run)

        if self.count(upstream.dag_id, upstream.task_id, dates, ["success"]):
            return None
        if self.count(upstream.dag_id, upstream.task_id, dates):
            return f"{name}, which has not succeeded"

        for dag_id, task_id in former:
            states = self.ti.get_task_states(
                dag_id, task_ids=[task_id], logical_dates=[in_utc(each) for each in dates]
            )
            for run_id, by_task in states.items():
                # It has no XCom if it never began, or was marked by hand.
                made = self.ti.xcom_pull(task_id, dag_id, MADE, run_id=run_id, map_indexes=-1)
                state = by_task.get(task_id)
                if state == "skipped" or (made and upstream.product not in made):
                    continue

                if state != "success":
                    remedy = self._remedy(upstream, run)
                    return f"{name}, which {task_id} of {dag_id} left unfinished. {remedy}"
                if made:
                    excuse = f"{task_id} of {dag_id} made its product"

        if excuse is None:
            return f"{name}, which Airflow does not have. {self._remedy(upstream, run)}"
        log.info("%s counts as met: %s", name, excuse)
        return None

    def _remedy(self, upstream: Upstream, run: Run) -> str:
        otherwise = "or mark this task as a success to go on without it."
        dates = [in_utc(each) for each in run.schedule.logical_dates(run)]
        if self.ti.get_dr_count(upstream.dag_id, logical_dates=dates):
            return f"Its DAG run is older than the job: clear a task of that run, {otherwise}"

        due = in_utc(run.schedule.due_time(run))
        if due.timestamp() > time.time():
            return f"It is due at {due.isoformat()}."

        backfill = ["airflow", "backfill", "create", "--dag-id", upstream.dag_id]
        backfill += ["--from-date", due.isoformat(), "--to-date", due.isoformat()]
        return f"Unless its DAG is only paused or behind, run `{shlex.join(backfill)}`, {otherwise}"

    def _excuse(self, run: Run, loop_start: int | None) -> str | None:
        """Why the run need not be there. What holds for one run holds for all before it."""
        if run.day >= self.own_run.day:
            return None
        if run.day < self._first_date:
            return "that is before the project's first date"
        if loop_start is not None and run.day < loop_start:
            return "that is before the first date of a job that waits for its own past"
        return None

    @cached_property
    def _first_date(self) -> int:
        project = self.own_run.project
        since = project.since()
        if since is not None:
            return project.zone.day_at(since)

        # Only backfills have run.
        first = read_date(project, first_date_key(project))
        return self.own_run.day if first is None else first

    def _start_of_loop(self, upstream: Upstream) -> int | None:
        """The first date of a task on this job's loop, which may not get to record that itself."""
        if not self.makers.is_on_own_loop((upstream.dag_id, upstream.task_id)):
            return None

        # The two ids leave ten characters of a key.
        key = f"pwc.from.{upstream.dag_id}.{upstream.task_id}"
        first = read_date(self.own_run.project, key)
        if first is None and not self.is_backfill:
            Variable.set(key, date(self.own_run.day), description="The job's first date.")
        return self.own_run.day if first is None else first
