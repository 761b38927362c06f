"""`rerun --changed` picks the runs whose commands a deploy has changed, and what follows them."""

from harness import DATE, coordinator
from workers import sh
from workflows import WorkflowCase, fork, join, note, shell, sub_workflow

DATES = f"{DATE},2015-04-03"


class ChangedCase(WorkflowCase):
    def keep_as_old(self, dates=DATE):
        self.run_plan(dates=dates)
        (self.folder / "p.plan").rename(self.folder / "old.plan")

    def picked(self, options=f"--dates {DATE} --dry-run"):
        self.call(f"pwc-run register p.plan {DATE}")
        ids = self.call(f"pwc-run rerun --changed old.plan {options}").stdout.split()
        return [id.removeprefix("sh_").replace("_2015-04-0", "") for id in ids]


def chain(load="true", extra=""):
    return (
        f"sh {{ name 'load'; produce [\"load_#{{_date_}}\"]; commands({load!r}); {extra} }}\n"
        + sh("sum", ["load"], "true")
        + sh("apart", command="true")
    )


class Commands(ChangedCase):
    def setUp(self):
        super().setUp()
        self.build(chain())
        self.keep_as_old(DATES)

    def test_what_follows_is_taken_within_the_dates(self):
        later = "sh { name 'later'; require [\"sum_#{date_sub(_date_, 1)}\"]; commands 'true' }"
        self.build(chain("echo new") + later)
        self.run_plan(dates=DATES)

        self.assertEqual(self.picked(), ["load1", "sum1"])
        self.assertEqual(self.picked(f"--dates {DATE} --filter sum"), [])
        self.assertEqual(self.picked(f"--dates {DATE} --downstream"), ["load1", "sum1", "later2"])

    def test_a_change_on_one_date_picks_that_date(self):
        self.build(chain().replace("'true'", "_date_ == '2015-04-02' ? 'echo new' : 'true'", 1))
        self.assertEqual(self.picked(f"--dates {DATES}"), ["load2", "sum2"])

    def test_what_alters_no_command_picks_nothing(self):
        self.write(
            "p/elsewhere.pbc", "\n\n" + chain(extra="priority 5; retrial count: 2, interval: 0")
        )
        self.build("# moved", settings='[time_limits]\n"*" = "1h"')
        self.assertEqual(self.picked(), [])

    def test_a_run_with_the_new_commands_is_not_repeated_even_after_another_deploy(self):
        self.build(chain("echo new"))
        self.assertEqual(self.picked(f"--dates {DATE}"), ["load1", "sum1"])
        self.run_plan(dates=f"{DATE},2015-04-04")

        self.build(chain("echo new") + sh("added", command="true"))
        self.assertCountEqual(
            self.picked(f"--dates {DATE},2015-04-04"), ["load2", "sum2", "load3", "sum3"]
        )

    def test_what_was_made_from_old_results_is_picked_after_a_rerun_by_hand(self):
        self.build(chain("echo new"))
        self.call(f"pwc-run rerun sh_load_{DATE}")
        self.run_plan()
        self.assertEqual(self.picked(), ["sum1"])

    def test_a_plan_that_is_still_deployed_is_said_to_be(self):
        messages = self.call(f"pwc-run rerun --changed old.plan --dates {DATE}").stderr
        self.assertIn("deploy the new one first", messages)


class Actions(ChangedCase):
    def build_action(self, value="1", script="true", inner="inner", is_reordered=False):
        self.write("p/run.sh", script)
        self.workflow("deep", note("deep", inner), folder="sub")

        paths = ["a", "b"]
        nodes = [
            shell("a", "true", after="<file>run.sh</file>", ok="join"),
            sub_workflow("b", "sub", ok="join"),
            join("join"),
        ]
        config = [("value", value), ("other", "2")]
        if is_reordered:
            for each in (paths, nodes, config):
                each.reverse()

        self.workflow("fork", fork("fork", *paths), *nodes)
        self.write("p/coordinator.xml", coordinator("c", config=dict(config)))
        self.build()

    def test_its_configuration_files_and_workflows_count_and_their_order_does_not(self):
        self.build_action()
        self.keep_as_old()

        for change, expected in [
            ({"is_reordered": True}, []),
            ({"value": "9"}, ["c@1"]),
            ({"script": "false"}, ["c@1"]),
            ({"inner": "other"}, ["c@1"]),
        ]:
            with self.subTest(**change):
                self.build_action(**change)
                self.assertEqual(self.picked(), expected)
