"""The tasks that watch deadlines.

Airflow's own deadline alerts are for a whole DAG run, count from its logical date, and call code
that the triggerer can import. A deadline here is for some of its tasks, and needs no triggerer.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Literal

from airflow.exceptions import AirflowFailException, AirflowSkipException
from airflow.sdk import Context

from pwc_airflow.alerts import Alert, send_alert
from pwc_airflow.history import began_at, states_of
from pwc_airflow.jobs import DONE, FAILED, Job, Sensor, holdups_of, sleep_until
from pwc_airflow.processes import printable
from pwc_airflow.schedules import Run
from pwc_airflow.times import DAY

# The XCom with the instant at which an action's workflow began.
STARTED = "started"

MAX_LISTED = 10

States = Mapping[str, str]


class Watch(Sensor):
    """Succeeds once its runs have met their deadline, and fails if they miss it."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)

        # A teardown task has no say in the state of its DAG run.
        self.as_teardown(on_failure_fail_dagrun=False)

    def blocker(self, run: Run, context: Context) -> str | None:
        states = states_of(context["ti"], self.dag.task_ids)
        unmet = self.unmet(run, states)
        if not unmet:
            return None

        deadline = self.deadline_of(run, context)
        if deadline is None:
            return f"{unmet[0]} to start"
        if is_history(deadline, context):
            raise AirflowSkipException("the deadline had passed before this run began")

        when = run.project.zone.local(deadline).isoformat()
        if time.time() < deadline and not self.is_lost(states):
            return f"{unmet[0]}, until {when}"

        detail = f"These miss the deadline at {when}: {listed(unmet)}"
        cause = listed([str(each) for each in holdups_of(self.dag, self.watched(run), states)])
        self.tell(run, Alert("late", unmet, detail, cause, deadline), context)
        raise AirflowFailException(printable(f"{detail}. Cause: {cause}"))

    def tell(self, run: Run, alert: Alert, context: Context) -> None:
        send_alert(run, alert, context)

    def watched(self, run: Run) -> list[str]:
        """The ids of the tasks that have the deadline."""
        raise NotImplementedError

    def unmet(self, run: Run, states: States) -> list[str]:
        """The ids of the runs that have yet to meet it."""
        raise NotImplementedError

    def deadline_of(self, run: Run, context: Context) -> int | None:
        """None while that is not known."""
        raise NotImplementedError

    def is_lost(self, states: States) -> bool:
        """Whether the miss is told at once."""
        return False


def listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - MAX_LISTED} more" if len(items) > MAX_LISTED else ""
    return ", ".join(items[:MAX_LISTED]) + more


def is_history(deadline: int, context: Context) -> bool:
    """Nobody is told that a backfill, a rerun or a catch-up of long ago is late."""
    dag_run = context["dag_run"]
    is_asked_for = dag_run.run_type == "backfill" or getattr(dag_run, "clear_number", 0) > 0
    return deadline < began_at(context) - (0 if is_asked_for else DAY)


class Deadline(Watch):
    """The PBC jobs of a DAG that have to succeed by the same instant share one of these."""

    def __init__(
        self, *, due: Callable[[Run], int], within: timedelta, jobs: Sequence[Job], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.due = due
        self.within = within
        self.job_task_ids = [job.task_id for job in jobs]

    def blocker(self, run: Run, context: Context) -> str | None:
        if not self.watched(run):
            raise AirflowSkipException("none of its jobs has a run on this date")
        sleep_until(self.due(run), run)
        return super().blocker(run, context)

    def watched(self, run: Run) -> list[str]:
        tasks = self.dag.task_dict
        return [each for each in self.job_task_ids if tasks[each].schedule.runs_on(run.day)]

    def unmet(self, run: Run, states: States) -> list[str]:
        jobs = [(self.dag.task_dict[each], states[each]) for each in self.watched(run)]
        return [
            job.job_id(run)
            for job, state in jobs
            if state not in DONE and not job.is_discarded(state)
        ]

    def deadline_of(self, run: Run, context: Context) -> int:
        return self.due(run) + int(self.within.total_seconds())


@dataclass
class Term:
    """One deadline of a coordinator's actions."""

    task_id: str
    kind: Literal["start", "end", "duration"]

    # The instant by which an action has to start or succeed, or the seconds that it may take.
    limit: Callable[[Run], int]

    # These hear of a miss, besides the project's alerts.
    contacts: Sequence[str] = ()

    # Gives 1 for an action whose alerts `oozie.sla.disable.alerts` turns off.
    is_silent: Callable[[Run], int] = lambda _: 0


class ActionDeadline(Watch):
    def __init__(self, *, coordinator: str, term: Term, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.coordinator = coordinator
        self.term = term
        self.last_task = "start" if term.kind == "start" else "end"

    def tell(self, run: Run, alert: Alert, context: Context) -> None:
        if not self.term.is_silent(run):
            send_alert(run, replace(alert, contacts=self.term.contacts), context)

    def watched(self, run: Run) -> list[str]:
        return [self.last_task]

    def unmet(self, run: Run, states: States) -> list[str]:
        over = DONE + FAILED if self.term.kind == "duration" else DONE
        return [] if states[self.last_task] in over else [f"{self.coordinator}@{run.number}"]

    def deadline_of(self, run: Run, context: Context) -> int | None:
        if self.term.kind != "duration":
            return self.term.limit(run)

        started: int | None = context["ti"].xcom_pull(task_ids="start", key=STARTED)
        return None if started is None else started + self.term.limit(run)

    # As in Oozie. To wait on would keep the DAG run open, and the throttle counts those.
    def is_lost(self, states: States) -> bool:
        return states[self.last_task] in FAILED
