"""Pools, held by real processes on both stores."""

import itertools
from datetime import UTC, datetime, timedelta

from harness import DATE, wait_until
from workers import WorkerCase, sh

GATED_LOAD = sh("load", command="job gate")
BACKFILL = f"{DATE},2015-04-04"


def pool_of(size):
    return f'[pools.db]\nsize = {size}\njobs = ["sh_load*"]\n'


class OnSqlite(WorkerCase):
    def most_loads_at_once(self):
        changes = [
            1 if line.startswith("start") else -1 for line in self.lines("events") if "load" in line
        ]
        return max(itertools.accumulate(changes))

    def start_backfill(self):
        self.start(f"pwc-run run p.plan {BACKFILL} -j 2 --store {self.address}")
        self.await_event("start load")

    def await_reservation(self):
        why = "why sh_load_2015-04-02"
        wait_until(lambda: "with the next kept for" in self.runtime(why).stdout)

    def test_two_workers_keep_to_the_size_and_go_on_with_other_runs(self):
        loads = "".join(sh(f"load{k}", command="job gate") for k in range(12))
        self.build(loads + sh("other", extra="priority 99"), pool_of(3))
        self.start_worker("-j 2 --host a")
        self.start_worker("-j 2 --host b")
        self.runtime(f"register p.plan {DATE}")

        self.await_event("end other")
        wait_until(lambda: len(self.started()) == 4)
        self.assertIn(
            f"waits for a place in the pool `db` of 3, held by sh_load0_{DATE}, sh_load1_{DATE}",
            self.runtime(f"why sh_load11_{DATE}").stdout,
        )

        self.write("gate")
        wait_until(lambda: set(self.states().values()) == {"succeeded"})
        self.assertEqual(self.most_loads_at_once(), 3)
        self.assertEqual({row["host"] for row in self.rows().values()}, {"a", "b"})

    def test_a_killed_worker_frees_its_place(self):
        self.build(sh("load1", command="job gate") + sh("load2", extra="priority 99"), pool_of(1))
        self.runtime(f"register p.plan {DATE}")
        if self.address.startswith("mysql"):
            self.address += "?lease=3"
        first = self.start_worker()
        self.await_event("start load1")

        self.address = self.address.removesuffix("?lease=3")
        self.start_worker()
        first.kill()
        self.await_event("start load1", 2)

        self.write("gate")
        self.await_states(load1="succeeded", load2="succeeded")
        self.assertEqual(self.started(), ["load1", "load1", "load2"])

    def test_a_workers_run_of_today_passes_a_backfill(self):
        today = datetime.now(UTC).date()
        last = today + timedelta(days=1)
        self.write("p/jobs.pbc", GATED_LOAD)
        self.write("p/pwc.toml", f"{pool_of(1)}[dates]\nfirst = {DATE}\nlast = {last}\n")
        self.call("pwc build p")

        self.start_backfill()
        self.runtime(f"register p.plan {today}")
        self.start_worker()
        self.await_reservation()

        self.write("gate")
        self.await_event("end load_2015-04-04")
        self.assertEqual(self.started()[:3], ["load", f"load_{today}", "load_2015-04-02"])
        self.assertEqual(self.most_loads_at_once(), 1)

    def test_one_tick_stays_to_pass_a_backfill_and_the_next_leaves(self):
        self.build(GATED_LOAD, pool_of(1))
        self.start_backfill()

        tick = "tick p.plan --now 2015-06-02T01:00Z"
        staying = self.start(f"pwc-run {tick} --store {self.address}")
        self.await_reservation()
        self.assertIn(
            f"in the pool `db` of 1, held by sh_load_{DATE}, with the next kept for "
            "sh_load_2015-06-01",
            self.runtime(tick).stderr,
        )

        self.write("gate")
        self.assertEqual(self.finish(staying), 0)
        self.assertEqual(self.started()[:2], ["load", "load_2015-06-01"])


class OnMysql(OnSqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql()


class Plans(WorkerCase):
    def test_parts_of_a_project_without_a_name_share_their_pools(self):
        for name in ["load1", "load2"]:
            self.build(sh(name, command="job gate"), pool_of(1))
            self.runtime(f"register p.plan {DATE} --part {name}")
        self.start_worker("-j 2")

        self.await_event("start load1")
        self.assertEqual(self.states(), {"load1": "running", "load2": "waiting"})

    def test_a_dry_run_names_the_pools(self):
        self.build(sh("load") + sh("other"), pool_of(1))
        self.assertEqual(
            self.runtime(f"run p.plan {DATE} --dry-run").stdout,
            f"sh_load_{DATE}\n  # takes a place in the pool db\n  job\nsh_other_{DATE}\n  job\n",
        )
