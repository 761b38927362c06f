"""A join is passed only when all the paths of its fork have reached it."""

import random

from harness import coordinator
from random_forks import SETTINGS, RandomWorkflow
from workflows import WorkflowCase, fork, join, note, shell


class Joins(WorkflowCase):
    def test_random_nested_forks_run_as_the_model_does(self):
        seeded = random.Random(14)
        workflows = [RandomWorkflow(f"w{number}", seeded) for number in range(80)]

        for workflow in workflows:
            self.write(f"p/{workflow.name}/workflow.xml", workflow.xml())
            self.write(f"p/{workflow.name}/coordinator.xml", coordinator(workflow.name))
        (self.folder / "data").mkdir()

        self.build(settings=SETTINGS)
        self.run_plan("-j 4", status=1)
        states = self.states()

        for workflow in workflows:
            with self.subTest(workflow.name):
                succeeds, may_run = workflow.model()
                ran = {path.name for path in self.folder.glob(f"data/{workflow.name}/*")}

                self.assertEqual(
                    states[f"{workflow.name}@1"], "succeeded" if succeeds else "failed"
                )
                self.assertEqual(ran, may_run if succeeds else ran & may_run)

        self.assertGreater(list(states.values()).count("succeeded"), len(workflows) / 5)

    def test_a_handler_that_two_paths_share_takes_only_one_of_them_to_the_join(self):
        self.build_workflow(
            "both",
            fork("both", "a", "b"),
            shell("a", "false", ok="joined", error="mend"),
            shell("b", "false", ok="joined", error="mend"),
            note("mend", ok="joined"),
            join("joined", to="publish"),
            note("publish"),
        )

        self.assertIn("two paths came to `mend`", self.failure())
        self.assertEqual(self.lines("trace"), ["mend"])

    def test_an_error_before_the_fork_does_not_pass_its_join(self):
        self.build_workflow(
            "first",
            shell("first", "false", ok="both", error="mend"),
            fork("both", "a", "b"),
            note("a", ok="joined", error="mend"),
            note("b", ok="joined"),
            note("mend", ok="joined"),
            join("joined", to="publish"),
            note("publish"),
        )

        self.assertIn("came to the join `joined` from outside its fork", self.failure())
        self.assertEqual(self.lines("trace"), ["mend"])

    def test_an_inner_fork_that_goes_to_the_outer_join_waits_for_the_outer_paths(self):
        self.build_workflow(
            "outer",
            fork("outer", "slow", "inner"),
            fork("inner", "a", "b"),
            note("a", ok="joined"),
            note("b", ok="joined"),
            shell("slow", "until test $(wc -l < trace) -ge 2; do sleep 0.01; done", ok="late"),
            note("late", ok="joined"),
            join("joined", to="publish"),
            note("publish"),
            options="-D oozie.wf.validate.ForkJoin=false",
        )
        self.write("trace")
        self.run_plan()

        self.assertEqual(self.lines("trace")[2:], ["late", "publish"])

    def test_inner_forks_that_share_a_join_wait_for_each_other(self):
        self.build_workflow(
            "outer",
            fork("outer", "left", "right"),
            fork("left", "a", "b"),
            fork("right", "c", "slow"),
            *(note(name, ok="joined") for name in ("a", "b", "c", "late")),
            shell("slow", "until test $(wc -l < trace) -ge 3; do sleep 0.01; done", ok="late"),
            join("joined", to="publish"),
            note("publish"),
            options="-D oozie.wf.validate.ForkJoin=false",
        )
        self.write("trace")
        self.run_plan()

        self.assertEqual(self.lines("trace")[3:], ["late", "publish"])
