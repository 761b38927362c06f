"""The course of a workflow, with its tasks called in turn and no database, so that many are quick."""

import json
import os
import random
import sys
import unittest
from types import SimpleNamespace
from unittest import mock

from installation import ROOT, build, files_in, load, new_folder

sys.path.append(str(ROOT / "tests" / "runtime" / "cli"))

# isort: split
import pendulum
from airflow.exceptions import AirflowException, AirflowSkipException
from harness import DATE, coordinator
from random_forks import DATA, SETTINGS, RandomWorkflow
from workflows import action, job_with, shell

WORKFLOW = """<workflow-app xmlns="uri:oozie:workflow:0.5" name="w"><start to="a"/>{}
  <kill name="fail"><message>failed</message></kill><end name="end"/></workflow-app>"""


class DagRun:
    """Stands in for the scheduler and for each task instance, from `start` on."""

    def __init__(self, dag, folder):
        self.dag, self.folder = dag, folder
        self.dag_id, self.run_id, self.try_number = dag.dag_id, "run", 1
        self.states = {"wait": "success", "start": "success"}
        self.xcoms = {}
        self.clears = 0

    def get_task_states(self, _dag_id, task_ids, run_ids):
        return {self.run_id: self.states}

    def xcom_push(self, key, value):
        self.xcoms[self.task_id, key] = json.dumps(value)

    def xcom_pull(self, task_ids, key):
        return json.loads(self.xcoms.get((task_ids, key), "null"))

    def state_of(self, task):
        upstream = {self.states[each] for each in task.upstream_task_ids}
        has_failure = bool(upstream & {"failed", "upstream_failed"})

        if task.trigger_rule == "all_success" and upstream != {"success"}:
            return "upstream_failed" if has_failure else "skipped"
        if task.trigger_rule == "one_failed" and not has_failure:
            return "skipped"

        date = pendulum.parse(DATE)
        dag_run = SimpleNamespace(logical_date=date, start_date=date, clear_number=self.clears)
        self.task_id = task.task_id
        try:
            with mock.patch("pwc_airflow.makers.Makers.record"):
                task.execute({"ti": self, "dag_run": dag_run})
        except AirflowSkipException:
            return "skipped"
        except AirflowException:
            return "failed"
        return "success"

    def finish(self):
        """Gives whether the workflow has reached its end."""
        with mock.patch.dict(os.environ, PWC_START_DIR=str(self.folder)):
            for task in self.dag.topological_sort():
                if task.task_id not in self.states:
                    self.states[task.task_id] = self.state_of(task)
        return self.states["end"] == "success"

    def clear(self, task_id):
        self.clears += 1
        for each in [task_id, *self.dag.get_task(task_id).get_flat_relative_ids()]:
            del self.states[each]


def export(name, sources):
    """The folder of a project with these files, and its DAGs."""
    folder = new_folder(name)
    (folder / "data").mkdir()

    for path, text in {"pwc.toml": SETTINGS, **sources}.items():
        (folder / "p" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "p" / path).write_text(text)
    return folder, load(build(folder / "p", folder / "dags", "--no-check", "-D", "nameNode=nn"))


class Course(unittest.TestCase):
    def test_random_nested_forks_run_as_the_model_does(self):
        seeded = random.Random(14)
        workflows = [RandomWorkflow(f"w{number}", seeded) for number in range(80)]

        sources = {}
        for workflow in workflows:
            sources[f"{workflow.name}/workflow.xml"] = workflow.xml()
            sources[f"{workflow.name}/coordinator.xml"] = coordinator(workflow.name)
        folder, dags = export("forks", sources)

        for workflow in workflows:
            with self.subTest(workflow.name):
                succeeded = DagRun(dags[f"p.{workflow.name}"], folder).finish()
                ran = {path.name for path in folder.glob(f"data/{workflow.name}/*")}
                self.assertEqual((succeeded, ran), workflow.model())

    def test_a_shell_actions_own_clients_have_the_name_node(self):
        script = 'cat "$HADOOP_CONF_DIR/core-site.xml" > seen'
        node = shell("a", script, before="<name-node>hdfs://other</name-node>")
        folder, dags = export(
            "told", {"coordinator.xml": coordinator("c"), "workflow.xml": WORKFLOW.format(node)}
        )

        self.assertTrue(DagRun(dags["p.c"], folder).finish())
        self.assertIn("<value>hdfs://other</value>", (folder / "seen").read_text())

    def test_to_clear_the_first_node_is_a_rerun_and_a_later_one_resumes(self):
        outputs = [("/data/out",), (f"{DATA}/in",), (f"{DATA}/plain", ""), ("bq://project/table",)]
        job = job_with(outputs, [(f"{DATA}/in",)])
        nodes = action("a", "<fs/>", ok="b") + shell(
            "b", 'echo "$*" >> ids', "${wf:id()} ${wf:run()}"
        )
        folder, dags = export(
            "cleared", {"coordinator.xml": job, "workflow.xml": WORKFLOW.format(nodes)}
        )

        flags = ["in/_SUCCESS", "out/_SUCCESS", "plain/part"]
        for name in flags:
            (folder / "data" / name).parent.mkdir()
            (folder / "data" / name).touch()

        run = DagRun(dags["p.c"], folder)
        self.assertTrue(run.finish())
        run.clear("workflow.b")
        self.assertTrue(run.finish())
        self.assertEqual(sorted(files_in(folder / "data")), flags)

        run.clear("workflow.a")
        self.assertTrue(run.finish())
        self.assertEqual(sorted(files_in(folder / "data")), ["in/_SUCCESS", "plain/part"])

        first, resumed, again = map(str.split, (folder / "ids").read_text().splitlines())
        self.assertEqual((first[1], resumed, again[1]), ("0", [first[0], "1"], "0"))
        self.assertNotEqual(first[0], again[0])
