"""Kills the runtime at random moments, and then reads the jobs' own account of what happened.

PWC_KILLS=2000 makes it a long run.
"""

import os
import random
import time
from collections import Counter
from datetime import date, timedelta

from harness import DATE, ProjectCase, wait_until

KILLS = int(os.environ.get("PWC_KILLS", 200))
JOBS = 300

# The lock is held by the job's shell and its children, so it shows a second copy.
JOB = """
    exec 9> locks/$PWC_JOB_ID
    flock -n 9 || echo twice $PWC_JOB_ID >> events
    echo start $PWC_JOB_ID >> events
    sleep $1
    echo end $PWC_JOB_ID >> events
"""


class Kills(ProjectCase):
    def setUp(self):
        super().setUp()
        self.random = random.Random(6)
        self.needs = [self.random.sample(range(job), min(job, 2)) for job in range(JOBS)]
        self.events = self.write("events")
        self.write("locks/.keep")
        self.program("job", JOB)

        self.build(
            "\n".join(
                f"""sh {{ name 'j{job}'; produce ["p{job}_#{{_date_}}"]
                          require {needs}.map {{ |need| "p#{{need}}_#{{_date_}}" }}
                          commands 'job {self.random.choice([0, 0.005, 0.03])}' }}"""
                for job, needs in enumerate(self.needs)
            )
        )

    def kill_one(self, runtime, day):
        """Give whether the runtime was still there to be killed."""
        size = self.events.stat().st_size
        arguments = {
            "run": f"p.plan {day}",
            "tick": f"p.plan --now {day + timedelta(days=1)}T00:00",
            "worker": "--until-idle",
        }
        process = self.start(f"pwc-run {runtime} {arguments[runtime]} -j 4")

        # Most kills fall among running jobs, and the rest in start-up and recovery.
        if self.random.random() < 0.7:
            wait_until(lambda: self.events.stat().st_size > size or process.poll() is not None)
        time.sleep(self.random.uniform(0, self.random.choice([0.03, 0.03, 0.2])))

        process.kill()
        status = self.finish(process)
        self.assertIn(status, (0, -9), self.lines("messages")[-5:])
        return status != 0

    def note_successes(self, recorded):
        now = {id for id, row in self.rows().items() if row["state"] == "succeeded"}
        self.assertEqual(recorded - now, set(), "these successes were forgotten")

        # One write, so that no line of a job that is still running falls inside it.
        with self.events.open("ab", buffering=0) as events:
            events.write("".join(f"recorded {id}\n" for id in now - recorded).encode())
        recorded |= now

    def inputs_of(self, id):
        _, job, day = id.split("_")
        return {f"sh_j{need}_{day}" for need in self.needs[int(job[1:])]}

    def test_nothing_is_lost_early_or_repeated(self):
        self.write("nobody")
        self.call("pwc-run tick p.plan --now 2015-04-02T00:00 --only nobody")
        day = date.fromisoformat(DATE)
        recorded = set()
        kills = Counter()
        while kills.total() < KILLS:
            runtime = self.random.choice(["run", "tick", "worker"])
            if self.kill_one(runtime, day):
                kills[runtime] += 1
            elif runtime != "worker":
                day += timedelta(days=1)
            self.note_successes(recorded)
        self.assertGreater(len(recorded), 0, "no kill came after a success")
        self.run_plan("-j 4", dates=day)

        ended, used, settled = set(), set(), set()
        starts = 0
        for kind, id in map(str.split, self.lines("events")):
            self.assertNotEqual(kind, "twice", f"{id} ran as two copies")
            if kind == "start":
                self.assertLessEqual(self.inputs_of(id), ended, f"{id} started before its inputs")
                self.assertNotIn(id, settled, "a recorded success was repeated")
                self.assertNotIn(id, used, "a consumer started before this success was durable")
                used |= self.inputs_of(id)
                ended.discard(id)
                starts += 1
            else:
                (ended if kind == "end" else settled).add(id)

        self.assertEqual(set(self.states().values()), {"succeeded"})
        self.assertEqual(ended, self.rows().keys())
        self.assertEqual(len(ended), JOBS * ((day - date.fromisoformat(DATE)).days + 1))
        self.assertGreater(starts, len(ended), "no kill met a running job")
        self.assertLessEqual(starts, len(ended) + 4 * KILLS)
        print(f"kills: {dict(kills)}; {len(ended)} runs, {starts - len(ended)} repeated")
