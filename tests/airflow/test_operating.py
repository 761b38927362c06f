"""Deadlines, wait limits, pools, alerts and awaited products, as under `airflow dags test`."""

import datetime as dt
import json
import os
import time
import unittest
from unittest import mock

from installation import DAGS, build, load, new_folder
from test_tasks import deploy, job, run

# isort: split
from airflow.cli.commands.pool_command import pool_import_helper
from airflow.models import DagRun, Pool, Variable
from airflow.serialization.serialized_objects import SerializedDAG

ALERTS = """
[programs]
sendmail = ["sh", "-c", "{ echo \\"$@\\"; cat; } >> mail", "sendmail"]
curl = ["sh", "-c", "cat >> posts", "curl"]

[alerts]
command = ["sh", "-c", "cat >> events"]
mail = ["oncall@example.org"]
webhook = "http://hooks.invalid/x?token=m8Kq2LzP0aVt"
"""

COORDINATOR = """<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="c" frequency="1440"
    xmlns:sla="uri:oozie:sla:0.2" start="{day}T00:00Z" end="2900-01-01T00:00Z" timezone="UTC">
  <action>
    <workflow><app-path>.</app-path></workflow>
    <sla:info>
      <sla:nominal-time>${{coord:nominalTime()}}</sla:nominal-time>
      <sla:should-start>${{20 * DAYS}}</sla:should-start>
      <sla:should-end>${{30 * DAYS}}</sla:should-end>
      <sla:max-duration>60</sla:max-duration>
      <sla:alert-contact>owner@example.org</sla:alert-contact>
    </sla:info>
  </action>
</coordinator-app>"""

WORKFLOW = """<workflow-app xmlns="uri:oozie:workflow:0.5" name="w">
  <start to="load"/>
  <action name="load">
    <shell xmlns="uri:oozie:shell-action:0.3"><exec>false</exec></shell>
    <ok to="done"/>
    <error to="broken"/>
  </action>
  <kill name="broken"><message>no luck</message></kill>
  <end name="done"/>
</workflow-app>"""

TODAY = dt.datetime.now(dt.UTC).date()


def days_ago(count):
    return str(TODAY - dt.timedelta(count))


def seconds_until_an_hour_ago(day):
    """From when the day's run was due."""
    due = dt.datetime.fromisoformat(f"{day}T00:00Z") + dt.timedelta(1)
    return int(time.time() - due.timestamp()) - 3600


class Operating(unittest.TestCase):
    def deploy(self, name, files):
        self.sources, self.folder = new_folder(name), new_folder(f"{name}-run")
        for path, text in files.items():
            (self.sources / path).write_text(text)

        (dag,) = deploy(self.sources, name).values()
        SerializedDAG.from_dict(SerializedDAG.to_dict(dag))
        return dag

    def events(self):
        lines = (self.folder / "events").read_text().splitlines()
        return sorted(map(json.loads, lines), key=lambda event: (event["event"], event["id"]))

    def test_one_failed_load_gives_one_failure_and_one_late_alert(self):
        day = days_ago(3)
        jobs = job("load", "rows", "false") + job("other", "rest")
        jobs += job("report_a", "a", rows=0) + job("report_b", "b", rows=0)
        jobs += "sh { name 'forgiven'; discard_on_fail; commands 'false' }\n"
        settings = f"""{ALERTS}
            [deadlines]
            "sh_report_*" = "{seconds_until_an_hour_ago(day)}s"
            "sh_other_*" = "30d"
            "sh_forgiven_*" = "30d"
            [wait_limits]
            "sh_report_a_*" = "1s"
        """
        dag = self.deploy("late", {"jobs.pbc": jobs, "pwc.toml": settings})

        with mock.patch.dict(os.environ, PWC_SECRET_ALERTS__TOKEN="given"):
            states = run(dag, day, self.folder)
        self.assertEqual(states.pop("deadline.30d"), "success")
        self.assertEqual([states[each] for each in states if "deadline" in each], ["failed"])
        self.assertEqual(states["sh_report_a.wait"], "failed")

        failed, late = self.events()
        self.assertEqual([failed["event"], failed["id"]], ["failed", f"sh_load_{day}"])
        self.assertEqual(late["event"], "late")
        self.assertEqual(late["runs"], [f"sh_report_a_{day}", f"sh_report_b_{day}"])
        self.assertIn("the task sh_load (", late["cause_detail"])

        mail, posts = (self.folder / "mail").read_text(), (self.folder / "posts").read_text()
        self.assertEqual(mail.count("-- oncall@example.org"), 2)
        self.assertEqual(posts.count('url = "http://hooks.invalid/x?token=given"'), 2)
        self.assertNotIn("m8Kq2LzP0aVt", (DAGS / "late" / "late.dag.py").read_text())

    def test_a_late_run_does_not_fail_its_dag_run(self):
        day = days_ago(3)
        jobs = "sh { name 'a'; retrial 'count' => 9, 'interval' => 1; commands 'test -e events' }"
        settings = f'{ALERTS}[deadlines]\n"*" = "{seconds_until_an_hour_ago(day)}s"'
        dag = self.deploy("slow", {"jobs.pbc": jobs, "pwc.toml": settings})

        states = run(dag, day, self.folder)
        self.assertEqual([states.pop("sh_a"), *states.values()], ["success", "failed"])
        self.assertEqual([each.state for each in DagRun.find(dag_id="slow")], ["success"])

    def test_old_dates_raise_no_storm(self):
        settings = ALERTS + '[deadlines]\n"*" = "1h"'
        dag = self.deploy("old", {"jobs.pbc": job("a", "p", "false"), "pwc.toml": settings})

        # The two runs have to fall on one day.
        with mock.patch("pwc_airflow.alerts.date", return_value="2027-01-01"):
            for day in ("2015-03-01", "2015-03-02"):
                states = run(dag, day, self.folder)
                self.assertEqual(states, {"sh_a": "failed", "deadline.1h": "skipped"})
        self.assertEqual([event["id"] for event in self.events()], ["sh_a_2015-03-01"])

    def test_an_awaited_product_is_waited_for_until_the_limit(self):
        settings = f"""awaited_products = ["bill_*"]
            external_products = ["*_2015-03-01"]
            {ALERTS}
            [wait_limits]
            "*" = "1s"
        """
        dag = self.deploy("awaited", {"jobs.pbc": job("a", "p", bill=0), "pwc.toml": settings})

        states = run(dag, "2015-03-01", self.folder)
        self.assertEqual(states, {"sh_a.wait": "failed", "sh_a": "upstream_failed"})
        (event,) = self.events()
        self.assertEqual([event["event"], event["id"]], ["timedout", "sh_a_2015-03-01"])
        self.assertIn("variables set pwc.provided.awaited.bill_2015-03-01 yes", event["detail"])

        Variable.set("pwc.provided.awaited.bill_2015-03-02", "yes")
        self.assertEqual(set(run(dag, "2015-03-02", self.folder).values()), {"success"})

    def test_a_sensor_that_breaks_tells_of_it_after_its_last_try(self):
        settings = 'awaited_products = ["bill_*"]' + ALERTS
        self.deploy("broken", {"jobs.pbc": job("a", "p", bill=0), "pwc.toml": settings})

        with (
            mock.patch("pwc_airflow.jobs.SENSOR_RETRIES", 1),
            mock.patch("pwc_airflow.jobs.first_blocker", side_effect=OSError("no disk")) as look,
        ):
            (dag,) = load(DAGS / "broken").values()
            self.assertEqual(run(dag, days_ago(1), self.folder)["sh_a.wait"], "failed")

        self.assertEqual(look.call_count, 2)
        self.assertEqual(
            [(e["event"], e["detail"]) for e in self.events()], [("failed", "no disk")]
        )

    def test_a_run_does_not_give_up_while_its_producers_are_on_their_way(self):
        jobs = job("a", "p") + job("b", "q", p=0) + job("c", "r", q=0)
        dag = self.deploy("chain", {"jobs.pbc": jobs, "pwc.toml": '[wait_limits]\n"*" = "1s"'})

        def is_stuck(**states):
            ti = mock.Mock(run_id="run")
            ti.get_task_states.return_value = {"run": states | {"sh_b.wait": "up_for_reschedule"}}
            return [each.is_stuck() for each in dag.task_dict["sh_c.wait"].holdups({"ti": ti})]

        for state, expected in [("running", False), ("success", False), ("failed", True)]:
            self.assertEqual(is_stuck(sh_a=state), [expected], state)

    def test_an_action_that_fails_misses_its_sla_at_once(self):
        day = days_ago(1)
        settings = ALERTS + '[pools.db]\nsize = 3\njobs = ["c@*"]'
        files = {"coordinator.xml": COORDINATOR.format(day=day), "workflow.xml": WORKFLOW}
        dag = self.deploy("sla", files | {"pwc.toml": settings})

        states = run(dag, day, self.folder)
        self.assertEqual(
            [states[f"sla.{kind}"] for kind in ("start", "end", "duration")],
            ["success", "failed", "success"],
        )
        events = [(event["event"], event["id"]) for event in self.events()]
        self.assertEqual(events, [("failed", "c@1"), ("late", "c@1")])
        mail = (self.folder / "mail").read_text()
        self.assertEqual(mail.count("-- oncall@example.org owner@example.org"), 1)

        with self.subTest("alerts that the job has turned off"):
            (self.sources / "job.properties").write_text(
                "oozie.coord.application.path=coordinator.xml\noozie.sla.disable.alerts=1"
            )
            (silent,) = load(build(self.sources, self.folder / "silent")).values()
            from pwc_airflow.alerts import Alert

            watch = silent.task_dict["sla.end"]

            with mock.patch("pwc_airflow.deadlines.send_alert") as send:
                for number in (1, 2):
                    watch.tell(mock.Mock(number=number), Alert("late", ["c"], ""), {})
            self.assertEqual([call.args[0].number for call in send.call_args_list], [2])

        with self.subTest("a duration counts from the start"):
            ti = mock.Mock(**{"xcom_pull.return_value": 1000})
            self.assertEqual(dag.task_dict["sla.duration"].deadline_of(None, {"ti": ti}), 4600)

        with self.subTest("only the work is in the pool, which Airflow can import"):
            self.assertEqual([t.task_id for t in dag.tasks if t.pool == "db"], ["workflow.load"])
            pool_import_helper(DAGS / "sla" / "pools.json")
            self.assertEqual(Pool.get_pool("db").slots, 3)
