"""`pwc-run metrics` on both stores. tests/metrics has `promtool` judge its form."""

import re
from datetime import UTC, datetime, timedelta

from harness import DATE, wait_until
from workers import WorkerCase, sh

NAMED = 'project = "sales"\n'
POOL = '[pools.warehouse]\nsize = 1\njobs = ["sh_load*"]\n'


class OnSqlite(WorkerCase):
    def samples(self):
        """The keys leave out the labels of the project and the worker."""
        text = self.runtime("metrics").stdout
        text = re.sub(r'(project|host|worker)="[^"]*",?', "", text).replace("{}", "")
        pairs = (line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
        return {name: int(value) for name, value in pairs}

    def expect(self, expected):
        samples = self.samples()
        self.assertEqual({name: samples.get(name) for name in expected}, expected)

    def test_runs_by_state_lateness_and_pauses(self):
        jobs = sh("load", command="false") + sh("report", ["load"]) + sh("other")
        self.build(jobs, NAMED + '[deadlines]\n"sh_report_*" = "1h"\n')
        self.runtime(f"tick p.plan --since {DATE} --now 2015-04-02T00:00", status=1)
        self.runtime("pause other")

        self.expect(
            {
                'pwc_runs{state="failed"}': 1,
                'pwc_runs{state="waiting"}': 1,
                'pwc_runs{state="succeeded"}': 1,
                'pwc_runs{state="running"}': 0,
                "pwc_late_runs": 1,
                "pwc_paused_jobs": 1,
                "pwc_undelivered_alerts": 0,
            }
        )

    def test_the_age_of_the_last_tick(self):
        self.build(sh("load"))
        self.runtime(f"register p.plan {DATE}")
        self.assertNotIn("pwc_last_tick_age_seconds", self.samples())

        self.runtime(f"tick p.plan --since {DATE} --now 2015-04-02T00:00")
        samples = self.samples()
        ticked = samples["pwc_metrics_timestamp_seconds"] - samples["pwc_last_tick_age_seconds"]

        error = datetime.fromtimestamp(ticked, UTC) - datetime(2015, 4, 2, tzinfo=UTC)
        self.assertLess(abs(error), timedelta(minutes=2))

    def test_a_backfill_is_not_late_and_old_successes_are_not_counted(self):
        self.build(sh("load") + sh("report", command="false"), '[deadlines]\n"sh_*" = "1h"\n')
        self.runtime("run p.plan 2015-04-01,2015-04-10", status=1)

        self.expect(
            {'pwc_runs{state="succeeded"}': 7, 'pwc_runs{state="failed"}': 10, "pwc_late_runs": 0}
        )

    def test_a_worker_and_its_pool(self):
        self.build(sh("load1", command="job gate") + sh("load2", command="job gate"), POOL)
        self.runtime(f"register p.plan {DATE}")
        worker = self.start_worker("-j 3")
        wait_until(self.started)

        self.expect(
            {
                'pwc_pool_size{pool="warehouse"}': 1,
                'pwc_pool_running_runs{pool="warehouse"}': 1,
                'pwc_pool_waiting_runs{pool="warehouse"}': 1,
                "pwc_worker_up": 1,
                "pwc_worker_slots": 3,
                "pwc_worker_running_runs": 1,
            }
        )
        has_lease = self.address.startswith("mysql:")
        self.assertEqual("pwc_worker_lease_age_seconds" in self.samples(), has_lease)

        self.write("gate")
        self.stop_worker(worker)
        self.assertNotIn("pwc_worker_up", self.samples())

    def test_a_dead_worker_shows_until_another_takes_its_place(self):
        self.register(sh("load", command="job gate"))
        worker = self.start_worker()
        self.await_event("start load")
        worker.kill()

        wait_until(lambda: self.samples()["pwc_worker_up"] == 0)
        self.expect({"pwc_abandoned_runs": 1})

        self.write("gate")
        self.work()
        self.expect({"pwc_abandoned_runs": 0, "pwc_worker_up": None})

    def test_each_new_worker_takes_the_place_of_one_that_died(self):
        def workers():
            lines = r'^pwc_worker_up{.*worker="(\d)"} (\d)'
            return sorted(re.findall(lines, self.runtime("metrics").stdout, re.MULTILINE))

        self.register(sh("load"))
        first, second = self.start_worker(), self.start_worker()
        wait_until(lambda: workers() == [("1", "1"), ("2", "1")])

        first.kill()
        second.kill()
        wait_until(lambda: workers() == [("1", "0"), ("2", "0")])

        third = self.start_worker()
        wait_until(lambda: workers() == [("1", "1"), ("2", "0")])
        self.stop_worker(third)

    def test_series_do_not_grow_with_jobs(self):
        self.register(sh("load"))
        few = self.runtime("metrics").stdout.count("\n")

        self.register(sh("load") + "".join(sh(f"more{number}") for number in range(200)))
        self.assertEqual(self.runtime("metrics").stdout.count("\n"), few)


class OnMysql(OnSqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql("?lease=3")
