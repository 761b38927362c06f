"""The tasks of PBC jobs."""

import dataclasses
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

from airflow.exceptions import (
    AirflowException,
    AirflowFailException,
    AirflowRescheduleException,
    AirflowSensorTimeout,
    AirflowSkipException,
    AirflowTaskTimeout,
)
from airflow.sdk import DAG, BaseOperator, BaseSensorOperator, Context

from pwc_airflow.alerts import Alert, send_alert
from pwc_airflow.data import Unanswered
from pwc_airflow.el import EvaluationError
from pwc_airflow.history import History, began_at, begin_run, current_run, states_of
from pwc_airflow.hooks import Hook, Result, Text
from pwc_airflow.makers import Makers
from pwc_airflow.needs import Need, first_blocker
from pwc_airflow.processes import Failed, Runner, environment_of, printable
from pwc_airflow.project import poll_seconds
from pwc_airflow.schedules import Run, Schedule
from pwc_airflow.times import Days, in_utc

log = logging.getLogger("airflow.task.pwc")

T = TypeVar("T")

FOR_EVER = timedelta(days=36500)
SENSOR_RETRIES = 5

DONE = ("success", "skipped")
FAILED = ("failed", "upstream_failed")


def by_day(*variants: tuple[Days, Callable[[Run], T]]) -> Callable[[Run], T]:
    """For a job that differs from day to day."""
    return lambda run: next(variant(run) for days, variant in variants if run.day in days)


class Job(BaseOperator):
    """Runs commands in order, each under `/bin/sh -c`, until one fails."""

    template_fields = ("rendered_commands",)

    def __init__(
        self,
        *,
        schedule: Schedule,
        job_id: Text,
        commands: Callable[[Run], Sequence[str]],
        skip_on_fail: bool = False,
        discard_on_fail: bool = False,
        hooks: Sequence[Hook] = (),
        retries: int = 0,
        **kwargs: Any,
    ) -> None:
        # Airflow calls this after the last attempt, also where the worker was lost.
        if not discard_on_fail:
            kwargs["on_failure_callback"] = alert_of_failure

        super().__init__(retries=retries, weight_rule="absolute", **kwargs)
        self.schedule = schedule
        self.job_id = job_id
        self.commands = commands
        self.skip_on_fail = skip_on_fail
        self.discard_on_fail = discard_on_fail
        self.hooks = hooks
        self.rendered_commands: list[str] = []
        self.runner: Runner | None = None

    def render_template_fields(self, context: Context, jinja_env: Any = None) -> None:
        """Fills in the page of rendered templates. Jinja never sees a command."""
        try:
            run = current_run(self.schedule, context)
        except (AirflowSkipException, AirflowFailException):
            return
        self.rendered_commands = [printable(command) for command in self.commands(run)]

    def execute(self, context: Context) -> None:
        run = begin_run(self.schedule, context)
        Makers(run.project, self).record(context)

        ti = context["ti"]
        runner = self.runner = Runner(environment_of(run, self.job_id(run), ti.try_number))
        result = Result(self.job_id(run), "succeeded")
        revealing = dataclasses.replace(run, reveals_secrets=True)

        for command, script in zip(self.commands(run), self.commands(revealing), strict=True):
            self.log.info("$ %s", printable(command))
            try:
                runner.run_script(script, holds_secret=script != command)
            except (Failed, AirflowTaskTimeout) as error:
                reason = str(error) if isinstance(error, Failed) else "ran past its time limit"
                lines = [f"$ {printable(command)}", *runner.last_lines, "", f"It {reason}."]

                result.state = "failed"
                result.details = "\n".join([f"Log: {ti.log_url}", "", *lines])
                result.will_retry = ti.try_number <= ti.max_tries
                self.log.error("It %s.", reason)
                break

        for hook in self.hooks:
            try:
                hook.fire(revealing, result)
            except EvaluationError as error:
                self.log.warning("could not send a notification: %s", error)

        if result.state == "failed" and (result.will_retry or not self.skip_on_fail):
            raise AirflowException(printable(f"{result.job_id} {reason}"))

    def is_discarded(self, state: str | None) -> bool:
        """Airflow has no such state, so the task has failed. But that is no news."""
        return self.discard_on_fail and state == "failed"

    def on_kill(self) -> None:
        if self.runner is not None:
            self.runner.stop()


def alert_of_failure(context: Context) -> None:
    job = context["task"]
    run = current_run(job.schedule, context)
    detail = str(context.get("exception") or "Its task failed.")
    send_alert(run, Alert("failed", [job.job_id(run)], detail), context)


def sleep_until(instant: int, run: Run) -> None:
    """Ends this look of a sensor if the instant is still to come, and has the next one then."""
    if instant > time.time():
        log.info("Waits until %s", run.project.zone.local(instant).isoformat())
        raise AirflowRescheduleException(in_utc(instant))


class Sensor(BaseSensorOperator):
    """Holds no worker slot between two looks, and by default never gives up."""

    def __init__(self, *, schedule: Schedule, timeout: timedelta = FOR_EVER, **kwargs: Any) -> None:
        super().__init__(
            mode="reschedule",
            poke_interval=poll_seconds(),
            timeout=timeout,
            # One look of thousands may lose its worker. A timeout is not retried.
            retries=SENSOR_RETRIES,
            retry_delay=timedelta(seconds=poll_seconds()),
            weight_rule="absolute",
            **kwargs,
        )
        self.schedule = schedule

    def poke(self, context: Context) -> bool:
        try:
            blocker = self.blocker(begin_run(self.schedule, context), context)
        except Unanswered as trouble:
            # Only data that is known to be missing runs out a timeout.
            self.log.warning("%s", printable(str(trouble)))
            raise AirflowRescheduleException(in_utc(int(time.time() + poll_seconds()))) from None

        if blocker is not None:
            self.log.info("Waits for %s", printable(blocker))
        return blocker is None

    def blocker(self, run: Run, context: Context) -> str | None:
        """What the task still waits for, in words."""
        raise NotImplementedError


class Gate(Sensor):
    """A sensor that a run has to pass. If it gives up, the run does."""

    def execute(self, context: Context) -> Any:
        try:
            return super().execute(context)
        except (AirflowRescheduleException, AirflowSkipException):
            raise
        except Exception as error:
            ti = context["ti"]
            is_final = isinstance(error, AirflowSensorTimeout | AirflowFailException)

            if (is_final or ti.try_number > ti.max_tries) and not self.is_cause_told(context):
                run = current_run(self.schedule, context)
                alert = Alert("failed", [self.run_id(run)], str(error))
                if isinstance(error, AirflowSensorTimeout):
                    alert.event = "timedout"
                send_alert(run, alert, context)
            raise

    def run_id(self, run: Run) -> str:
        raise NotImplementedError

    def is_cause_told(self, context: Context) -> bool:
        return False


class Wait(Gate):
    """Waits until an instant, and then for needs."""

    def __init__(
        self,
        *,
        until: Callable[[Run], int] | None = None,
        needs: Sequence[Need] = (),
        limit: timedelta | None = None,
        edges: Sequence[str] = (),
        **kwargs: Any,
    ) -> None:
        """No edge times out, so with a limit this also waits for the tasks of the job's edges."""
        super().__init__(**kwargs)
        self.until = until
        self.needs = needs
        self.limit = limit
        self.edges = edges

    def blocker(self, run: Run, context: Context) -> str | None:
        due = 0 if self.until is None else self.until(run)
        sleep_until(due, run)

        holdups = self.holdups(context)
        if holdups:
            blocker: str | None = ", ".join(map(str, holdups))
        else:
            blocker = first_blocker(run, self.needs, History(run, context))

        if self.limit is None or blocker is None:
            return blocker

        waited = timedelta(seconds=time.time() - max(due, began_at(context)))
        if waited >= self.limit and all(each.is_stuck() for each in holdups):
            raise AirflowSensorTimeout(printable(f"It gave up waiting for {blocker}"))
        return blocker

    def holdups(self, context: Context) -> "list[Holdup]":
        if not self.edges:
            return []
        return holdups_of(self.dag, self.edges, states_of(context["ti"], self.dag.task_ids))

    def run_id(self, run: Run) -> str:
        job: Job = self.dag.task_dict[self.task_id.removesuffix(".wait")]
        return job.job_id(run)

    def is_cause_told(self, context: Context) -> bool:
        holdups = self.holdups(context)
        return any(each.state in FAILED and not each.is_discarded() for each in holdups)


class Hold(Sensor):
    """Holds a job back whose source says `suspend`."""

    def blocker(self, run: Run, context: Context) -> str | None:
        self.poke_interval = timedelta(days=1).total_seconds()
        return "someone to mark this task as a success, since the job is suspended"


class Holdup(NamedTuple):
    """An unfinished task that waits for no other task of its DAG."""

    task: BaseOperator
    state: str | None

    def __str__(self) -> str:
        return f"the task {self.task.task_id} ({self.state or 'not yet scheduled'})"

    def is_discarded(self) -> bool:
        return isinstance(self.task, Job) and self.task.is_discarded(self.state)

    def is_stuck(self) -> bool:
        """Otherwise it is on its way, or only waits for its time."""
        has_needs = isinstance(self.task, Wait) and bool(self.task.needs)
        return self.state in FAILED or isinstance(self.task, Hold) or has_needs


def holdups_of(dag: DAG, task_ids: Iterable[str], states: Mapping[str, str]) -> list[Holdup]:
    """They are among these tasks, or before them."""
    unfinished = {task_id for task_id, state in states.items() if state not in DONE}
    seen = unfinished.intersection(task_ids)
    left, found = list(seen), []

    while left:
        task = dag.task_dict[left.pop()]
        sensed = task.edges if isinstance(task, Wait) else ()
        upstream = unfinished.intersection([*task.upstream_task_ids, *sensed])
        if not upstream:
            found.append(Holdup(task, states[task.task_id]))

        left += upstream - seen
        seen |= upstream
    return sorted(found, key=str)
