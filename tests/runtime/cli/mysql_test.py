"""What only a MySQL store has: leases, a server that goes away, passwords, other tables."""

import signal

from harness import DATE, coordinator, is_alive, wait_until
from workers import WorkerCase, sh, workflow

GATED = sh("slow", command="job gate") + sh("next", ["slow"])


class Leases(WorkerCase):
    def begin(self, lease):
        self.use_mysql(f"?lease={lease}")
        self.register(GATED)
        worker = self.start_worker("--host first")
        self.await_event("start slow")
        return worker, self.pid_of("slow")

    def assert_ran_alone(self):
        self.await_states(slow="succeeded", next="succeeded")
        self.assertNotIn("twice slow", self.lines("events"))

    def test_a_dead_workers_job_ends_with_it_and_is_taken_over(self):
        worker, job = self.begin(lease=3)
        worker.kill()
        wait_until(lambda: not is_alive(job))

        self.write("gate")
        self.work("--host second")
        self.assert_ran_alone()
        self.assertEqual(self.row("slow")["host"], "second")

    def test_a_run_is_not_taken_while_its_lease_lasts(self):
        worker, _ = self.begin(lease=3600)
        worker.kill()

        self.register(GATED + sh("marker"))
        self.start_worker()
        self.await_states(marker="succeeded")
        self.assertEqual(self.row("slow")["state"], "running")
        self.assertIn("is running", self.runtime(f"rerun sh_slow_{DATE}", 2).stderr)

    def test_a_frozen_workers_job_is_stopped_and_its_result_dropped(self):
        worker, job = self.begin(lease=3)
        worker.send_signal(signal.SIGSTOP)
        wait_until(lambda: not is_alive(job))

        self.start_worker("--host second")
        self.await_event("start slow", 2)
        worker.send_signal(signal.SIGCONT)
        self.stop_worker(worker)

        self.assertNotEqual(self.row("slow")["state"], "failed")
        self.write("gate")
        self.assert_ran_alone()
        self.assertEqual(self.row("slow")["host"], "second")

    def test_a_worker_that_cannot_renew_stops_its_job_and_later_repeats_it(self):
        _, job = self.begin(lease=3)
        self.database.stop()
        wait_until(lambda: not is_alive(job))

        self.write("gate")
        self.database.start()
        self.assert_ran_alone()
        self.assertEqual(self.count_messages("failed"), 0)
        self.assertGreater(self.count_messages("its lease could not be renewed"), 0)

    def test_a_job_outlasts_a_restart(self):
        _, job = self.begin(lease=3600)
        self.database.crash()
        self.await_message("trying again")
        self.database.start()
        self.await_message("the store answers again")

        self.assertTrue(is_alive(job))
        self.write("gate")
        self.assert_ran_alone()
        self.assertEqual(self.started(), ["slow", "next"])

    def test_a_result_is_recorded_once_the_server_is_back(self):
        worker, job = self.begin(lease=3600)
        self.database.stop()
        self.write("gate")
        wait_until(lambda: not is_alive(job))

        # The lease looks long over, and another worker is there first.
        worker.send_signal(signal.SIGSTOP)
        self.database.start()
        self.database.sql("UPDATE pwc.pwc_leases SET renewed = renewed - 7200000")
        self.register(GATED + sh("marker"))
        self.start_worker()
        self.await_states(marker="succeeded")
        worker.send_signal(signal.SIGCONT)

        self.assert_ran_alone()
        self.assertEqual(self.started(), ["slow", "marker", "next"])

    def test_a_workflow_goes_on_from_its_finished_steps(self):
        self.use_mysql("?lease=3600")
        for step, gate in [("first", "first_gate"), ("second", "gate")]:
            self.program(step, f'cd "$PWC_START_DIR"; PWC_JOB_ID={step} exec job {gate}')
        self.write("p/coordinator.xml", coordinator("daily"))
        self.write("p/workflow.xml", workflow("first", "second"))
        self.register("")

        # The first step ends during an outage, and the second with its worker.
        worker = self.start_worker()
        self.await_event("start first")
        self.database.stop()
        self.write("first_gate")
        self.await_event("end first")
        self.database.start()

        self.await_event("start second")
        worker.kill()
        wait_until(lambda: not is_alive(self.pid_of("second")))
        self.database.sql("DELETE FROM pwc.pwc_leases")

        self.write("gate")
        self.work()
        self.assertEqual(self.started(), ["first", "second", "second"])
        self.assertEqual(self.states(), {"daily@1": "succeeded"})

    def test_run_holds_a_lease_too(self):
        self.use_mysql("?lease=3")
        self.build(GATED)
        runtime = self.start(f"pwc-run run p.plan {DATE} --store {self.address}")
        self.await_event("start slow")

        runtime.kill()
        wait_until(lambda: not is_alive(self.pid_of("slow")))
        self.write("gate")
        self.runtime(f"run p.plan {DATE}")
        self.assert_ran_alone()


class Server(WorkerCase):
    def setUp(self):
        super().setUp()
        self.use_mysql()

    def test_leaves_other_tables_alone(self):
        self.database.sql("CREATE TABLE pwc.jobs (id INT); INSERT INTO pwc.jobs VALUES (7)")
        self.register(sh("a"))
        self.work()

        self.assertEqual(self.database.sql("SELECT * FROM pwc.jobs"), ["7"])
        tables = self.database.sql("SHOW TABLES FROM pwc")
        self.assertEqual([name for name in tables if not name.startswith("pwc_")], ["jobs"])

    def test_refuses_a_newer_format(self):
        self.register(sh("a"))
        self.database.sql("UPDATE pwc.pwc_store SET format = 99")

        self.assertIn("format 99, which is newer", self.work(status=2))
        self.assertEqual(self.started(), [])

    def test_a_registration_that_fails_part_way_leaves_nothing(self):
        self.runtime("status")
        self.database.sql("ALTER TABLE pwc.pwc_runs ADD CHECK (name <> 'sh_j99_2015-12-31')")
        self.build("100.times { |k| sh { name \"j#{k}\"; commands 'true' } }")

        self.runtime("register p.plan 2015-01-01,2015-12-31", 2)
        for table in ("runs", "jobs", "plans"):
            self.assertEqual(self.database.sql(f"SELECT count(*) FROM pwc.pwc_{table}"), ["0"])

    def test_a_writer_that_freezes_loses_its_turn(self):
        self.register(sh("a"))
        self.database.sql(
            "CREATE TRIGGER pwc.slow BEFORE INSERT ON pwc.pwc_runs FOR EACH ROW SET @a = SLEEP(3)"
        )

        writer = self.start(f"pwc-run register p.plan 2015-04-02 --store {self.address}")
        self.addCleanup(writer.kill)
        wait_until(lambda: "User sleep" in "".join(self.database.sql("SHOW PROCESSLIST")))
        writer.send_signal(signal.SIGSTOP)

        self.work()
        writer.send_signal(signal.SIGCONT)
        self.assertEqual(self.finish(writer), 2)
        self.assertEqual(self.states(), {"a": "succeeded"})

    def test_a_password_reaches_neither_a_job_nor_a_message(self):
        self.database.sql(
            "CREATE OR REPLACE USER guarded@'%' IDENTIFIED BY 'open sesame';"
            "GRANT ALL ON pwc.* TO guarded@'%'"
        )
        self.register(sh("a", command="env > environment; ls -l /proc/self/fd > files"))
        self.address = self.address.replace("pwc@", "guarded@")

        self.environment["PWC_MYSQL_PASSWORD"] = "wrong sesame"
        self.assertRegex(self.work(status=2), r"(?s)^(?!.*sesame).*Access denied")

        self.environment["PWC_MYSQL_PASSWORD"] = "open sesame"
        self.assertNotIn("sesame", self.work() + "".join(self.lines("environment")))
        self.assertNotIn("socket:", "".join(self.lines("files")))

        del self.environment["PWC_MYSQL_PASSWORD"]
        self.write("password", "open sesame\r\n")
        self.address += "?password-file=password"
        self.assertEqual(self.states(), {"a": "succeeded"})

    def test_says_that_a_server_is_not_there(self):
        self.database.stop()
        self.assertIn(f"{self.address}: cannot use the store", self.work(status=2))
