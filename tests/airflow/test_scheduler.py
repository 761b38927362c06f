"""Under a real scheduler, API server and DAG processor, with every task in its own process."""

import contextlib
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import time
import unittest

from installation import (
    EXAMPLE,
    PROJECTS,
    build,
    call,
    empty_database,
    files_in,
    new_folder,
    run_by_pwc,
)

# Only so that a fault does not hang the suite.
PATIENCE = 900


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def stop(process):
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(30)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class Scheduler(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home, cls.work = new_folder("cluster"), new_folder("cluster-work")
        shutil.copy(empty_database(), cls.home / "airflow.db")

        # The example ends after two days, of which the second is a Sunday.
        example = shutil.copytree(EXAMPLE, cls.home / "pipelines")
        with open(example / "pwc.toml", "a") as settings:
            settings.write("\n[dates]\nlast = 2015-04-05\n")
        build(example, cls.home / "dags" / "example", "-D", "end=2015-04-06T00:00Z")

        (cls.work / "feed").mkdir()
        for hour in ["08", "16"]:
            (cls.work / "feed" / hour).touch()
        feed = f"feed={(cls.work / 'feed').as_uri()}"
        build(PROJECTS / "turns", cls.home / "dags" / "turns", "-D", feed)

        port = free_port()
        cls.environment = os.environ | {
            "AIRFLOW_HOME": str(cls.home),
            "AIRFLOW__API__PORT": str(port),
            "AIRFLOW__API__WORKERS": "1",
            "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"http://127.0.0.1:{port}/execution/",
            "AIRFLOW__API_AUTH__JWT_SECRET": os.urandom(64).hex(),
            "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "False",
            "AIRFLOW__CORE__PARALLELISM": "3",
            "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "600",
            "AIRFLOW__LOGGING__LOGGING_LEVEL": "INFO",
            "PWC_SINCE": "2015-04-04",
            "PWC_POLL": "20",
            "PWC_START_DIR": str(cls.work),
        }

        cls.services = []
        cls.start("api-server", "--apps", "execution")
        cls.start("dag-processor")
        cls.wait_until(lambda: socket.create_connection(("127.0.0.1", port)).close() is None)
        cls.start("scheduler", "--skip-serve-logs")

    @classmethod
    def start(cls, *words):
        with open(cls.home / f"{words[0]}.log", "w") as log:
            process = subprocess.Popen(
                ["airflow", *words],
                env=cls.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        cls.services.append(process)
        cls.addClassCleanup(stop, process)

    @classmethod
    def wait_until(cls, holds):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and all(each.poll() is None for each in cls.services):
            with contextlib.suppress(ConnectionRefusedError):
                if holds():
                    return
            time.sleep(1)

        logs = [path.read_text()[-3000:] for path in cls.home.glob("*.log")]
        raise AssertionError("\n".join([*logs, str(cls.query("SELECT * FROM import_error"))]))

    @classmethod
    def query(cls, text, *values):
        with contextlib.closing(sqlite3.connect(cls.home / "airflow.db", timeout=60)) as database:
            return database.execute(text, values).fetchall()

    def states(self, dag_id, task_id):
        """Oldest first."""
        rows = self.query(
            "SELECT task.state FROM task_instance task JOIN dag_run run USING (dag_id, run_id)"
            " WHERE dag_id = ? AND task_id = ? ORDER BY run.logical_date",
            dag_id,
            task_id,
        )
        return [state for (state,) in rows]

    def test_two_days_of_the_example_give_the_same_files_as_pwc_run(self):
        def finished():
            return self.query(
                "SELECT state FROM dag_run WHERE dag_id LIKE 'pipelines.%'"
                " AND logical_date >= '2015-04-04' AND state IN ('success', 'failed')"
            )

        self.wait_until(lambda: len(finished()) == 5)
        self.assertEqual(finished(), [("success",)] * 5)

        expected = files_in(run_by_pwc(EXAMPLE, "2015-04-04,2015-04-05", "by-pwc") / "data")
        self.assertIn("reports/2015-04-05/weekly-users.txt", expected)
        self.assertEqual(files_in(self.work / "data"), expected)

    def test_a_failed_day_holds_back_the_next_until_it_is_cleared(self):
        self.wait_until(lambda: self.states("turns", "sh_chain") == ["failed", None])
        self.wait_until(lambda: self.states("turns", "sh_chain.wait")[1] == "up_for_reschedule")

        (self.work / "repaired").touch()
        call("airflow", "tasks", "clear", "--yes", "--only-failed", "turns", env=self.environment)

        self.wait_until(lambda: self.states("turns", "sh_chain") == ["success"] * 2)
        self.assertEqual(
            (self.work / "chain").read_text().split(), ["2015-04-04", "2015-04-04", "2015-04-05"]
        )

    def test_actions_run_one_at_a_time_and_one_that_waits_holds_no_place(self):
        self.wait_until(lambda: self.states("turns.queue", "end") == [None, "success", "success"])
        (self.work / "feed" / "00").touch()
        self.wait_until(lambda: self.states("turns.queue", "end") == ["success"] * 3)

        marks = (self.work / "queue").read_text().split()
        self.assertEqual(marks[::2], marks[1::2])
        self.assertEqual(marks[-1], "queue@1")
