"""GET /attention: what needs somebody now."""

import shutil

from today import DUE, HOSTILE, HOUR, YESTERDAY, TodayCase, day, ids, run_id, time_of
from workers import sh, wait_until

CHAIN = sh("load", command="fail") + sh("sum", ["load"]) + sh("report", ["sum"])


def failures_in(attention):
    """Gives how many runs each holds up, in order."""
    return [(it["run"]["id"], it["held_up"]["count"]) for it in attention["failures"]["first"]]


class OnSqlite(TodayCase):
    def setUp(self):
        super().setUp()
        self.write("output", f"connecting\n\x1b[31m{HOSTILE}\x1b[0m\n")
        self.program("fail", "cat output; exit 3")

    def test_a_root_failure_has_its_last_lines_and_what_it_holds_up(self):
        self.build(sh("lone", command="false") + CHAIN, '[deadlines]\n"sh_report_*" = "1h"\n')
        self.tick(status=1)
        console = self.start_console()

        attention = console.get("/attention")
        self.assertEqual(failures_in(attention), [(run_id("load"), 2), (run_id("lone"), 0)])

        load = attention["failures"]["first"][0]
        self.assertEqual(load["run"], self.rows()[run_id("load")])
        self.assertEqual(load["last_lines"][-2:], ["connecting", HOSTILE])
        self.assertEqual(ids(load["held_up"]["first"]), [run_id("report"), run_id("sum")])
        self.assertEqual(load["deadlines"], 1)

        [late] = attention["late"]["first"]
        self.assertEqual(
            (late["run"]["id"], time_of(late["since"])), (run_id("report"), DUE + HOUR)
        )
        self.assertEqual(
            late["cause"], {"id": run_id("load"), "text": "failed: exited with status 3"}
        )

        # On another host, the console has only what the store keeps of the log.
        shutil.rmtree(self.folder / load["run"]["log"].partition("/logs/")[0] / "logs")
        first = console.get("/attention", limit=1)["failures"]
        self.assertEqual((first["count"], len(first["first"])), (2, 1))
        self.assertEqual(first["first"][0]["last_lines"][-2:], ["connecting", HOSTILE])

    def test_old_failures_are_counted_unless_they_hold_up_current_runs(self):
        total = "sh { name 'total'; require [\"load_#{date_sub(_date_, 9)}\"]; commands 'true' }\n"
        self.build(CHAIN + total)
        self.runtime(f"run p.plan {day(-10)},{day(-8)} --no-wait", status=1)
        self.age_runs(8)
        self.tick(status=1)

        attention = self.start_console().get("/attention")
        self.assertEqual(
            failures_in(attention), [(run_id("load"), 2), (run_id("load", day(-10)), 1)]
        )
        self.assertEqual(
            attention["older"], {"dates": f"{day(-10)},{day(-2)}", "failures": 2, "waiting": 6}
        )


class OnMysql(OnSqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql()


class Attention(TodayCase):
    def attention(self):
        return self.start_console().get("/attention")

    def test_a_healthy_day_has_only_its_progress(self):
        self.build(sh("load") + sh("evening", ["load"], extra="start_after '22:00:00'"))
        self.tick()
        attention = self.attention()

        counts = [attention[name]["count"] for name in ("failures", "late", "running", "waiting")]
        self.assertEqual(counts, [0, 0, 0, 0])
        self.assertEqual([it["service"] for it in attention["projects"]], ["ticked"])

        [date] = attention["dates"]
        self.assertEqual(
            (date["date"], date["states"]["succeeded"], date["coming"]), (YESTERDAY, 1, 1)
        )

    def test_a_failure_holds_up_what_is_due_later_today(self):
        evening = sh("evening", ["load"], extra="start_after '22:00:00'")
        self.build(sh("load", command="false") + evening)
        self.tick(status=1)

        [failure] = self.attention()["failures"]["first"]
        self.assertEqual(ids(failure["held_up"]["first"]), [run_id("evening")])

    def test_a_backfill_comes_after_today_and_is_never_late(self):
        jobs = sh("load", command="false") + sh("report", ["load"]) + sh("lone", command="false")
        self.build(jobs, '[deadlines]\n"sh_report_*" = "1h"\n')
        self.runtime(f"run p.plan {day(-20)} --filter 'load|report' --no-wait", status=1)
        self.runtime(f"run p.plan {YESTERDAY} --filter lone", status=1)
        attention = self.attention()

        self.assertEqual(
            failures_in(attention), [(run_id("lone"), 0), (run_id("load", day(-20)), 1)]
        )
        self.assertEqual((attention["late"]["count"], attention["older"]["failures"]), (0, 0))

    def test_a_store_that_was_left_long_ago_shows_its_last_date(self):
        self.build(sh("load", command="false") + sh("report", ["load"]))
        self.runtime(f"run p.plan {day(-31)},{day(-30)} --no-wait", status=1)
        self.age_runs(30)
        attention = self.attention()

        self.assertEqual(failures_in(attention), [(run_id("load", day(-30)), 1)])
        self.assertEqual([date["date"] for date in attention["dates"]], [day(-30)])
        self.assertEqual(attention["older"]["failures"], 1)

        [project] = attention["projects"]
        self.assertEqual((project["service"], project["waiting"]), ("unserved", 2))

    def service_after_ticks(self, *hours):
        """The hours count from the last midnight, at which a run fell due."""
        self.build(sh("load"))
        for hour in hours:
            self.runtime(f"tick p.plan --since {day(-3)} --now {(DUE + hour * HOUR).isoformat()}")

        [project] = self.attention()["projects"]
        return project["service"]

    def test_ticks_may_be_silent_while_nothing_falls_due(self):
        self.assertEqual(self.service_after_ticks(-24, 0), "ticked")

    def test_a_daily_tick_may_leave_a_run_waiting_until_its_usual_hour(self):
        self.assertEqual(self.service_after_ticks(-34, -10), "ticked")

    def test_ticks_have_stopped_if_a_run_waits_longer_than_usual(self):
        self.assertEqual(self.service_after_ticks(-48, -24, -1), "ticks-stopped")

    def test_an_earlier_outage_does_not_hide_that_ticks_have_stopped(self):
        self.assertEqual(self.service_after_ticks(-48, -10), "ticks-stopped")

    def test_ticks_have_stopped_after_more_than_a_day_of_silence(self):
        self.assertEqual(self.service_after_ticks(-34), "ticks-stopped")

    def test_a_worker_that_dies(self):
        self.build(sh("load", command="job gate"))
        self.runtime(f"register p.plan {YESTERDAY}")
        worker = self.start_worker()
        self.await_start("load")
        console = self.start_console()

        wait_until(lambda: console.get("/attention")["workers"]["alive"] == 1)
        attention = console.get("/attention")
        self.assertEqual(ids(attention["running"]["first"]), [run_id("load")])
        self.assertEqual(attention["projects"][0]["service"], "workers")

        worker.kill()
        wait_until(lambda: console.get("/attention")["workers"]["dead"])
        attention = console.get("/attention")
        self.assertEqual(attention["workers"]["abandoned_runs"], 1)
        self.assertEqual(attention["projects"][0]["service"], "unserved")

    def test_undelivered_alerts_and_paused_jobs(self):
        self.program("notify", "echo no route >&2; exit 1")
        jobs = sh("load", command="false") + sh("a1") + sh("a2")
        self.build(jobs, '[alerts]\ncommand = ["bin/notify"]\n')
        self.tick(status=1)
        self.runtime("pause sh_a")
        attention = self.attention()

        self.assertEqual(attention["alerts"]["undelivered"], 1)
        self.assertIn("no route", attention["alerts"]["failed_delivery"]["problem"])

        [command] = attention["paused"]["commands"]
        self.assertEqual(command["jobs"], {"count": 2, "first": ["sh_a1_{date}", "sh_a2_{date}"]})

    def test_a_store_with_no_project(self):
        self.work()
        console = self.start_console()

        attention = console.get("/attention")
        self.assertEqual((attention["projects"], attention["dates"]), ([], []))
        self.assertFalse(console.get("/forecast/summary")["basis"]["has_history"])
        self.assertEqual(console.get("/timeline")["runs"], 0)
        self.assertEqual(console.get("/pools"), {"pools": []})
