"""An operator's commands beside workers that are at work, each case on both stores."""

import getpass
import json
import socket

from harness import DATE, coordinator, is_alive, wait_until
from workers import WorkerCase, sh, workflow

NEXT = "2015-04-02"
HOST = socket.gethostname()


class OperatingCase(WorkerCase):
    def setUp(self):
        super().setUp()
        self.environment["SUDO_USER"] = "kim"
        self.actor = f"kim (as {getpass.getuser()}) on {HOST}"

    def rows_of(self, line):
        return list(map(json.loads, self.runtime(f"{line} --format jsonl").stdout.splitlines()))

    def follow(self, arguments):
        with open(self.folder / "followed", "w") as output:
            return self.start(
                f"pwc-run logs {arguments} --follow --store {self.address}", stdout=output
            )


class OnSqlite(OperatingCase):
    def test_stop_ends_a_run_for_good_and_says_who(self):
        retried = "retrial count: 3, interval: 0"
        self.register(sh("a", command="job gate", extra=retried) + sh("b", ["a"]))
        worker = self.start_worker()
        self.await_event("start a")

        refusal = self.runtime(f"rerun --dates {DATE}", 2).stderr
        self.assertIn(f"sh_a_{DATE} is running, so nothing was changed", refusal)

        messages = self.runtime(f"stop --dates {DATE} --wait 120").stderr
        self.assertIn("1 run stopped", messages)
        self.assertIn("left alone: 1 run", messages)
        self.assertFalse(is_alive(self.pid_of("a")))
        self.assertEqual(self.states(), {"a": "failed", "b": "waiting"})
        self.assertIn(f"stopped by {self.actor}", self.row("a")["note"])

        self.write("gate")
        self.runtime("rerun --state failed")
        self.await_states(b="succeeded")
        self.stop_worker(worker)

        self.assertEqual(
            [(row["event"], row["state"], row["user"]) for row in self.rows_of("history sh_a")],
            [
                ("attempt", "failed", None),
                ("stop", None, "kim"),
                ("rerun", None, "kim"),
                ("attempt", "succeeded", None),
            ],
        )

    def test_pause_holds_a_job_through_a_deploy_until_resume(self):
        self.register(sh("a") + sh("b"))
        self.runtime("pause sh_a")
        self.register(sh("a") + sh("b") + sh("c"))
        self.start_worker()
        self.await_states(b="succeeded", c="succeeded")

        self.assertEqual(self.row("a")["state"], "waiting")
        for command in ("status", f"why sh_a_{DATE}"):
            self.assertIn(f"paused by {self.actor}", self.runtime(command).stdout)

        self.runtime("resume .")
        self.await_states(a="succeeded")

    def test_provide_frees_its_consumers_and_can_be_taken_back(self):
        self.build(sh("a", ["export"]) + sh("b"), settings='awaited_products = ["export_*"]')
        self.runtime(f"register p.plan {DATE}")

        self.assertIn("no waiting run needs it", self.runtime(f"provide export_{NEXT}").stderr)
        self.runtime(f"provide export_{DATE}")
        self.runtime(f"provide export_{DATE} --undo")
        self.runtime(f"register p.plan {NEXT}")
        self.start_worker()
        self.await_states(**{"b": "succeeded", f"a_{NEXT}": "succeeded"})
        self.assertEqual(self.row("a")["state"], "waiting")

        self.assertIn(f"needed by sh_a_{DATE}", self.runtime(f"provide export_{DATE}").stderr)
        self.await_states(a="succeeded")

    def test_provide_takes_no_pattern(self):
        self.build(sh("a", ["export"]), settings='awaited_products = ["export_*"]')
        self.runtime(f"register p.plan {DATE} --state succeeded")

        messages = self.runtime("provide 'export_*'", status=2).stderr
        self.assertIn("help: write out the name of one product", messages)

    def test_provide_is_for_each_project_that_awaits_it_unless_one_is_named(self):
        for name in ("a", "b"):
            settings = f'project = "{name}"\nawaited_products = ["export_*"]'
            self.build(sh(name, ["export"]), settings, f"-o {name}.plan")
            self.runtime(f"register {name}.plan {DATE}")

        self.runtime(f"provide export_{DATE} --project b")
        self.work()
        self.assertEqual(self.states(), {"a": "waiting", "b": "succeeded"})

        messages = self.runtime(f"provide export_{DATE}").stderr
        self.assertIn("is provided for the project `a`", messages)
        self.assertIn("was provided already for the project `b`", messages)

    def test_changes_to_many_runs_are_recorded_whole(self):
        self.build("".join(sh(f"j{number}") for number in range(40)))
        self.runtime(f"register p.plan {DATE},2015-04-30")

        self.runtime("mark succeeded --state waiting")
        changed = self.rows_of(f"rerun --dates {NEXT},2015-04-03 --filter j1_")
        self.runtime(f"register p.plan {DATE} --filter j2_ --reset")
        self.runtime(f"delete sh_j3_{DATE}")

        ids = [f"sh_j1_{NEXT}", "sh_j1_2015-04-03"]
        self.assertEqual([row["id"] for row in changed], ids)
        self.assertCountEqual(
            [row["id"] for row in self.rows_of("status --state waiting")], [*ids, f"sh_j2_{DATE}"]
        )
        self.assertEqual(
            [(row["action"], row["user"], len(row["ids"])) for row in self.rows_of("audit")],
            [("mark", "kim", 1200), ("rerun", "kim", 2), ("register", "kim", 1)]
            + [("delete", "kim", 1)],
        )

    def test_logs_are_followed_from_before_the_start_and_across_a_retry(self):
        command = "echo try $PWC_ATTEMPT; job gate; echo done; test $PWC_ATTEMPT = 2"
        self.register(sh("a", command=command, extra="retrial count: 2, interval: 0"))
        follower = self.follow(f"sh_a_{DATE}")
        self.await_message("is waiting")

        self.start_worker()
        wait_until(lambda: self.lines("followed") == ["try 1"])
        self.write("gate")

        self.assertEqual(self.finish(follower), 0)
        self.assertEqual(self.lines("followed"), ["try 1", "done", "try 2", "done"])

    def test_a_workflow_is_followed_and_has_a_history(self):
        gate = self.folder / "gate"
        self.program("first", f"echo one; while [ ! -e {gate} ]; do sleep 0.02; done")
        self.program("second", "echo two")
        self.write("p/workflow.xml", workflow("first", "second"))
        self.write("p/coordinator.xml", coordinator("c").replace("T00:00Z", "T06:00Z"))
        self.register("")

        follower = self.follow("c@1")
        self.start_worker()
        wait_until(lambda: "one" in self.lines("followed"))
        self.write("gate")

        self.assertEqual(self.finish(follower), 0)
        self.assertEqual(self.lines("followed"), self.runtime("logs c@1").stdout.splitlines())
        self.assertEqual(self.rows()["c@1"]["nominal_time"], f"{DATE}T06:00:00Z")
        self.assertEqual([row["id"] for row in self.rows_of("history c")], ["c@1"])


class OnMysql(OnSqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql()

    def test_patriots_file_gives_the_store_and_its_password(self):
        self.register(sh("a"))
        self.database.sql(
            "CREATE OR REPLACE USER night@'%' IDENTIFIED BY 'sesame'; GRANT ALL ON pwc.* TO night@'%'"
        )
        settings = f"""[common]
            jobstore.root.adapter = mysql2
            jobstore.root.host = 127.0.0.1
            jobstore.root.port = {self.database.port}
            jobstore.root.database = pwc
            jobstore.root.username = night
            jobstore.root.password = sesame"""
        self.write("config/patriot.ini", settings)

        # Messages suggest commands that name the store.
        same = self.address.replace("pwc@", "night@")
        for options in ("", f"--store {same}"):
            self.assertIn(f"sh_a_{DATE}", self.call(f"pwc-run status {options}").stdout)

        # The password goes to no other address than the file's.
        refusal = self.call(f"pwc-run status --store {same}2", 2).stderr
        self.assertIn("using password: NO", refusal)

        self.write("config/patriot.ini", settings + "seed")
        refusal = self.call("pwc-run status", 2).stderr
        self.assertIn("using password: YES", refusal)
        self.assertNotIn("sesame", refusal)
