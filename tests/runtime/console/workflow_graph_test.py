"""A workflow's nodes, and the way that a run has taken through them."""

from console_harness import DATE, ConsoleCase, wait_until
from workflows import WorkflowCase, decision, fork, join, note, shell, sub_workflow


class WorkflowGraphTest(ConsoleCase, WorkflowCase):
    def workflow_of(self, *inside):
        return self.console.get("/runs/{id}/workflow", id="c@1", inside=list(inside))

    def nodes(self, *inside):
        return {
            node["name"]: node["state"] or ("bypassed" if node["is_bypassed"] else "ahead")
            for node in self.workflow_of(*inside)["nodes"]
        }

    def taken(self):
        workflow = self.workflow_of()
        names = [node["name"] for node in workflow["nodes"]]
        return {
            f"{names[edge['from']]} {edge['kind']} {names[edge['to']]}"
            for edge in workflow["edges"]
            if edge["is_taken"]
        }

    def register(self, *nodes):
        self.build_workflow(*nodes)
        self.call(f"pwc-run register p.plan {DATE}")
        self.console = self.start_console()

    def test_the_way_is_followed_as_the_run_goes(self):
        self.register(
            "any",
            decision("any", "split", other="fs:exists('hdfs://nn/data/x')"),
            note("other"),
            fork("split", "quick", "slow"),
            note("quick", ok="meet"),
            shell("slow", "until [ -e go ]; do sleep 0.01; done", ok="meet"),
            join("meet"),
        )
        self.assertEqual(set(self.nodes().values()), {"ahead"})
        self.assertEqual(
            [edge["condition"] for edge in self.workflow_of()["edges"] if edge["kind"] == "case"],
            ["${fs:exists('hdfs://nn/data/x')}"],
        )

        runtime = self.start()
        done = {"any": "succeeded", "other": "bypassed", "split": "succeeded", "quick": "succeeded"}
        midway = done | {"slow": "running", "meet": "waiting", "end": "ahead", "fail": "ahead"}
        wait_until(lambda: self.nodes() == midway)

        self.write("go")
        self.assertEqual(self.finish(runtime), 0)
        self.assertEqual(
            self.nodes(),
            done | dict.fromkeys(["slow", "meet", "end"], "succeeded") | {"fail": "bypassed"},
        )
        self.assertIn("any default split", self.taken())
        self.assertEqual(len(self.taken()), 6)

    def test_a_resumed_run_forgets_the_way_that_its_error_took(self):
        self.register(
            "first",
            note("first", ok="load"),
            shell("load", "test -e mended", error="report"),
            note("report", ok="fail"),
        )
        self.run_plan(status=1)
        self.assertEqual(self.taken(), {"first next load", "load error report", "report next fail"})
        self.assertEqual((self.nodes()["fail"], self.nodes()["end"]), ("failed", "bypassed"))

        self.call("pwc-run rerun --resume c@1")
        self.assertEqual(self.taken(), {"first next load"})
        self.assertEqual(self.nodes()["report"], "ahead")

        self.write("mended")
        self.run_plan()
        self.assertEqual(self.taken(), {"first next load", "load next end"})
        self.assertEqual(self.nodes()["report"], "bypassed")

    def test_a_sub_workflow_has_the_steps_of_its_last_try(self):
        self.workflow("inner", shell("inner", "test -e tried || ! touch tried"), folder="child")
        retry = 'retry-max="1" retry-interval="0"'
        self.register("call", sub_workflow("call", "child", attributes=retry))
        self.assertEqual(set(self.nodes("call").values()), {"ahead"})

        self.run_plan()
        self.assertEqual(
            self.nodes("call"), {"inner": "succeeded", "end": "succeeded", "fail": "bypassed"}
        )
        self.assertEqual(self.workflow_of("call")["nodes"][0]["step"]["path"], "call#2/inner")

        for inside in [["end"], ["call", "inner"], ["../child"]]:
            self.console.get("/runs/{id}/workflow", status=404, id="c@1", inside=inside)

    def test_a_pbc_run_has_no_workflow(self):
        self.build("sh { name 'a'; commands 'true' }")
        self.run_plan()

        answer = self.start_console().get("/runs/{id}/workflow", id=f"sh_a_{DATE}")
        self.assertEqual(answer, {"nodes": [], "edges": []})
