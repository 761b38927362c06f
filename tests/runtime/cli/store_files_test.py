"""The store's files are cleaned away, replaced, read-only or on a full disk."""

import fcntl
import json
import os
import shutil
import signal
import sqlite3
import struct
import subprocess
import unittest
from contextlib import closing

from harness import DATE, HERE, coordinator
from workers import WorkerCase, sh, workflow

NEXT = "2015-04-02"
GATED = sh("slow", command="job gate") + sh("next", ["slow"])
RAN_ONCE = ["start slow", "end slow", "start next", "end next"]
SAMPLES = HERE.parent / "formats"

# Root may write any file, unless it gives that right up.
AS_READER = "setpriv --bounding-set -dac_override " if os.geteuid() == 0 else ""

CAN_MOUNT = subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode == 0


class StoreCase(WorkerCase):
    def start_gated(self, line):
        runtime = self.start(f"pwc-run {line} --store {self.address}")
        self.addCleanup(self.write, "gate")
        self.await_event("start slow")
        return runtime

    def connect(self, path=None):
        return closing(sqlite3.connect(path or self.store, isolation_level=None))

    def store_files(self):
        return sorted(path.name for path in self.store.parent.iterdir())


class RemovedFiles(StoreCase):
    def assert_survives(self, *names):
        self.build(GATED)
        first = self.start_gated(f"run p.plan {DATE}")
        self.call(f"rm -r {' '.join(f'.pwc/state.db{name}' for name in names)}")

        self.assertIn("is running", self.runtime(f"rerun sh_slow_{DATE}", 2).stderr)
        second = self.start(f"pwc-run run p.plan {DATE}")
        self.runtime(f"register p.plan {NEXT}")
        self.write("gate")

        self.assertEqual([self.finish(first), self.finish(second)], [0, 0])
        self.assertEqual(self.lines("events"), RAN_ONCE)
        self.assertEqual(sorted(self.states().values()), ["succeeded"] * 2 + ["waiting"] * 2)
        with self.connect() as database:
            self.assertEqual(database.execute("PRAGMA integrity_check").fetchall(), [("ok",)])

    def test_the_folder_of_files(self):
        self.assert_survives(".files")

    def test_the_log(self):
        self.assert_survives("-wal")

    def test_the_index(self):
        self.assert_survives("-shm")

    def test_all_but_the_store_itself(self):
        self.assert_survives("-wal", "-shm", "-reserve", ".files")

    def test_a_file_that_is_only_touched_or_backed_up_is_the_same_store(self):
        self.register(GATED)
        worker = self.start_gated("worker")

        os.utime(self.store, (1, 1))
        with self.connect() as database, self.connect(self.folder / "copy") as copy:
            database.backup(copy)
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self.write("gate")

        self.await_states(next="succeeded")
        self.stop_worker(worker)

    def test_a_runtime_that_locks_only_the_file_of_owners_is_alive(self):
        self.register(GATED)
        owner = 1234567890123
        with self.connect() as database:
            database.execute(f"UPDATE pwc_runs SET state = 1, attempt = 1, owner = {owner}")

        owners = self.folder / ".pwc/state.db.files/owners"
        with open(owners, "w") as file:
            lock = struct.pack("hhqqi", fcntl.F_WRLCK, os.SEEK_SET, owner, 1, 0)
            fcntl.fcntl(file, fcntl.F_OFD_SETLK, lock)

            self.assertIn("is running", self.runtime(f"rerun sh_slow_{DATE}", 2).stderr)
            owners.unlink()
            self.assertIn("is running", self.runtime(f"rerun sh_slow_{DATE}", 2).stderr)

        self.runtime(f"rerun sh_slow_{DATE}")


class LogOfACrash(StoreCase):
    def crash(self):
        """Leaves a log with two runs, a file with many more, and a backup with fewer."""
        self.build(GATED)
        self.runtime("register p.plan 2015-05-01,2015-06-29 --state suspended")
        with self.connect() as database, self.connect(self.folder / "backup") as backup:
            database.backup(backup)
        self.runtime("register p.plan 2016-01-01,2016-02-29 --state suspended")

        runtime = self.start_gated(f"run p.plan {DATE}")
        runtime.kill()
        self.finish(runtime)
        self.write("gate")
        self.await_event("end slow")

    def assert_is_sound_with(self, runs):
        self.assertEqual(len(self.states()), runs)
        with self.connect() as database:
            self.assertEqual(database.execute("PRAGMA integrity_check").fetchall(), [("ok",)])

    def test_it_is_not_applied_to_a_backup(self):
        self.crash()
        self.call("cp backup .pwc/state.db")
        self.assert_is_sound_with(120)

    def test_it_is_applied_to_a_copy_of_its_own_file(self):
        self.crash()
        self.call("sh -c 'cp -r .pwc copy; rm -r .pwc; mv copy .pwc'")
        self.assert_is_sound_with(242)

    def test_it_completes_a_checkpoint_that_was_cut_off(self):
        self.crash()
        self.call("cp -r .pwc copy")
        with self.connect(self.folder / "copy/state.db") as database:
            database.execute("PRAGMA wal_checkpoint")

        self.call("dd if=copy/state.db of=.pwc/state.db bs=512 count=61 conv=notrunc")
        self.assert_is_sound_with(242)


class LostStore(StoreCase):
    def setUp(self):
        super().setUp()
        self.build(GATED)
        self.call("pwc-run register p.plan 2015-05-01,2015-05-09 --state suspended --store other")

    def assert_ends_after_its_job(self, line, fault, fate):
        runtime = self.start_gated(line)
        self.call(fault)
        self.await_message(f"the store was {fate} while it was in use")

        self.assertIn("still running jobs", self.runtime(f"run p.plan {DATE}", 2).stderr)
        self.write("gate")
        self.assertEqual(self.finish(runtime), 2)
        self.assertEqual(self.lines("events"), ["start slow", "end slow"])
        self.runtime(f"run p.plan {DATE}")

    def assert_is_the_other_store(self):
        self.assertEqual(list(self.states().values()).count("suspended"), 18)
        with self.connect() as database:
            self.assertEqual(database.execute("PRAGMA integrity_check").fetchall(), [("ok",)])

    def test_deleted_with_its_folder_under_a_worker(self):
        self.runtime(f"register p.plan {DATE}")
        self.assert_ends_after_its_job("worker", "rm -r .pwc", "deleted")

    def test_deleted_alone_under_a_tick(self):
        self.assert_ends_after_its_job(
            f"tick p.plan --now {NEXT}T01:00", "rm .pwc/state.db", "deleted"
        )

    def test_replaced_under_a_run(self):
        self.assert_ends_after_its_job(f"run p.plan {DATE}", "mv other .pwc/state.db", "replaced")
        self.assert_is_the_other_store()

    def test_overwritten_under_a_run(self):
        self.assert_ends_after_its_job(
            f"run p.plan {DATE}", "dd if=other of=.pwc/state.db bs=1M conv=notrunc", "overwritten"
        )
        self.assert_is_the_other_store()

    def test_a_command_that_comes_before_the_workers_notice_gets_the_new_store(self):
        for fault in ("cp", "mv"):
            workers = [self.start_worker(), self.start_worker()]
            self.runtime("register p.plan 2015-06-01 --state suspended")
            self.call(f"{fault} other .pwc/state.db")

            self.assert_is_the_other_store()
            self.assertEqual([self.finish(worker) for worker in workers], [2, 2])
            self.assertEqual(len(self.states()), 18)

    def test_a_store_that_is_moved_away_is_whole(self):
        runtime = self.start_gated(f"run p.plan {DATE}")
        self.call("mv .pwc/state.db moved")
        self.write("gate")
        self.assertEqual(self.finish(runtime), 2)

        self.address = "moved"
        self.assertEqual(self.states(), {"slow": "running", "next": "waiting"})

    def test_a_workflow_runs_to_its_end(self):
        self.program("first", 'cd "$PWC_START_DIR"; PWC_JOB_ID=slow job gate')
        self.program("second", 'cd "$PWC_START_DIR"; PWC_JOB_ID=next job')
        self.write("p/workflow.xml", workflow("first", "second"))
        self.write("p/coordinator.xml", coordinator("flow"))
        self.build()

        runtime = self.start_gated(f"run p.plan {DATE} --filter flow")
        self.store.unlink()
        self.write("gate")
        self.assertEqual(self.finish(runtime), 2)
        self.assertEqual(self.lines("events"), RAN_ONCE)

    def test_a_database_that_is_dropped(self):
        self.use_mysql("?lease=2")
        self.register(sh("slow", command="job gate; sleep 3; echo outlasted >> events"))
        worker = self.start_gated("worker")

        self.database.sql("DROP DATABASE pwc")
        self.addCleanup(self.database.sql, "CREATE DATABASE pwc")
        self.await_message("was dropped")
        self.write("gate")

        self.assertEqual(self.finish(worker), 2)
        self.assertEqual(self.lines("events"), ["start slow", "end slow", "outlasted"])


class Readers(StoreCase):
    def set_writable(self, is_writable, what="-R .pwc"):
        self.call(f"chmod {'u+w' if is_writable else 'a-w'} {what}")

    def read(self, line, status=0):
        return self.call(f"{AS_READER}pwc-run {line} --store {self.address}", status)

    def read_states(self):
        rows = map(json.loads, self.read("status --format jsonl").stdout.splitlines())
        return [row["state"] for row in rows]

    def assert_all_commands_read(self):
        self.assertEqual(self.read_states(), ["succeeded"] * 2)
        self.assertIn("succeeded", self.read(f"why sh_b_{DATE}").stdout)
        self.assertIn(f"sh_a_{DATE}", self.read(f"upstream sh_b_{DATE}").stdout)
        self.assertEqual(self.read(f"logs sh_a_{DATE}").stdout, "hello\n")
        self.assertIn("0 of 2 runs", self.read(f"run p.plan {DATE} --dry-run").stderr)
        self.assertIn("2 runs", self.read(f"rerun sh_a_{DATE} --downstream --dry-run").stderr)

    def run_two_jobs(self):
        self.build(sh("a", command="echo hello") + sh("b", ["a"]))
        self.runtime(f"run p.plan {DATE}")

    def test_between_ticks_nothing_is_written_or_left(self):
        self.run_two_jobs()
        before = self.store_files(), self.store.read_bytes()

        for what in (".pwc/state.db", ".pwc", "-R .pwc"):
            self.set_writable(False, what)
            self.assert_all_commands_read()
            self.assertIn("cannot write the store", self.read(f"rerun sh_a_{DATE}", 2).stderr)
            self.set_writable(True)
            self.assertEqual((self.store_files(), self.store.read_bytes()), before)

    @unittest.skipUnless(CAN_MOUNT, "this account may not mount")
    def test_a_read_only_mount(self):
        self.build(GATED)
        script = "mount --bind -o ro .pwc .pwc && pwc-run status"
        runtime = self.start_gated(f"run p.plan {DATE}")
        self.assertIn("1 running", self.call(f"unshare -rm sh -c '{script}'").stdout)

        self.write("gate")
        self.finish(runtime)
        self.assertIn("2 succeeded", self.call(f"unshare -rm sh -c '{script}'").stdout)

    def test_while_a_runtime_lives_and_after_it_is_killed(self):
        self.build(GATED)
        runtime = self.start_gated(f"run p.plan {DATE}")
        self.set_writable(False)
        self.assertEqual(self.read_states(), ["running", "waiting"])
        alive = self.read("status").stdout

        runtime.send_signal(signal.SIGKILL)
        self.finish(runtime)
        self.assertEqual(self.read_states(), ["running", "waiting"])
        self.assertNotEqual(self.read("status").stdout, alive)

        self.set_writable(True, ".pwc")
        os.unlink(f"{self.store}-shm")
        self.assertEqual(self.read_states(), ["running", "waiting"])
        self.assertFalse(self.exists(".pwc/state.db-shm"))

        self.write("gate")
        self.await_event("end slow")

    def start_slow_reader(self):
        """It has read a little of 4,000 waiting runs, and goes on as its output is read."""
        self.build("200.times { |n| sh { name \"j#{n}\"; commands 'true' } }")
        self.runtime("register p.plan 2015-04-01,2015-04-20")

        self.set_writable(False)
        reader = self.start(f"{AS_READER}pwc-run status --format jsonl", stdout=subprocess.PIPE)
        self.addCleanup(reader.stdout.close)
        reader.stdout.peek(1)
        self.set_writable(True)
        return reader

    def test_a_writer_that_comes_meanwhile_does_not_tear_the_answer(self):
        reader = self.start_slow_reader()
        self.runtime("register p.plan 2015-04-01,2015-12-31 --reset --state suspended")

        states = [json.loads(line)["state"] for line in reader.stdout]
        self.assertEqual(self.finish(reader), 0)
        self.assertEqual(states, ["waiting"] * 4000)
        self.assertIn("200 suspended", self.runtime(f"status {DATE}").stdout)

    def test_another_program_that_writes_meanwhile_is_an_error(self):
        reader = self.start_slow_reader()
        with self.connect() as database:
            database.execute("UPDATE pwc_runs SET state = 4")
            database.execute("PRAGMA wal_checkpoint")

        self.assertEqual({json.loads(line)["state"] for line in reader.stdout}, {"waiting"})
        self.assertEqual(self.finish(reader), 2)
        self.assertEqual(self.count_messages("while it was read"), 1)

    def assert_reads_the_sample(self):
        self.assertEqual(self.read_states(), ["succeeded", "failed", "failed"] + ["waiting"] * 3)
        self.assertIn("FS006", self.read("why report@1").stdout)
        self.assertIn("sh_load_2015-04-02", self.read("why sh_sum_2015-04-02").stdout)

    def test_a_store_of_format_1(self):
        self.address = "odd ?#%41.db"
        shutil.copy(SAMPLES / "store-1.db", self.folder / self.address)
        self.address = f"'{self.address}'"
        self.set_writable(False, self.address)

        self.assert_reads_the_sample()
        self.assertEqual(len(list(self.folder.glob("odd*"))), 1)

    def use_account_that_only_selects(self):
        self.database.sql("CREATE OR REPLACE USER looker@'%'; GRANT SELECT ON pwc.* TO looker@'%'")
        self.address = self.database.address.replace("pwc@", "looker@")

    def test_mysql(self):
        self.use_mysql()
        self.run_two_jobs()
        self.use_account_that_only_selects()

        # Logs are kept by the name of the database, whatever the account.
        self.assert_all_commands_read()
        self.assertIn("denied", self.read(f"rerun sh_a_{DATE}", 2).stderr)

    def test_mysql_with_no_tables_or_of_format_1(self):
        self.use_mysql()
        self.use_account_that_only_selects()
        self.assertEqual(self.read_states(), [])

        self.database.sql("USE pwc; " + (SAMPLES / "store-1.sql").read_text())
        self.assert_reads_the_sample()
        self.assertIn("CREATE and ALTER", self.read("rerun report@1", 2).stderr)


@unittest.skipUnless(CAN_MOUNT, "this account may not mount")
class FullDisk(StoreCase):
    def on_small_disk(self, script):
        self.program("fill", "cat /dev/zero >> .pwc/junk 2> /dev/null; true")
        self.write("script", f"mkdir .pwc; mount -t tmpfs -o size=6m none .pwc\n{script}")
        return self.call("unshare -rm sh -e script")

    def test_a_result_is_recorded_and_the_store_is_still_read(self):
        self.build(sh("a", command="job; fill"))
        result = self.on_small_disk(f"""
            pwc-run run p.plan {DATE} --log-dir logs || echo $?
            fill
            pwc-run run p.plan {NEXT} --log-dir logs || echo $?
            pwc-run status --format jsonl
        """)

        *statuses, row = result.stdout.splitlines()
        self.assertEqual(statuses, ["2", "2"])
        self.assertEqual(json.loads(row)["state"], "succeeded")
        self.assertEqual(result.stderr.count("the disk is full"), 2)

    def test_pruning_makes_room_with_no_log_to_remove(self):
        self.build("200.times { |n| sh { name \"j#{n}\"; commands 'true'; skip } }")
        result = self.on_small_disk("""
            pwc-run register p.plan 2015-01-01,2015-02-09
            for date in 2015-01-20 2015-02-09; do
              fill
              pwc-run register p.plan 2015-03-01 && exit 1
              pwc-run prune --before $date
            done
            pwc-run register p.plan 2015-03-01
            pwc-run status --format jsonl | wc -l
            stat -c %s .pwc/state.db
        """)

        rows, size = map(int, result.stdout.split())
        self.assertEqual(rows, 400)
        self.assertLess(size, 500_000)
