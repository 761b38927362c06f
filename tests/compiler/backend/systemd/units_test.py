"""The generated units, as systemd's own tools and pwc-run take them."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import time
import unittest
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

import corpus

BIN = Path(os.environ.get("PWC_BIN", corpus.ROOT / "build" / "bin")).resolve()
ENVIRONMENT = {**os.environ, "TZ": "UTC", "PATH": f"{BIN}:{os.environ['PATH']}"}
DAY = timedelta(days=1)

# Only a fault takes this long, however busy the machine is.
PATIENCE_SECONDS = 120


def call(*words, **options):
    done = subprocess.run(words, env=ENVIRONMENT, capture_output=True, encoding="utf-8", **options)
    if done.returncode != 0:
        raise AssertionError(f"{words[:3]} exits with {done.returncode}: {done.stderr}")
    return done


def values_of(key, *units):
    return [v for unit in units for v in re.findall(f"^{key}=(.*)", unit.read_text(), re.M)]


def elapses(events, start, end):
    """By systemd's reckoning, from `start` up to but not including `end`."""
    times = set()
    for event in set(events):
        last, count = start - timedelta(seconds=1), 8
        while last < end:
            base = f"--base-time=@{int(last.timestamp())}"
            output = call(
                "systemd-analyze", "calendar", base, f"--iterations={count}", event
            ).stdout
            found = re.findall(r"(?:Next elapse|#\d+): \w+ (\S+ \S+) UTC", output)
            found = [datetime.fromisoformat(f"{text}Z") for text in found]
            times.update(found)
            last, count = found[-1], count * 3
    return {moment for moment in times if moment < end}


def due_times(folder, dates, zone=UTC):
    """For files that run once a day. `tick` takes no run before its date."""
    output = call("pwc", "expand", dates, folder, "--format", "jsonl", cwd=folder).stdout
    times = set()
    for run in map(json.loads, output.split("\n")[:-1]):
        midnight = datetime.fromisoformat(run["date"])
        if "nominal_time" in run:
            times.add(datetime.fromisoformat(run["nominal_time"]))
        else:
            due = (
                datetime.fromisoformat(run["start_after"]) if run["start_after"] else midnight + DAY
            )
            times.add(max(due, midnight).replace(tzinfo=zone).astimezone(UTC))
    return times


def is_near_clock_change(moment, events):
    zones = {ZoneInfo(event.split()[-1]) for event in events}
    margin = timedelta(hours=2)
    return any(
        (moment - margin).astimezone(zone).utcoffset()
        != (moment + margin).astimezone(zone).utcoffset()
        for zone in zones
    )


def runs_once_a_day(folder):
    lines = (path.read_bytes().partition(b"\n")[0] for path in folder.rglob("*.pbc"))
    return not any(re.match(rb"#interval (?!0 0 |end_)", line) for line in lines)


def coordinator(frequency, start="2020-01-01T00:00Z", zone="UTC", name="c"):
    return f"""<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="{name}" timezone="{zone}"
        frequency="{frequency}" start="{start}" end="3000-01-01T00:00{start[16:]}">
      <action><workflow><app-path>hdfs://far/app</app-path></workflow></action>
    </coordinator-app>"""


class UnitsCase(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="pwc-systemd-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.units = self.folder / "pwc" / "p"

    def build(self, files):
        self.sources = Path(tempfile.mkdtemp(dir=self.folder))
        for name, text in files.items():
            (self.sources / name).write_text(text)
        call("pwc", "build", self.sources, "--target=systemd", "--name=p", "-o", self.units)

    def events(self):
        return values_of("OnCalendar", *self.units.glob("*.timer"))

    def verify(self, units, *options):
        check = ["systemd-analyze", "verify", "--man=no", "--recursive-errors=no"]
        self.assertEqual(call(*check, *options, *units).stderr, "")


def units_in(folder):
    return [path for kind in ("service", "timer", "target") for path in folder.glob(f"*.{kind}")]


class Corpus(UnitsCase):
    def test_units_are_valid_and_elapse_whenever_a_run_is_due(self):
        projects = [corpus.example(), corpus.estate(self.folder), *corpus.conformance()]
        refused, units = [], []

        for number, project in enumerate(projects):
            output = self.folder / str(number)
            built = project.build(BIN / "pwc", "systemd", output, "--name", f"p{number}")
            if built.returncode != 0:
                self.assertIn("error[unsupported-by-target]", built.stderr)
                refused.append(project.name)
                continue

            units += units_in(output)
            if runs_once_a_day(project.folder):
                with self.subTest(project.name):
                    self.check_calendar(project, output)

        self.assertEqual(refused, ["pbc/cutover-dates"])
        self.verify(units)

    def check_calendar(self, project, output):
        events = values_of("OnCalendar", *output.glob("*.timer"))
        due = due_times(project.folder, project.dates)
        if due:
            missed = due - elapses(events, min(due), max(due) + timedelta(seconds=1))
            self.assertEqual([at for at in missed if not is_near_clock_change(at, events)], [])


class Calendars(UnitsCase):
    """Where systemd has the words, a timer elapses at the due times and at no others."""

    def check_exact(self, files, days, zone=UTC, expected=None):
        self.build(files)
        start = datetime(2027, 12, 1, tzinfo=UTC)
        end = start + days * DAY
        dates = f"{(start - 40 * DAY).date()},{(end + DAY).date()}"
        due = expected or due_times(self.sources, dates, zone)

        self.assertEqual(
            sorted(elapses(self.events(), start, end)), sorted(t for t in due if start <= t < end)
        )
        self.assertEqual(len(list(self.units.glob("*.timer"))), 1)

    def test_pbc_days(self):
        job = "sh { name 'a'; commands 'true'; %s }"
        day = "d = Date.parse(_date_)\n"
        for source in [
            job % "",
            "#interval end_of_every_month\n" + job % "",
            "#interval end_of_every_month\n" + job % "start_after '23:00'",
            "#interval 0 0 30 * *\n" + job % "",
            "#interval 0 0 29 2 *\n" + job % "",
            "#interval 0 0 1,15,31 */3 *\n" + job % "",
            "#interval 0 0 * * 1-5\n" + job % "start_after '09:30:15'",
            day + job % "exec_date date_add(_date_, 3)" + " if d.day == 30",
            day + job % "start_after(d.saturday? ? '10:00' : '08:00')",
            day + job % "" + " if d.friday? && (d + 7).month != d.month",
            day + "sh { name 'a'; commands(d.monday? ? 'full' : 'part') }",
        ]:
            with self.subTest(source):
                files = {"a.pbc": source, "pwc.toml": 'zone = "Asia/Tokyo"'}
                self.check_exact(files, 130, ZoneInfo("Asia/Tokyo"))

    def test_lag(self):
        files = {"a.pbc": "#interval 0 0 * * 0\nsh { name 'a'; commands 'true' }"}
        sunday = datetime(2027, 12, 5, tzinfo=UTC)
        due = {sunday + week * 7 * DAY + timedelta(hours=54) for week in range(4)}
        self.check_exact(files | {"pwc.toml": 'lag = "2d6h"'}, 30, expected=due)

    def test_a_file_that_runs_several_times_a_day_is_due_at_the_next_time(self):
        source = "#interval 30 8,20 * * *\nsh { name \"a#{_HH_}\"; commands 'true' }"
        first = datetime(2027, 12, 1, 8, 30, tzinfo=UTC)
        due = {first + half * DAY / 2 for half in range(10)}
        self.check_exact({"a.pbc": source}, 5, expected=due)

    def test_coordinators(self):
        for days, *arguments in [
            (1, "5", "2020-01-01T00:03Z"),
            (8, "35"),
            (3, "90", "2020-01-01T00:10+0530"),
            (30, "10080", "2020-01-03T22:00Z"),
            (130, "${coord:days(1)}", "2020-01-01T14:00Z", "America/New_York"),
            (130, "${coord:days(7)}", "2020-07-01T22:00Z", "Europe/Berlin"),
            (400, "${coord:months(1)}", "2020-01-31T06:00Z"),
            (400, "${coord:months(1)}", "2020-01-30T06:00Z"),
            (400, "${coord:months(3)}", "2020-01-31T15:00Z", "Asia/Tokyo"),
            (400, "${coord:endOfMonths(1)}", "2020-01-10T08:00Z", "America/Los_Angeles"),
            (10, "0/20 9-17 * * MON-FRI"),
            (130, "0 4 13 * FRI"),
            (130, "0 3,12 1,15 * *", "2020-01-01T00:00+0900"),
            (400, "0 6 L-2 * *"),
            (400, "0 6 15W * *"),
            (400, "0 6 LW * *"),
            (400, "0 6 ? * 6#3"),
            (400, "0 6 ? JAN,JUL 2L"),
        ]:
            with self.subTest(arguments):
                self.check_exact({"c.xml": coordinator(*arguments)}, days)

    def test_a_rhythm_that_systemd_lacks_gets_the_nearest_that_covers_it(self):
        for frequency, event in [
            ("11", "*-*-* *:*:00 UTC"),
            ("${coord:hours(5)}", "*-*-* *:00:00 UTC"),
            ("${coord:days(3)}", "*-*-* 00:00:00 UTC"),
            ("${coord:days(14)}", "Wed *-*-* 00:00:00 UTC"),
            ("${coord:months(8)}", "*-01,05,09-01 00:00:00 UTC"),
        ]:
            self.build({"c.xml": coordinator(frequency)})
            self.assertEqual(self.events(), [event])


class Services(UnitsCase):
    """Each service's own command line, with this folder for systemd's `%E`."""

    def start(self, service, now="2027-01-11T12:00Z", options=""):
        (line,) = values_of("ExecStart", self.units / f"pwc-p-{service}.service")
        line = line.replace("%E", str(self.folder)).replace(
            "$PWC_OPTIONS", f"-j 2 --now {now} {options}"
        )
        line = line.replace("--poll 10", "--poll 0.1")
        process = subprocess.Popen(
            shlex.split(line), cwd=self.folder, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def wake(self, service, now="2027-01-11T12:00Z", status=0):
        process = self.start(service, now)
        self.assertEqual(process.wait(PATIENCE_SECONDS), status)
        return process.stderr.read()

    def wait_for(self, name):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (self.folder / name).exists():
            self.assertLess(time.monotonic(), deadline, f"{name} does not appear")
            time.sleep(0.01)

    def test_a_long_job_holds_back_no_other_schedule(self):
        jobs = """
            sh { name 'long'; commands 'touch began; sleep 1000' }
            sh { name 'short'; start_after '06:00'; commands "touch #{_date_}" }"""
        self.build({"a.pbc": jobs})

        # The first to wake does not take the other's job.
        self.wake("daily-06h00")
        self.assertFalse((self.folder / "began").exists())

        self.start("daily-00h00")
        self.wait_for("began")
        self.wake("daily-06h00", "2027-01-13T06:00Z")
        self.assertTrue((self.folder / "2027-01-12").exists())

    def test_a_busy_service_takes_what_falls_due_and_looks_for_data(self):
        jobs = """
            sh { name 'long'; commands 'if mkdir began; then sleep 1000; fi' }
            sh { name 'made'; produce ["p#{_date_}"]; commands 'true' }
            sh { name 'next'; require ["p#{date_add(_date_, 1)}"]; commands "touch #{_date_}" }
            sh { name 'fed'; require ['file://FOLDER/feed']; commands 'touch fed' }"""
        self.build({"a.pbc": jobs.replace("FOLDER", str(self.folder))})

        self.start("daily-00h00", "2027-01-11T23:59:58Z", "--since 2027-01-10")
        self.wait_for("began")
        self.wait_for("2027-01-10")
        (self.folder / "feed").touch()
        self.wait_for("fed")

    def test_a_consumer_follows_a_producer_of_another_schedule(self):
        jobs = """
            sh { name 'a'; produce ["p#{_date_}"]; commands 'echo a >> log' }
            sh { name 'b'; require ["p#{_date_}"]; exec_node 'n'; commands 'echo b >> log' }"""
        self.build({"a.pbc": jobs})

        for service in ("daily-00h00--node-n", "daily-00h00", "daily-00h00--node-n"):
            self.wake(service)
        self.assertEqual((self.folder / "log").read_text(), "a\nb\n")

    def test_only_its_own_service_fails_with_a_job_and_until_it_is_mended(self):
        jobs = """
            sh { name 'bad'; commands 'echo out of order; false' }
            sh { name 'good'; start_after '06:00'; commands 'true' }"""
        self.build({"a.pbc": jobs})

        self.assertIn("| out of order", self.wake("daily-00h00", status=1))
        self.assertIn("sh_bad_2027-01-10 failed", self.wake("daily-00h00", status=1))
        self.wake("daily-06h00")

        call("pwc-run", "mark", "discarded", "sh_bad_2027-01-10", cwd=self.folder)
        self.assertEqual(self.wake("daily-00h00"), "")

    def test_a_pool_holds_across_services(self):
        jobs = """
            sh { name 'long'; commands 'touch began; until [ -e go ]; do sleep 0.05; done' }
            sh { name 'next'; exec_node 'n'; commands 'touch next' }"""
        self.build({"a.pbc": jobs, "pwc.toml": '[pools.db]\nsize = 1\njobs = ["*"]'})

        holder = self.start("daily-00h00")
        self.wait_for("began")
        self.wake("daily-00h00--node-n")
        self.assertFalse((self.folder / "next").exists())

        (self.folder / "go").touch()
        self.assertEqual(holder.wait(PATIENCE_SECONDS), 0)
        self.wake("daily-00h00--node-n")
        self.assertTrue((self.folder / "next").exists())

    def test_a_late_run_is_told_of_once_whichever_services_wake(self):
        jobs = """
            sh { name 'report'; require ["bill_#{_date_}"]; commands 'touch report' }
            sh { name 'other'; exec_node 'n'; commands 'true' }"""
        settings = """
            awaited_products = ["bill_*"]
            deadlines = { "sh_report_*" = "6h" }
            programs = { curl = ["sh", "-c", "cat >> posts; printf 200", "curl"] }
            [alerts]
            command = ["./notify"]
            webhook = "http://hooks.invalid/x?token=m8Kq2LzP0aVt"
        """
        self.build({"a.pbc": jobs, "pwc.toml": settings})

        # The README says where the program and the secret go.
        (self.folder / "notify").write_text("#!/bin/sh\ncat >> events\n")
        (self.folder / "notify").chmod(0o755)
        (self.folder / "PWC_SECRET_ALERTS__TOKEN").write_text("given\n")
        self.enterContext(patch.dict(ENVIRONMENT, CREDENTIALS_DIRECTORY=str(self.folder)))

        self.wake("daily-00h00", "2027-01-11T01:00Z")
        for service in ("daily-00h00--node-n", "daily-00h00"):
            self.wake(service, "2027-01-11T07:00Z")
            events = map(json.loads, (self.folder / "events").read_text().splitlines())
            late = [event["id"] for event in events if event["event"] == "late"]
            self.assertEqual(late, ["sh_report_2027-01-10"])
        self.assertIn("token=given", (self.folder / "posts").read_text())

        call("pwc-run", "provide", "bill_2027-01-10", cwd=self.folder)
        self.wake("daily-00h00", "2027-01-11T07:05Z")
        self.assertTrue((self.folder / "report").exists())

    def test_text_stays_text(self):
        text = '"q" % %h $x ${x} {{ x }} ]]> \\ \\n\n日本語 run.sh'
        names = ["日本語", "中国語", "a b", "a_b", "a\\tb", '"a"', "#%h\\"]
        jobs = "".join(
            f"sh {{ name {json.dumps(name, ensure_ascii=False)}; exec_node 'n%$\\\\'\n"
            f"commands {json.dumps(f'printf %s {shlex.quote(text)} > {number}.out')} }}\n"
            for number, name in enumerate(names)
        )
        self.build({"a\n[Service]\nUser=x\n%h\\ 日本.pbc": jobs})
        self.verify(units_in(self.units))

        (service,) = self.units.glob("*.service")
        self.assertEqual(values_of("User", service), [])
        self.wake(service.stem.removeprefix("pwc-p-"))
        for number in range(len(names)):
            self.assertEqual((self.folder / f"{number}.out").read_text(), text)

    def test_the_units_are_valid_for_a_user_too(self):
        corpus.example().build(BIN / "pwc", "systemd", self.units).check_returncode()
        self.enterContext(patch.dict(ENVIRONMENT, XDG_RUNTIME_DIR=str(self.folder)))
        self.verify(units_in(self.units), "--user")
