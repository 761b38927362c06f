"""The sample of each store format opens whole, and ticking goes on from where it was."""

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
    def load_sqlite(self, version):
        self.address = f"store-{version}.db"
        shutil.copy(SAMPLES / self.address, self.folder)

    def load_mysql(self, version):
        self.use_mysql()
        self.database.sql("USE pwc; " + (SAMPLES / f"store-{version}.sql").read_text())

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
        columns = "ADD joined BIGINT, ADD is_left_out BOOLEAN NOT NULL DEFAULT 0"
        self.database.sql(f"ALTER TABLE pwc.pwc_jobs {columns}")

        self.assert_goes_on(1)

    def test_runtimes_that_start_together_migrate_once(self):
        for load in (self.load_sqlite, self.load_mysql):
            load(1)
            line = f"pwc-run why report@2 --store {self.address}"
            runtimes = [self.start(line, stdout=subprocess.DEVNULL) for _ in range(6)]

            self.assertEqual([runtime.wait() for runtime in runtimes], [0] * 6)
            self.assertEqual(self.recorded(), RECORDED)
