"""A client that a DAG starts is given what pwc-run gives it."""

import os
import unittest
from unittest import mock

from installation import new_folder
from test_tasks import deploy, run

COORDINATOR = """<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="sum"
    frequency="1440" start="2024-01-01T00:00Z" end="2025-01-01T00:00Z" timezone="UTC">
  <action><workflow><app-path>.</app-path></workflow></action>
</coordinator-app>"""

WORKFLOW = """<workflow-app xmlns="uri:oozie:workflow:1.0" name="sum">
  <start to="sum"/>
  <action name="sum">
    <hive xmlns="uri:oozie:hive-action:1.0">
      <name-node>hdfs://lake</name-node>
      <configuration>
        <property><name>fs.s3a.secret.key</name><value>${db_password}</value></property>
      </configuration>
      <query>SELECT 1</query>
    </hive>
    <ok to="end"/>
    <error to="end"/>
  </action>
  <end name="end"/>
</workflow-app>"""

HIVE = """
echo "$@" > "$PWC_START_DIR/arguments"
cat "$HIVE_CONF_DIR/hive-site.xml" pwc-files.hql > "$PWC_START_DIR/files"
"""


class Clients(unittest.TestCase):
    def test_hive_gets_its_name_node_its_jars_and_a_secret_in_a_file(self):
        sources, folder = new_folder("clients"), new_folder("clients-run")
        (sources / "coordinator.xml").write_text(COORDINATOR)
        (sources / "workflow.xml").write_text(WORKFLOW)
        (sources / "lib").mkdir()
        (sources / "lib" / "own.jar").touch()
        (folder / "hive.sh").write_text(HIVE)
        (sources / "pwc.toml").write_text(f'[programs]\nhive = ["sh", "{folder}/hive.sh"]\n')

        (dag,) = deploy(sources, "clients", "-D", "db_password=written").values()
        with mock.patch.dict(os.environ, PWC_SECRET_DB_PASSWORD="a<b", HIVE_CONF_DIR=str(folder)):
            self.assertEqual(set(run(dag, "2024-03-05", folder).values()), {"success"})

        arguments, files = ((folder / name).read_text() for name in ("arguments", "files"))
        self.assertIn("--hiveconf fs.defaultFS=hdfs://lake", arguments)
        self.assertNotIn("secret", arguments)
        self.assertIn("<name>fs.s3a.secret.key</name><value>a&lt;b</value>", files)
        self.assertIn("ADD JAR own.jar;", files)
