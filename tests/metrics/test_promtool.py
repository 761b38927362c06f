"""`promtool` reads what `pwc-run metrics` prints, and the rules of docs/metrics.md."""

import re
import subprocess
from pathlib import Path

from harness import DATE
from workers import WorkerCase, sh

MANUAL = (Path(__file__).resolve().parents[2] / "docs" / "metrics.md").read_text()

SETTINGS = """
    [deadlines]
    "sh_*" = "1h"

    [pools.warehouse]
    size = 1
    jobs = ["sh_load_*"]
"""


class Promtool(WorkerCase):
    def check_metrics(self):
        text = self.runtime("metrics").stdout
        result = subprocess.run(
            ["promtool", "check", "metrics"], input=text, capture_output=True, text=True
        )
        self.assertEqual((result.returncode, result.stdout + result.stderr), (0, ""), text)
        return text

    def test_accepts_every_metric_that_the_manual_names(self):
        self.use_mysql()
        self.build(sh("load") + sh("report", ["load"]), SETTINGS)
        self.runtime(f"tick p.plan --since {DATE} --now 2015-04-02T00:00")
        worker = self.start_worker()
        self.runtime(f"rerun sh_report_{DATE}")
        self.await_event("end report", count=2)

        printed = set(re.findall(r"^pwc_\w+", self.check_metrics(), re.MULTILINE))
        self.assertEqual(printed, set(re.findall(r"\bpwc_[a-z_]+", MANUAL)))
        self.stop_worker(worker)

    def test_accepts_a_project_with_any_path(self):
        self.build(sh("load"))
        plan = self.folder / 'a "b\\c\nd\udcff\x1b 売上.plan'
        (self.folder / "p.plan").rename(plan)
        self.runtime(f"register '{plan}' {DATE}")

        self.assertIn(r'/a \"b\\c\nd\\xff\\x1b 売上.plan"', self.check_metrics())

    def test_accepts_the_rules_of_the_manual(self):
        (rules,) = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
        self.write("rules.yml", rules)

        self.assertIn("4 rules found", self.call("promtool check rules rules.yml").stdout)
