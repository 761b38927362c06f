"""GET /forecast and /timeline: what is going to happen, and what did."""

import json
from datetime import timedelta

from console_harness import coordinator
from today import DUE, HOUR, YESTERDAY, TodayCase, day, ids, run_id, time_of
from workers import sh, wait_until, workflow

JOBS = (
    sh("load", command="job gate")
    + sh("sum_a", ["load"])
    + sh("sum_b", ["load"])
    + sh("report", ["sum_a", "sum_b"])
    + sh("other")
)

# That is in one to two hours, and the report is three runs of an hour away.
DEADLINES = '[deadlines]\n"sh_report_*" = "14h"\n'


def names_on(path):
    return [step["run"]["id"].removeprefix("sh_").rpartition("_")[0] for step in path["steps"]]


class UnderWay(TodayCase):
    """A worker with one slot has begun with yesterday's runs."""

    def setUp(self):
        super().setUp()
        self.build(JOBS, DEADLINES)
        self.make_history()
        self.runtime(f"run p.plan {YESTERDAY} --filter other")
        self.runtime(f"register p.plan {YESTERDAY}")

        self.start_worker("-j 1")
        self.await_start("load")
        self.started = time_of(self.rows()[run_id("load")]["started"])
        self.console = self.start_console()
        wait_until(lambda: self.console.get("/workers")["workers"])

    def test_the_rows_are_those_of_the_command_line(self):
        now = (self.started + HOUR / 2).isoformat()

        for options, query in ("", {}), ("-j 2 --filter _sum", {"slots": 2, "filter": "_sum"}):
            output = self.runtime(f"forecast {YESTERDAY} --now {now} --format jsonl {options}")
            expected = sorted(map(json.loads, output.stdout.splitlines()), key=lambda it: it["id"])

            rows, cursor = [], None
            while cursor or not rows:
                page = self.console.get(
                    "/forecast", dates=YESTERDAY, now=now, limit=2, cursor=cursor, **query
                )
                rows, cursor = rows + page["runs"], page["next"]
            self.assertEqual(rows, expected)

        self.assertEqual(self.console.get("/forecast", filter="nothing")["runs"], [])

    def test_the_summary_says_what_will_be_late_and_why(self):
        summary = self.console.get("/forecast/summary")
        [trouble] = summary["troubles"]["first"]

        self.assertEqual(summary["deadlines"]["will_miss"], 1)
        self.assertEqual((trouble["run"]["id"], trouble["path_length"]), (run_id("report"), 3))
        self.assertEqual(
            trouble["reasons"],
            [
                {"id": run_id("load"), "text": "is running"},
                {"id": run_id("sum_b"), "text": "waits 1h for a slot"},
            ],
        )

    def test_the_timeline_goes_on_from_what_has_run(self):
        timeline = self.console.get("/timeline")
        self.assertEqual((timeline["date"], timeline["runs"], timeline["ended"]), (YESTERDAY, 5, 1))
        self.assertEqual(time_of(timeline["finish"]), self.started + 4 * HOUR)

        [path] = timeline["paths"]
        self.assertEqual(
            (path["reason"], names_on(path)), ("deadline", ["load", "sum_b", "report"])
        )
        self.assertEqual(time_of(path["steps"][1]["ready"]), self.started + HOUR)

        load = timeline["load"]
        hours = sum(period["runs"] for period in load["periods"]) * load["period_seconds"] / 3600
        self.assertAlmostEqual(hours, 4, delta=0.1)
        self.assertEqual(sum(period["late"] for period in load["periods"]), 1)

        with_more = self.console.get("/timeline", slots=2, run=run_id("sum_a"))
        self.assertEqual(time_of(with_more["finish"]), self.started + 3 * HOUR)
        self.assertEqual(names_on(with_more["paths"][0]), ["load", "sum_a"])

    def test_a_snapshot_is_searched_as_it_was(self):
        snapshot = self.console.get("/timeline")["snapshot"]
        self.write("gate")
        wait_until(lambda: self.rows()[run_id("report")]["state"] == "succeeded")

        def state(**query):
            page = self.console.get("/timeline/runs", date=YESTERDAY, filter="report", **query)
            return page["runs"][0]["state"]

        self.assertEqual(state(snapshot=snapshot), "waiting")
        self.assertEqual(state(snapshot=snapshot, slots=9), "succeeded")
        self.assertEqual(state(snapshot="forgotten"), "succeeded")


class PastOnSqlite(TodayCase):
    DATE = day(-5)
    DUE = DUE - timedelta(days=4)

    def record(self, name, start, finish):
        """The times are in hours after the runs were due."""
        entered, started, finished = (
            int((self.DUE + hours * HOUR).timestamp() * 1000) for hours in (0, start, finish)
        )
        self.sql(
            f"UPDATE pwc_runs SET entered = {entered}, started = {started}, finished = {finished}"
            f" WHERE name = '{run_id(name, self.DATE)}'"
        )

    def setUp(self):
        super().setUp()
        self.choose_store()
        self.build(JOBS, '[deadlines]\n"sh_report_*" = "6h"\n')
        self.write("gate")
        self.runtime(f"run p.plan {self.DATE}")

        for times in ("load", 0, 1), ("sum_a", 2, 5), ("sum_b", 1, 3), ("report", 5, 7):
            self.record(*times)
        self.record("other", 0.5, 8)
        self.console = self.start_console()

    def choose_store(self):
        pass

    def test_it_has_the_path_that_was_critical(self):
        timeline = self.console.get("/timeline", date=self.DATE)
        self.assertEqual((timeline["basis"], timeline["deadlines"]["missed"]), (None, 1))
        self.assertEqual(
            [(path["reason"], names_on(path)) for path in timeline["paths"]],
            [("deadline", ["load", "sum_a", "report"]), ("last", ["other"])],
        )

        step = timeline["paths"][0]["steps"][1]
        self.assertEqual(step["run"]["remark"], "started 1h after it was ready")

        # A producer that was rerun afterwards is not what the report waited for.
        self.record("sum_a", 30, 31)
        path = self.console.get("/timeline", date=self.DATE)["paths"][0]
        self.assertEqual(names_on(path), ["load", "sum_b", "report"])

    def test_its_runs_are_ordered_searched_and_paged(self):
        def names(**query):
            page = self.console.get("/timeline/runs", date=self.DATE, **query)
            return names_on({"steps": [{"run": run} for run in page["runs"]]})

        self.assertEqual(names(), ["load", "other", "sum_b", "sum_a", "report"])
        self.assertEqual(names(order="duration", limit=2), ["other", "sum_a"])
        self.assertEqual(names(order="deadline"), ["report"])
        self.assertEqual(names(filter="sum_[ab]"), ["sum_b", "sum_a"])

        period = {"from": self.DUE + 3.5 * HOUR, "to": self.DUE + 4 * HOUR}
        period = {name: time.isoformat() for name, time in period.items()}
        self.assertEqual(names(**period), ["other", "sum_a"])

        first = self.console.get("/timeline/runs", date=self.DATE, limit=4)
        self.assertEqual((first["count"], names(cursor=first["next"])), (5, ["report"]))


class PastOnMysql(PastOnSqlite):
    def choose_store(self):
        self.use_mysql()


class Shapes(TodayCase):
    def test_the_summary_has_a_pause_and_leaves_a_failure_to_the_first_view(self):
        self.build(sh("bad", command="false") + sh("after", ["bad"]) + JOBS)
        self.runtime(f"register p.plan {YESTERDAY}")
        self.runtime(f"run p.plan {YESTERDAY} --filter bad", status=1)
        self.runtime("pause sum_a")
        console = self.start_console()

        troubles = console.get("/forecast/summary")["troubles"]["first"]
        self.assertEqual({it["reasons"][0]["text"] for it in troubles}, {"its job is paused"})

        paths = console.get("/timeline")["paths"]
        self.assertEqual(
            [names_on(path) for path in paths if path["reason"] == "stuck"],
            [["bad", "after"], ["sum_a"]],
        )

    def test_the_middle_of_a_long_path_is_left_out(self):
        jobs = [sh(f"j{step}", [f"j{step - 1}"][:step], "sleep 0.002") for step in range(30)]
        self.build("".join(jobs))
        self.runtime(f"run p.plan {day(-5)}")

        [path] = self.start_console().get("/timeline")["paths"]
        self.assertEqual(names_on(path), [f"j{step}" for step in (*range(12), *range(18, 30))])
        self.assertEqual(path["steps"][12]["runs_left_out"], 6)

    def test_a_run_that_is_far_from_the_others_does_not_squeeze_the_load(self):
        self.build("".join(sh(f"j{number}", command="true") for number in range(60)))
        self.runtime(f"run p.plan {day(-30)}")
        self.age_runs(29)
        self.runtime(f"rerun {run_id('j7', day(-30))}")
        self.work()

        load = self.start_console().get("/timeline")["load"]
        self.assertEqual(load["runs_outside"], 1)
        self.assertLess(load["period_seconds"] * len(load["periods"]), 86_400)

    def test_the_actions_of_a_coordinator(self):
        self.write("p/flow/coordinator.xml", coordinator("daily"))
        self.write("p/flow/workflow.xml", workflow("true"))
        self.write("p/pwc.toml", "[dates]\nfirst = 2015-01-01\nlast = 2016-12-31\n")
        self.call("pwc build p")
        self.runtime("run p.plan 2015-04-01,2015-04-02")
        console = self.start_console()

        [path] = console.get("/timeline")["paths"]
        self.assertEqual(path["steps"][0]["run"]["id"], "daily@2")
        self.assertEqual(ids(console.get("/timeline/runs", date="2015-04-01")["runs"]), ["daily@1"])

    def test_refusals(self):
        self.build("".join(sh(f"j{number}", command="true") for number in range(500)))
        self.runtime(f"register p.plan {YESTERDAY}")
        console = self.start_console()

        for status, code, path, query in [
            (409, "too_many_runs", "/forecast", {"dates": day(390)}),
            (404, "no_such_run", "/timeline", {"date": day(-9), "run": "nothing"}),
            (400, "bad_filter", "/timeline/runs", {"date": day(-9), "filter": "("}),
            (400, "bad_time", "/timeline/runs", {"from": "noon"}),
            (400, "bad_parameter", "/timeline", {"slots": 0}),
        ]:
            with self.subTest(code):
                self.assertEqual(console.get(path, status, **query)["error"]["code"], code)
