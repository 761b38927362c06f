"""What the tests of workers share: either store, and jobs that give their own account."""

import atexit
import functools
import json
import signal

from harness import DATE, ProjectCase, wait_until
from mariadb import MariaDB

# `job` ends at once, and `job GATE` once that file is there. The lock is held by the job's shell and
# its children, so it shows a second copy.
JOB = """
    name=${PWC_JOB_ID#sh_}; name=${name%_2015-04-01}
    exec 9> locks/$name
    flock -n 9 || echo twice $name >> events
    echo $$ > pids/$name
    echo start $name >> events
    while [ -n "$1" ] && [ ! -e "$1" ]; do sleep 0.02; done
    echo end $name >> events
"""


@functools.cache
def server():
    database = MariaDB()
    atexit.register(database.close)
    return database


def sh(name, needs=(), command="job", extra=""):
    """A job that makes the product of its own name."""
    products = ", ".join(f'"{need}_#{{_date_}}"' for need in needs)
    return (
        f"sh {{ name '{name}'; produce [\"{name}_#{{_date_}}\"]; require [{products}]\n"
        f"     commands '{command}'; {extra} }}\n"
    )


def workflow(*programs):
    """Runs the programs in turn."""
    actions = "".join(
        f"""<action name="{name}">
          <shell xmlns="uri:oozie:shell-action:0.3">
            <job-tracker>none</job-tracker><name-node>none</name-node><exec>{name}</exec>
          </shell>
          <ok to="{following}"/><error to="fail"/>
        </action>"""
        for name, following in zip(programs, [*programs[1:], "end"], strict=True)
    )
    return f"""<workflow-app xmlns="uri:oozie:workflow:0.5" name="flow">
      <start to="{programs[0]}"/>{actions}
      <kill name="fail"><message>failed</message></kill><end name="end"/>
    </workflow-app>"""


class WorkerCase(ProjectCase):
    def setUp(self):
        super().setUp()
        self.address = ".pwc/state.db"
        self.program("job", JOB)
        self.write("locks/.keep")
        self.write("pids/.keep")

    def use_mysql(self, parameters=""):
        self.database = server()
        self.database.empty()
        self.address = self.database.address + parameters

    def runtime(self, line, status=0):
        return self.call(f"pwc-run {line} --store {self.address}", status)

    def register(self, jobs, options=""):
        self.build(jobs)
        self.runtime(f"register p.plan {DATE} {options}")

    def work(self, options="", status=0):
        return self.runtime(f"worker --until-idle {options}", status).stderr

    def start_worker(self, options=""):
        """Gives it once it is at work."""
        before = self.count_messages("working on")
        worker = self.start(f"pwc-run worker --store {self.address} {options}")

        # A job that still waits at its gate must not hold up the end of a test that has failed.
        self.addCleanup(worker.kill)
        self.addCleanup(self.write, "gate")
        wait_until(lambda: self.count_messages("working on") > before or worker.poll() is not None)
        return worker

    def stop_worker(self, worker):
        worker.send_signal(signal.SIGTERM)
        self.assertEqual(self.finish(worker), 0, self.lines("messages"))

    def count_messages(self, text):
        return sum(text in line for line in self.lines("messages"))

    def await_message(self, text):
        wait_until(lambda: self.count_messages(text) > 0)

    def await_event(self, event, count=1):
        wait_until(lambda: self.lines("events").count(event) >= count)

    def await_states(self, **states):
        wait_until(lambda: states.items() <= self.states().items())

    def started(self):
        return [line.split()[1] for line in self.lines("events") if line.startswith("start")]

    def pid_of(self, name):
        return int(self.lines(f"pids/{name}")[0])

    def rows(self):
        output = self.runtime("status --format jsonl").stdout
        return {row["id"]: row for row in map(json.loads, output.splitlines())}

    def row(self, name):
        return self.rows()[f"sh_{name}_{DATE}"]
