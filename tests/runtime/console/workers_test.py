"""GET /workers and /pools, with real workers and ticks on both stores."""

from today import YESTERDAY, TodayCase, day, ids, run_id
from workers import sh, wait_until

POOL = 'project = "sales"\n[pools.warehouse]\nsize = 1\njobs = ["sh_load*"]\n'


class OnSqlite(TodayCase):
    def test_a_worker_its_pool_and_its_death(self):
        jobs = (
            sh("load_a", command="job gate", extra="priority 1")
            + sh("load_b", extra="priority 3")
            + sh("load_c", extra="priority 2")
            + sh("load_d", ["load_a"])
        )
        self.build(jobs, POOL)
        self.runtime(f"register p.plan {YESTERDAY}")
        process = self.start_worker("--node usual=2 --node big=1:own")
        self.await_start("load_a")
        console = self.start_console()

        wait_until(lambda: console.get("/workers")["workers"])
        [worker] = console.get("/workers")["workers"]
        self.assertEqual((worker["alive"], worker["slots"]), (True, 3))
        self.assertEqual(worker["nodes"][1], {"name": "big", "slots": 1, "takes_any": False})
        self.assertEqual(ids(worker["running"]["first"]), [run_id("load_a")])
        self.assertEqual(worker["lease_age_seconds"] is not None, self.address.startswith("mysql:"))

        [pool] = console.get("/pools", limit=1)["pools"]
        self.assertEqual((pool["name"], pool["project"], pool["size"]), ("warehouse", "sales", 1))
        self.assertEqual(pool["holders"], {"count": 1, "first": [run_id("load_a")]})
        self.assertEqual(pool["queue"], {"count": 2, "first": [run_id("load_c")]})

        process.kill()
        wait_until(lambda: console.get("/workers")["abandoned"]["count"] == 1)
        self.assertFalse(console.get("/workers")["workers"][0]["alive"])

    def test_what_a_tick_runs_and_what_is_run_by_hand(self):
        self.build(sh("load", command="job gate"))
        self.start(f"pwc-run tick p.plan --since {YESTERDAY} -j 3 --store {self.address}")
        self.addCleanup(self.write, "gate")
        self.await_start("load")

        self.start(f"pwc-run run p.plan {day(-3)} --store {self.address}")
        self.await_event(f"start load_{day(-3)}")
        console = self.start_console()

        wait_until(lambda: console.get("/workers")["projects"][0]["ticks"])
        runtimes = console.get("/workers")
        [project] = runtimes["projects"]

        self.assertEqual((project["service"], project["ticks"][0]["slots"]), ("ticked", 3))
        self.assertEqual(ids(project["running"]["first"]), [run_id("load")])
        self.assertEqual(ids(runtimes["by_hand"]["first"]), [run_id("load", day(-3))])
        self.write("gate")


class OnMysql(OnSqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql("?lease=3")
