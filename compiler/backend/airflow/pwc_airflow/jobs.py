"""The tasks of PBC jobs."""

import dataclasses
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, TypeVar

from airflow.exceptions import (
    AirflowException,
    AirflowFailException,
    AirflowRescheduleException,
    AirflowSkipException,
    AirflowTaskTimeout,
)
from airflow.sdk import BaseOperator, BaseSensorOperator, Context

from pwc_airflow.data import Unanswered
from pwc_airflow.el import EvaluationError
from pwc_airflow.history import History, begin_run, current_run
from pwc_airflow.hooks import Hook, Result, Text
from pwc_airflow.makers import Makers
from pwc_airflow.needs import Need, first_blocker
from pwc_airflow.processes import Failed, Runner, environment_of, printable
from pwc_airflow.project import poll_seconds
from pwc_airflow.schedules import Run, Schedule
from pwc_airflow.times import Days, in_utc

T = TypeVar("T")

FOR_EVER = timedelta(days=36500)
SENSOR_RETRIES = 5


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
        hooks: Sequence[Hook] = (),
        retries: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(retries=retries, weight_rule="absolute", **kwargs)
        self.schedule = schedule
        self.job_id = job_id
        self.commands = commands
        self.skip_on_fail = skip_on_fail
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

    def on_kill(self) -> None:
        if self.runner is not None:
            self.runner.stop()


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


class Wait(Sensor):
    """Waits until an instant, and then for needs."""

    def __init__(
        self,
        *,
        until: Callable[[Run], int] | None = None,
        needs: Sequence[Need] = (),
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.until = until
        self.needs = needs

    def blocker(self, run: Run, context: Context) -> str | None:
        if self.until is not None and (due := self.until(run)) > time.time():
            self.log.info("Waits until %s", run.project.zone.local(due).isoformat())
            raise AirflowRescheduleException(in_utc(due))
        return first_blocker(run, self.needs, History(run, context))


class Hold(Sensor):
    """Holds a job back whose source says `suspend`."""

    def blocker(self, run: Run, context: Context) -> str | None:
        self.poke_interval = timedelta(days=1).total_seconds()
        return "someone to mark this task as a success, since the job is suspended"
