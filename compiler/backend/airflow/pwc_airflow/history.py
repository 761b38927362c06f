"""What Airflow knows of other runs. Everything goes through the task SDK, never the database."""

import logging
from collections.abc import Sequence
from typing import Any

from airflow.exceptions import AirflowFailException, AirflowSkipException
from airflow.sdk import Context, Variable

from pwc_airflow.schedules import Nominal, Run, Schedule
from pwc_airflow.times import date, in_utc

log = logging.getLogger("airflow.task.pwc")

# Logical dates travel in a URL.
DATES_AT_ONCE = 100


def first_date_key(dag_id: str) -> str:
    return f"pwc.first_date.{dag_id}"


def current_run(schedule: Schedule, context: Context) -> Run:
    """The run that a task stands for. If there is none, the task is skipped."""
    dag_run = context["dag_run"]
    if dag_run.logical_date is None:
        raise AirflowFailException("a run needs a logical date, which says what day it is for")

    logical_date = int(dag_run.logical_date.timestamp())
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
    """The same, and the DAG's first run records its first date. A backfill does not."""
    run = current_run(schedule, context)
    key = first_date_key(context["dag_run"].dag_id)

    is_backfill = context["dag_run"].run_type == "backfill"
    if not is_backfill and run.project.since() is None and not Variable.get(key, default=None):
        first = run.project.zone.local(schedule.place_of(run)).isoformat()
        Variable.set(key, first, description="A need on an earlier run counts as met.")
    return run


class History:
    def __init__(self, own_run: Run, context: Context) -> None:
        self.own_run = own_run
        self.ti: Any = context["ti"]
        self.first_dates: dict[str, int | None] = {}

    def blocker(self, dag_id: str, task_id: str, runs: Sequence[Run]) -> str | None:
        """One of the runs that has yet to succeed, in words."""
        early = [run for run in runs if self._is_before_first_date(dag_id, run)]
        if blocker := self.registered_blocker(dag_id, task_id, early):
            return blocker
        if early:
            days = " to ".join(dict.fromkeys([date(early[0].day), date(early[-1].day)]))
            log.info("%s is before the first date of %s, so it counts as met", days, dag_id)

        later = [run for run in runs if not self._is_before_first_date(dag_id, run)]
        scheduled = [run.schedule.logical_dates(run)[0] for run in later]
        if self.count(dag_id, task_id, scheduled, ["success"]) == len(scheduled):
            return None

        for run in reversed(later):
            dates = run.schedule.logical_dates(run)
            if self.count(dag_id, task_id, dates, ["success"]):
                continue
            if self.count(dag_id, task_id, dates):
                return f"{describe(dag_id, task_id, run)}, which has not succeeded"
            if not self.ti.get_dr_count(dag_id, logical_dates=[in_utc(time) for time in dates]):
                return f"{describe(dag_id, task_id, run)}, which has no DAG run"
            log.info(
                "%s is older than the job, so it counts as met", describe(dag_id, task_id, run)
            )
        return None

    def registered_blocker(self, dag_id: str, task_id: str, runs: Sequence[Run]) -> str | None:
        """The same, but a run that Airflow does not have holds nothing back."""
        dates = [time for run in runs for time in run.schedule.logical_dates(run)]

        # In this order, a run that appears in between is seen as unfinished.
        if self.count(dag_id, task_id, dates, ["success"]) >= self.count(dag_id, task_id, dates):
            return None
        if len(runs) == 1:
            return f"{describe(dag_id, task_id, runs[0])}, which has not succeeded"

        half = len(runs) // 2
        blocker = self.registered_blocker(dag_id, task_id, runs[half:])
        return blocker or self.registered_blocker(dag_id, task_id, runs[:half])

    def count(
        self, dag_id: str, task_id: str, dates: Sequence[int], states: list[str] | None = None
    ) -> int:
        return sum(
            self.ti.get_ti_count(
                dag_id,
                task_ids=[task_id],
                logical_dates=[in_utc(time) for time in dates[start : start + DATES_AT_ONCE]],
                states=states,
            )
            for start in range(0, len(dates), DATES_AT_ONCE)
        )

    def _is_before_first_date(self, dag_id: str, run: Run) -> bool:
        first = self._first_date(dag_id)
        if first is not None:
            return run.schedule.place_of(run) < first

        # A DAG that has not run yet is taken to start on the same day as this one.
        own_first = self._first_date(self.ti.dag_id)
        zone = run.project.zone
        return run.day < (self.own_run.day if own_first is None else zone.day_at(own_first))

    def _first_date(self, dag_id: str) -> int | None:
        if dag_id not in self.first_dates:
            project = self.own_run.project
            first = project.since()
            if first is None and (text := Variable.get(first_date_key(dag_id), default=None)):
                first = project.parse_time(text)
            self.first_dates[dag_id] = first
        return self.first_dates[dag_id]


def describe(dag_id: str, task_id: str, run: Run) -> str:
    logical_date = run.project.zone.local(run.schedule.logical_dates(run)[0])
    return f"{task_id} of {dag_id} at {logical_date.isoformat()}"
