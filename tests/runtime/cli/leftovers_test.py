"""What an attempt has started is gone before the next, and nothing else is touched."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import connect

from harness import DATE, PATIENCE_SECONDS, is_alive, wait_until
from workflows import WorkflowCase, shell

# It drops every sign of where it came from, and its lock shows a second copy.
DAEMON = """
    import fcntl, os, time
    reader, writer = os.pipe()
    if os.fork():
        os.close(writer)
        os.read(reader, 1)
        os._exit(0)

    os.setsid()
    lock = open("lock", "w")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        open("twice", "w")
    with open("pids", "a") as pids:
        print(os.getpid(), file=pids)

    os.closerange(0, lock.fileno())
    os.closerange(lock.fileno() + 1, 256)
    time.sleep(300)
"""

WAIT = "touch waits; until test -e go; do sleep 0.02; done"
JOB = f"sh_a_{DATE}"


class LeftoverCase(WorkflowCase):
    def setUp(self):
        super().setUp()
        self.write("daemon.py", DAEMON)
        self.program("daemon", f"exec env -i {sys.executable} -S daemon.py")
        self.addCleanup(self.end_daemons)

    def living(self):
        return [int(pid) for pid in self.lines("pids") if is_alive(pid)]

    def end_daemons(self):
        self.write("go")
        for pid in self.living():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def start_waiting(self, options=""):
        (self.folder / "waits").unlink(missing_ok=True)
        runtime = self.start(f"pwc-run run p.plan {DATE} {options}")
        wait_until(lambda: self.exists("waits"))
        return runtime


class EitherKindOfJob:
    """The daemon is started by the first of two commands."""

    def assert_only_the_second_lives(self):
        self.assertFalse(self.exists("twice"))
        self.assertEqual(self.living(), [int(self.lines("pids")[1])])

    def test_a_failure_ends_it(self):
        self.build_job("exit 1")
        self.run_plan(status=1)
        self.assertEqual((len(self.lines("pids")), self.living()), (1, []))

    def test_a_stop_ends_it(self):
        self.build_job(WAIT)
        runtime = self.start_waiting()
        runtime.terminate()

        self.assertEqual(self.finish(runtime), 1)
        self.assertEqual(self.living(), [])

    def test_a_time_limit_ends_it(self):
        self.build_job(WAIT)
        self.assertIn("time limit", self.run_plan("--time-limit 0.5", status=1))
        self.assertEqual(self.living(), [])

    def test_the_start_after_a_kill_ends_it(self):
        self.build_job(f"test $PWC_ATTEMPT = 2 || {{ {WAIT}; }}")
        runtime = self.start_waiting()
        runtime.kill()
        self.finish(runtime)
        (first,) = self.living()

        self.run_plan()
        self.assertFalse(is_alive(first) or self.exists("twice"))

    def test_it_outlives_a_success_until_the_rerun(self):
        self.build_job("true")
        self.run_plan()
        self.assertEqual(len(self.living()), 1)

        self.call(f"pwc-run rerun {self.job}")
        self.call("pwc-run worker --until-idle")
        self.assert_only_the_second_lives()

    def test_it_is_found_though_its_log_was_removed(self):
        self.build_job("true")
        self.run_plan()
        shutil.rmtree(self.folder / ".pwc/state.db.files/logs")

        self.call(f"pwc-run rerun {self.job}")
        self.run_plan()
        self.assert_only_the_second_lives()

    def test_a_job_whose_keeper_is_killed_fails_and_is_ended(self):
        self.build_job(f"echo $$ > shell; kill -9 $PPID; {WAIT}")

        self.assertIn("lost its keeper, which was killed by signal 9", self.run_plan(status=1))
        self.assertFalse(is_alive(self.lines("shell")[0]))


class Commands(EitherKindOfJob, LeftoverCase):
    job = JOB

    def build_job(self, second, extra=""):
        self.build(f"sh {{ name 'a'; commands ['daemon', '{second}']; {extra} }}")

    def test_a_suspended_job_can_clean_up(self):
        self.write("job", "trap 'touch cleaned; exit' TERM; echo $$ > pids; kill -STOP $$")
        self.build("sh { name 'a'; commands '. ./job' }")
        runtime = self.start()
        wait_until(self.living)
        wait_until(lambda: ") T " in Path(f"/proc/{self.living()[0]}/stat").read_text())

        runtime.terminate()
        self.finish(runtime)
        self.assertTrue(self.exists("cleaned"))

    def test_a_retry_does_not_meet_it(self):
        self.build_job("test $PWC_ATTEMPT = 2", "retrial 'count' => 2, 'interval' => 0")
        self.run_plan()
        self.assert_only_the_second_lives()


class Steps(EitherKindOfJob, LeftoverCase):
    job = "c@1"

    def build_job(self, second):
        self.build_workflow("one", shell("one", "daemon", ok="two"), shell("two", second))

    def test_a_steps_retry_does_not_meet_it(self):
        retries = 'retry-max="1" retry-interval="0"'
        script = "daemon; test $(wc -l < pids) = 2"
        self.build_workflow("one", shell("one", script, attributes=retries))
        self.run_plan()
        self.assert_only_the_second_lives()


class Bystanders(LeftoverCase):
    def setUp(self):
        super().setUp()
        self.build(f"sh {{ name 'a'; commands 'echo $SITE; {WAIT}; echo end; touch $SITE' }}")
        self.environment["SITE"] = "live"

    def assert_other_comes_and_goes(self, options=""):
        """Another runtime starts the same job, is killed, and has its job repeated and stopped."""
        self.environment["SITE"] = "other"
        for number in (signal.SIGKILL, signal.SIGTERM):
            other = self.start_waiting(options)
            other.send_signal(number)
            self.finish(other)

        self.write("go")
        wait_until(lambda: self.exists("live"))

    def abandon(self, runtime):
        runtime.kill()
        self.finish(runtime)
        self.store.parent.rename(self.folder / "old")

    def test_the_job_of_another_store_with_the_same_log_folder(self):
        live = self.start_waiting("--log-dir files")
        self.assert_other_comes_and_goes("--log-dir files --store other.db")

        self.assertEqual(self.finish(live), 0)
        self.assertEqual(self.call(f"pwc-run logs {JOB}").stdout, "live\nend\n")
        self.assertIn("other\n", self.call(f"pwc-run logs {JOB} --store other.db").stdout)

    def test_the_job_of_a_store_that_was_moved_away(self):
        live = self.start_waiting("--log-dir files")
        log = Path(self.rows()[JOB]["log"])
        self.abandon(live)
        self.assert_other_comes_and_goes("--log-dir files")

        wait_until(lambda: log.read_text() == "live\nend\n")
        self.assertTrue(self.call(f"pwc-run logs {JOB} --attempt 1").stdout.startswith("other\n"))

    def test_the_job_of_a_store_that_was_moved_away_with_its_logs(self):
        self.abandon(self.start_waiting())
        self.assert_other_comes_and_goes()

    def test_the_job_that_a_copy_of_the_store_takes_for_abandoned(self):
        live = self.start_waiting("--log-dir files")
        with closing(connect(self.store)) as store, closing(connect(self.folder / "b.db")) as copy:
            store.backup(copy)

        # Once `b` has run, the copy's runtime has begun to reclaim the other job.
        self.build("sh { name 'a'; commands 'true' }\nsh { name 'b'; commands 'touch b' }")
        other = self.start(f"pwc-run run p.plan {DATE} --store b.db --log-dir files")
        wait_until(lambda: self.exists("b"))
        other.terminate()
        self.finish(other)

        self.write("go")
        self.assertEqual(self.finish(live), 0)

    def test_a_reader_of_the_log(self):
        runtime = self.start_waiting()
        runtime.kill()
        self.finish(runtime)

        script = 'exec 99< "$0"; PWC_LOG=$0 cat; echo read'
        with subprocess.Popen(
            ["bash", "-c", f"echo; {script}", self.rows()[JOB]["log"]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        ) as reader:
            reader.stdout.readline()
            self.start_waiting()
            self.assertEqual(reader.communicate(b"still ", PATIENCE_SECONDS)[0], b"still read\n")


class ManyJobs(LeftoverCase):
    def test_they_need_no_descriptor_each_and_keep_their_limit(self):
        os.mkfifo(self.folder / "gate")
        command = "exec 3< gate; ulimit -n >> limits; cat <&3"
        self.build(f"80.times {{ |n| sh {{ name \"j#{{n}}\"; commands '{command}' }} }}")

        with open(self.folder / "gate", "r+b", buffering=0):
            runtime = self.start(
                f"pwc-run run p.plan {DATE} -j 80",
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 60)),
            )
            wait_until(lambda: len(self.lines("limits")) == 80 or runtime.poll() is not None)

        self.assertEqual(self.finish(runtime), 0, self.lines("messages"))
        self.assertEqual(self.lines("limits"), ["40"] * 80)
