"""A step that has finished is not repeated: after a crash, a signal, or `rerun --resume`."""

import random
import time

from harness import DATE, is_alive, wait_until
from workers import WorkerCase
from workflows import WorkflowCase, action, decision, fork, join, note, shell, sub_workflow

LINGER = "test -e go || { sleep 300 & echo $! >> sleepers; wait; }"


class Crashes(WorkflowCase):
    def cut_off(self, how):
        process = self.start()
        wait_until(lambda: self.lines("sleepers"))
        getattr(process, how)()
        self.finish(process)

    def build_lingering(self):
        """Its first steps use up the input and what the decision looked at."""
        self.write("data/in/01/_SUCCESS")
        self.workflow("a", note("a", ok="slow"), shell("slow", LINGER), folder="child")
        self.build_workflow(
            "find",
            shell("find", "echo find >> trace; echo pid=$$", after="<capture-output/>", ok="any"),
            decision("any", "fail", take="fs:exists('hdfs://nn/data/in/01')"),
            shell("take", "rm -r data/in", ok="bad"),
            shell("bad", "echo bad >> trace; false", error="call"),
            sub_workflow("call", "child", ok="last"),
            note("last", "${wf:actionData('find')['pid'] gt 0}", "${wf:lastErrorNode()}"),
            dataset="hdfs://nn/data/in/${DAY}",
        )

    def assert_goes_on(self):
        self.assertRegex(self.call("pwc-run why c@1").stdout, "step call/slow +waiting")
        self.write("go")
        self.run_plan("--no-wait")

        self.assertEqual(self.lines("trace"), ["find", "bad", "a", "last true bad"])
        self.assertFalse(is_alive(self.lines("sleepers")[0]))

    def test_a_killed_runtime(self):
        self.build_lingering()
        self.cut_off("kill")
        self.assert_goes_on()

    def test_an_interrupted_runtime(self):
        self.build_lingering()
        self.cut_off("terminate")
        self.assertFalse(is_alive(self.lines("sleepers")[0]))
        self.assert_goes_on()

    def test_an_fs_step_does_not_delete_what_it_has_moved(self):
        self.write("data/new/part")
        self.program("hdfs", LINGER)
        commands = """<fs><delete path="hdfs://nn/data/live"/>
          <move source="hdfs://nn/data/new" target="/data/live"/>
          <mkdir path="hdfs://nn/far"/></fs>"""
        self.build_workflow("swap", action("swap", commands))

        self.cut_off("kill")
        self.write("go")
        self.run_plan()

        self.assertTrue(self.exists("data/live/part"))

    def test_kills_at_random_moments(self):
        paths, length = "abc", 25
        script = "exec 9> lock-$1; flock -n 9 || touch twice; echo $1 >> trace; sleep 0.01"
        steps = [
            shell(f"{path}{n}", script, f"{path}{n}", ok=f"{path}{n + 1}" if n < length else "all")
            for path in paths
            for n in range(1, length + 1)
        ]
        self.build_workflow("f", fork("f", *(f"{path}1" for path in paths)), *steps, join("all"))

        delays = random.Random(8)
        starts_when_finished = {}
        while "succeeded" not in (self.states().values() if self.store.exists() else ()):
            known = len(self.lines("trace"))
            process = self.start()
            wait_until(lambda n=known, p=process: len(self.lines("trace")) > n or p.poll() == 0)
            time.sleep(delays.uniform(0, 0.06))
            process.kill()
            self.finish(process)

            for path, state in self.steps().items():
                if state == "succeeded":
                    starts_when_finished.setdefault(path, self.lines("trace").count(path))

        trace = self.lines("trace")
        self.assertEqual({path: trace.count(path) for path in trace}, starts_when_finished)
        self.assertEqual(len(starts_when_finished), len(steps))
        self.assertFalse(self.exists("twice"))


class Reruns(WorkflowCase):
    def setUp(self):
        super().setUp()
        wait_for_side = "until grep -q after trace; do sleep 0.01; done"
        self.workflow(
            "a",
            note("a", ok="b"),
            shell("b", f"{wait_for_side}; echo b >> trace; test -e mended"),
            folder="child",
        )
        self.build_workflow(
            "f",
            fork("f", "side", "call"),
            shell("side", "echo side >> trace", ok="after"),
            note("after", ok="joined"),
            sub_workflow("call", "child", ok="joined", error="report"),
            note("report", ok="fail"),
            join("joined", to="last"),
            note("last"),
        )
        self.failure()

    def rerun(self, options, status):
        """Gives the steps that ran, but for the one that the kill node may have stopped."""
        self.write("trace", "after\n")
        self.call(f"pwc-run rerun c@1 {options}")
        self.call(f"pwc-run tick p.plan --since {DATE} --now {DATE}T12:00Z", status)
        return sorted(line for line in self.lines("trace") if line != "after")

    def test_resuming_runs_the_failed_step_and_what_follows_it(self):
        self.assertEqual(self.rerun("--resume", 1), ["b", "report"])
        self.write("mended")
        self.assertEqual(self.rerun("--resume", 0), ["b", "last"])

        refusal = self.call("pwc-run rerun c@1 --resume", 2).stderr
        self.assertIn("no unfinished workflow", refusal)

    def test_a_plain_rerun_starts_afresh(self):
        self.write("mended")
        self.assertEqual(self.rerun("", 0), ["a", "b", "last", "side"])
        self.assertNotIn("report", self.steps())


class Workers(WorkerCase, WorkflowCase):
    def test_another_host_goes_on_from_the_steps_in_mysql(self):
        self.use_mysql("?lease=3")
        self.build_workflow(
            "find",
            shell("find", "echo find >> trace; echo n=7", after="<capture-output/>", ok="slow"),
            shell("slow", LINGER, ok="last"),
            note("last", "${wf:actionData('find')['n']}"),
        )
        self.runtime(f"register p.plan {DATE}")

        worker = self.start_worker("--host first")
        wait_until(lambda: self.lines("sleepers"))
        worker.kill()
        wait_until(lambda: not is_alive(self.lines("sleepers")[0]))

        self.write("go")
        self.work("--host second")
        self.assertEqual(self.lines("trace"), ["find", "last 7"])
