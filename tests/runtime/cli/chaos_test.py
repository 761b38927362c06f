"""Four workers run a day of the benchmark's estate, while they are killed and the server restarts.

PWC_CHAOS_JOBS=13000 runs it at full size.
"""

import json
import os
import random
import sys
import time
from collections import defaultdict

from harness import HERE, wait_until
from workers import WorkerCase

JOBS = int(os.environ.get("PWC_CHAOS_JOBS", 300))
FAULTS = max(6, JOBS // 325)
DAY = "2015-07-15"

# One job in ten takes long enough to be cut off, and holds out against SIGTERM.
JOB = """
    exec 9> locks/$PWC_JOB_ID
    flock -n 9 || echo twice $PWC_JOB_ID >> events
    echo start $PWC_JOB_ID >> events
    case $$ in *0) trap '' TERM; sleep 0.3;; esac
    echo end $PWC_JOB_ID >> events
"""


class Chaos(WorkerCase):
    def setUp(self):
        super().setUp()
        self.use_mysql("?lease=4")
        self.random = random.Random(9)
        self.write("job.sh", JOB)

        self.call(f"{sys.executable} {HERE.parents[1]}/bench/make_estate.py estate --jobs {JOBS}")
        for source in (self.folder / "estate" / "pbc").rglob("*.pbc"):
            source.write_text(source.read_text().replace('commands ":', 'commands ". ./job.sh; :'))
        self.call("pwc build estate/pbc -o p.plan")

    def count(self, condition):
        return int(self.database.sql(f"SELECT count(*) FROM pwc.pwc_runs WHERE {condition}")[0])

    def test_every_job_succeeds_in_order_and_alone(self):
        self.runtime(f"register p.plan {DAY}")
        runs = self.count("true")
        workers = [self.start_worker(f"-j 2 --host h{k}") for k in range(4)]

        for fault in range(1, FAULTS + 1):
            while self.count("state = 2") < runs * (fault - 0.5) / FAULTS:
                self.await_progress()

            if fault % 3 == 0:
                (self.database.crash if fault % 2 else self.database.stop)()
                time.sleep(self.random.choice([0, 0.5, 4]))
                self.database.start()
            else:
                victim = self.random.randrange(len(workers))
                workers[victim].kill()
                workers[victim] = self.start_worker(f"-j 2 --host h{victim}")

        while self.count("state <> 2") > 0:
            self.await_progress()
        for worker in workers:
            self.stop_worker(worker)

        self.check_events()
        print(f"{runs} runs, {FAULTS} faults, {self.count('attempt > 1')} runs repeated")

    def await_progress(self):
        def left():
            time.sleep(0.1)
            return self.count("state <> 2")

        before = left()
        wait_until(lambda: left() < max(before, 1))

    def check_events(self):
        places = defaultdict(list)
        for place, event in enumerate(self.lines("events")):
            places[tuple(event.split())].append(place)
        self.assertEqual([id for kind, id in places if kind == "twice"], [])

        output = self.call(f"pwc expand {DAY} p.plan --format jsonl").stdout
        runs = [json.loads(line) for line in output.splitlines()]
        self.assertGreaterEqual(len(runs), JOBS)

        # When the last attempt of its last producer ended.
        made = defaultdict(int)
        for run in runs:
            for product in run["produces"]:
                made[product] = max(made[product], places["end", run["id"]][-1])

        for run in runs:
            for product in made.keys() & run["requires"]:
                self.assertGreater(places["start", run["id"]][0], made[product], run["id"])
