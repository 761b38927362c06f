"""If `pwc check` is clean, every run starts, and none before its producers.

PWC_SEEDS=FIRST,LAST chooses other projects than the usual ones.
"""

import json
import os
import shutil
import subprocess
from collections import Counter, defaultdict

from harness import ProjectCase
from staged_project import Project

DATES = "2015-03-10,2015-03-15"


def makers_by_path(project):
    makers = defaultdict(list)
    for job in project.jobs:
        for run in job.runs():
            for path in job.product.paths(run.time):
                makers[path].append(run)
    return makers


def producers_of(consumer, need, makers):
    """The runs that give the name up to the consumer's date, or else on the first later one."""
    day = consumer.time.date()

    for path in need.paths(consumer.time):
        runs = [run for run in makers[path] if run.job.product.agrees_with(need)]
        last_day = max(day, min((run.time.date() for run in runs), default=day))
        is_rewritten = not consumer.job.is_batch or any(run.id == consumer.id for run in runs)

        for run in runs:
            is_own = is_rewritten and run.job is consumer.job and run.time >= consumer.time
            if run.time.date() <= last_day and not is_own:
                yield run


class Promise(ProjectCase):
    def output_of(self, *command):
        result = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        self.assertIn(result.returncode, (0, 1), result.stderr)
        return result

    def play(self, project):
        """Gives the rules that the check reports as errors, and the simulated runs by id."""
        shutil.rmtree(self.folder / "p", ignore_errors=True)
        for name, text in project.files().items():
            self.write(f"p/{name}", text)

        findings = json.loads(self.output_of("pwc", "check", "p", "--format", "json").stdout)
        errors = {finding["rule"] for finding in findings if finding["severity"] == "error"}

        self.call("pwc build p --no-check")
        result = self.output_of("pwc-run", "simulate", "p.plan", DATES, "--format=jsonl", "-j50")
        rows = {row["id"]: row for row in map(json.loads, result.stdout.splitlines())}

        self.assertEqual(result.returncode == 0, all(row["started"] for row in rows.values()))
        return errors, rows

    def count_waits_kept(self, project, rows):
        makers = makers_by_path(project)
        count = 0

        for job in project.jobs:
            started = [run for run in job.runs() if rows.get(run.id, {}).get("started")]
            required = [need for need in job.needs if need.kind == "required"]

            for run, need in ((run, need) for run in started for need in required):
                for producer in producers_of(run, need, makers):
                    if producer.id in rows:
                        finished = rows[producer.id]["finished"] or "never"
                        early = f"{run.id} starts before {producer.id} has succeeded"
                        self.assertLessEqual(finished, rows[run.id]["started"], early)
                        count += 1
        return count

    def test_the_check_and_the_scheduler_agree(self):
        first, last = map(int, os.environ.get("PWC_SEEDS", "1,100").split(","))
        tally = Counter()

        for seed in range(first, last + 1):
            with self.subTest(seed=seed):
                project = Project(seed)
                errors, rows = self.play(project)
                stalled = [
                    f"{row['id']} {row['note']}" for row in rows.values() if not row["started"]
                ]

                if stalled:
                    self.assertTrue(errors & {"cycle", "endless-wait"}, f"unforeseen: {stalled[0]}")

                tally["waits kept"] += self.count_waits_kept(project, rows)
                tally["runs"] += len(rows)
                tally["stalled" if stalled else "refused" if errors else "clean"] += 1

        print(dict(tally))
        self.assertTrue(tally["clean"] and tally["stalled"] and tally["waits kept"])
