"""Under Airflow too, a secret reaches the task that needs it and nothing else."""

import os
import unittest
from unittest import mock

from installation import SCRATCH, files_in, new_folder
from test_tasks import deploy, run

# Airflow's own masking passes over a value that is this short.
SECRET = "m'&z"

JOB = """sh {
  name 'a'
  commands ["echo #{ENV['db_password'].shellescape} | tee job; cat /proc/$$/cmdline > arguments",
            'env > job-environment']
}"""

COORDINATOR = """<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="c" frequency="1440"
    start="2024-01-01T00:00Z" end="2025-01-01T00:00Z" timezone="UTC">
  <action><workflow><app-path>.</app-path></workflow></action>
</coordinator-app>"""

WORKFLOW = """<workflow-app xmlns="uri:oozie:workflow:0.5" name="w">
  <start to="login"/>
  <action name="login">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>sh</exec>
      <argument>-c</argument>
      <argument>echo "url=db/$PGPASSWORD"</argument>
      <env-var>PGPASSWORD=${db_password}</env-var>
      <capture-output/>
    </shell>
    <ok to="ask"/>
    <error to="fail"/>
  </action>
  <decision name="ask">
    <switch><case to="use">${db_password eq "m'&amp;z"}</case><default to="fail"/></switch>
  </decision>
  <action name="use">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>sh</exec>
      <argument>-c</argument>
      <argument>cd "$PWC_START_DIR"; echo "$0" | tee step; env > step-environment</argument>
      <argument>${wf:actionData('login')['url']}</argument>
    </shell>
    <ok to="done"/>
    <error to="fail"/>
  </action>
  <kill name="fail"><message>failed</message></kill>
  <end name="done"/>
</workflow-app>"""


class Secrets(unittest.TestCase):
    def test_one_from_a_file_is_used_and_neither_inherited_nor_kept(self):
        sources, folder, keys = map(new_folder, ["secrets", "secrets-run", "secrets-keys"])
        (sources / "job.pbc").write_text(JOB)
        (sources / "coordinator.xml").write_text(COORDINATOR)
        (sources / "workflow.xml").write_text(WORKFLOW)
        (keys / "PWC_SECRET_DB_PASSWORD").write_text(SECRET + "\n")

        dags = deploy(sources, "secrets", "-D", "db_password=in-the-source")
        with (
            mock.patch.dict(os.environ, PWC_SECRETS_DIR=str(keys), PWC_SECRET_OTHER="x"),
            self.assertLogs("airflow.task.pwc") as logs,
        ):
            for dag in dags.values():
                self.assertNotIn("failed", run(dag, "2024-03-05", folder).values())

        files = {name: content.decode() for name, content in files_in(folder).items()}
        self.assertEqual((files["job"], files["step"]), (f"{SECRET}\n", f"db/{SECRET}\n"))
        self.assertNotIn("&z", files["arguments"])
        self.assertNotIn("PWC_SECRET", files["job-environment"] + files["step-environment"])

        self.assertIn("INFO:airflow.task.pwc:db/$PWC_SECRET_DB_PASSWORD", logs.output)
        self.assertEqual([line for line in logs.output if "&z" in line], [])
        kept = b"".join(path.read_bytes() for path in (SCRATCH / "home").glob("airflow.db*"))
        self.assertIn(b"db/${sealed PWC_SECRET_DB_PASSWORD}", kept)
        self.assertNotIn(f"db/{SECRET}".encode(), kept)
