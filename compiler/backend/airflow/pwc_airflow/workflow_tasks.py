"""A task for each node of a workflow, and an edge for each transition.

No trigger rule says "after this one's ok, or that one's error". So a task with several upstream
tasks starts when they are all done, and skips itself unless one of them led to it. The workflow's
facts travel the same way, as XComs.
"""

import copy
import hashlib
import logging
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from airflow.exceptions import (
    AirflowException,
    AirflowFailException,
    AirflowSkipException,
    AirflowTaskTimeout,
)
from airflow.sdk import BaseOperator, Context, Label, TriggerRule

from pwc_airflow.alerts import Alert, send_alert
from pwc_airflow.data import Unanswered
from pwc_airflow.el import EvaluationError
from pwc_airflow.error_codes import (
    LAUNCHER_ERROR,
    StepError,
    code_of,
    external_status_of,
    message_of,
)
from pwc_airflow.files import FileOperation
from pwc_airflow.history import current_run, states_of
from pwc_airflow.joins import Branch, position_past
from pwc_airflow.makers import Makers
from pwc_airflow.processes import Failed, Runner, environment_of, printable
from pwc_airflow.schedules import Run, Schedule
from pwc_airflow.secret_values import sealed, unsealed
from pwc_airflow.workflows import (
    Action,
    Decision,
    End,
    Fork,
    Join,
    Kill,
    Node,
    Workflow,
    transitions_of,
)

log = logging.getLogger("airflow.task.pwc")

Facts = dict[str, Any]

# The keys of the facts as a task found them, which serve if its worker is lost, and as it left them.
ENTERED = "entered"
LEFT = "left"


@dataclass
class Layout:
    coordinator: str
    schedule: Schedule
    time_limit: timedelta | None
    pool: str | None = None

    # Is called before the first node of a run that has been cleared.
    on_rerun: Callable[[Run], None] = lambda _: None

    def add(self, workflow: Workflow, entry: BaseOperator, path: str = "") -> "EndTask":
        """Adds the tasks of a workflow after `entry`, and gives the last."""
        caller = entry.node if isinstance(entry, NodeTask) else None
        end = EndTask(task_id="end" + path, layout=self, node=caller, entry=entry.task_id)

        tasks: dict[str, NodeTask] = {}
        for node in workflow:
            task_id = f"workflow{path}.{node.name}"
            is_end = isinstance(node, End)
            tasks[node.name] = end if is_end else NodeTask(task_id=task_id, layout=self, node=node)

        end.names = {node.name for node in workflow if isinstance(node, End)}
        tasks[workflow[0].name].follow(entry, None, "")
        tasks[workflow[0].name].begins = path

        for node in workflow:
            task = tasks[node.name]
            if isinstance(node, Action) and node.calls is not None:
                task = self.add(node.calls.workflow, task, f"{path}.{node.name}")
            if isinstance(node, Kill):
                task.set_downstream(end)
                end.kills.append(task.task_id)
            for target, label in transitions_of(node):
                tasks[target].follow(task, node, label)

        end.trigger_rule = TriggerRule.ALL_DONE
        return end


class NodeTask(BaseOperator):
    def __init__(self, *, layout: Layout, node: Node | None, **kwargs: Any) -> None:
        kwargs["retries"] = 0
        if isinstance(node, Action) and node.calls is None and not node.is_only_on_files():
            kwargs["retries"] = node.retries
            kwargs["retry_delay"] = timedelta(seconds=node.retry_seconds)
            kwargs["retry_exponential_backoff"] = node.backs_off

        # The other nodes only steer, and take no place in a pool.
        if isinstance(node, Action) and node.calls is None:
            kwargs["pool"] = layout.pool

        super().__init__(execution_timeout=layout.time_limit, weight_rule="absolute", **kwargs)
        self.layout = layout
        self.node = node
        self.names = {node.name} if node else set()
        self.runner: Runner | None = None

        # For the first node of a workflow, the path of its callers.
        self.begins: str | None = None

        # By task id, the nodes that lead here. None is the workflow's entry.
        self.sources: dict[str, Node | None] = {}

    def follow(self, task: BaseOperator, source: Node | None, label: str) -> None:
        if self.sources:
            self.trigger_rule = TriggerRule.ALL_DONE
        elif label == "error":
            self.trigger_rule = TriggerRule.ONE_FAILED

        if task.task_id in self.sources:
            label = "ok, error" if label == "error" else label
        self.sources[task.task_id] = source
        self.set_upstream(task, Label(label) if label else None)

    def execute(self, context: Context) -> None:
        run = current_run(self.layout.schedule, context)
        ti = context["ti"]

        arrivals = self.arrivals(ti)
        if not arrivals:
            raise AirflowSkipException("the workflow did not come this way")

        run.facts = merged(arrivals)
        if isinstance(self.node, Join):
            position = position_past(self.node.name, [each.get("forks", []) for each in arrivals])
            if position is None:
                raise AirflowSkipException("a path of the fork did not come here")
            run.facts["forks"] = [list(branch) for branch in position]

        # To clear the first node is to run the workflow again, and to clear a later one resumes it.
        clears = getattr(context["dag_run"], "clear_number", 0)
        if self.begins is not None:
            run.facts |= {"id": self.new_workflow_id(run, ti, clears), "first_clear": clears}
        run.facts["reruns"] = clears - run.facts.get("first_clear", 0)
        ti.xcom_push(ENTERED, sealed(run.facts))

        try:
            if self.begins == "" and clears > 0:
                self.begin_rerun(run)
            self.act(run, ti)
        except (EvaluationError, AirflowTaskTimeout) as error:
            # These end the workflow, and take no transition.
            run.facts["is_over"] = True
            raise AirflowFailException(str(error) or "ran past its time limit") from None
        except (Failed, Unanswered, OSError) as error:
            run.facts["failure"] = printable(str(error))
            run.facts["code"] = code_of(getattr(self.node, "kind", ""), error)
            raise AirflowException(run.facts["failure"]) from None
        finally:
            ti.xcom_push(LEFT, sealed(run.facts))

    def new_workflow_id(self, run: Run, ti: Any, clears: int) -> str:
        """It is fit for the name of a folder or a table, and a retry of this task keeps it."""
        name = f"{self.layout.coordinator}@{run.number}{self.begins}/"
        origin = repr((ti.dag_id, ti.run_id, self.begins, clears, run.actual_time))

        plain = re.sub("[^A-Za-z0-9]+", "-", name[-60:]).lstrip("-")
        return plain + hashlib.sha256(origin.encode()).hexdigest()[:16]

    def begin_rerun(self, run: Run) -> None:
        """The first node has not run, so a failure here must not take its error transition."""
        try:
            self.layout.on_rerun(run)
        except (Failed, Unanswered, OSError, AirflowFailException) as error:
            run.facts["is_over"] = True
            raise AirflowFailException(printable(f"cannot remove a done-flag: {error}")) from None

    def act(self, run: Run, ti: Any) -> None:
        node = self.node
        match node:
            case Action():
                job_id = f"{self.layout.coordinator}@{run.number}"
                self.runner = Runner(environment_of(run, job_id, ti.try_number))
                perform(node, run, self.runner)

                if node.calls is not None:
                    run.facts["callee_arguments"] = node.calls.arguments(run)

            case Decision():
                revealing = replace(run, reveals_secrets=True)
                taken = (target for holds, target in node.cases if holds(revealing) == "true")
                run.facts["case"] = next(taken, node.otherwise)

            case Kill():
                raise Failed(f"ended at the kill node {node.name}: {node.message(run)}")

    def arrivals(self, ti: Any) -> list[Facts]:
        """The facts of each path that has come here."""
        found = []
        for task_id, state in states_of(ti, list(self.sources)).items():
            source = self.sources[task_id]
            if state != "success" and not (state == "failed" and isinstance(source, Action)):
                continue

            facts = facts_of(ti, task_id)
            if source is None:
                arguments = facts.get("callee_arguments", {})
                found.append({"found_uris": facts.get("found_uris", {}), "arguments": arguments})
                continue

            targets = leave(source, facts, state == "success")
            if isinstance(source, Fork):
                found += [
                    on_branch(facts, Branch(source.name, source.join, len(targets), number))
                    for number, target in enumerate(targets)
                    if target in self.names
                ]
            elif self.names & set(targets):
                found.append(facts)
        return found

    def on_kill(self) -> None:
        if self.runner is not None:
            self.runner.stop()


class EndTask(NodeTask):
    """Succeeds if the workflow has reached its end. After a sub-workflow, it is the caller."""

    def __init__(self, *, entry: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.entry = entry
        self.kills: list[str] = []

    def execute(self, context: Context) -> None:
        ti = context["ti"]
        state = states_of(ti, [self.entry])[self.entry]
        if state == "skipped" or (self.node is not None and state == "upstream_failed"):
            raise AirflowSkipException("the workflow did not start")
        if self.node is None:
            Makers(self.layout.schedule.project, self).record(context)

        facts = facts_of(ti, self.entry)
        is_killed = "failed" in states_of(ti, self.kills).values()
        has_ended = not is_killed and bool(self.arrivals(ti))

        if not has_ended and "failure" not in facts:
            calls = self.node.calls if isinstance(self.node, Action) else None
            is_too_deep = calls is not None and calls.is_too_deep

            facts["failure"] = "the workflow did not reach its end"
            facts["code"] = "SUBWF001" if is_too_deep else ""
            facts["status"] = "ERROR" if is_too_deep else "KILLED" if is_killed else "FAILED"

        ti.xcom_push(LEFT, sealed(facts))
        if has_ended:
            return

        # An action that never started has had its alert from the task that gave up.
        if self.node is None and state == "success":
            self.alert_of_failure(context)
        raise AirflowFailException(facts["failure"])

    def alert_of_failure(self, context: Context) -> None:
        run = current_run(self.layout.schedule, context)
        nodes = [each for each in self.dag.task_ids if each.startswith("workflow.")]
        states = states_of(context["ti"], nodes)
        failed = ", ".join(each for each in nodes if states[each] == "failed")

        run_id = f"{self.layout.coordinator}@{run.number}"
        send_alert(run, Alert("failed", [run_id], f"These tasks failed: {failed}"), context)


def perform(action: Action, run: Run, runner: Runner) -> None:
    """An `fs` action retries here, from the command that failed.

    From its start, it could delete what it has just moved.
    """
    retries = action.retries if action.is_only_on_files() else 0
    left = list(action.operations)

    for retry in range(retries + 1):
        try:
            while left:
                if data := left[0].perform(run, runner):
                    run.facts.setdefault("data", {})[action.name] = data
                left.pop(0)
        except (Failed, OSError) as error:
            # Oozie's launcher does a `<prepare>`, and has one code for all that goes wrong in it.
            if isinstance(left[0], FileOperation) and not action.is_only_on_files():
                raise StepError(LAUNCHER_ERROR, str(error)) from None
            if retry == retries:
                raise
            log.warning("will try again: %s", printable(str(error)))
            time.sleep(action.retry_seconds * (2**retry if action.backs_off else 1))


def facts_of(ti: Any, task_id: str) -> Facts:
    left = ti.xcom_pull(task_ids=task_id, key=LEFT)
    facts: Facts = unsealed(left or ti.xcom_pull(task_ids=task_id, key=ENTERED) or {})
    return facts


def leave(node: Node, facts: Facts, has_succeeded: bool) -> list[str]:
    """Where a node that is done leads, which is noted in the facts."""
    failure = facts.pop("failure", "its task failed")
    code = facts.pop("code", LAUNCHER_ERROR)
    status = facts.pop("status", None)
    case = facts.pop("case", None)
    if facts.pop("is_over", False) and not has_succeeded:
        return []

    if isinstance(node, Action):
        targets = [node.ok if has_succeeded else node.error]
    elif isinstance(node, Decision):
        targets = [case or node.otherwise]
    else:
        targets = [target for target, _ in transitions_of(node)]

    if isinstance(node, Action):
        status = status or external_status_of(node.kind, has_succeeded)
    elif isinstance(node, Decision):
        status = targets[0]
    if status is not None:
        facts.setdefault("statuses", {})[node.name] = status

    if isinstance(node, Action) and not has_succeeded:
        message = message_of(node.kind, code, failure)
        facts.setdefault("failures", {})[node.name] = {"code": code, "message": message}
        facts["last_error_node"] = node.name

    facts.setdefault("transitions", {})[node.name] = "*" if isinstance(node, Fork) else targets[0]
    return targets


def on_branch(facts: Facts, branch: Branch) -> Facts:
    return copy.deepcopy(facts) | {"forks": [*facts.get("forks", []), list(branch)]}


def merged(arrivals: list[Facts]) -> Facts:
    """Paths share no node after their fork, so what they have learnt adds up."""
    facts: Facts = {}
    for arrival in arrivals:
        for key, value in arrival.items():
            facts[key] = facts.get(key, {}) | value if isinstance(value, dict) else value
    return facts
