"""The project's alerts. The task that sees an event sends it, once."""

import hashlib
import json
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from html import escape
from typing import Any, Literal

from airflow.sdk import Context, Variable

from pwc_airflow.el import EvaluationError
from pwc_airflow.history import began_at
from pwc_airflow.hooks import post, send_text
from pwc_airflow.processes import Failed, printable, tell
from pwc_airflow.schedules import Run
from pwc_airflow.secret_values import redact
from pwc_airflow.times import DAY, date, in_utc

log = logging.getLogger("airflow.task.pwc")

PREDICATES = {"failed": "failed", "timedout": "timed out", "late": "is late"}


@dataclass
class Alert:
    event: Literal["failed", "timedout", "late"]

    # The alert is named for the first.
    run_ids: Sequence[str]

    detail: str
    cause: str | None = None
    deadline: int | None = None

    # These get the mail too.
    contacts: Sequence[str] = ()


def send_alert(run: Run, alert: Alert, context: Context) -> None:
    settings = run.project.alerts
    to = list(dict.fromkeys([*settings.mail, *alert.contacts]))
    if not (settings.command or to or settings.webhook):
        return
    if alert.event != "late" and is_repeat_in_backfill(run, context):
        log.info("No alert is sent, since this job's backfill has had one today.")
        return

    revealing = replace(run, reveals_secrets=True)
    members = members_of(run, alert, context["ti"].log_url)
    text = text_of(members)

    if settings.command is not None:
        with logging_failure("its command"):
            tell(settings.command(revealing), json.dumps(members) + "\n")

    if to:
        with logging_failure("mail"):
            send_text(run.project, to, members["summary"], text)

    if settings.webhook is not None:
        # Chat services show the member `text`, and read markup in it.
        body = members | {"text": escape(text, quote=False)}
        with logging_failure("its webhook"):
            post(run.project, settings.webhook(revealing), body)


@contextmanager
def logging_failure(way: str) -> Iterator[None]:
    """One way that fails stops neither the others nor the task."""
    try:
        yield
    except (Failed, EvaluationError, ValueError) as error:
        log.error("could not send the alert by %s: %s", way, printable(redact(str(error))))


def is_repeat_in_backfill(run: Run, context: Context) -> bool:
    """A job's runs that began over a day after they were due share one alert a day."""
    if began_at(context) <= run.schedule.due_time(run) + DAY:
        return False

    # The two ids may fill a key by themselves.
    ti = context["ti"]
    task = hashlib.sha256(f"{ti.dag_id} {ti.task_id}".encode()).hexdigest()[:16]
    key = f"pwc.alerted.{run.project.name}.{task}"

    today = date(run.project.zone.day_at(int(time.time())))
    if Variable.get(key, default=None) == today:
        return True
    Variable.set(key, today, description=f"When an old run of {ti.task_id} last sent an alert.")
    return False


def members_of(run: Run, alert: Alert, log_url: str) -> dict[str, Any]:
    """They have the names and meanings of those that pwc-run sends, but for `log`."""
    runs = [printable(each) for each in alert.run_ids]
    summary = f"[{run.project.name}] {runs[0]} {PREDICATES[alert.event]}"
    if len(runs) > 1:
        summary += f", with {len(runs) - 1} more"

    return {
        "event": alert.event,
        "id": runs[0],
        "project": run.project.name,
        "time": utc_text(int(time.time())),
        "summary": summary,
        "date": date(run.day),
        "deadline": None if alert.deadline is None else utc_text(alert.deadline),
        "detail": printable(redact(alert.detail)),
        "cause_detail": alert.cause,
        "runs": runs,
        "run_count": len(runs),
        "log": log_url,
    }


def text_of(members: dict[str, Any]) -> str:
    cause = [f"Cause: {members['cause_detail']}"] if members["cause_detail"] else []
    lines = [members["summary"], "", members["detail"], *cause, f"Log: {members['log']}"]
    return "\n".join(lines) + "\n"


def utc_text(instant: int) -> str:
    return in_utc(instant).strftime("%Y-%m-%dT%H:%M:%SZ")
