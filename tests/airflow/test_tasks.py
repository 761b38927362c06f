"""The tasks do what pwc-run does, when they run as under `airflow dags test`."""

import functools
import json
import os
import shutil
import unittest
import warnings
from unittest import mock
from xml.sax.saxutils import escape

from installation import (
    DAGS,
    PROJECTS,
    PWC,
    PWC_RUN,
    SCRATCH,
    build,
    call,
    empty_database,
    files_in,
    load,
    new_folder,
)

# isort: split
import pendulum
from airflow.dag_processing.bundles.manager import DagBundlesManager
from airflow.exceptions import AirflowSkipException
from airflow.models import Variable
from airflow.models.dagbag import DagBag, sync_bag_to_db
from airflow.sdk.execution_time import supervisor

# `dags test` would take seconds to build a server for each task.
supervisor.in_process_api_server = functools.cache(supervisor.in_process_api_server)

HOSTILE = [
    'it\'s "quoted" `pwd` 100% %s %Y $HOME ${x} ${#x} $$',
    "{{ ds }} {% raw %} {# no #} {run.day} }} {",
    ']]> <a> &amp; \\ \\n \\N{DASH} \\" \'\'\'""" #',
    "two\nlines\n\n\tand a tab",
    "日本語 ＄ \u2028 \u202e 🙂",
    "run.sh",
]

WORKFLOW = """<workflow-app xmlns="uri:oozie:workflow:0.5" name="text">
  <start to="say"/>
  <action name="say">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>sh</exec>
      <argument>-c</argument>
      <argument>printf '%s\\0' "$@" > "$PWC_START_DIR/arguments"</argument>
      <argument>sh</argument>
      {}
    </shell>
    <ok to="done"/>
    <error to="done"/>
  </action>
  <end name="done"/>
</workflow-app>"""

COORDINATOR = """<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="action"
    frequency="1440" start="2024-01-01T00:00Z" end="2025-01-01T00:00Z" timezone="UTC">
  <datasets>
    <dataset name="in" frequency="1440" initial-instance="2024-01-01T00:00Z" timezone="UTC">
      <uri-template>{}/${{DAY}}</uri-template>
      <done-flag>{{{{ ds }}}}'%"\\日本.sh</done-flag>
    </dataset>
  </datasets>
  <input-events>
    <data-in name="in" dataset="in"><instance>${{coord:current(0)}}</instance></data-in>
  </input-events>
  <controls><timeout>0</timeout></controls>
  <action><workflow><app-path>.</app-path></workflow></action>
</coordinator-app>"""


def ruby_string(data):
    return "".join(f"\\x{byte:02x}" for byte in data)


def el_string(text):
    quoted = text.replace("\\", "\\\\").replace("'", "\\'")
    return escape(f"${{'{quoted}'}}")


def deploy(sources, name, *options):
    empty_database()
    return load(build(sources, DAGS / name, "--name", name, *options))


def job(name, product, command="true", **days_back):
    """A PBC job, which needs each further product of so many days before."""
    needs = ", ".join(f'"{need}_#{{date_sub(_date_, {n})}}"' for need, n in days_back.items())
    return (
        f"sh {{ name '{name}'; produce [\"{product}_#{{_date_}}\"]; require [{needs}]\n"
        f"     commands '{command}' }}\n"
    )


def run(dag, date, folder):
    """The states of the tasks."""
    with mock.patch.dict(os.environ, PWC_START_DIR=str(folder)):
        dag_run = dag.test(logical_date=pendulum.parse(date))
    return {task.task_id: task.state for task in dag_run.get_task_instances()}


class NoSchedule(unittest.TestCase):
    def test_a_workflow_with_no_coordinator_runs_when_it_is_triggered(self):
        sources, folder = new_folder("direct"), new_folder("direct-run")
        (sources / "workflow.xml").write_text(WORKFLOW.format("<argument>ran</argument>"))
        (sources / "job.properties").write_text("oozie.wf.application.path=.")

        (dag,) = deploy(sources, "direct").values()
        self.assertIsNone(dag.schedule)

        # A trigger gives no logical date unless it is told one.
        with mock.patch.dict(os.environ, PWC_START_DIR=str(folder)):
            dag_run = dag.test(logical_date=None)
        self.assertEqual({task.state for task in dag_run.get_task_instances()}, {"success"})
        self.assertEqual((folder / "arguments").read_text(), "ran\0")


class Text(unittest.TestCase):
    def test_it_reaches_the_shell_byte_for_byte(self):
        sources, folder = new_folder("text"), new_folder("text-run")
        texts = [text.encode() for text in HOSTILE] + [b"\r\x01\x7f"]

        # Each command keeps the arguments that its shell was given.
        keep = b"cat /proc/$$/cmdline >> commands; exit\n"
        commands = [f'"{ruby_string(keep + text)}#{{_date_}}{ruby_string(text)}"' for text in texts]
        commands += [f'"{ruby_string(keep + text)}"' for text in texts]
        (sources / "text.pbc").write_text(
            f"sh {{ name '日次 {{x}}'; commands [{','.join(commands)}] }}"
        )

        arguments = "".join(f"<argument>{el_string(text)}</argument>" for text in HOSTILE)
        (sources / "workflow.xml").write_text(WORKFLOW.format(arguments))
        (sources / "coordinator.xml").write_text(COORDINATOR.format(folder.as_uri()))
        (folder / "05").mkdir()
        (folder / "05" / "{{ ds }}'%\"\\日本.sh").touch()

        for dag in deploy(sources, "text").values():
            self.assertEqual(set(run(dag, "2024-03-05", folder).values()), {"success"})

        sent = [keep + text + b"2024-03-05" + text for text in texts] + [keep + t for t in texts]
        self.assertEqual(
            (folder / "commands").read_bytes(),
            b"".join(b"/bin/sh\0-c\0--\0" + command + b"\0" for command in sent),
        )
        self.assertEqual((folder / "arguments").read_bytes().decode().split("\0"), [*HOSTILE, ""])


class Jobs(unittest.TestCase):
    def test_hooks_states_and_time_limits(self):
        folder = new_folder("hooks-run")
        (dag,) = deploy(PROJECTS / "hooks", "hooks", "--no-check").values()

        self.assertEqual(
            run(dag, "2024-03-05", folder),
            {
                "sh_second_time": "success",
                "sh_forgiven": "success",
                "sh_skipped": "success",
                "sh_freed": "success",
                "sh_slow": "failed",
                "sh_held_back": "upstream_failed",
                "sh_orphan.wait": "failed",
                "sh_orphan": "upstream_failed",
                "sh_on_sundays": "skipped",
            },
        )

        files = {name: content.decode() for name, content in files_in(folder).items()}
        self.assertEqual(set(files), {"attempts", "freed", "mail", "posts"})
        self.assertEqual(
            files["attempts"].splitlines(),
            [f"sh_second_time_2024-03-05 2024-03-05 2024-03-05T00:00:00Z {n}" for n in (1, 2)],
        )

        posted = [json.loads(line.partition(" = ")[2]) for line in files["posts"].splitlines()]
        self.assertEqual(posted[::2], ['http://hooks.invalid/a"b'] * 2)
        self.assertEqual(
            [json.loads(body)["state"] for body in posted[1::2]], ["FAILED", "SUCCEEDED"]
        )

        for part in ["-- ops@example.com", "Subject: sh_slow_2024-03-05 failed", "time limit"]:
            self.assertIn(part, files["mail"])


class MissingRuns(unittest.TestCase):
    """A need on a run that Airflow does not have."""

    def setUp(self):
        self.name = f"gaps{len(list(SCRATCH.glob('gaps*')))}"
        self.folder = new_folder(self.name)

    def deploy(self, **jobs_by_folder):
        sources = self.folder / "sources"
        shutil.rmtree(sources, ignore_errors=True)
        for folder, jobs in jobs_by_folder.items():
            (sources / folder).mkdir(parents=True)
            (sources / folder / "jobs.pbc").write_text(jobs)
        self.dags = deploy(sources, self.name)

        # `dags test` tells Airflow only of a DAG's first version.
        DagBundlesManager().sync_bundles_to_db()
        with warnings.catch_warnings(action="ignore"):
            sync_bag_to_db(DagBag(DAGS / self.name, bundle_path=DAGS), "dags-folder", None)

    def waits(self, folder, day, fails=False):
        """Runs a day of March, and gives what its sensors would wait for."""
        from pwc_airflow import Wait

        # `dags test` would wait for ever.
        def give_up(task, *arguments, blocker=Wait.blocker):
            if waits_for := blocker(task, *arguments):
                blockers.append(waits_for.replace(f"{self.name}.", ""))
                raise AirflowSkipException

        blockers = []
        with mock.patch.object(Wait, "blocker", give_up):
            states = run(self.dags[f"{self.name}.{folder}"], f"2015-03-{day:02}", self.folder)

        self.assertEqual("failed" in states.values(), fails)
        return "\n".join(blockers)

    def test_the_projects_first_date_excuses_earlier_days_of_later_runs(self):
        self.deploy(a=job("load", "raw"), b=job("sum", "sum", raw=1), c=job("view", "view", raw=0))

        self.assertEqual(self.waits("b", 10), "")
        self.assertEqual(Variable.get(f"pwc.first_date.{self.name}"), "2015-03-10")
        self.assertIn("sh_load of a at 2015-03-05", self.waits("c", 5))

        # The producer's DAG begins later than the project.
        self.waits("a", 12)
        due = "2015-03-12T00:00:00+00:00"
        self.assertEqual(
            self.waits("b", 12),
            "sh_load of a at 2015-03-11T00:00:00+00:00, which Airflow does not have. Unless its DAG"
            f" is only paused or behind, run `airflow backfill create --dag-id a --from-date {due}"
            f" --to-date {due}`, or mark this task as a success to go on without it.",
        )

    def test_an_added_job_is_waited_for_unless_that_is_a_loop(self):
        old = job("load", "raw")
        self.deploy(a=old)
        self.waits("a", 10)

        loop = job("open", "open", closed=1) + job("close", "closed", open=0)
        self.deploy(a=old + job("twin", "raw") + loop, b=job("sum", "sum", raw=1, closed=1))
        self.assertEqual(self.waits("a", 11), "")
        self.assertRegex(self.waits("b", 11), "^sh_twin of a at 2015-03-10.* older than the job")

        # Neither a later gap nor a need from outside the loop is excused.
        self.assertIn("sh_close of a at 2015-03-12", self.waits("a", 13))
        self.deploy(a=old + loop, b=job("sum", "sum", closed=1))
        self.assertIn("sh_close of a at 2015-03-10", self.waits("b", 11))

    def test_a_renamed_job_counts_where_it_made_the_product_and_succeeded(self):
        self.deploy(a=job("old", "raw", command="[ $PWC_DATE != 2015-03-11 ]"))
        self.waits("a", 10)
        self.waits("a", 11, fails=True)
        self.deploy(a=job("old", "other"))
        self.waits("a", 12)

        self.deploy(a=job("old", "other"), moved=job("new", "raw"), b=job("sum", "sum", raw=1))
        self.assertEqual(self.waits("b", 11), "")
        self.assertIn("sh_old of a left unfinished", self.waits("b", 12))
        self.assertIn("which Airflow does not have", self.waits("b", 13))


class Workflows(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        (cls.dag,) = deploy(PROJECTS / "flow", "flow").values()

    def prepare(self, name, *failing):
        folder = new_folder(name)
        for day in ["01", "02", "04"]:
            (folder / "lake" / "rates" / f"202403{day}").mkdir(parents=True)
            (folder / "lake" / "rates" / f"202403{day}" / "_SUCCESS").touch()
        for action in failing:
            (folder / f"fail-{action}").touch()
        return folder

    def test_an_error_that_is_handled_does_not_fail_the_run(self):
        folder = self.prepare("handled", "first")
        by_pwc = shutil.copytree(folder, folder.with_name("handled-by-pwc"))
        states = run(self.dag, "2024-03-05", folder)

        failed = [task for task, state in states.items() if state == "failed"]
        self.assertEqual((failed, states["end"]), (["workflow.call.first"], "success"))
        self.assertEqual(
            files_in(folder / "lake"),
            {
                "rates/20240304/_SUCCESS": b"",
                "out/05/count": b"hdfs://nn/rates/20240302\n",
                "out/05/_SUCCESS": b"",
                "first": b"21.0\n",
                "second": b"first\n1\n",
                "last": b"split\n2 4\nflow-65-N\n",
            },
        )

        call(PWC, "build", PROJECTS / "flow", "-o", by_pwc / "plan")
        call(PWC_RUN, "run", "plan", "2024-03-05", cwd=by_pwc)
        self.assertEqual(files_in(folder / "lake"), files_in(by_pwc / "lake"))

    def test_an_error_in_one_path_of_a_fork_takes_its_edge_and_not_the_join(self):
        folder = self.prepare("killed", "first", "second")
        states = run(self.dag, "2024-03-06", folder)

        self.assertEqual(
            [
                states[task]
                for task in ["workflow.tidy", "workflow.alarm", "workflow.failed", "end"]
            ],
            ["success", "success", "failed", "failed"],
        )
        self.assertFalse((folder / "lake" / "last").exists())
        self.assertIn("Subject: call failed", (folder / "mail").read_text())

    def test_a_timeout_fails_the_run_and_takes_no_error_edge(self):
        folder = new_folder("timed-out")
        states = run(self.dag, "2024-03-07", folder)

        self.assertEqual((states["wait"], states["end"]), ("failed", "failed"))
        self.assertEqual(files_in(folder), {})
