"""A scratch project, and the real programs to build and run it with."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import tempfile
import textwrap
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BIN = Path(os.environ.get("PWC_BIN", HERE.parents[2] / "build" / "bin")).resolve()
DATE = "2015-04-01"

# Only a fault takes this long, however busy the machine is.
PATIENCE_SECONDS = 120

# A narrow range keeps builds quick.
SETTINGS = "[dates]\nfirst = 2015-01-01\nlast = 2016-12-31\n"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("what the test waits for does not happen")
        time.sleep(0.002)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def end_processes_in(folder):
    """The job of a runtime that a test has killed would wait for a file in there for ever."""
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder):
                os.kill(int(process.name), signal.SIGKILL)


def coordinator(name, dataset="", config=None):
    """A daily coordinator of the workflow beside it, which may wait for a URI template."""
    inputs = f"""
      <datasets>
        <dataset name="feed" frequency="${{coord:days(1)}}" initial-instance="2015-01-01T00:00Z"
                 timezone="UTC"><uri-template>{dataset}</uri-template></dataset>
      </datasets>
      <input-events>
        <data-in name="in" dataset="feed"><instance>${{coord:current(0)}}</instance></data-in>
      </input-events>"""
    properties = "".join(
        f"<property><name>{key}</name><value>{value}</value></property>"
        for key, value in (config or {}).items()
    )
    return f"""<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="{name}" timezone="UTC"
        frequency="${{coord:days(1)}}" start="{DATE}T00:00Z" end="2016-01-01T00:00Z">
      {inputs if dataset else ""}
      <action><workflow><app-path>workflow.xml</app-path>
        {f"<configuration>{properties}</configuration>" if properties else ""}
      </workflow></action>
    </coordinator-app>"""


class ProjectCase(unittest.TestCase):
    """Sources go under `p/`, and programs that stand in for outside ones under `bin/`."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="pwc-run-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.addCleanup(end_processes_in, self.folder)
        self.store = self.folder / ".pwc" / "state.db"

        # A proxy must not get what is meant for a listener on loopback.
        self.environment = {
            name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")
        }
        self.environment["PATH"] = f"{self.folder}/bin:{BIN}:{os.environ['PATH']}"

    def write(self, name, text=""):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def lines(self, name):
        path = self.folder / name
        return path.read_text().splitlines() if path.exists() else []

    def exists(self, name):
        return (self.folder / name).exists()

    def program(self, name, script):
        self.write(f"bin/{name}", "#!/bin/sh\n" + textwrap.dedent(script)).chmod(0o755)

    def recorder(self, name, then=""):
        """A program that appends its arguments to NAME.calls and its input to NAME.input."""
        record = shlex.quote(str(self.folder / name))
        self.program(
            name,
            f"""printf '%s\\n' "$(printf '%s\\036' "$@" | tr '\\n' '\\037')" >> {record}.calls\n"""
            f"cat >> {record}.input\n{textwrap.dedent(then)}",
        )

    def calls(self, name):
        path = self.folder / f"{name}.calls"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [line.replace("\x1f", "\n").split("\x1e")[:-1] for line in lines]

    def build(self, jobs="", settings="", options=""):
        self.write("p/pwc.toml", textwrap.dedent(settings) + "\n" + SETTINGS)
        if jobs:
            self.write("p/jobs.pbc", jobs)
        return self.call(f"pwc build p {options}")

    def call(self, line, status=0, **options):
        result = subprocess.run(
            shlex.split(line),
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            **options,
        )
        self.assertEqual(result.returncode, status, f"{line}\n{result.stdout}{result.stderr}")
        return result

    def run_plan(self, options="", status=0, dates=DATE):
        return self.call(f"pwc-run run p.plan {dates} {options}", status).stderr

    def start(self, line=f"pwc-run run p.plan {DATE}", **options):
        """Its messages go to the file `messages`."""
        with open(self.folder / "messages", "a") as messages:
            process = subprocess.Popen(
                shlex.split(line),
                cwd=self.folder,
                env=self.environment,
                **{"stdin": subprocess.DEVNULL, "stderr": messages} | options,
            )
        self.addCleanup(self.finish, process)
        self.addCleanup(process.terminate)
        return process

    def finish(self, process):
        return process.wait(PATIENCE_SECONDS)

    def rows(self):
        output = self.call("pwc-run status --format jsonl").stdout
        return {row["id"]: row for row in map(json.loads, output.splitlines())}

    def states(self):
        """By id, without the `sh_` and the usual date."""
        return {
            id.removeprefix("sh_").removesuffix(f"_{DATE}"): row["state"]
            for id, row in self.rows().items()
        }
