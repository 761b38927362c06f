"""The tasks of a coordinator: `wait` for its inputs, `start` in turn, its workflow, and `end`."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum
from typing import Any

from airflow.exceptions import AirflowSkipException
from airflow.sdk import Context

from pwc_airflow.deadlines import STARTED, ActionDeadline, Term
from pwc_airflow.history import History
from pwc_airflow.inputs import Condition, Input, Survey
from pwc_airflow.jobs import FOR_EVER, Gate, Wait
from pwc_airflow.needs import Need, first_blocker
from pwc_airflow.outputs import Output, remove_old_flags
from pwc_airflow.schedules import Nominal, Run
from pwc_airflow.times import instant
from pwc_airflow.workflow_tasks import LEFT, Layout
from pwc_airflow.workflows import Workflow

FINISHED = ["success", "failed", "skipped", "upstream_failed"]
READY = ["scheduled", "queued", "running", "up_for_reschedule", "up_for_retry"]

# If a task is queued again before the scheduler has heard that its last look ended, Airflow fails it.
TURN_SECONDS = 15


class Execution(Enum):
    FIFO = "FIFO"
    LIFO = "LIFO"
    LAST_ONLY = "LAST_ONLY"
    NONE = "NONE"


@dataclass(kw_only=True)
class Coordinator:
    name: str
    schedule: Nominal
    workflow: Workflow
    inputs: Sequence[Input] = ()
    logic: Condition | None = None
    needs: Sequence[Need] = ()
    kick_off: str | None = None
    outputs: Sequence[Output] = ()

    # Where the outputs are, if their URIs leave that out.
    name_node: str = ""

    # In minutes. None waits for ever.
    timeout: int | None = None

    # None is no limit.
    concurrency: int | None = None

    execution: Execution = Execution.FIFO
    time_limit: timedelta | None = None
    pool: str | None = None
    deadlines: Sequence[Term] = ()

    def add_tasks(self) -> None:
        """To the DAG of the enclosing `with`."""
        task = start = Start(task_id="start", coordinator=self)
        layout = Layout(self.name, self.schedule, self.time_limit, self.pool, self.remove_old_flags)
        layout.add(self.workflow, start)

        if self.inputs:
            task = task << WaitForInputs(task_id="wait", coordinator=self)
        if self.kick_off is not None:
            due = instant(self.kick_off)
            task.set_upstream(Wait(task_id="kick_off", schedule=self.schedule, until=lambda _: due))

        for term in self.deadlines:
            ActionDeadline(
                task_id=term.task_id, schedule=self.schedule, coordinator=self.name, term=term
            )

    def remove_old_flags(self, run: Run) -> None:
        remove_old_flags(run, self.outputs, self.inputs, self.name_node)

    def skip_if_late(self, run: Run, context: Context) -> None:
        if context["dag_run"].run_type != "scheduled":
            return

        if self.execution is Execution.NONE:
            is_late = time.time() > run.time + 60
        elif self.execution is Execution.LAST_ONLY:
            is_late = any(later.time <= time.time() for later in self.schedule.neighbours(run, 1))
        else:
            is_late = False

        if is_late:
            raise AirflowSkipException(f"its time has passed, under {self.execution.value}")


class WaitForInputs(Gate):
    def __init__(self, *, coordinator: Coordinator, **kwargs: Any) -> None:
        # As in Oozie, the whole minutes waited have to exceed a timeout other than 0.
        minutes = coordinator.timeout
        timeout = FOR_EVER if minutes is None else timedelta(minutes=minutes and minutes + 1)

        super().__init__(schedule=coordinator.schedule, timeout=timeout, **kwargs)
        self.coordinator = coordinator

    def blocker(self, run: Run, context: Context) -> str | None:
        coordinator = self.coordinator
        coordinator.skip_if_late(run, context)

        first_look = context["ti"].get_first_reschedule_date(context)
        waited = 0 if first_look is None else int(time.time() - first_look.timestamp()) // 60
        survey = Survey(run, coordinator.inputs, waited)

        if not (survey.satisfies(coordinator.logic) if coordinator.logic else survey.has_all()):
            return survey.missing[0] if survey.missing else "the `min` of its input logic"

        # After the flags, since a producer may write its flag and then fail.
        if blocker := first_blocker(run, coordinator.needs, History(run, context)):
            return blocker

        context["ti"].xcom_push("found_uris", survey.found)
        return None

    def run_id(self, run: Run) -> str:
        return f"{self.coordinator.name}@{run.number}"


class Start(Gate):
    """Lets so many workflows run at once. A limit on DAG runs would count those that wait, too."""

    def __init__(self, *, coordinator: Coordinator, **kwargs: Any) -> None:
        # One at a time, so that two do not take the same place.
        super().__init__(schedule=coordinator.schedule, max_active_tis_per_dag=1, **kwargs)
        self.poke_interval = TURN_SECONDS
        self.coordinator = coordinator

    def blocker(self, run: Run, context: Context) -> str | None:
        coordinator = self.coordinator
        coordinator.skip_if_late(run, context)
        ti = context["ti"]

        if coordinator.concurrency is not None:
            ended = ti.get_ti_count(ti.dag_id, task_ids=["end"], states=FINISHED)
            running = ti.get_ti_count(ti.dag_id, task_ids=["start"], states=FINISHED) - ended

            direction = 1 if coordinator.execution is Execution.LIFO else -1
            others = coordinator.schedule.neighbours(run, direction * self.dag.max_active_runs)
            dates = [other.schedule.logical_dates(other)[0] for other in others]
            ahead = History(run, context).count(ti.dag_id, "start", dates, READY)

            if running + ahead >= coordinator.concurrency:
                return f"its turn: {running} actions are running, and {ahead} are ahead of it"

        found = ti.xcom_pull(task_ids="wait", key="found_uris") if coordinator.inputs else None
        ti.xcom_push(LEFT, {"found_uris": found or {}})
        ti.xcom_push(STARTED, int(time.time()))
        return None

    def run_id(self, run: Run) -> str:
        return f"{self.coordinator.name}@{run.number}"
