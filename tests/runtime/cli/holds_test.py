"""What the runtimes make of `stop`, `pause`, `provide` and wait limits."""

import shlex
import signal

from harness import DATE, coordinator, is_alive, wait_until
from workers import WorkerCase, sh, workflow

HOOKS = "retrial 'count' => 3, 'interval' => 0; skip_on_fail"


class StopOnSqlite(WorkerCase):
    def assert_stopped(self, id):
        wait_until(lambda: self.rows()[id]["state"] != "running")
        row = self.rows()[id]
        self.assertEqual((row["state"], row["attempts"]), ("failed", 1))
        self.assertRegex(row["note"], "^stopped by ")

    def test_ends_all_that_the_run_started_and_leaves_the_other_worker_be(self):
        self.program("parent", "PWC_JOB_ID=child setsid job gate &\nexec job gate")
        self.register(
            sh("slow", command="parent", extra=f"exec_host 'a'; {HOOKS}")
            + sh("next", ["slow"])
            + sh("apart", command="job gate", extra="exec_host 'b'")
        )
        self.start_worker("--host a")
        self.start_worker("--host b")
        wait_until(lambda: len(self.started()) == 3)

        self.runtime(f"stop sh_slow_{DATE}")
        self.assert_stopped(f"sh_slow_{DATE}")
        self.assertFalse(is_alive(self.pid_of("slow")) or is_alive(self.pid_of("child")))

        self.write("gate")
        self.await_states(apart="succeeded", slow="failed", next="waiting")
        self.runtime(f"rerun sh_slow_{DATE}")
        self.await_states(next="succeeded")

    def test_ends_a_workflow_of_a_worker_that_is_leaving(self):
        self.program("first", 'cd "$PWC_START_DIR"; PWC_JOB_ID=first exec job gate')
        self.program("second", 'cd "$PWC_START_DIR"; PWC_JOB_ID=second exec job')
        self.write("p/c/coordinator.xml", coordinator("c"))
        self.write("p/c/workflow.xml", workflow("first", "second"))
        self.register("")
        worker = self.start_worker()
        self.await_event("start first")

        worker.send_signal(signal.SIGTERM)
        self.await_message("stopping")
        self.runtime("stop c@1")

        self.assertEqual(self.finish(worker), 0)
        self.assert_stopped("c@1")
        self.assertFalse(is_alive(self.pid_of("first")))
        self.assertEqual(self.started(), ["first"])


class StopOnMysql(StopOnSqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql()


class Waits(WorkerCase):
    def follow_advice(self, text, label):
        advice = next(line for line in text.splitlines() if label in line)
        self.call(advice.partition(label)[2])

    def test_a_run_of_a_paused_job_ends_and_says_how_to_resume_it(self):
        self.address = shlex.quote("my store.db")
        self.register(sh("load") + sh("sum", ["load"]) + sh("apart"))
        self.runtime("pause load")

        summary = self.runtime(f"run p.plan {DATE},2015-04-02", status=1).stderr
        self.assertEqual(summary.count("waits for its job `sh_load_{date}`, which is paused by"), 1)
        self.assertCountEqual(self.started(), ["apart", "apart_2015-04-02"])
        self.assertIn("which is paused by", self.runtime(f"why sh_sum_{DATE}").stdout)
        self.assertIn("0 of 3 runs", self.runtime(f"run p.plan {DATE} --dry-run").stderr)

        self.follow_advice(summary, "to resume it: ")
        self.runtime(f"run p.plan {DATE}")

    def test_a_run_stays_for_an_awaited_product(self):
        self.build(sh("sum", ["bill"]), 'awaited_products = ["bill_*"]')
        self.assertIn("succeeded", self.call(f"pwc-run simulate p.plan {DATE}").stdout)
        self.assertIn(
            f"# waits for bill_{DATE} to be provided",
            self.runtime(f"run p.plan {DATE} --dry-run").stdout,
        )

        runtime = self.start()
        self.await_message(f"waits for `bill_{DATE}`, which has not been provided")
        self.follow_advice(self.runtime(f"why sh_sum_{DATE}").stdout, "once it is there: ")
        self.assertEqual(self.finish(runtime), 0)

    def test_a_late_tick_gives_up_only_what_cannot_start(self):
        self.build(
            sh("load") + sh("sum", ["load"]) + sh("billed", ["bill"]) + sh("report", ["billed"]),
            'awaited_products = ["bill_*"]\n[wait_limits]\n"sh_*" = "1h"',
        )

        messages = self.runtime("tick p.plan --now 2015-04-02T09:00Z", status=1).stderr
        self.assertIn("has not been provided, and its wait limit is over", messages)
        self.assertEqual(
            self.states(),
            {"load": "succeeded", "sum": "succeeded", "billed": "timedout", "report": "timedout"},
        )

        messages = self.runtime(f"provide bill_{DATE}").stderr
        self.assertIn(f"too late for what has timed out: sh_billed_{DATE}\n", messages)
        self.assertNotIn("no waiting run", messages)
