"""A store that is full, locked, damaged or too new gives a clear error and loses nothing."""

import resource
import sqlite3
import subprocess
from contextlib import closing

from harness import DATE, ProjectCase, wait_until

NEXT = "2015-04-02"


class StoreFaults(ProjectCase):
    def setUp(self):
        super().setUp()
        self.build("""
            40.times { |n| sh { name "j#{n}"; commands 'echo $PWC_JOB_ID >> started' } }
        """)
        self.run_plan()

    def connect(self):
        return closing(sqlite3.connect(self.store, isolation_level=None))

    def assert_refused_untouched(self, words):
        before = self.store.read_bytes()

        for line in (f"run p.plan {NEXT}", "tick p.plan", "status", f"rerun sh_j0_{DATE}"):
            messages = self.call(f"pwc-run {line}", 2).stderr
            self.assertRegex(messages, f"state.db: .*{words}")

        self.assertEqual(self.store.read_bytes(), before)
        self.assertEqual(len(self.lines("started")), 40)

    def test_a_newer_store(self):
        with self.connect() as database:
            database.execute("PRAGMA user_version = 99")
        self.assert_refused_untouched("has format 99, which is newer")

    def test_another_programs_database(self):
        with self.connect() as database:
            database.execute("PRAGMA application_id = 7")
        self.assert_refused_untouched("some other program")

    def test_a_store_that_is_overwritten_cut_short_or_emptied(self):
        whole = self.store.read_bytes()
        garbled = whole[:4096] + b"\xaa" * (len(whole) - 4096)

        for damaged in (b"no database" * 100, garbled, whole[: len(whole) // 2], b""):
            self.store.write_bytes(damaged)
            self.assert_refused_untouched("damaged")

    def test_a_lock_is_waited_for_and_then_reported(self):
        with self.connect() as database:
            database.execute("BEGIN IMMEDIATE")

            self.assertEqual(len(self.rows()), 40)
            self.assertIn("the store is locked", self.run_plan(dates=NEXT, status=2))

            process = self.start(f"pwc-run run p.plan {NEXT}")

        self.assertEqual(self.finish(process), 0)
        self.assertEqual(len(self.lines("started")), 80)

    def test_a_disk_that_fills_up_while_jobs_run(self):
        # A limit on the size of files fails a write as a full disk does, and needs no privilege.
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

        result = self.call(f"pwc-run run p.plan {NEXT} -j 2", 2, preexec_fn=limit_files)

        self.assertRegex(result.stderr, "pwc-run: .*state.db: cannot .* the store")
        recorded = [id for id, row in self.rows().items() if row["state"] == "succeeded"]
        self.assertGreater(len(recorded), 40)
        self.assertLess(len(recorded), 80)

        self.run_plan(dates=NEXT)
        started = self.lines("started")
        self.assertEqual([id for id in recorded if started.count(id) != 1], [])
        self.assertEqual(len(set(started)), 80)

    def test_a_log_that_cannot_be_made_is_no_failure_of_the_job(self):
        obstacle = self.write(f".pwc/state.db.files/logs/{NEXT}")

        self.assertIn("cannot write", self.run_plan(dates=NEXT, status=2))
        self.assertEqual(set(self.states().values()), {"succeeded", "waiting"})

        obstacle.unlink()
        self.run_plan(dates=NEXT)

    def test_a_reader_of_the_messages_may_go_away(self):
        process = self.start(f"pwc-run run p.plan {NEXT}", stderr=subprocess.PIPE)
        process.stderr.close()

        wait_until(lambda: len(self.lines("started")) == 80)
        self.assertEqual(self.finish(process), 0)
