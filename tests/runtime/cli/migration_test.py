"""The sample of each store format opens whole, and ticking goes on from where it was."""

import json
import shutil
import subprocess

from harness import HERE
from workers import WorkerCase

SAMPLES = HERE.parent / "formats"

RECORDED = {
    "sh_load_2015-04-01": "succeeded",
    "sh_sum_2015-04-01": "failed",
    "report@1": "failed",
    "sh_load_2015-04-02": "waiting",
    "sh_sum_2015-04-02": "waiting",
    "report@2": "waiting",
}


class Migration(WorkerCase):
    def load_sqlite(self, version, name="store"):
        self.address = f"{name}-{version}.db"
        shutil.copy(SAMPLES / self.address, self.folder)

    def load_mysql(self, version, name="store"):
        self.use_mysql()
        self.database.sql("USE pwc; " + (SAMPLES / f"{name}-{version}.sql").read_text())

    def recorded(self):
        return {name: row["state"] for name, row in self.rows().items()}

    def assert_goes_on(self, version):
        self.assertEqual(self.recorded(), RECORDED)
        self.assertIn("FS006", self.runtime("why report@1").stdout)

        shutil.rmtree(self.folder / "data", ignore_errors=True)
        self.write("data/draft/part")
        self.write("mended")
        shutil.copy(SAMPLES / f"plan-{version}.plan", self.folder / "p.plan")
        self.runtime("tick p.plan --now 2015-04-03T01:00")

        done = {name: "succeeded" for name, state in RECORDED.items() if state == "waiting"}
        self.assertEqual(self.recorded(), RECORDED | done)

    def test_sqlite(self):
        for version in (1, 2):
            with self.subTest(version=version):
                self.load_sqlite(version)
                self.assert_goes_on(version)

    def test_mysql(self):
        for version in (1, 2):
            with self.subTest(version=version):
                self.load_mysql(version)
                self.assert_goes_on(version)

    def test_a_migration_that_was_cut_off_is_finished(self):
        self.load_mysql(1)
        self.database.sql("CREATE USER IF NOT EXISTS weak@'%'")
        address = self.address

        # With each further right, it gets one step further.
        for right in ("SELECT, CREATE", "ALTER", "INSERT, DELETE"):
            self.database.sql(f"GRANT {right} ON pwc.* TO weak@'%'")
            self.address = address.replace("pwc@", "weak@")
            self.runtime("mark waiting report@2", status=2)

        self.address = address
        self.assert_goes_on(1)

    def test_a_long_history_of_format_1_stays_whole_and_goes_on(self):
        for load in (self.load_sqlite, self.load_mysql):
            with self.subTest(load=load.__name__):
                load(1, "history")
                self.assert_history_is_whole(has_same_times=load == self.load_sqlite)
                self.assert_history_goes_on()

    def test_what_operating_has_left_is_kept_and_goes_on(self):
        def column(command, name):
            output = self.runtime(f"{command} --format jsonl").stdout
            return [json.loads(line)[name] for line in output.splitlines()]

        self.write("notify", "#!/bin/sh\ncat > /dev/null").chmod(0o755)
        self.write("mended")
        self.call(f"pwc build {SAMPLES}/operated -o p.plan")

        for load in (self.load_sqlite, self.load_mysql):
            with self.subTest(load=load.__name__):
                load(2, "operated")
                deadlines = [None, "2015-04-02T01:00:00Z", "2015-04-02T00:30:00Z"]
                self.assertEqual(column("status", "deadline"), deadlines)
                self.assertEqual(column("audit", "action"), ["pause", "provide"])
                self.assertEqual(column("history sh_load", "state"), ["failed"])
                self.assertEqual(column("alerts", "delivered"), [False] * 4)
                self.assertIn('pool="warehouse"} 1', self.runtime("metrics").stdout)

                # The product is still provided, and the coordinator still paused.
                self.runtime("rerun sh_load_2015-04-01")
                self.runtime("tick p.plan --now 2015-04-02T03:00")
                self.assertEqual(column("status", "state"), ["succeeded", "succeeded", "waiting"])
                self.assertEqual(column("alerts", "delivered"), [True] * 4)

    def test_a_project_of_format_1_is_known_with_all_its_jobs_renamed(self):
        self.load_sqlite(1, "history")
        jobs = (SAMPLES / "history" / "sales-2" / "jobs.pbc").read_text()
        self.build(jobs.replace("name '", "name 'new_"))
        self.runtime("tick p.plan --now 2015-04-09T00:05")

        states = self.recorded()
        self.assertEqual(
            [states[f"sh_new_report_2015-04-0{day}"] for day in (6, 7, 8)], ["succeeded"] * 3
        )

    def assert_history_is_whole(self, has_same_times):
        """The release has said what the SQLite store holds. The other was filled a moment later."""
        fields = ["state", "job", "date", "attempts", "command", "steps"]
        fields += ["started", "finished"] if has_same_times else []
        released = list(map(json.loads, (SAMPLES / "history-1.jsonl").read_text().splitlines()))
        self.assertEqual(len({row["state"] for row in released}), 8)

        # It is migrated for good by the first command that writes.
        self.runtime("delete nothing")
        self.assertEqual(
            {id: [row[field] for field in fields] for id, row in self.rows().items()},
            {row["id"]: [row[field] for field in fields] for row in released},
        )

    def assert_history_goes_on(self):
        before = self.recorded()
        for project, plan in [("sales-2", "renamed.plan"), ("billing", "billing.plan")]:
            self.call(f"pwc build {SAMPLES}/history/{project} -o {plan}")

        # It needs the pruned day.
        self.runtime("rerun sh_report_2015-04-02")
        self.runtime("rerun sh_load_2015-04-03")
        self.runtime("tick renamed.plan --now 2015-04-04T00:00", status=2)
        self.runtime("tick renamed.plan --now 2015-04-08T00:05")
        self.work()

        done = ["load_2015-04-03", "report_2015-04-03", "report_2015-04-04"]
        done += [f"{job}_2015-04-0{day}" for job in ("load", "report") for day in (6, 7)]
        done += [f"invoice_2015-04-0{day}" for day in (6, 7, 8)]
        self.assertEqual(self.recorded(), before | {f"sh_{run}": "succeeded" for run in done})
        self.assertIn("has left the project", self.rows()["sh_purge_2015-04-03"]["note"])

    def test_runtimes_that_start_together_migrate_once(self):
        for load in (self.load_sqlite, self.load_mysql):
            load(1)
            line = f"pwc-run why report@2 --store {self.address}"
            runtimes = [self.start(line, stdout=subprocess.DEVNULL) for _ in range(6)]

            self.assertEqual([runtime.wait() for runtime in runtimes], [0] * 6)
            self.assertEqual(self.recorded(), RECORDED)
