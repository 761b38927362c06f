"""The notifications of PBC jobs. They are sent as pwc-run sends them, with sendmail and curl."""

import json
import logging
import os
import re
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from email.message import EmailMessage
from html import escape

from pwc_airflow.processes import Failed, printable, tell
from pwc_airflow.project import Project
from pwc_airflow.schedules import Run
from pwc_airflow.secret_values import reveal

log = logging.getLogger("airflow.task.pwc")

Text = Callable[[Run], str]


@dataclass
class Result:
    job_id: str

    # `succeeded` or `failed`.
    state: str

    details: str = ""
    will_retry: bool = False


@dataclass(kw_only=True)
class Hook(ABC):
    on: Collection[str]

    # Whether it tells of an attempt that will be tried again.
    every_attempt: bool = False

    def fire(self, run: Run, result: Result) -> None:
        """A notification that cannot be sent does not fail the job."""
        if result.state in self.on and (self.every_attempt or not result.will_retry):
            try:
                self.send(run, result)
            except (Failed, ValueError) as error:
                log.warning("could not send a notification: %s", error)

    @abstractmethod
    def send(self, run: Run, result: Result) -> None: ...


@dataclass(kw_only=True)
class MailHook(Hook):
    to: Callable[[Run], Sequence[str]]

    def send(self, run: Run, result: Result) -> None:
        headline = printable(f"{result.job_id} {result.state}")
        text = f"{headline} on {socket.gethostname()}.\n{result.details}"
        send_text(run.project, self.to(run), headline, text)


@dataclass(kw_only=True)
class PostHook(Hook):
    callback_url: Text

    def send(self, run: Run, result: Result) -> None:
        body = {"job_id": result.job_id, "state": result.state.upper()}
        post(run.project, self.callback_url(run), body)


@dataclass(kw_only=True)
class SlackHook(Hook):
    # The name of a key, and no secret: the address is in the worker's environment.
    api_key: Text

    channel: Text
    username: Text

    def send(self, run: Run, result: Result) -> None:
        url = reveal(slack_variable(self.api_key(run)))

        job_id = escape(result.job_id, quote=False)
        body = {
            "channel": self.channel(run),
            "username": self.username(run),
            "icon_emoji": ":white_check_mark:" if result.state == "succeeded" else ":x:",
            "text": f"{job_id} {result.state.upper()} on {socket.gethostname()}",
        }
        post(run.project, url, body)


def slack_variable(api_key: str) -> str:
    return "PWC_SLACK_URL_" + re.sub(rb"\W", b"_", api_key.encode()).decode().upper()


def send_text(project: Project, recipients: Sequence[str], subject: str, text: str) -> None:
    message = EmailMessage()
    message["To"] = ", ".join(recipients)
    message["Subject"] = " ".join(subject.splitlines())
    message.set_content(text)
    send_mail(project, message, recipients)


def send_mail(project: Project, message: EmailMessage, recipients: Sequence[str]) -> None:
    """The recipients are arguments, so no header can add one."""
    if sender := os.environ.get("PWC_MAIL_FROM"):
        message["From"] = sender
    message["Auto-Submitted"] = "auto-generated"

    text = message.as_bytes().decode("utf-8", "surrogateescape")
    tell([*project.program("sendmail"), "-i", "--", *recipients], text)


def post(project: Project, url: str, body: Mapping[str, object]) -> None:
    """The address may be a secret, so it goes through the input and shows in no process list."""
    options = "--silent --show-error --fail --globoff --proto =http,https --max-time 15 --retry 2"
    words = [*options.split(), "--header", "Content-Type: application/json"]
    words += ["--output", os.devnull, "--write-out", "%{http_code}", "--config", "-"]

    # curl reads the escapes that JSON has for quotes, backslashes and line ends.
    quoted = [json.dumps(text, ensure_ascii=False) for text in (url, json.dumps(body))]
    status = tell([*project.program("curl"), *words], "url = {}\ndata-raw = {}\n".format(*quoted))

    # A redirect is no failure to curl. It is not followed, since it often leads to a login page,
    # which would take the post and drop it.
    if status.startswith("3"):
        raise Failed(f"the server answered with the redirect {status}")
