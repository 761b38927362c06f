"""The course of a workflow: transitions, decisions, forks, sub-workflows and retries."""

import re

from harness import DATE, is_alive
from workflows import WorkflowCase, action, decision, fork, join, note, shell, sub_workflow

CAPTURE = "<capture-output/>"


def meet(name, other, **transitions):
    """Ends only if the other step runs at the same time."""
    script = f"touch {name}; until test -e {other}; do sleep 0.01; done; echo {name} >> trace"
    return shell(name, script, **transitions)


class Errors(WorkflowCase):
    def test_an_error_transition_may_lead_to_the_end(self):
        facts = ["${wf:lastErrorNode()}", "${wf:errorCode('a')}", "${wf:errorMessage('a')}"]
        self.build_workflow(
            "a", shell("a", "exit 3", error="b"), note("b", *facts, "${wf:transition('a')}")
        )
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["b a 1 exited with status 3 b"])
        self.assertEqual(self.steps(), {"a": "failed", "b": "succeeded"})

    def test_each_kind_of_node_has_oozies_code_status_and_transition(self):
        self.program("java", "exit 255")
        self.workflow("a", shell("a", "false"), folder="child")
        mail = """<email xmlns="uri:oozie:email-action:0.2"><to>${wf:lastErrorNode().substring(0, 0)}</to>
          <subject>s</subject><body>b</body></email>"""
        prepare = '<prepare><delete path="hdfs://nn/data"/></prepare>'
        names = ["split", "met", "fixed", "files", "prepared", "fetch", "java", "mail", "call"]

        def row(name):
            calls = ("errorCode", "actionExternalStatus", "transition")
            return ":".join(f"${{wf:{call}('{name}')}}" for call in calls)

        self.build_workflow(
            "split",
            fork("split", "met", "met"),
            join("met", to="fixed"),
            decision("fixed", "end", files="1 lt 2"),
            action("files", '<fs><mkdir path="hdfs://nn/data/x"/></fs>', ok="prepared"),
            shell("prepared", "true", before=prepare, error="fetch"),
            shell("fetch", "true", after="<file>hdfs://nn/data/absent</file>", error="java"),
            action("java", "<java><main-class>Main</main-class></java>", error="mail"),
            action("mail", mail, error="call"),
            sub_workflow("call", "child", error="say"),
            note("say", *map(row, names)),
        )
        self.run_plan()

        self.assertEqual(
            self.lines("trace")[0].split()[1:],
            [
                "::*",
                "::fixed",
                ":files:files",
                ":OK:prepared",
                "JA018:FAILED/KILLED:fetch",
                "JA008:FAILED/KILLED:java",
                "JA019:FAILED/KILLED:mail",
                "EM001:ERROR:call",
                ":KILLED:say",
            ],
        )

    def test_the_step_that_led_to_the_kill_node_is_shown_everywhere(self):
        self.build_workflow(
            "first",
            shell("first", "echo fine", ok="load"),
            shell("load", "echo no such table; exit 3", error="report"),
            shell("report", "echo cannot report; exit 9", ok="fail"),
        )

        self.assertEqual(
            self.failure(),
            "exited with status 3 in its step `load`; "
            "ended at the kill node `fail`: report went wrong",
        )
        for command in (f"status {DATE}", f"status {DATE},2015-04-02", "why c@1"):
            shown = self.call(f"pwc-run {command}").stdout
            self.assertRegex(shown, r"step first +succeeded")
            self.assertRegex(shown, r"step load +failed .* exited with status 3")
            self.assertIn("| no such table\n", shown)

        log = self.call("pwc-run logs c@1").stdout
        self.assertEqual(re.findall(r"^== (\w+) \(", log, re.M), ["first", "load", "report"])
        only = self.call("pwc-run logs c@1 --step first").stdout
        self.assertRegex(only, r"^== first \(shell\)\n\$ sh .*\nfine\n$")

    def test_an_expression_that_fails_takes_no_error_transition(self):
        self.build_workflow(
            "a",
            shell("a", "echo n=x", after=CAPTURE, ok="b"),
            note("b", "${wf:actionData('a')['n'] + 1}", error="c"),
            note("c"),
        )

        self.assertIn("in its step `b`", self.failure())
        self.assertEqual(self.lines("trace"), [])

    def test_a_step_is_tried_again_in_a_fresh_folder(self):
        script = "echo try >> trace; test $(wc -l < trace) = 3; s=$?; cd -; mkdir once && exit $s"
        self.build_workflow(
            "a",
            shell("a", script, ok="b", attributes='retry-max="5" retry-interval="0"'),
            shell("b", "echo b >> trace; false", attributes='retry-max="1" retry-interval="0"'),
        )
        self.failure()

        self.assertEqual(self.lines("trace"), ["try"] * 3 + ["b"] * 2)

    def test_a_time_limit_covers_the_wait_for_a_retry(self):
        self.build_workflow(
            "a",
            shell("a", "echo try >> trace; false", attributes='retry-max="1" retry-interval="60"'),
            settings='[time_limits]\n"c@*" = "1s"',
        )

        self.assertIn("time limit", self.failure())
        self.assertLessEqual(len(self.lines("trace")), 1)


class Decisions(WorkflowCase):
    def test_captured_output_is_read_as_java_properties(self):
        self.write(
            "captured",
            "# note\nrows = 12\r\nname:a\\\n   b\nsign\\ key \\u00e9\\ud83d\\ude00\\=\n",
        )
        data = "wf:actionData('count')"
        self.build_workflow(
            "count",
            shell("count", "cat captured; echo rows=0 >&2", after=CAPTURE, ok="size"),
            decision("size", "end", huge=f"{data}['rows'] gt 100", some=f"{data}['rows'] gt 9"),
            note("huge"),
            note("some", f"${{{data}['name']}}", f"${{{data}['sign key']}}"),
        )
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["some ab é😀="])

    def test_a_case_is_taken_only_for_true_in_lower_case(self):
        data = "wf:actionData('find')"
        self.build_workflow(
            "find",
            shell("find", "echo a=True; echo 'b=true '", after=CAPTURE, ok="any"),
            decision("any", "end", fixed="'TRUE'", a=f"{data}['a']", b=f"{data}['b']"),
            *map(note, ["fixed", "a", "b"]),
        )
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["b"])

    def test_files_are_looked_at_when_the_step_is_reached(self):
        calls = "exists('d/*.csv') exists('x') isDir('d') fileSize('d/a.csv') dirSize('d')"
        calls += " dirSize('x') fileSize('x')"
        words = [f"${{fs:{call}}}".replace("('", "('hdfs://nn/data/") for call in calls.split()]
        self.build_workflow(
            "make",
            shell("make", "mkdir -p data/d/e; echo 123 | tee data/d/a.csv data/d/b", ok="any"),
            decision("any", "fail", look="fs:dirSize('hdfs://nn/data/d') lt 1 * KB"),
            note("look", *words),
        )
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["look true false true 4 8 -1 -1"])

    def test_a_look_that_fails_decides_nothing(self):
        self.program("hdfs", "echo 'ls: Call From a to nn failed' >&2; exit 1")
        self.build_workflow(
            "any", decision("any", "absent", end="fs:exists('hdfs://nn/x')"), note("absent")
        )

        self.assertRegex(self.failure(), "^cannot look at `hdfs://nn/x`: .*nn failed")
        self.assertEqual(self.lines("trace"), [])


class Forks(WorkflowCase):
    def test_paths_run_side_by_side_and_a_join_waits_for_all(self):
        self.build_workflow(
            "outer",
            fork("outer", "a", "inner"),
            fork("inner", "b", "c"),
            meet("a", "c", ok="all"),
            meet("b", "a", ok="both"),
            meet("c", "b", ok="both"),
            join("both", to="d"),
            note("d", ok="all"),
            join("all", to="last"),
            note("last"),
        )
        self.run_plan("-j 1")

        trace = self.lines("trace")
        self.assertEqual((sorted(trace), trace[-1]), (["a", "b", "c", "d", "last"], "last"))
        self.assertGreater(trace.index("d"), max(trace.index("b"), trace.index("c")))

    def test_a_kill_node_stops_the_other_paths(self):
        self.build_workflow(
            "both",
            fork("both", "slow", "bad"),
            shell("slow", "sleep 300 & echo $! > pid; touch up; wait", ok="joined"),
            shell("bad", "until test -e up; do sleep 0.01; done; false", ok="joined"),
            join("joined"),
        )

        self.assertIn("in its step `bad`", self.failure())
        self.assertFalse(is_alive(self.lines("pid")[0]))
        self.assertEqual(self.steps(), {"slow": "waiting", "bad": "failed"})

    def test_an_error_path_that_is_shared_runs_once(self):
        self.build_workflow(
            "both",
            fork("both", "a", "b"),
            shell("a", "false", ok="joined", error="report"),
            shell("b", "false", ok="joined", error="report"),
            join("joined"),
            note("report", ok="fail"),
        )
        self.failure()

        self.assertEqual(self.lines("trace"), ["report"])


class SubWorkflows(WorkflowCase):
    def test_each_call_has_its_own_steps_and_may_get_what_a_step_found(self):
        self.workflow("say", note("say", "${word}", "[${wf:lastErrorNode()}]"), folder="child")
        self.build_workflow(
            "find",
            shell("find", "echo key=found", after=CAPTURE, ok="bad"),
            shell("bad", "false", error="one"),
            sub_workflow("one", "child", {"word": "plain"}, ok="two"),
            sub_workflow("two", "child", {"word": "${wf:actionData('find')['key']}"}),
        )
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["say plain []", "say found []"])
        self.assertLessEqual({"one", "one/say", "two", "two/say"}, self.steps().keys())

    def test_one_gets_oozies_own_properties_and_knows_its_callers(self):
        names = ["oozie.use.system.libpath", "group.name", "other", "oozie.wf.superparent.id"]
        names += ["oozie.action.subworkflow.depth", "oozie.wf.parent.id"]
        words = [f"[${{wf:conf('{name}')}}]" for name in names]

        self.workflow(
            "say",
            note("say", *words, ok="deeper"),
            sub_workflow("deeper", ".", error="code"),
            note("code", "${wf:errorCode('deeper')}"),
            folder="child",
        )
        self.build_workflow(
            "own",
            note("own", "${wf:id()}", ok="call"),
            sub_workflow("call", "child"),
            settings="[workflows]\nmax_depth = 1",
            options="-D oozie.use.system.libpath=true -D group.name=etl -D other=x",
        )
        self.run_plan()

        own, said, refused = self.lines("trace")
        self.assertEqual(said, f"say [true] [etl] [] [c@1] [1] [{own.split()[1]}]")
        self.assertEqual(refused, "code SUBWF001")

    def test_a_failure_is_retried_from_the_start_and_traced_to_its_step(self):
        self.workflow("a", note("a", ok="b"), shell("b", "exit 5"), folder="child")
        self.build_workflow(
            "call", sub_workflow("call", "child", attributes='retry-max="1" retry-interval="0"')
        )

        self.assertIn("exited with status 5 in its step `call#2/b`", self.failure())
        self.assertEqual(self.lines("trace"), ["a", "a"])

    def test_a_recursion_goes_on_until_a_step_says_so(self):
        self.workflow(
            "count",
            shell("count", "echo x >> trace; echo n=$(wc -l < trace)", after=CAPTURE, ok="more"),
            decision("more", "end", again="wf:actionData('count')['n'] lt 4"),
            sub_workflow("again", "."),
            folder="loop",
        )
        self.build_workflow("call", sub_workflow("call", "loop"))
        self.run_plan()

        self.assertEqual(len(self.lines("trace")), 4)
