"""What a job finds around it, how it is stopped, and what the operator sees meanwhile."""

import os
import pty
import signal
from contextlib import suppress

from harness import DATE, ProjectCase, is_alive, wait_until

# Notes the ids of its shell and of a child, and stays until `go` exists.
LINGERING = """
    sh {
      name 'long'
      produce ['p']
      commands 'test -e go && exit; sleep 300 & echo $! >> pids; echo $$ >> pids; wait'
    }
    sh { name 'next'; require ['p']; commands 'touch next' }
"""


class Surroundings(ProjectCase):
    def test_a_job_has_its_own_group_and_log_and_knows_its_id_and_date(self):
        self.build("""
            %w[a b].each do |job|
              sh {
                name job
                commands ['echo $PWC_JOB_ID $PWC_DATE $PWC_TIME $PWC_ATTEMPT; cat; echo err >&2',
                          'test $$ = $(cut -d" " -f5 /proc/$$/stat)']
              }
            end
        """)
        self.run_plan()

        for job in (f"sh_a_{DATE}", f"sh_b_{DATE}"):
            log = self.call(f"pwc-run logs {job}").stdout
            self.assertEqual(log, f"{job} {DATE} {DATE}T00:00:00Z 1\nerr\n")

    def test_a_composite_stops_at_the_first_step_that_fails(self):
        self.build("""
            composite_job {
              name 'c'
              sh { name 'one'; commands ['cd /', 'echo one >> steps'] }
              sh { name 'two'; commands 'exit 4' }
              sh { name 'three'; commands 'echo three >> steps' }
            }
        """)

        self.assertIn(f"exited with status 4 in its step sh_two_{DATE}", self.run_plan(status=1))
        self.assertEqual(self.lines("steps"), ["one"])

    def test_a_failure_shows_its_command_its_status_and_the_end_of_its_output(self):
        self.build("sh { name 'a'; commands 'seq 1000; exit 3' }")

        messages = self.run_plan(status=1)

        self.assertIn("failed: exited with status 3\n  $ seq 1000; exit 3\n  | 981\n", messages)
        self.assertIn("  | 1000\n", messages)
        self.assertNotIn("\033", messages)

    def test_a_terminal_gets_a_progress_line(self):
        self.build("sh { name 'a'; commands 'true' }")
        self.environment["TERM"] = "xterm"
        screen, terminal = pty.openpty()

        process = self.start(stderr=terminal)
        os.close(terminal)
        shown = b""
        with suppress(OSError), open(screen, "rb", buffering=0) as stream:
            while block := stream.read(4096):
                shown += block

        self.assertEqual(self.finish(process), 0)
        self.assertIn(f"[0/1] 1 running: sh_a_{DATE}".encode(), shown)
        self.assertTrue(shown.endswith(b"\r\033[K1 run: 1 succeeded\r\n"), shown)


class Stopping(ProjectCase):
    def start_lingering(self):
        known = len(self.lines("pids"))
        process = self.start()
        wait_until(lambda: len(self.lines("pids")) == known + 2)
        return process

    def assert_none_left(self):
        self.assertEqual([pid for pid in self.lines("pids") if is_alive(pid)], [])

    def test_a_signal_stops_the_children_and_is_recorded(self):
        self.build(LINGERING)

        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start_lingering()
            process.send_signal(number)

            self.assertEqual(self.finish(process), 1)
            self.assert_none_left()
            row = self.rows()[f"sh_long_{DATE}"]
            self.assertEqual((row["state"], row["note"]), ("waiting", "was interrupted"))

        self.assertFalse(self.exists("next"))
        self.write("go")
        self.run_plan()

    def test_a_second_signal_kills_a_job_that_ignores_the_first(self):
        self.build(LINGERING.replace("test -e go", 'trap "" TERM; test -e go'))
        process = self.start_lingering()

        process.terminate()
        wait_until(lambda: any("interrupted" in line for line in self.lines("messages")))
        process.terminate()

        self.assertEqual(self.finish(process), 1)
        self.assert_none_left()

    def test_what_a_job_starts_to_clean_up_is_not_stopped(self):
        self.build(LINGERING.replace("test -e go", 'trap "sleep 0.2 && touch tidy" TERM; false'))
        process = self.start_lingering()

        process.terminate()
        self.finish(process)

        self.assertTrue(self.exists("tidy"))

    def test_the_next_start_ends_what_a_killed_runtime_left(self):
        self.build(LINGERING)
        process = self.start_lingering()
        process.kill()
        self.finish(process)

        self.assertIn("has lost its runtime", self.call(f"pwc-run why sh_next_{DATE}").stdout)
        self.write("go")
        self.run_plan()
        self.assert_none_left()

    def test_a_running_job_is_not_marked_until_its_runtime_is_dead(self):
        self.build(LINGERING)
        process = self.start_lingering()

        self.assertIn("is running", self.call(f"pwc-run mark failed sh_long_{DATE}", 2).stderr)

        process.kill()
        self.finish(process)
        self.call(f"pwc-run mark failed sh_long_{DATE}")
        self.assert_none_left()

    def test_a_time_limit_fails_the_job_and_ends_its_processes(self):
        self.build(LINGERING, '[time_limits]\n"sh_*" = "1h"\n"sh_long_*" = "1s"')

        self.assertIn("ran past its time limit of 1 s", self.run_plan(status=1))
        self.assert_none_left()
        self.assertEqual(self.states(), {"long": "failed", "next": "waiting"})

    def test_a_time_limit_can_come_from_the_command_line(self):
        self.build(LINGERING)

        self.assertIn("time limit of 0.1 s", self.run_plan("--time-limit 0.1", status=1))


class Sharing(ProjectCase):
    def test_several_runs_and_ticks_start_each_job_once(self):
        self.build("""
            30.times do |n|
              sh {
                name "j#{n}"
                require ["p#{n / 2}_#{_date_}"] if n > 0
                produce ["p#{n}_#{_date_}"]
                commands 'echo $PWC_JOB_ID >> started'
              }
            end
        """)
        run = f"pwc-run run p.plan {DATE},2015-04-03 -j 2"
        tick = f"pwc-run tick p.plan --since {DATE} --now 2015-04-04T00:00Z -j 2"

        processes = [self.start(line) for line in (run, tick, run, tick)]

        self.assertEqual([self.finish(each) for each in processes], [0] * 4, self.lines("messages"))
        self.assertEqual(sorted(self.lines("started")), sorted(self.rows()))
        self.assertEqual(len(self.lines("started")), 90)
