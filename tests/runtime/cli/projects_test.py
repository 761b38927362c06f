"""Deploys, projects that share a store, and clocks that jump, each case on both stores."""

import re
import shlex
import sqlite3
from contextlib import closing

from harness import DATE, coordinator, wait_until
from workers import WorkerCase, sh, workflow

YEARS = "[dates]\nfirst = 2015-01-01\nlast = 2019-12-31\n"
YESTERDAY = 'require ["load_#{date_sub(_date_, 1)}"]'


def renamed(job, name):
    """The same job, with the same product."""
    return job.replace(f"name '{job.split(chr(39))[1]}'", f"name '{name}'")


class ProjectsCase(WorkerCase):
    def deploy(self, jobs, plan="p.plan", settings=""):
        self.write("p/pwc.toml", settings + "\n" + YEARS)
        self.write("p/jobs.pbc", jobs)
        self.call(f"pwc build p -o {plan}")

    def tick(self, day, plan="p.plan", options="", status=0):
        """On that day of April, when the runs of the day before are due."""
        return self.runtime(f"tick {plan} --now 2015-04-{day:02}T00:05 {options}", status).stderr

    def deploy_coordinator(self, name="c", settings="", **changes):
        """It is daily, and each change replaces an attribute."""
        text = coordinator(name)
        for attribute, value in changes.items():
            text = re.sub(f'{attribute}="[^"]*"', f'{attribute}="{value}"', text)

        self.program("act", 'echo $PWC_TIME >> "$PWC_START_DIR/actions"')
        self.write("p/coordinator.xml", text)
        self.write("p/workflow.xml", workflow("act"))
        self.deploy("", settings=settings)

    def tick_at(self, time):
        return self.runtime(f"tick p.plan --now 2015-04-{time}Z").stderr

    def start_tick(self, day, options=""):
        self.addCleanup(self.write, "gate")
        return self.start(
            f"pwc-run tick p.plan --now 2015-04-{day:02}T00:05 --store {self.address} {options}"
        )


class OnSqlite(ProjectsCase):
    def test_a_new_file_name_continues_the_project(self):
        self.deploy(sh("load") + sh("report", ["load"]), "v1.plan")
        self.tick(2, "v1.plan")

        self.deploy(renamed(sh("load"), "fetch") + sh("report", ["load"]), "v2.plan")
        self.assertIn("not started any more: sh_load_{date}", self.tick(2, "v2.plan"))
        self.tick(4, "v2.plan")

        later = [f"{job}_2015-04-0{day}" for job in ("fetch", "report") for day in (2, 3)]
        self.assertCountEqual(self.started(), ["load", "report", *later])

    def test_a_name_continues_a_project_that_has_changed_altogether(self):
        self.deploy(sh("old"), "v1.plan", 'project = "etl"')
        self.tick(2, "v1.plan")
        self.deploy(sh("new"), "v2.plan", 'project = "etl"')
        self.tick(2, "v2.plan")
        self.tick(3, "v2.plan")

        self.assertEqual(self.started(), ["old", "new_2015-04-02"])

    def test_projects_tick_each_for_itself(self):
        self.deploy(sh("a", command="false", extra='produce ["x_#{_date_}"]'), "a.plan")
        self.deploy(sh("b", extra='produce ["x_#{_date_}"]') + sh("c", ["x"]), "b.plan")

        self.tick(5, "a.plan", status=1)
        self.assertIn("begins a new project", self.tick(2, "b.plan"))
        self.tick(5, "b.plan")
        self.assertEqual(len(self.started()), 8)

        self.runtime("rerun sh_c_2015-04-04")
        self.work()
        self.assertEqual(self.states()["c_2015-04-04"], "succeeded")

    def test_a_job_name_belongs_to_one_project_until_that_lets_it_go(self):
        self.deploy(sh("clean") + sh("a"), "a.plan")
        self.deploy(sh("clean") + sh("b"), "b.plan")
        self.tick(2, "a.plan")

        self.assertIn(
            f"belongs to the project from {self.folder}/a.plan", self.tick(2, "b.plan", status=2)
        )
        self.assertEqual(self.states().keys(), {"clean", "a"})

        self.deploy(sh("a"), "a.plan")
        self.tick(2, "a.plan")
        self.tick(2, "b.plan")
        self.assertCountEqual(self.started(), ["clean", "a", "b"])

    def test_an_id_belongs_to_one_project(self):
        self.deploy(sh("load"), "a.plan")
        self.write("p/jobs.pbc", sh("load", extra=f"name_suffix '{DATE}'"))
        self.call("pwc build p -o b.plan --no-check")
        self.runtime(f"register a.plan {DATE}")

        self.assertIn("belongs to", self.runtime(f"register b.plan {DATE}", 2).stderr)

    def test_a_rollback_is_fine_but_plans_may_not_take_turns(self):
        self.deploy(sh("clean") + sh("a"), "a.plan")
        self.deploy(sh("clean"), "b.plan")
        for plan in ("a.plan", "b.plan", "a.plan"):
            self.tick(2, plan)

        self.assertIn("keep replacing each other", self.tick(2, "b.plan", status=2))
        self.tick(3, "a.plan")
        self.assertIn("a_2015-04-02", self.started())

    def test_plans_can_be_merged_and_split_without_loss(self):
        for name, jobs in {"a": sh("a"), "b": sh("b"), "both": sh("a") + sh("b")}.items():
            self.deploy(jobs, f"{name}.plan")

        for day, plan in [(2, "a"), (2, "b"), (4, "a"), (5, "both"), (6, "a"), (6, "b")]:
            self.tick(day, f"{plan}.plan")
        self.assertEqual(list(self.states().values()), ["succeeded"] * 10)
        self.assertEqual(len(self.started()), 10)

    def test_an_excerpt_that_is_run_takes_no_job_out_of_the_project(self):
        self.deploy(sh("a") + sh("b"))
        self.runtime(f"register p.plan {DATE}")
        self.deploy(sh("a"), "excerpt.plan")
        self.runtime(f"run excerpt.plan {DATE}")
        self.work()

        self.assertEqual(self.started(), ["a", "b"])

    def test_a_part_answers_only_for_its_own_jobs(self):
        self.write("p/a.pbc", sh("a") + sh("old"))
        self.write("p/b.pbc", sh("b"))
        for paths in ("p/a.pbc p/b.pbc", "p/a.pbc"):
            self.call(f"pwc register {DATE} {paths} --store {self.address}")

        self.write("p/a.pbc", sh("a"))
        self.call(f"pwc register {DATE} p/a.pbc --store {self.address}")
        self.work()
        self.assertCountEqual(self.started(), ["a", "b"])

    def test_the_runs_of_a_removed_job_wait_for_its_return(self):
        self.register(sh("a") + sh("b"))
        self.register(sh("a"))
        self.work()

        self.assertIn("has left the project", self.row("b")["note"])
        self.assertIn("has left", self.runtime(f"rerun sh_b_{DATE}", 2).stderr)

        self.register(sh("a") + sh("b"))
        self.work()
        self.assertEqual(self.started(), ["a", "b"])

    def test_a_run_that_has_left_its_calendar_says_so(self):
        self.register(sh("a") + sh("b"))
        self.write("p/b.pbc", "#interval 0 0 2 * *\n" + sh("b"))
        self.register(sh("a"))

        self.assertIn("no longer has this run", self.row("b")["note"])

    def test_a_newly_suspended_job_is_held_and_a_released_run_stays_so(self):
        self.register(sh("a") + sh("b", extra="suspend"))
        self.runtime(f"rerun sh_a_{DATE}")
        self.runtime(f"rerun sh_b_{DATE}")
        self.register(sh("a", extra="suspend") + sh("b", extra="suspend"))
        self.work()

        self.assertEqual(self.states(), {"a": "suspended", "b": "succeeded"})

    def test_a_job_that_is_suspended_while_it_runs_is_not_retried(self):
        job = sh("a", command="job gate; false", extra="retrial count: 3, interval: 0; EXTRA")
        self.register(job.replace("EXTRA", ""))
        self.start_worker()
        self.await_event("start a")

        self.register(job.replace("EXTRA", "suspend"))
        self.write("gate")
        self.await_states(a="suspended")
        self.assertEqual(self.started(), ["a"])

    def test_run_goes_by_the_latest_definitions(self):
        slow = sh("slow", command="job gate")
        self.deploy(slow + sh("next", ["slow"]) + sh("gone", ["slow"]))
        self.addCleanup(self.write, "gate")
        run = self.start(f"pwc-run run p.plan {DATE} --store {self.address}")
        self.await_event("start slow")

        self.deploy(slow + sh("next", ["slow"], "echo new >> events"))
        self.runtime("register p.plan 2015-04-02")
        self.write("gate")

        self.assertEqual(self.finish(run), 1)
        self.assertEqual(self.lines("events"), ["start slow", "end slow", "new"])
        self.assertEqual(self.count_messages("no longer in the project: 1 run"), 1)

    def test_a_tick_at_work_takes_up_a_replaced_file(self):
        slow = sh("slow", command="job gate")
        self.deploy(slow + sh("next", ["slow"]))
        tick = self.start_tick(2)
        self.await_event("start slow")

        self.deploy(slow + sh("next", ["slow"], "echo new >> events"))
        self.write("gate")
        self.assertEqual(self.finish(tick), 0)
        self.assertEqual(self.lines("events"), ["start slow", "end slow", "new"])

    def test_a_tick_leaves_its_runs_to_the_one_that_has_the_slots(self):
        self.deploy(sh("slow", command="job gate"))
        tick = self.start_tick(2, "-j 1")
        self.await_event("start slow")

        self.runtime("register p.plan 2015-03-31")
        self.assertIn("other ticks have all the slots", self.tick(2, options="-j 1"))
        self.assertEqual(self.started(), ["slow"])

        self.write("gate")
        self.assertEqual(self.finish(tick), 0)
        self.assertEqual(self.started(), ["slow", "slow_2015-03-31"])

    def test_each_plan_looks_through_its_own_mounts(self):
        need = 'require ["hdfs://nn/in/#{_date_}"]'
        for name in "ab":
            self.deploy(sh(name, extra=need), f"{name}.plan", f'mounts."hdfs://nn" = "{name}"')
            self.runtime(f"register {name}.plan {DATE}")
        self.write(f"a/in/{DATE}/part")
        self.write("b/.keep")
        self.work()

        self.assertEqual(self.started(), ["a"])

    def test_another_projects_producer_counts_only_if_it_makes_the_same_data(self):
        uri = '["hdfs://nn/in/#{_date_}"]'
        self.write(f"here/in/{DATE}/part")
        self.write(f"there/in/{DATE}/part")

        for name, folder, extra in [
            ("maker", "here", f"produce {uri}; suspend"),
            ("near", "here/", f"require {uri}"),
            ("far", "there", f"require {uri}"),
        ]:
            self.deploy(sh(name, extra=extra), f"{name}.plan", f'mounts."hdfs://nn" = "{folder}"')
            self.runtime(f"register {name}.plan {DATE}")
        self.work()

        self.assertEqual(self.started(), ["far"])

    def test_the_commands_that_why_gives_work(self):
        self.deploy(sh("load") + sh("report", extra=YESTERDAY))
        self.runtime(f"run p.plan {DATE}")

        for day, remedy in [(3, "to backfill it: "), (5, "to mark it as done: ")]:
            self.runtime(f"run p.plan 2015-04-0{day} --no-wait", 1)
            reasons = self.runtime(f"why sh_report_2015-04-0{day}").stdout
            words = shlex.split(reasons.split(remedy)[1].splitlines()[0])
            self.call(shlex.join(words))
            self.runtime(f"run p.plan 2015-04-0{day} --no-wait")

        self.assertIn("load_2015-04-02", self.started())
        self.assertNotIn("load_2015-04-04", self.started())

    def test_prune_counts_each_projects_days_and_keeps_to_the_one_named(self):
        self.deploy(sh("a"), "a.plan", 'project = "a"')
        self.deploy(sh("b"), "b.plan")
        self.runtime("run a.plan 2015-04-01,2015-04-03")
        self.runtime("run b.plan 2015-05-01,2015-05-03")

        self.runtime("prune --keep-days 2")
        self.runtime("prune --keep-days 1 --project b.plan")
        self.assertEqual(self.states().keys(), {"a_2015-04-02", "a_2015-04-03", "b_2015-05-03"})
        self.runtime("logs sh_a_2015-04-02")

        self.runtime("prune --keep-days 1 --project a")
        self.assertEqual(self.states().keys(), {"a_2015-04-03", "b_2015-05-03"})
        self.runtime("prune --keep-days 1 --project c", 2)

    def test_parts_of_one_name_in_two_projects_stay_apart(self):
        for name in "ab":
            self.deploy(sh(name))
            self.runtime(f"register p.plan {DATE} --part daily")
        self.work()

        self.assertCountEqual(self.started(), ["a", "b"])

    def test_a_part_is_the_same_in_another_checkout(self):
        for checkout, jobs in [("r1", sh("a") + sh("gone")), ("r2", sh("a"))]:
            self.write(f"{checkout}/batch/jobs.pbc", jobs)
            self.call(f"pwc register {DATE} {checkout}/batch --store {self.address}")
        self.work()

        self.assertEqual(self.started(), ["a"])

    def test_a_polling_tick_does_not_undo_a_deploy(self):
        slow = sh("slow", command="job gate")
        self.deploy(slow + sh("old", ["slow"]))
        tick = self.start_tick(2, "--poll 0.05")
        self.await_event("start slow")

        self.deploy(slow, "v2.plan")
        self.tick(2, "v2.plan")
        self.runtime("register v2.plan 2015-03-31")
        self.await_event("start slow_2015-03-31")
        self.write("gate")

        self.assertEqual(self.finish(tick), 0)
        self.assertNotIn("old", self.started())

    def test_a_named_project_can_go_back_and_forth(self):
        self.deploy(sh("a") + sh("b"), "v1.plan", 'project = "etl"')
        self.deploy(sh("a"), "v2.plan", 'project = "etl"')
        for plan in ("v1", "v2", "v1", "v2", "v1"):
            self.tick(2, f"{plan}.plan")

        self.assertCountEqual(self.started(), ["a", "b"])

    def test_a_flag_is_no_proof_after_a_rename_or_a_delete(self):
        self.write("p/coordinator.xml", coordinator("reader", f"{self.folder}/in/${{DAY}}"))
        self.write("p/workflow.xml", workflow("true"))
        self.write("in/01/_SUCCESS")
        load = sh("load", command="false", extra=f'produce ["{self.folder}/in/#{{_date_[-2..]}}"]')
        self.deploy(load)
        self.runtime(f"run p.plan {DATE} --no-wait", 1)

        self.runtime(f"delete sh_load_{DATE}")
        self.work()
        self.assertEqual(self.states(), {"reader@1": "waiting"})

        self.runtime(f"run p.plan {DATE} --no-wait", 1)
        self.deploy(renamed(load, "fetch"))
        self.runtime("register p.plan 2015-04-02 --state suspended")
        self.work()
        self.assertEqual(self.states()["reader@1"], "waiting")
        self.assertIn(f"from sh_fetch_{DATE}", self.runtime("why reader@1").stdout)

    def test_a_moved_action_happens_once_on_its_date(self):
        self.deploy_coordinator(start=f"{DATE}T06:00Z")
        self.runtime(f"tick p.plan --now {DATE}T07:00Z")
        self.deploy_coordinator(start=f"{DATE}T05:00Z")
        self.tick_at("01T07:01")

        self.tick_at("02T04:00")
        self.deploy_coordinator(start=f"{DATE}T03:00Z")
        self.tick_at("02T04:01")
        self.assertEqual([time[8:13] for time in self.lines("actions")], ["01T06", "02T03"])

    def test_a_new_zone_loses_no_action(self):
        hourly = {"frequency": "60", "start": "2015-04-02T15:00Z"}
        self.deploy_coordinator(settings='zone = "Asia/Tokyo"', **hourly)
        self.tick_at("02T16:30")
        self.deploy_coordinator(**hourly)
        self.tick_at("02T18:30")

        self.assertEqual(len(self.lines("actions")), 4)

    def test_a_coordinator_that_is_extended_names_its_gap(self):
        self.deploy_coordinator(end="2015-04-02T00:00Z")
        self.tick_at("01T01:00")
        self.tick_at("05T01:00")
        self.deploy_coordinator()

        self.assertIn("left out its actions of 2015-04-0", self.tick_at("05T02:00"))

    def test_a_beginning_in_the_future_is_said(self):
        self.deploy(sh("load"))
        self.tick(2, options="--since 2015-10-01")
        self.assertIn("nothing is registered until 2015-10-01", self.tick(3))

    def test_a_wrong_clock_is_refused_either_way(self):
        self.deploy(sh("load"))
        self.tick(2)

        self.assertIn("behind the store", self.tick(1, status=2))
        ahead = self.runtime("tick p.plan --now 2017-04-02", 2).stderr
        self.assertIn("over a year ahead", ahead)
        self.assertEqual(self.states(), {"load": "succeeded"})

    def test_runs_that_a_fast_clock_started_early_happen_again_when_due(self):
        self.deploy(sh("load"))
        self.tick(2)
        self.assertIn("catching up on the 3 days", self.tick(5))
        self.runtime("prune --before 2015-04-03")

        self.assertIn("took back 3 runs", self.tick(2, options="--trust-clock"))
        self.assertEqual(self.states(), {})
        self.tick(3)
        self.assertEqual(self.started()[-1], "load_2015-04-02")

    def test_a_tick_after_the_last_date_fails_and_loses_nothing(self):
        self.write("p/pwc.toml", f"[dates]\nlast = {DATE}")
        self.write("p/jobs.pbc", sh("load"))
        self.call("pwc build p")
        self.tick(2)
        self.assertIn("no PBC runs after", self.tick(4, status=1))

        self.deploy(sh("load"))
        self.tick(4)
        self.assertCountEqual(self.started(), ["load", "load_2015-04-02", "load_2015-04-03"])

    def back_up(self):
        with closing(sqlite3.connect(self.store)) as store:
            backup = sqlite3.connect(":memory:")
            self.addCleanup(backup.close)
            store.backup(backup)

        def restore():
            with closing(sqlite3.connect(self.store)) as store:
                backup.backup(store)

        return restore

    def test_a_worker_ends_in_good_order_when_a_backup_is_restored(self):
        self.register(sh("slow", command="job gate") + sh("next", ["slow"]))
        restore = self.back_up()
        worker = self.start_worker()
        self.await_event("start slow")

        restore()
        wait_until(lambda: self.count_messages("starting nothing more") > 0)
        self.write("gate")

        self.assertEqual(self.finish(worker), 2)
        self.assertEqual(self.lines("events"), ["start slow", "end slow"])
        self.work()
        self.assertEqual(self.started(), ["slow", "next"])


class OnMysql(OnSqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql()

    def back_up(self):
        self.database.sql("CREATE TABLE pwc.backup AS SELECT * FROM pwc.pwc_runs")
        return lambda: self.database.sql("REPLACE INTO pwc.pwc_runs SELECT * FROM pwc.backup")
