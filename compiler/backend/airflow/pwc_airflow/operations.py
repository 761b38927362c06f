"""What an action of a workflow does, besides its work on files."""

import dataclasses
import logging
import os
import re
import shlex
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from email.message import EmailMessage
from pathlib import Path
from typing import Literal, Protocol

from pwc_airflow.error_codes import StepError
from pwc_airflow.files import fetch
from pwc_airflow.hooks import Text, send_mail
from pwc_airflow.processes import Failed, Runner, printable, to_bytes
from pwc_airflow.schedules import Run
from pwc_airflow.secret_values import redact
from pwc_airflow.work_files import WorkFile

log = logging.getLogger("airflow.task.pwc")

Texts = Callable[[Run], Sequence[str]]

# A program's file of this name completes its folder. It runs with the host's own environment.
PREPARATION_SCRIPT = "pwc-prepare.sh"


class Operation(Protocol):
    def perform(self, run: Run, runner: Runner) -> dict[str, str] | None:
        """Gives the action's data, if it has any. Raises Failed or OSError."""


@dataclass(kw_only=True)
class Program:
    """It runs in a new folder of its own, which comes first on its PATH."""

    words: Texts

    # NAME=VALUE.
    environment: Texts = lambda _: ()

    files: Sequence[WorkFile] = ()

    # Where the Java properties are that become the action's data.
    captures: Literal["stdout", "output.properties"] | None = None

    def perform(self, run: Run, runner: Runner) -> dict[str, str] | None:
        log.info("$ %s", printable(redact(shlex.join(self.words(run)))))
        run = dataclasses.replace(run, reveals_secrets=True)

        with tempfile.TemporaryDirectory(prefix="pwc-") as folder, tempfile.TemporaryFile() as out:
            try:
                for file in self.files:
                    file.lay(run, Path(folder))
            except (Failed, OSError) as error:
                raise StepError("JA008", str(error)) from None

            if Path(folder, PREPARATION_SCRIPT).exists():
                try:
                    runner.run(["/bin/sh", PREPARATION_SCRIPT], folder)
                except Failed:
                    raise StepError("JA018", "could not prepare its folder") from None

            words = list(self.words(run))
            for file in self.files:
                if file.kind == "input":
                    words[:0] = ["/bin/sh", "-c", 'exec "$@" < "$0"', file.name(run)]

            environment = {"PATH": ".:" + os.environ.get("PATH", "/usr/bin:/bin")}
            for entry in self.environment(run):
                # This name for the folder would no longer hold once the program left it.
                name, _, value = entry.replace("/proc/self/cwd", folder).partition("=")
                environment[name] = value

            runner.run(words, folder, environment, out if self.captures == "stdout" else None)

            for file in self.files:
                file.collect(run, Path(folder))

            out.seek(0)
            written = Path(folder, "output.properties")
            is_written = self.captures == "output.properties" and written.exists()
            captured = written.read_bytes() if is_written else out.read()
            return read_properties(captured.decode("utf-8", "replace"))


@dataclass(kw_only=True)
class Mail:
    """Addresses, and the URIs of attachments, have commas between them."""

    to: Text
    cc: Text
    bcc: Text
    subject: Text
    body: Text
    content_type: Text
    attachments: Text

    def perform(self, run: Run, runner: Runner) -> None:
        to, cc, bcc = (listed(field(run)) for field in (self.to, self.cc, self.bcc))
        if not to:
            raise StepError("EM001", "its mail has no address in `<to>`")

        content_type = self.content_type(run).strip() or "text/plain"
        kind, _, subtype = content_type.split(";")[0].partition("/")

        try:
            message = EmailMessage()
            message["To"] = ", ".join(to)
            if cc:
                message["Cc"] = ", ".join(cc)
            message["Subject"] = " ".join(printable(self.subject(run).strip()).splitlines())
            message.set_content(
                to_bytes(self.body(run).strip()), kind, subtype.strip(), params={"charset": "UTF-8"}
            )
        except ValueError as error:
            raise StepError("EM004", f"cannot write the mail: {error}") from None

        try:
            for uri in listed(self.attachments(run)):
                with tempfile.TemporaryDirectory(prefix="pwc-") as folder:
                    content = fetch(run.project, uri, Path(folder, "attachment")).read_bytes()
                name = uri.rpartition("/")[2]
                message.add_attachment(content, "application", "octet-stream", filename=name)

            send_mail(run.project, message, to + cc + bcc)
        except (Failed, OSError) as error:
            raise StepError("EM007", str(error)) from None


def listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def read_properties(text: str) -> dict[str, str]:
    """As java.util.Properties does."""
    escapes = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}

    def unescape(part: str) -> str:
        units = re.sub(
            r"\\(?:u([0-9a-fA-F]{4})|(.?))",
            lambda mark: chr(int(mark[1], 16)) if mark[1] else escapes.get(mark[2], mark[2]),
            part,
        )
        return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    properties = {}
    lines = (line.lstrip(" \t\f") for line in re.split(r"\r\n|\r|\n", text))
    for line in lines:
        if not line or line[0] in "#!":
            continue
        while (len(line) - len(line.rstrip("\\"))) % 2:
            line = line[:-1] + next(lines, "")

        if entry := re.match(r"((?:\\.|[^=: \t\f])*)[ \t\f]*[=:]?[ \t\f]*(.*)", line):
            properties[unescape(entry[1])] = unescape(entry[2])
    return properties
