"""Patriot's commands, with its settings file."""

import os
import signal

from harness import DATE, SETTINGS, is_alive, wait_until
from workers import WorkerCase, sh

CHAIN = sh("a") + sh("b", ["a"]) + sh("c", ["b"]) + sh("apart")

NODES = """
[worker]
nodes = own, any
node.own.type = own
node.own.threads = 1
node.any.type = any
node.any.threads = 2
"""


class PatriotCase(WorkerCase):
    def setUp(self):
        super().setUp()
        self.write("p/pwc.toml", SETTINGS)

    def enter(self, jobs, options="", status=0):
        self.write("p/jobs.pbc", jobs)
        return self.call(f"pwc register {options} {DATE} p", status)


class Register(PatriotCase):
    def test_again_resets_the_state_but_not_that_of_consumers(self):
        self.enter(CHAIN)
        self.work()
        self.enter(CHAIN, "--filter _a_")

        self.assertEqual(
            [name for name, state in self.states().items() if state == "waiting"], ["a"]
        )

    def test_retry_dep_resets_all_that_follows(self):
        self.enter(CHAIN, "--state 0")
        self.runtime(f"mark suspended sh_c_{DATE}")
        self.enter(CHAIN, "-f _a_ --retry-dep")

        self.work()
        self.assertEqual(self.started(), ["a", "b", "c"])

    def test_keep_state_replaces_only_the_definition(self):
        self.enter(sh("a") + sh("done", extra="skip"))
        changed = sh("a", command="touch changed") + sh("done")

        self.assertIn("sh_new_", self.enter(changed + sh("new"), "--keep-state", 2).stderr)
        self.assertEqual(self.states(), {"a": "waiting", "done": "succeeded"})

        self.enter(changed, "--keep_state")
        self.work()
        self.assertTrue(self.exists("changed"))
        self.assertEqual(self.started(), [])

    def test_a_filter_leaves_the_other_definitions(self):
        self.enter(sh("a") + sh("b"))
        self.enter(sh("a", command="touch new_a") + sh("b", command="touch new_b"), "-f _a_")

        self.work()
        self.assertEqual((self.started(), self.exists("new_a")), (["b"], True))

    def test_state_and_priority_outweigh_the_file(self):
        jobs = sh("a", extra="priority 1") + sh("b", extra="priority 2; suspend") + sh("c")
        self.enter(jobs, "-s -2")
        self.assertEqual(set(self.states().values()), {"discarded"})

        self.enter(jobs, "-f _a_")
        self.enter(jobs, "-f _b_ --state 1 --priority 0")
        self.enter(jobs, "-f _c_ --state suspended")
        self.work("-j 1")
        self.assertEqual(self.started(), ["b", "a"])

    def test_debug_and_errors_register_nothing(self):
        self.assertIn(f"sh_b_{DATE}\n", self.enter(CHAIN, "--debug").stdout)
        self.assertIn("--no-check", self.enter(sh("b", ["a"]), status=1).stderr)
        self.assertFalse(self.exists(".pwc"))


class Others(PatriotCase):
    def test_validate(self):
        self.write("p/jobs.pbc", CHAIN)
        self.call("pwc validate --date 1999-01-31 p")
        self.call("pwc validate --date soon p", 2)

        self.write("p/jobs.pbc", sh("a") + sh("a") + sh("b", ["nothing"]))
        self.assertIn("2 errors", self.call("pwc validate p", 1).stderr)
        self.assertIn("1 error", self.call("pwc validate -s p", 1).stderr)

    def test_job(self):
        self.enter(CHAIN)
        self.assertEqual(
            self.call(f"pwc job delete sh_a_{DATE} nothing").stdout.splitlines(),
            [f"sh_a_{DATE} is deleted", "nothing does not exist"],
        )
        self.assertEqual(
            self.call(f"pwc job show_dependency sh_c_{DATE}").stdout.splitlines(),
            [
                f"sh_c_{DATE}, waiting",
                f"  <= b_{DATE} = sh_b_{DATE}, waiting",
                f"    <= a_{DATE} = sh_a_{DATE}, not registered",
            ],
        )

        self.work()
        self.assertEqual(self.started(), ["apart"])

    def test_worker_in_the_background(self):
        self.write("config/patriot.ini", NODES)
        self.enter(sh("slow", command="job gate", extra="exec_node 'own'") + sh("next", ["slow"]))

        self.call("pwc worker start")
        pid = int(self.lines("run/pwc-worker_default.pid")[0])
        self.addCleanup(lambda: is_alive(pid) and os.kill(pid, signal.SIGKILL))
        self.addCleanup(self.write, "gate")
        self.assertIn("stop it first", self.call("pwc worker start", 2).stderr)
        self.await_event("start slow")

        self.call("pwc worker stop")
        wait_until(lambda: "stopping" in "".join(self.lines("run/pwc-worker_default.log")))
        self.call("pwc worker stop")
        self.write("gate")
        wait_until(lambda: not is_alive(pid))

        self.assertEqual(self.states(), {"slow": "succeeded", "next": "waiting"})
        self.assertIn("is not running", self.call("pwc worker stop").stderr)


class Settings(PatriotCase):
    def test_supply_the_store_the_logs_and_slack(self):
        self.use_mysql()
        self.database.sql(
            "CREATE OR REPLACE USER patriot@'%' IDENTIFIED BY 'se;sa#me,=';"
            "GRANT ALL ON pwc.* TO patriot@'%'"
        )
        text = f"""\ufeff[common]
            jobstore.root.class = Patriot::JobStore::RDBJobStore
            jobstore.root.adapter = mysql2  ; a comment
            jobstore.root.host = 127.0.0.1
            jobstore.root.port = {self.database.port}
            jobstore.root.database = pwc
            jobstore.root.username = patriot
            jobstore.root.password = "se;sa#me,="
            log_level = INFO
            patriot.tmp.dir = overridden
            slack.notification.team.url = http://127.0.0.1/{"long" * 100}
            {NODES}
            patriot.tmp.dir = output
            log_level = DEBUG
            fetch_cycle = 300
            """
        (self.folder / "site.ini").write_text(text, newline="\r\n")
        self.recorder("curl")

        slack = "slack_notification api_key: 'team', channel: 'c', username: 'u', on: 'succeeded'"
        self.enter(sh("a", command="echo hello", extra=slack), "-c site.ini")
        messages = self.call("pwc worker start --foreground --until-idle -c site.ini").stderr

        self.assertIn("mean nothing to pwc: fetch_cycle, log_level\n", messages)
        self.assertIn("with own=1:own, any=2", messages)
        self.assertNotIn("sa#me", messages)
        self.assertIn("long" * 100, self.lines("curl.input")[0])
        self.assertTrue(self.row("a")["log"].startswith(f"{self.folder}/output/"))
        self.assertEqual(self.runtime(f"logs sh_a_{DATE}").stdout, "hello\n")

    def test_leave_patriots_sqlite_file_alone(self):
        self.write("a.ini", "[common]\njobstore.root.adapter=sqlite3\njobstore.root.database=jobs")
        self.write("jobs", "Patriot's")
        self.enter(sh("a"), "-c a.ini")

        self.address = "jobs.pwc"
        self.assertEqual((self.states(), self.lines("jobs")), ({"a": "waiting"}, ["Patriot's"]))

    def test_mistakes_have_a_place(self):
        for text, message in [
            ("[worker]\nsesame\n", "a.ini:2:1: this line is neither"),
            ("[worker]\n\nnodes=a\n", "a.ini:3:1: `nodes` needs `node.a.type`"),
            (NODES.replace("= 2", "= two"), "a.ini:7:1: `node.any.threads` is not a whole"),
            ("[worker]".encode("utf-16-le").decode(), "save it as UTF-8"),
        ]:
            self.write("a.ini", text)
            messages = self.call("pwc worker start -c a.ini", 2).stderr
            self.assertIn(message, messages)
            self.assertNotIn("sesame", messages)
