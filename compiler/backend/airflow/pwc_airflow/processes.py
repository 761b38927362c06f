"""Runs programs. Their words are passed as a list of bytes, and no template engine sees them."""

import contextlib
import errno
import logging
import os
import signal
import subprocess
import tempfile
from collections import deque
from collections.abc import Mapping, Sequence
from typing import IO

from pwc_airflow.project import start_folder
from pwc_airflow.schedules import Run
from pwc_airflow.secret_values import ordinary_environment, redact
from pwc_airflow.times import date

log = logging.getLogger("airflow.task.pwc")

CLIENT_SECONDS = 120
GRACE_SECONDS = 10


class Failed(Exception):
    """The job's own work has failed."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)

        # Of the program, if one has exited.
        self.status = status


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def printable(text: str) -> str:
    return to_bytes(text).decode("utf-8", "backslashreplace")


def ask(
    words: Sequence[str], given: str = "", seconds: int | None = CLIENT_SECONDS
) -> "subprocess.CompletedProcess[str]":
    """Runs a client for its answer."""
    return subprocess.run(
        [to_bytes(word) for word in words],
        input=given,
        capture_output=True,
        cwd=start_folder(),
        env=ordinary_environment(),
        encoding="utf-8",
        errors="surrogateescape",
        timeout=seconds,
    )


def tell(words: Sequence[str], given: str = "", seconds: int | None = CLIENT_SECONDS) -> str:
    """The same for a client that has to succeed. Gives its output."""
    try:
        done = ask(words, given, seconds)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failed(redact(str(error))) from None

    if done.returncode != 0:
        errors = printable(redact(done.stderr))
        raise Failed(f"{words[0]} {describe_exit(done.returncode)}: {errors}")
    return done.stdout


def describe_exit(status: int) -> str:
    return f"exited with status {status}" if status > 0 else f"was ended by signal {-status}"


def environment_of(run: Run, job_id: str, attempt: int) -> dict[str, str]:
    """What pwc-run tells a job about itself."""
    time = run.project.zone.local(run.time).isoformat()
    return {
        "PWC_JOB_ID": job_id,
        "PWC_DATE": date(run.day),
        "PWC_TIME": time.replace("+00:00", "Z") if run.project.zone.name == "UTC" else time,
        "PWC_ATTEMPT": str(attempt),
        "PWC_START_DIR": start_folder(),
    }


class Runner:
    """Runs a task's programs in turn, each in a session of its own, and logs what they print."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.last_lines: deque[str] = deque(maxlen=20)
        self.child: subprocess.Popen[bytes] | None = None
        self.is_stopped = False

    def run(
        self,
        words: Sequence[str],
        folder: str,
        environment: Mapping[str, str] | None = None,
        output: IO[bytes] | None = None,
    ) -> None:
        variables = {**ordinary_environment(), "PWD": folder, **(environment or {})}
        variables.update(self.environment)

        # With a pipe, the task would wait for whatever the program leaves in the background.
        with tempfile.NamedTemporaryFile("ab") as sink, open(sink.name, "rb") as printed:
            try:
                self.child = subprocess.Popen(
                    [to_bytes(word) for word in words],
                    cwd=folder,
                    env={to_bytes(name): to_bytes(value) for name, value in variables.items()},
                    stdin=subprocess.DEVNULL,
                    stdout=output or sink,
                    stderr=sink,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                # A script that has no `#!` runs under sh, as it does from Java.
                if isinstance(error, OSError) and error.errno == errno.ENOEXEC:
                    shell = ["/bin/sh", "-c", 'exec "$0" "$@"']
                    return self.run([*shell, *words], folder, environment, output)
                raise Failed(f"could not be started: {error}") from None

            try:
                status = self._follow(self.child, printed)
            except BaseException:
                self.stop()
                raise

        if status != 0 or self.is_stopped:
            self.stop()
            raise Failed(describe_exit(status) if status != 0 else "was stopped", status)

    def run_script(self, script: str, holds_secret: bool) -> None:
        """Any account can read a process's arguments, so a script with a secret is no argument."""
        if holds_secret:
            starter = 'set -- "$PWC_SECRET_SCRIPT"; unset PWC_SECRET_SCRIPT; eval "shift; $1"'
            self.run(
                ["/bin/sh", "-c", "--", starter], start_folder(), {"PWC_SECRET_SCRIPT": script}
            )
        else:
            self.run(["/bin/sh", "-c", "--", script], start_folder())

    def stop(self) -> None:
        """Ends the program and what it has started, which would run beside the next attempt."""
        self.is_stopped = True
        if self.child is None:
            return

        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.child.pid, signal.SIGTERM)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.child.wait(GRACE_SECONDS)
            os.killpg(self.child.pid, signal.SIGKILL)
        self.child = None

    def _follow(self, child: "subprocess.Popen[bytes]", printed: IO[bytes]) -> int:
        rest = b""
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(1)

            status = child.returncode
            *lines, rest = (rest + printed.read()).split(b"\n")
            for line in [*lines, rest] if status is not None and rest else lines:
                self.last_lines.append(printable(redact(line.decode("utf-8", "surrogateescape"))))
                log.info("%s", self.last_lines[-1])

            if status is not None:
                return status
