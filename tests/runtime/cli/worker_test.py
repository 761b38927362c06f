"""Workers, each case on both stores."""

import signal
from datetime import UTC, datetime, timedelta

from harness import DATE, coordinator, is_alive, wait_until
from workers import WorkerCase, sh, workflow


class OnSqlite(WorkerCase):
    def test_runs_what_is_registered_by_need_and_priority(self):
        self.register(
            sh("last", ["low"], extra="priority 0")
            + sh("low", extra="priority 9")
            + sh("high", extra="priority 2")
            + sh("tomorrow", extra="exec_date '2099-01-01'")
            + sh("held", extra="suspend")
        )
        (self.folder / "p.plan").unlink()

        self.assertIn("sh_tomorrow_2015-04-01 waits for its start time", self.work("-j 1"))
        self.assertEqual(self.started(), ["high", "low", "last"])

    def test_places_runs_by_node_and_host(self):
        self.register(
            sh("free")
            + sh("on_a", extra="exec_node 'a'")
            + sh("on_b", extra="exec_node 'b'")
            + sh("at_x", extra="exec_host 'x'")
            + sh("on_b_at_y", extra="exec_node 'b'; exec_host 'y'")
        )
        self.assertIn("with the node `b`", self.runtime(f"why sh_on_b_{DATE}").stdout)

        self.work("--node a=1:own --host x")
        self.assertEqual(self.started(), ["on_a"])
        self.work("--node b=1 --host x")
        self.assertCountEqual(self.started(), ["on_a", "free", "on_b", "at_x"])
        self.assertEqual(self.row("at_x")["host"], "x")

    def test_each_node_keeps_to_its_threads(self):
        gated = [sh(f"a{k}", command="job gate", extra="exec_node 'a'") for k in range(3)]
        self.register("".join(gated) + sh("free", extra="priority 9"))
        self.start_worker("--node a=2:own --node b=1")

        self.await_states(free="succeeded")
        self.assertCountEqual(self.states().values(), ["running"] * 2 + ["waiting", "succeeded"])
        self.write("gate")
        self.await_states(a0="succeeded", a1="succeeded", a2="succeeded")

    def test_hands_a_chain_from_worker_to_worker(self):
        workers = [self.start_worker(f"--node {node}=1:own") for node in "ab"]
        self.register(
            sh("one", extra="exec_node 'a'")
            + sh("two", ["one"], extra="exec_node 'b'")
            + sh("three", ["two"], extra="exec_node 'a'")
        )
        self.await_states(three="succeeded")

        # The same plan on another date, and a run that is set back.
        self.runtime("register p.plan 2015-04-02")
        self.await_event("end three_2015-04-02")
        self.runtime(f"rerun sh_two_{DATE}")
        self.await_event("end two", 2)

        for worker in workers:
            self.stop_worker(worker)
        self.assertEqual(self.started()[:3], ["one", "two", "three"])
        self.assertEqual(len(self.started()), 7)

    def test_a_retry_keeps_its_interval_on_every_worker(self):
        self.program("flaky", 'date +%s.%N >> tries; [ "$PWC_ATTEMPT" = 3 ]')
        self.register(sh("a", command="flaky", extra="retrial 'count' => 3, 'interval' => 1"))
        self.start_worker()
        self.start_worker()

        self.work()
        self.assertEqual(self.states(), {"a": "succeeded"})
        first, second, third = map(float, self.lines("tries"))
        self.assertGreater(min(second - first, third - second), 0.99)

    def test_a_failure_holds_back_its_consumers_and_sets_the_status(self):
        self.register(sh("bad", command="false") + sh("after", ["bad"]) + sh("apart"))

        self.assertIn("sh_bad_2015-04-01 failed", self.work(status=1))
        self.assertEqual(self.states(), {"bad": "failed", "after": "waiting", "apart": "succeeded"})

    def test_stopping_lets_jobs_end_and_starts_no_more(self):
        self.register(sh("slow", command="job gate") + sh("next", ["slow"]))
        worker = self.start_worker()
        self.await_event("start slow")

        worker.send_signal(signal.SIGTERM)
        self.await_message("stopping")
        self.write("gate")

        self.assertEqual(self.finish(worker), 0)
        self.assertEqual(self.states(), {"slow": "succeeded", "next": "waiting"})

    def test_a_second_interrupt_stops_the_jobs(self):
        self.register(sh("slow", command="job gate"))
        worker = self.start_worker()
        self.await_event("start slow")

        worker.send_signal(signal.SIGINT)
        self.await_message("stopping")
        worker.send_signal(signal.SIGINT)

        self.assertEqual(self.finish(worker), 1)
        self.assertFalse(is_alive(self.pid_of("slow")))
        self.assertEqual(self.states(), {"slow": "waiting"})

    def test_registering_a_running_job_again_drops_its_result(self):
        self.register(sh("slow", command="job gate") + sh("next", ["slow"]))
        self.start_worker()
        self.start_worker()
        self.await_event("start slow")

        jobs = sh("slow", command="echo new >> events") + sh("next", ["slow"]) + sh("marker")
        self.register(jobs, "--reset")
        self.await_states(marker="succeeded")
        self.write("gate")
        self.await_states(next="succeeded")

        events = [event for event in self.lines("events") if "marker" not in event]
        self.assertEqual(events, ["start slow", "end slow", "new", "start next", "end next"])

    def test_joins_the_products_of_several_plans(self):
        shared = 'produce ["shared_#{_date_}"]'
        self.register(sh("theirs", command="test -e mended", extra=shared) + sh("only_theirs"))
        self.build(
            sh("ours", extra=shared) + sh("both", ["shared"]) + sh("far", ["only_theirs"]),
            options="--no-check",
        )
        self.runtime(f"register p.plan {DATE}")

        self.work(status=1)
        self.work()
        self.assertCountEqual(self.started(), ["ours", "only_theirs", "far"])
        self.assertIn("from sh_theirs", self.runtime(f"why sh_both_{DATE}").stdout)

        self.write("mended")
        self.assertIn("sh_both", self.runtime(f"rerun sh_theirs_{DATE} --downstream").stdout)
        self.work()
        self.assertEqual(set(self.states().values()), {"succeeded"})

    def test_a_job_that_is_dropped_holds_nothing_back(self):
        shared = 'produce ["shared_#{_date_}"]'
        kept = sh("kept", extra=shared) + sh("reader", ["shared"])
        self.register(kept + sh("dropped", command="false", extra=shared))
        self.work(status=1)

        self.build(kept)
        self.runtime("register p.plan 2015-04-02")
        self.work()
        self.assertEqual(self.states()["reader_2015-04-02"], "succeeded")
        self.assertEqual(self.states()["reader"], "succeeded")

    def test_a_coordinators_concurrency_holds_across_workers(self):
        self.program(
            "act",
            """
            cd "$PWC_START_DIR"; exec 9> lock
            flock -n 9 || echo twice >> events
            echo $PWC_JOB_ID >> events; sleep 0.1
            """,
        )
        self.write("p/coordinator.xml", coordinator("daily"))
        self.write("p/workflow.xml", workflow("act"))
        self.build()

        for _ in range(3):
            self.start_worker("-j 4")
        self.runtime("register p.plan 2015-04-01,2015-04-06")
        wait_until(lambda: set(self.states().values()) == {"succeeded"})
        self.assertEqual(self.lines("events"), [f"daily@{k}" for k in range(1, 7)])

    def build_reader(self, controls, jobs=""):
        feed = f"file://{self.folder}/feed/${{YEAR}}-${{MONTH}}-${{DAY}}"
        text = coordinator("daily", feed)
        self.write("p/coordinator.xml", text.replace("<datasets>", f"{controls}<datasets>"))
        self.write("p/workflow.xml", workflow("act"))
        self.program("act", "true")
        self.build(jobs)

    def test_a_coordinators_throttle_holds_across_workers(self):
        def looked_for():
            return [id for id, row in self.rows().items() if "missing" in (row["note"] or "")]

        self.build_reader("<controls><throttle>2</throttle></controls>")
        self.write("feed/2015-04-05/_SUCCESS")
        self.runtime("register p.plan 2015-04-01,2015-04-05")
        self.start_worker("--poll 0.1")
        self.work()
        self.assertEqual(looked_for(), ["daily@1", "daily@2"])

        self.write("feed/2015-04-02/_SUCCESS")
        wait_until(lambda: looked_for() == ["daily@1", "daily@3"])
        self.work()
        self.assertEqual(self.states()["daily@5"], "waiting")

    def test_an_action_times_out_only_once_its_producer_has_stopped(self):
        product = f'produce ["file://{self.folder}/feed/#{{_date_}}"]'
        self.build_reader(
            "<controls><timeout>0</timeout></controls>",
            sh("maker", command="job gate; false", extra=product),
        )
        self.runtime(f"register p.plan {DATE}")
        self.start_worker("--poll 0.01")
        self.start_worker("--poll 0.01")
        self.await_event("start maker")
        self.assertEqual(self.states()["daily@1"], "waiting")

        self.write("gate")
        wait_until(lambda: self.states()["daily@1"] == "timedout")

    def test_follows_a_plan_and_its_next_version(self):
        now = datetime.now(UTC)
        days = [f"{now - timedelta(days=back):%F}" for back in (3, 2, 1)]

        def build(jobs):
            self.write("p/pwc.toml", f"[dates]\nfirst = {days[0]}\nlast = {now.year + 1}-12-31\n")
            self.write("p/jobs.pbc", jobs)
            self.call("pwc build p")

        build(sh("daily"))
        worker = self.start_worker(f"--follow p.plan --since {days[0]} -j 1")
        self.await_event(f"end daily_{days[2]}")
        self.assertEqual(self.started()[:3], [f"daily_{day}" for day in days])

        soon = datetime.now(UTC) + timedelta(seconds=3)
        timed = f"exec_date '{soon:%F}'; start_after '{soon:%T}'"
        build(sh("daily") + sh("timed", command="date +%s >> began", extra=timed))
        wait_until(lambda: self.lines("began"))
        self.assertGreaterEqual(int(self.lines("began")[0]), int(soon.timestamp()))
        self.stop_worker(worker)


class OnMysql(OnSqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql()
