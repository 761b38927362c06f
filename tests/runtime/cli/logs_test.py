"""What a log holds, how it is shown, a disk without room for it, and pruning."""

import json
import os
import resource
import subprocess
import unittest
from pathlib import Path

from harness import DATE, ProjectCase, wait_until
from workflows import WorkflowCase, fork, join, note, shell

JOB = f"sh_a_{DATE}"
REOPENING = "echo 1; echo 2 > /dev/stderr; echo 3 | tee /dev/stdout; printf 4 > /dev/stdout"


def await_file(name):
    return f"until test -e {name}; do sleep 0.02; done"


def job(*commands, name="a"):
    return f"sh {{ name '{name}'; commands {json.dumps(commands)} }}\n"


class Content(WorkflowCase):
    def log(self, id=JOB):
        return self.call(f"pwc-run logs {id}").stdout

    def test_a_command_may_open_its_streams_again(self):
        self.build(job("echo 0", REOPENING))
        self.run_plan()
        self.assertEqual(self.log(), "0\n1\n2\n3\n3\n4")

    def test_a_step_may_too_and_its_captured_output_is_whole(self):
        capturing = "echo a=1; echo b=2 > /dev/stdout"
        self.build_workflow(
            "one",
            shell("one", REOPENING, ok="two"),
            shell("two", capturing, after="<capture-output/>", ok="three"),
            note("three", "${wf:actionData('two')['a']}", "${wf:actionData('two')['b']}"),
        )
        self.run_plan()

        self.assertRegex(self.log("c@1"), r"(?s)^== one .*\n1\n2\n3\n3\n4")
        self.assertEqual(self.lines("trace"), ["three 1 2"])

    def test_much_output_just_before_the_end(self):
        self.build(job("seq 200000; exit 1"))
        self.assertIn("| 200000\n", self.run_plan(status=1))
        self.assertEqual(self.log().split(), [str(number + 1) for number in range(200000)])

    def test_a_background_child_prints_after_the_runtime_has_ended(self):
        self.build(job(f"({await_file('go')}; echo late) &"))
        self.run_plan()

        self.write("go")
        wait_until(lambda: self.log() == "late\n")

    def test_a_job_prints_after_its_runtime_was_killed(self):
        self.build(job(f"touch up; {await_file('go')}; seq 50000 && echo alive"))
        runtime = self.start()
        wait_until(lambda: self.exists("up"))
        runtime.kill()
        self.finish(runtime)

        self.write("go")
        wait_until(lambda: self.log().endswith("50000\nalive\n"))

    def test_a_restored_store_overwrites_no_log(self):
        self.build(job("cat word"))
        self.call(f"pwc-run register p.plan {DATE}")
        backup = self.store.read_bytes()

        for word in ("first", "second", "third"):
            self.store.write_bytes(backup)
            self.write("word", word)
            self.run_plan()
            self.assertEqual(self.log(), word)

        logs = self.folder.glob(".pwc/*.files/logs/*/*.log")
        self.assertEqual({log.read_text() for log in logs}, {"first", "second", "third"})

    def test_output_that_the_file_does_not_take_is_owned_up_to(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

        self.build(job("head -c 1000500 /dev/zero"))
        messages = self.call(f"pwc-run run p.plan {DATE}", preexec_fn=limit_files).stderr

        row = self.rows()[JOB]
        self.assertEqual(row["state"], "succeeded")
        self.assertEqual(row["note"], "500 bytes of output were lost: File too large")
        self.assertIn(row["note"], messages)


class Display(ProjectCase):
    def test_only_logs_gives_control_sequences(self):
        printed = b"\x1b[2J \xc2\x9b \x9b \xe2\x82 \x07\ra\tb \xc3\xa9\r\n"
        (self.folder / "bytes").write_bytes(printed)
        self.build('sh { name "a"; commands "cat bytes; false \\e[1m \u009b" }')

        for line, status in [
            (f"run p.plan {DATE} --show-output", 1),
            ("status", 0),
            (f"why {JOB}", 0),
        ]:
            result = self.call(f"pwc-run {line}", status)
            self.assertIn("\\x1b[2J \\u009b \\x9b \\xe2\\x82 \\x07\\x0da\tb é", result.stdout)
            self.assertNotRegex(result.stdout + result.stderr, "[\x00-\x08\x0b-\x1f\x7f-\x9f]")

        self.assertNotIn("\x1b", self.call("pwc-run why \x1b[8m", 2).stderr)
        (row,) = self.rows().values()
        self.assertEqual(row["command"], "cat bytes; false \x1b[1m \x9b")
        self.assertEqual(
            self.call(f"pwc-run logs {JOB}", encoding="latin-1").stdout[:7], "\x1b[2J Â\x9b"
        )

    def test_long_output_is_shown_with_its_characters_whole(self):
        self.write("text", "a€😀" * 50_000 + "b" + "€" * 50_000)
        self.build(job("cat text"))

        shown = self.call(f"pwc-run run p.plan {DATE} --show-output").stdout
        self.assertTrue(shown == self.lines("text")[0])


def can_mount():
    command = ["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/tmp"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


@unittest.skipUnless(can_mount(), "needs a mount namespace")
class FullDisk(WorkflowCase):
    RUN = f"pwc-run run p.plan {DATE} --log-dir disk"

    def setUp(self):
        super().setUp()
        self.program("fill", "cat /dev/zero > disk/filler 2> /dev/null; touch full")

    def on_small_disk(self, script):
        """Gives what the script prints. `disk/` is there only for it."""
        self.write(
            "script", f"mkdir disk; mount -t tmpfs -o size=256k none disk; exec 2>&1\n{script}"
        )
        return self.call("unshare -rm sh script").stdout

    def test_nothing_starts_until_there_is_room(self):
        self.build("".join(job("echo $PWC_JOB_ID | tee -a ran", name=name) for name in "abcde"))
        shown = self.on_small_disk(
            f"fill; {self.RUN}; echo status $?; pwc-run worker --until-idle --log-dir disk\n"
            f"echo status $?; cat ran; rm disk/filler; {self.RUN}"
        )

        self.assertEqual(shown.count("No space left on device\nstatus 2\n"), 2, shown)
        self.assertIn("cat: ran: No such file", shown)
        self.assertEqual(len(self.lines("ran")), 5)

    def test_a_running_job_goes_on_and_its_log_shows_the_gap(self):
        # The pipe holds less than this, so the keeper has met the full disk by the end of it.
        self.build(job("fill; seq 100000 && rm disk/filler; yes '' | head -99999; echo after"))
        shown = self.on_small_disk(f"{self.RUN}; pwc-run logs {JOB}")

        self.assertRegex(
            shown, r"\[pwc-run: \d+ bytes of output were lost: No space left on device]"
        )
        self.assertTrue(shown.endswith("\nafter\n"))
        self.assertEqual(self.states(), {"a": "succeeded"})

    def test_a_step_that_fails_on_it_is_repeated_and_the_one_beside_it_ends(self):
        writes = f"test -e full || {{ {await_file('up')}; fill; }}; cd -; echo data > file"
        beside = f"touch up; {await_file('full')}; sleep 0.3; echo beside >> trace"
        self.build_workflow(
            "split",
            fork("split", "writes", "beside"),
            shell("writes", writes, ok="both"),
            shell("beside", beside, ok="both"),
            join("both"),
        )
        shown = self.on_small_disk(
            f"{self.RUN}; echo status $?; cat trace; rm disk/filler; {self.RUN}"
        )

        self.assertRegex(shown, "No space left on device.*\nstatus 2\nbeside\n")
        self.assertEqual(self.lines("trace"), ["beside"])
        self.assertEqual(self.states(), {"c@1": "succeeded"})


class Pruning(WorkflowCase):
    def prune(self, options=""):
        self.call(f"pwc-run prune --before 2015-05-01 --log-dir files {options}")

    def files(self):
        root = self.folder / "files"
        found = (Path(top, name) for top, _, names in os.walk(root) for name in names)
        return {str(path.relative_to(root)) for path in found}

    def test_it_removes_a_workflows_files_and_no_others(self):
        self.build_workflow("a", shell("a", "ln -s $PWD/data $OLDPWD/link; cd -; touch f; false"))
        self.write("data/kept")
        self.run_plan("--log-dir files", status=1)

        foreign = {
            f"logs/{DATE}/access.log",
            f"logs/{DATE}/access.1.1.log",
            f"logs/{DATE}/c.1.1.log.gz",
            f"work/{DATE}/spark-3.1.1/README",
            "work/2015-03-01/orders.csv",
        }
        for name in foreign:
            self.write(f"files/{name}")
        self.prune()

        self.assertEqual(self.files(), foreign)
        self.assertTrue(self.exists("data/kept"))

    def test_it_follows_no_link(self):
        self.build(job("true"))
        self.run_plan("--log-dir files")
        (self.folder / f"files/logs/{DATE}").rename(self.folder / "archive")
        (self.folder / f"files/logs/{DATE}").symlink_to(self.folder / "archive")

        self.prune()
        self.assertTrue(self.exists(f"files/logs/{DATE}/{JOB}.1.1.log"))

    def test_it_removes_the_logs_of_runs_that_have_no_record(self):
        self.build(job("true") + job("true", name="b"))
        self.run_plan("--log-dir files")
        self.call(f"pwc-run delete {JOB}")

        self.prune()
        self.assertFalse(self.exists(f"files/logs/{DATE}"))

    def test_it_removes_logs_that_no_list_names_by_their_records(self):
        self.build(job("true"))
        self.run_plan("--log-dir files")
        (self.folder / f"files/logs/{DATE}/.written").unlink()

        self.prune()
        self.assertEqual(self.files(), set())

    def test_each_store_prunes_its_own(self):
        self.build(job("echo hello"))
        for store in "abc":
            self.run_plan(f"--store {store}.db --log-dir files")

        for pruned, kept in [("b", "ac"), ("a", "c")]:
            self.prune(f"--store {pruned}.db --logs-only")

            self.call(f"pwc-run logs {JOB} --store {pruned}.db", 1)
            for store in kept:
                self.call(f"pwc-run logs {JOB} --store {store}.db")
