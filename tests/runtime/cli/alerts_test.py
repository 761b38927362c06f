"""Alerts, from real ticks and workers to stand-ins for each channel."""

import datetime
import email
import email.policy
import json
import os
import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from harness import DATE, coordinator, is_alive, wait_until
from workers import WorkerCase, sh, workflow

# The runs of DATE fall due at midnight, and the reports must have succeeded by six.
MIDNIGHT = "2015-04-02T00:00Z"
SEVEN = "2015-04-02T07:00Z"
DEADLINES = '[deadlines]\n"sh_report*" = "6h"\n'
COMMAND = '[alerts]\ncommand = ["bin/notify"]\n'

LOAD = f"sh_load_{DATE}"
REPORT = f"sh_report_{DATE}"
FAILING_CHAIN = sh("load", command="exit 3") + sh("report", ["load"])

# It writes a line in one piece, since several may run at once.
NOTIFY = 'line=$(cat); printf "%s\\n" "$line" >> received\n'


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append((self.path, body))
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


class AlertCase(WorkerCase):
    def setUp(self):
        super().setUp()
        self.program("notify", NOTIFY)
        self.recorder("sendmail")

    def serve(self):
        server = HTTPServer(("127.0.0.1", 0), Webhook)
        server.posts, server.status = [], 200
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server

    def tick(self, now=MIDNIGHT, status=0, options=""):
        return self.runtime(f"tick p.plan --now {now} {options}", status).stderr

    def start_tick(self, now=MIDNIGHT):
        return self.start(f"pwc-run tick p.plan --now {now} -j 4 --store {self.address}")

    def received(self):
        return [json.loads(line) for line in self.lines("received")]

    def events(self):
        return [(alert["event"], alert["id"]) for alert in self.received()]

    def listed(self):
        output = self.runtime("alerts --format jsonl").stdout
        return [json.loads(line) for line in output.splitlines()]

    def mail(self):
        text = (self.folder / "sendmail.input").read_bytes()
        return email.message_from_bytes(text, policy=email.policy.default)

    def hold_deliveries(self, before="", after=""):
        """`notify` stops at a gate, and leaves its process id in `held`."""
        hold = "echo $$ >> held; while [ ! -e open ]; do sleep 0.02; done\n"
        self.program("notify", before + hold + after)
        self.addCleanup(self.write, "open")

    def kill_with_its_delivery(self, runtime):
        wait_until(lambda: self.lines("held"))
        runtime.kill()
        self.finish(runtime)

        delivery = int(self.lines("held")[0])
        os.killpg(delivery, signal.SIGKILL)
        wait_until(lambda: not is_alive(delivery))
        self.write("open")


class Channels(AlertCase):
    def test_each_channel_gets_a_failure_once(self):
        server = self.serve()
        self.build(
            FAILING_CHAIN,
            f'project = "sales"\n{DEADLINES}{COMMAND}'
            f'mail = ["ops@example.org"]\nwebhook = "{server.url}/hook"\n',
        )
        self.tick(status=1)
        self.tick("2015-04-02T00:30Z")

        [alert] = self.received()
        summary = f"[sales] {LOAD} failed, holding up {REPORT}"
        self.assertEqual(
            alert | {"alert": "", "time": ""},
            {
                "event": "failed",
                "id": LOAD,
                "alert": "",
                "project": "sales",
                "time": "",
                "summary": summary,
                "date": DATE,
                "deadline": None,
                "detail": f"{LOAD} failed: exited with status 3",
                "cause": LOAD,
                "cause_detail": f"{LOAD} failed: exited with status 3",
                "runs": [LOAD],
                "run_count": 1,
                "holds_up": [REPORT],
                "holds_up_count": 1,
                "command": f"pwc-run why {LOAD}",
            },
        )
        self.assertIn("exit 3", self.call(alert["command"]).stdout)

        [(path, post)] = server.posts
        self.assertEqual((path, post), ("/hook", alert | {"text": post["text"]}))
        self.assertTrue(post["text"].startswith(summary + "\n"))

        self.assertEqual(self.calls("sendmail"), [["-i", "--", "ops@example.org"]])
        self.assertEqual(self.mail()["Subject"], summary)
        self.assertIn(alert["alert"], self.mail()["Message-ID"])
        self.assertIn(post["text"], self.mail().get_content())

        [row] = self.listed()
        self.assertEqual((row["id"], row["alert"], row["delivered"]), (LOAD, alert["alert"], True))

    def test_users_text_stays_text(self):
        server = self.serve()
        self.recorder("notify")
        name = "集計 <!channel> $(touch ran)"
        self.build(
            f"sh {{ name '{name}'; commands 'false' }}",
            '[alerts]\ncommand = ["notify", "$(touch ran); *"]\n'
            f'mail = ["ops@example.org"]\nwebhook = "{server.url}"\n',
        )
        self.tick(status=1)

        alert = json.loads(self.lines("notify.input")[0])
        self.assertEqual(alert["id"], f"sh_{name}_{DATE}")
        self.assertEqual(self.calls("notify"), [["$(touch ran); *"]])
        self.assertEqual(self.mail()["Subject"], f"{alert['id']} failed")
        self.assertNotIn("<", server.posts[0][1]["text"])

        self.call(f"sh -c {json.dumps(alert['command'], ensure_ascii=False)}")
        self.assertFalse(self.exists("ran"))

    def test_a_secret_in_the_url_reaches_only_the_server(self):
        server = self.serve()
        secret = "k9Xq2LmZ7vB4nR8tW1yC"
        self.build(FAILING_CHAIN, f'[alerts]\nwebhook = "{server.url}/hook?token={secret}"\n')
        self.assertIn("PWC_SECRET_ALERTS__TOKEN", self.tick(status=1))

        # This curl tells all that it was given.
        self.write("secrets/PWC_SECRET_ALERTS__TOKEN", secret + "\n")
        self.environment["CREDENTIALS_DIRECTORY"] = str(self.folder / "secrets")
        self.recorder("curl", then="grep url curl.input >&2; exit 7")
        output = self.tick() + self.runtime("alerts").stdout

        self.assertIn("token=$PWC_SECRET_ALERTS__TOKEN", output)
        self.assertNotIn(secret, output + str(self.calls("curl")))
        for path in self.store.parent.rglob("*"):
            self.assertFalse(path.is_file() and secret.encode() in path.read_bytes(), path)

        (self.folder / "bin/curl").unlink()
        self.tick()
        [(path, post)] = server.posts
        self.assertEqual(path, f"/hook?token={secret}")
        self.assertNotIn(secret, str(post))

    def test_a_channel_that_fails_is_tried_again_with_growing_pauses(self):
        server = self.serve()
        server.status = 503
        self.build(FAILING_CHAIN, f'{COMMAND}webhook = "{server.url}"\n')

        self.assertIn(f"could not send the alert about {LOAD} by webhook", self.tick(status=1))
        self.assertIn("not yet sent by webhook, after 1 failed", self.runtime("alerts").stdout)

        pauses = []
        for hour in range(1, 5):
            now = datetime.datetime(2015, 4, 2, hour, tzinfo=datetime.UTC)
            self.tick(now.isoformat())
            next_try = self.listed()[0]["deliveries"][1]["next_try"]
            pauses.append(datetime.datetime.fromisoformat(next_try) - now)
        self.assertGreater(pauses[-1], pauses[0])

        server.status = 200
        self.tick("2015-04-02T04:00Z")
        self.assertEqual(len(server.posts), 5)

        self.tick("2015-04-02T05:00Z")
        self.tick("2015-04-02T06:00Z")
        self.assertEqual(len(server.posts), 6)
        self.assertEqual({post["alert"] for _, post in server.posts}, {self.listed()[0]["alert"]})
        self.assertEqual(self.events(), [("failed", LOAD)])

    def test_a_command_that_hangs_holds_up_no_job_and_no_other_channel(self):
        self.hold_deliveries(after=NOTIFY)
        self.build(
            FAILING_CHAIN + sh("first", command="job held") + sh("second", ["first"]),
            COMMAND + 'mail = ["ops@example.org"]\n',
        )
        tick = self.start_tick()

        self.await_event("end second")
        wait_until(lambda: self.calls("sendmail"))
        self.assertIsNone(tick.poll())

        self.write("open")
        self.assertEqual(self.finish(tick), 1)
        self.assertEqual(self.events(), [("failed", LOAD)])

    def test_a_channel_that_is_taken_out_gets_nothing_more(self):
        self.program("notify", "exit 1")
        self.build(FAILING_CHAIN, COMMAND)
        self.tick(status=1)

        self.build(FAILING_CHAIN)
        self.assertIn("which `[alerts]` no longer has", self.tick())
        self.assertEqual(self.listed()[0]["deliveries"], [])

    def test_a_trial_goes_through_each_channel(self):
        server = self.serve()
        server.status = 404
        self.build(FAILING_CHAIN, f'{COMMAND}mail = ["ops@example.org"]\nwebhook = "{server.url}"')

        output = self.call("pwc-run alerts --test p.plan", 1).stdout
        self.assertRegex(output, r"^command: sent\nmail: sent\nwebhook: .*404.*\n$")
        self.assertFalse(self.store.exists())

        server.status = 200
        self.runtime(f"register p.plan {DATE}")
        self.runtime("alerts --test")
        self.assertEqual(self.events(), [("test", "test")] * 2)
        self.assertEqual(self.listed(), [])

        self.build(FAILING_CHAIN)
        self.assertIn("no channel", self.call("pwc-run alerts --test p.plan", 2).stderr)


class Events(AlertCase):
    def test_one_failed_load_gives_one_alert_of_each_kind(self):
        reports = "".join(sh(f"report{number}", ["load"]) for number in range(500))
        self.build(sh("load", command="false") + reports, DEADLINES + COMMAND)

        self.tick(status=1)
        self.tick("2015-04-02T03:00Z")
        self.assertEqual(self.events(), [("failed", LOAD)])
        self.assertEqual(self.received()[0]["holds_up_count"], 500)

        self.assertIn("and 490 more are late", self.tick(SEVEN))
        self.tick("2015-04-02T09:00Z")
        [_, late] = self.received()
        self.assertEqual((late["event"], late["cause"], late["run_count"]), ("late", LOAD, 500))

    def test_a_late_run_is_said_once_with_no_alerts(self):
        self.build(FAILING_CHAIN, DEADLINES)

        self.assertNotIn("late", self.tick(status=1))
        self.assertIn(
            f"{REPORT} is late: it should have succeeded by 2015-04-02T06:00:00Z", self.tick(SEVEN)
        )
        self.assertNotIn("late", self.tick("2015-04-02T08:00Z"))

    def test_a_tick_at_work_notices_a_deadline(self):
        self.addCleanup(self.write, "gate")
        self.build(sh("report", command="job gate"), DEADLINES + COMMAND)
        tick = self.start_tick("2015-04-02T05:59:58.8Z")

        wait_until(self.received)
        self.write("gate")
        self.assertEqual(self.finish(tick), 0)
        self.assertEqual(self.events(), [("late", REPORT)])
        self.assertEqual(self.count_messages("is late"), 1)

    def test_a_paused_job_will_be_late_and_then_is(self):
        self.build(sh("load") + sh("report", ["load"]), DEADLINES + COMMAND)
        self.tick("2015-04-01T00:00Z")
        self.runtime("pause ^sh_load$")

        self.tick()
        self.tick(SEVEN)
        self.assertEqual(self.events(), [("will-be-late", REPORT), ("late", REPORT)])
        for alert in self.received():
            self.assertEqual(alert["cause_detail"], "the job `sh_load_{date}` is paused")

    def test_a_run_that_gives_up_waiting_times_out(self):
        jobs = f"sh {{ name 'load'; require ['file://{self.folder}/feed']; commands 'true' }}"
        self.build(jobs, '[wait_limits]\n"sh_load_*" = "2h"\n' + COMMAND)

        self.tick()
        self.tick(SEVEN, status=1)
        self.assertEqual(self.events(), [("timedout", LOAD)])
        self.assertIn("/feed", self.received()[0]["detail"])

    def write_coordinator_with_sla(self):
        sla = """<sla:info xmlns:sla="uri:oozie:sla:0.2">
          <sla:nominal-time>${coord:nominalTime()}</sla:nominal-time>
          <sla:should-start>10</sla:should-start><sla:should-end>60</sla:should-end>
          <sla:alert-events>end_miss</sla:alert-events>
          <sla:alert-contact>b@example.org,a@example.org</sla:alert-contact>
        </sla:info></action>"""
        xml = coordinator("daily", f"file://{self.folder}/feed/${{DAY}}")
        self.write("p/coordinator.xml", xml.replace("</action>", sla))
        self.write("p/workflow.xml", workflow("job"))

    def test_an_sla_whose_alerts_are_turned_off_is_silent(self):
        self.write_coordinator_with_sla()
        self.write(
            "p/job.properties", "oozie.coord.application.path=/p\noozie.sla.disable.alerts=ALL\n"
        )
        self.build(settings=COMMAND)

        self.tick(f"{DATE}T00:30Z")
        self.assertNotIn("late", self.tick(f"{DATE}T01:30Z"))
        self.assertEqual(self.listed(), [])

    def test_the_contacts_of_an_sla_get_mail_with_no_alerts(self):
        self.write_coordinator_with_sla()
        self.build()

        self.assertIn("daily@1 is late: it should have started", self.tick(f"{DATE}T00:30Z"))
        self.assertEqual(self.calls("sendmail"), [])

        self.tick(f"{DATE}T01:30Z")
        self.tick(f"{DATE}T03:30Z")
        self.assertEqual(self.calls("sendmail"), [["-i", "--", "a@example.org", "b@example.org"]])
        self.assertRegex(self.mail()["Subject"], "daily@1 is late: .*/feed/01/_SUCCESS")

    def test_a_missed_start_does_not_read_like_a_missed_end(self):
        self.write_coordinator_with_sla()
        self.build(settings=COMMAND)

        self.tick(f"{DATE}T00:30Z")
        self.tick(f"{DATE}T01:30Z")
        self.assertEqual(
            [alert["summary"].partition(":")[0] for alert in self.received()],
            ["daily@1 is late to start", "daily@1 is late"],
        )

    def test_a_backfill_raises_no_storm(self):
        self.build(FAILING_CHAIN, DEADLINES + COMMAND)
        self.run_plan("-j 4", status=1, dates="2015-01-01,2015-02-28")

        alerts = self.received()
        self.assertLessEqual(len(alerts), 2)
        self.assertEqual({alert["event"] for alert in alerts}, {"failed"})
        self.assertEqual(sum(alert["run_count"] for alert in alerts), 59)

    def test_the_rest_of_a_backfill_is_told_when_its_own_runtime_leaves(self):
        self.program("flaky", "case $PWC_JOB_ID in *-01) ;; *) job gate;; esac; exit 1")
        self.build(sh("load", command="flaky"), COMMAND)
        self.runtime("register p.plan 2015-01-01,2015-01-03")
        worker = self.start_worker("--node default=3")

        wait_until(self.received)
        self.write("gate")
        wait_until(lambda: set(self.states().values()) == {"failed"})
        self.work()
        self.assertEqual([alert["run_count"] for alert in self.received()], [1])

        self.stop_worker(worker)
        self.assertEqual([alert["run_count"] for alert in self.received()], [1, 2])

    def test_only_what_applies_hooks_sends(self):
        self.build(FAILING_CHAIN, DEADLINES + COMMAND)
        self.run_plan("--dry-run")
        self.call(f"pwc-run simulate p.plan {DATE}")
        self.run_plan("--no-hooks", status=1)
        self.assertEqual(self.events(), [])

        self.run_plan(status=1)
        self.run_plan(status=1)
        self.assertEqual(self.events(), [("failed", LOAD)] * 2)

    def test_an_operators_own_doing_is_no_event(self):
        self.addCleanup(self.write, "gate")
        self.build(sh("slow", command="job gate") + sh("other"), COMMAND)
        tick = self.start_tick()
        self.await_event("start slow")
        self.await_states(other="succeeded")

        self.runtime(f"mark failed sh_other_{DATE}")
        self.runtime(f"stop sh_slow_{DATE}")
        self.finish(tick)
        self.assertEqual(self.states(), {"slow": "failed", "other": "failed"})
        self.assertEqual(self.events(), [])

    def test_projects_on_one_store_stay_apart(self):
        self.program("other", "cat >> other.received; test -e mended")
        self.build(
            sh("theirs", command="false"),
            'project = "b"\n[alerts]\ncommand = ["other"]\n',
            "-o b.plan",
        )
        self.runtime(f"tick b.plan --now {MIDNIGHT}", 1)

        self.build(FAILING_CHAIN, 'project = "a"\n' + COMMAND)
        self.tick(status=1)
        self.run_plan(status=1)
        self.assertEqual(self.events(), [("failed", LOAD)] * 2)
        self.assertEqual(len(self.lines("other.received")), 1)

        self.write("mended")
        self.work()
        projects = [json.loads(line)["project"] for line in self.lines("other.received")]
        self.assertEqual(projects, ["b", "b"])
        self.assertEqual(len(self.received()), 2)

    def test_merged_projects_keep_their_alerts(self):
        self.program("notify", "exit 1")
        first, second = sh("a", command="false"), sh("b", command="false")
        for jobs, plan in ((first, "a.plan"), (second, "b.plan")):
            self.build(jobs, COMMAND, f"-o {plan}")
            self.runtime(f"tick {plan} --now {MIDNIGHT}", 1)

        self.program("notify", NOTIFY)
        self.build(first + second, COMMAND)
        self.tick("2015-04-02T01:00Z")
        self.assertEqual(self.events(), [("failed", f"sh_{name}_{DATE}") for name in "ab"])

    def test_pruning_keeps_what_is_undelivered_and_makes_nothing_new(self):
        self.program("notify", f'{NOTIFY}case $line in *2015-04-02\\"*) exit 1;; esac')
        self.build(sh("load", command="false"), COMMAND)
        for day in ("02", "03", "06"):
            self.tick(f"2015-04-{day}T00:00Z", status=1)
        told = set(self.events())

        self.runtime("prune --before 2016-01-01")
        kept = [row["id"] for row in self.listed()]
        self.assertNotIn(LOAD, kept)
        self.assertIn("sh_load_2015-04-02", kept)

        # A new plan has all that is unfinished searched again.
        self.write("received")
        self.build(sh("load", command="exit 1"), COMMAND)
        self.tick("2015-04-06T03:00Z")
        self.assertEqual(self.events(), [("failed", "sh_load_2015-04-02")])
        self.assertIn(("failed", "sh_load_2015-04-05"), told)


class ExactlyOnce(AlertCase):
    def test_overlapping_ticks_send_each_event_once(self):
        names = [f"report{number}" for number in range(6)]
        self.build("".join(sh(name, command="false") for name in names), DEADLINES + COMMAND)

        for now in (MIDNIGHT, SEVEN):
            for tick in [self.start_tick(now) for _ in range(4)]:
                self.assertIn(self.finish(tick), (0, 1), self.lines("messages"))

        expected = [(event, f"sh_{name}_{DATE}") for event in ("failed", "late") for name in names]
        self.assertEqual(sorted(self.events()), expected)
        self.assertEqual(self.count_messages("is late"), 6)

    def test_a_kill_before_the_alert_is_raised_loses_nothing(self):
        self.addCleanup(self.write, "gate")
        self.build(FAILING_CHAIN + sh("slow", command="job gate"), COMMAND)
        self.program("notify", "exit 1")
        self.program("mended", NOTIFY)
        tick = self.start_tick()

        # The first search is a second away. If it does come first, its delivery fails.
        self.await_message(f"{LOAD} failed")
        tick.kill()
        self.finish(tick)

        self.build(settings=COMMAND.replace("notify", "mended"))
        self.write("gate")
        self.tick("2015-04-02T00:01Z")
        self.assertEqual(self.events(), [("failed", LOAD)])

    def test_a_kill_during_a_delivery_loses_nothing(self):
        self.hold_deliveries(after=NOTIFY)
        self.build(FAILING_CHAIN, COMMAND)
        tick = self.start_tick()
        wait_until(lambda: self.lines("held"))

        self.tick()
        self.assertEqual(len(self.lines("held")), 1, "a live runtime has the claim")

        self.kill_with_its_delivery(tick)
        self.tick()
        self.tick()
        self.assertEqual(self.events(), [("failed", LOAD)])

    def test_a_kill_after_a_delivery_repeats_it_with_the_same_id(self):
        self.hold_deliveries(before=NOTIFY)
        self.build(FAILING_CHAIN, COMMAND + 'mail = ["ops@example.org"]\n')
        tick = self.start_tick()
        wait_until(lambda: self.lines("held") and self.listed()[0]["deliveries"][1]["delivered"])

        self.kill_with_its_delivery(tick)
        self.tick()
        self.tick()

        first, second = self.received()
        self.assertEqual(first, second)
        self.assertEqual(len(self.calls("sendmail")), 1)


class TwoWorkersOnMariaDB(AlertCase):
    def test_they_send_each_event_once(self):
        self.use_mysql()
        due = datetime.datetime.now(datetime.UTC) - datetime.timedelta(minutes=1)
        today = due.date()
        names = [f"load{number}" for number in range(5)]
        jobs = "".join(sh(name, command="false") for name in names)

        # A worker has no `--now`, so the report's deadline has just passed on the real clock.
        jobs += sh("report", ["load0"], extra=f"start_after '{due:%H:%M:%S}'; exec_date _date_")
        self.write("p/jobs.pbc", jobs)
        self.write("p/pwc.toml", '[deadlines]\n"sh_report*" = "1s"\n' + COMMAND)
        self.call("pwc build p")

        workers = [self.start_worker("--node default=2") for _ in range(2)]
        self.runtime(f"register p.plan {today}")
        wait_until(lambda: len(self.received()) >= 6)

        self.runtime(f"rerun sh_load1_{today}")
        wait_until(lambda: len(self.received()) >= 7)
        for worker in workers:
            self.stop_worker(worker)

        failures = [("failed", f"sh_{name}_{today}") for name in sorted([*names, "load1"])]
        self.assertEqual(sorted(self.events()), [*failures, ("late", f"sh_report_{today}")])
        self.assertEqual(self.count_messages("is late"), 1)
        self.assertIn("--store mysql://", self.received()[0]["command"])

    def test_one_takes_over_the_delivery_of_the_other(self):
        self.use_mysql("?lease=3")
        self.hold_deliveries(after=NOTIFY)
        self.build(FAILING_CHAIN, COMMAND)
        self.runtime(f"register p.plan {DATE}")

        first = self.start_worker()
        wait_until(lambda: self.lines("held"))
        second = self.start_worker()
        self.kill_with_its_delivery(first)

        wait_until(self.received)
        self.stop_worker(second)
        self.assertEqual(self.events(), [("failed", LOAD)])

        self.runtime("prune --before 2016-01-01")
        self.assertEqual([row["delivered"] for row in self.listed()], [True])
