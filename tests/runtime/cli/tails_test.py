"""The tails of logs in the store, which serve where the files cannot be read."""

import random
import shutil
import sqlite3
import subprocess
from contextlib import closing

from harness import DATE, PATIENCE_SECONDS, coordinator, wait_until
from workers import WorkerCase, sh
from workflows import WorkflowCase, shell

JOB = f"sh_a_{DATE}"
KIB = 1024

# The path is the same for every process, and leads to a folder of its own for each host.
OWN_LOGS = "--log-dir /proc/self/cwd/files"


def numbers(first, last):
    return "".join(f"{number}\n" for number in range(first, last + 1))


class TailCase(WorkerCase, WorkflowCase):
    def log(self, id=JOB, options="", status=0):
        return self.runtime(f"logs {id} {options}", status)

    def gate(self, name="gate"):
        return f"until test -e {self.folder}/{name}; do sleep 0.02; done"


class OtherHosts(TailCase):
    def setUp(self):
        super().setUp()
        self.use_mysql("?lease=4")

    def start_host(self, name):
        """Gives a worker whose logs no other process can read."""
        self.write(f"{name}/.keep")
        worker = self.start(
            f"env -C {name} pwc-run worker --store {self.address} --host {name} -j 4 {OWN_LOGS}"
        )
        self.addCleanup(worker.kill)
        self.addCleanup(self.write, "gate")
        return worker

    def await_output(self, text, id=JOB):
        line = ["pwc-run", "logs", id, "--store", self.address]
        options = {"env": self.environment, "capture_output": True, "text": True}
        wait_until(lambda: text in subprocess.run(line, check=False, **options).stdout)

    def test_every_command_shows_what_either_host_has_run(self):
        self.recorder("sendmail")
        self.program(
            "notify", f"cat > {self.folder}/alert.new; cd {self.folder}; mv alert.new alert"
        )
        self.build(
            sh("a", command="seq 30000; echo disk full; exit 3", extra="exec_host 'one'")
            + sh("b", command="echo fine", extra="exec_host 'two'")
            + sh("quiet", command="true", extra="exec_host 'two'")
            + sh("after", ["a"]),
            settings=f'[alerts]\nmail = ["a@example.org"]\ncommand = ["{self.folder}/bin/notify"]\n',
        )
        self.runtime(f"register p.plan {DATE}")
        self.start_host("one")
        self.start_host("two")
        self.await_states(a="failed", b="succeeded", quiet="succeeded")

        whole = numbers(1, 30000) + "disk full\n"
        (file,) = self.folder.glob("one/files/logs/*/*.log")
        self.assertEqual(file.read_text(), whole)

        failed = self.log()
        self.assertTrue(whole.endswith("\n" + failed.stdout))
        self.assertTrue(63 * KIB < len(failed.stdout) <= 64 * KIB)
        self.assertRegex(failed.stderr, r"the log's tail, from the store; .* on the host one\n")
        self.assertIn(f"leaves out {len(whole) - len(failed.stdout)} bytes", failed.stderr)

        self.assertEqual(self.log(f"sh_b_{DATE}").stdout, "fine\n")
        quiet = self.log(f"sh_quiet_{DATE}")
        self.assertEqual(quiet.stdout + quiet.stderr, "")

        for line in ("status", f"why sh_after_{DATE}"):
            self.assertRegex(
                self.runtime(line).stdout,
                r"\| disk full\n *log: .* on the host one \(these lines are from its tail in the",
            )

        # Alerts go to people and services that may not read the logs.
        wait_until(lambda: self.lines("alert") and "Next:" in self.lines("sendmail.input"))
        self.assertNotIn("29999", "".join(self.lines("alert") + self.lines("sendmail.input")))

        self.runtime(f"prune --before 2015-05-01 --logs-only {OWN_LOGS}")
        self.assertIn("the store has none of it", self.log(status=1).stderr)

    def test_a_follower_gets_each_byte_once(self):
        self.register(sh("a", command=f"echo first; {self.gate()}; echo last"))
        self.start_host("one")

        line = f"pwc-run logs {JOB} --follow --store {self.address}"
        follower = self.start(line, stdout=subprocess.PIPE, text=True)
        self.assertEqual(follower.stdout.readline(), "first\n")

        self.write("gate")
        self.assertEqual(follower.communicate(timeout=PATIENCE_SECONDS)[0], "last\n")
        self.assertEqual(follower.returncode, 0)
        self.assertEqual(self.count_messages("tail"), 1)

    def test_a_tail_outlasts_its_worker_and_stays_bounded_while_it_grows(self):
        script = f"seq 20000; {self.gate('more')}; seq 20001 40000; {self.gate()}"
        self.register(sh("a", command=f"test $PWC_ATTEMPT = 2 || {{ {script}; }}; echo again"))
        first = self.start_host("one")

        self.await_output("\n20000\n")
        self.write("more")
        self.await_output("\n40000\n")
        first.kill()
        self.start_host("two")
        self.await_states(a="succeeded")

        kept = self.log(options="--attempt 1").stdout
        self.assertTrue(numbers(1, 40000).endswith(kept) and len(kept) > 63 * KIB)
        self.assertEqual(self.log(options="--attempt 2").stdout, "again\n")

        (size,) = self.database.sql("SELECT sum(size) FROM pwc.pwc_log_pieces")
        self.assertLess(int(size), 129 * KIB)

    def test_each_step_has_its_own_and_a_failure_shows_the_right_one(self):
        self.workflow(
            "load",
            shell("load", f"echo loading; {self.gate()}; echo broken; false", error="tidy"),
            shell("tidy", "echo tidied", ok="fail"),
        )
        self.write("p/coordinator.xml", coordinator("c"))
        self.register("")
        self.start_host("one")

        self.await_output("\nloading\n", "c@1")
        self.write("gate")
        self.await_states(**{"c@1": "failed"})

        self.assertRegex(self.log("c@1").stdout, r"(?s)\nloading\nbroken\n.*\ntidied\n")
        self.assertNotIn("\nbroken\n", self.log("c@1", "--step tidy").stdout)
        self.assertIn("no step `other`", self.log("c@1", "--step other", 1).stderr)
        self.assertRegex(self.runtime("why c@1").stdout, r"(?s)\| broken\n.*0001-load\.log on")


class Content(TailCase):
    def run_and_lose_files(self, status=0):
        self.run_plan(status=status)
        shutil.rmtree(f"{self.store}.files/logs")

    def pieces(self):
        with closing(sqlite3.connect(self.store)) as store:
            return store.execute("SELECT size, length(data) FROM pwc_log_pieces").fetchall()

    def test_any_bytes_come_back(self):
        noise = random.Random(1).randbytes(60 * KIB)
        (self.folder / "noise").write_bytes(noise)
        self.build(sh("a", command="cat noise; false"))
        self.run_and_lose_files(status=1)

        shown = subprocess.check_output(
            ["pwc-run", "logs", JOB], cwd=self.folder, env=self.environment, stderr=subprocess.PIPE
        )
        self.assertEqual(shown, noise)

    def test_a_success_takes_little_room_and_an_empty_log_none(self):
        self.build(sh("a", command="yes all is well | head -100000") + sh("b", command="true"))
        self.run_and_lose_files()

        ((size, stored),) = self.pieces()
        self.assertTrue(3 * KIB < size <= 4 * KIB and stored < 100, (size, stored))
        self.assertEqual(set(self.log().stdout.splitlines()), {"all is well"})

    def test_a_summary_says_that_its_lines_are_from_the_store(self):
        others = "41.times { |number| sh { name \"idle_#{number}\"; skip; commands 'true' } }"
        self.build(sh("a", command="echo broken; false") + others)
        self.run_and_lose_files(status=1)

        self.assertRegex(self.runtime("status").stdout, r"(?s)Root.*\| broken\n +\(these lines are")

    def test_a_secret_is_masked_as_in_the_file(self):
        self.environment["PWC_SECRET_DB_PASSWORD"] = "maple-syrup"
        script = "echo $PGPASSWORD; printf maple-; sleep 0.1; echo syrup; false"
        self.build_workflow(
            "use",
            shell("use", script, after="<env-var>PGPASSWORD=${db_password}</env-var>"),
            options="-D db_password=dummy",
        )
        self.run_and_lose_files(status=1)

        shown = self.log("c@1").stdout
        self.assertIn("\n$PWC_SECRET_DB_PASSWORD\n$PWC_SECRET_DB_PASSWORD\n", shown)
        self.assertNotIn("maple-syrup", shown)

    def test_what_a_job_puts_in_its_logs_place_is_not_read(self):
        self.write("private", "not for the store")
        self.build(
            sh("a", command="ln -sf $PWD/private $PWC_LOG; false")
            + sh("b", command="rm $PWC_LOG; mkfifo $PWC_LOG; false")
        )

        self.assertNotIn("not for the store", self.run_plan(status=1))
        self.assertEqual(self.pieces(), [])
        self.assertEqual(self.log(status=1).stdout, "")

    def test_they_go_with_delete_and_prune(self):
        self.build(sh("a", command="echo a") + sh("b", command="echo b; false"))
        self.run_plan(status=1, dates=f"{DATE},2015-04-02")
        self.assertEqual(len(self.pieces()), 4)

        self.runtime("delete sh_a_2015-04-02")
        self.assertEqual(len(self.pieces()), 3)

        self.runtime("prune --before 2015-04-02")
        self.assertEqual(len(self.pieces()), 1)
        self.assertEqual(self.states()["b"], "failed")
