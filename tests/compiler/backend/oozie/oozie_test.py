#!/usr/bin/env python3
"""Builds for Oozie, validates the output, and reads it back.

    oozie_test.py BIN SHARED [unittest's arguments]

The schemas and the corpus are in SHARED. What needs them is skipped where they are absent.
`PWC_ESTATE_JOBS=13000` tries the benchmark's estate in full.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from round_trip import Comparison, applications, expand, findings, run, validate

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))
import corpus  # noqa: E402

BIN, SHARED = (Path(argument).resolve() for argument in sys.argv[1:3])
PWC = BIN / "pwc"

HOSTILE = [
    'it\'s "quoted" 100% $HOME ${x} ${user.name} #{y} {{ x }} ]]> <a&b> \\ \\${z} `id` --> a.sh',
    "  two\nlines\r\n\ttabbed\n\n",
    "売上　日報 \x1b[0m",
]

TWO_YEARS = "[dates]\nfirst = 2024-01-01\nlast = 2025-12-31\n"

OLD_SLA = """<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="old" frequency="60"
    start="2025-01-01T00:00Z" end="2026-01-01T00:00Z" timezone="UTC">
  <action>
    <workflow><app-path>hdfs://nn/apps/remote</app-path></workflow>
    <info xmlns="uri:oozie:sla:0.1">
      <app-name>old</app-name><nominal-time>${coord:nominalTime()}</nominal-time>
      <should-start>5</should-start><should-end>300</should-end>
      <alert-contact>a@example.org</alert-contact><dev-contact>b@example.org</dev-contact>
      <qa-contact>c@example.org</qa-contact><se-contact>d@example.org</se-contact>
    </info>
  </action>
</coordinator-app>"""

# Why each conformance source that Oozie cannot take is refused.
REFUSED = {"pbc/start-after-and-exec-date": "no fixed distance from the run's date"}


def ruby(text):
    """PBC evaluates a `#{` once more when it resolves a job."""
    late = text.replace("#{", "#{'#'}{")
    return json.dumps(late, ensure_ascii=False).replace("#", "\\#")


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        self.outputs = []

    def build(self, folder, *options):
        output = self.scratch / f"output{len(self.outputs)}"
        run(PWC, "build", ".", "--target", "oozie", "-o", output, *options, cwd=folder)
        self.outputs.append(output)
        return output

    def project(self, files):
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    def assert_valid(self):
        with self.subTest("schemas"):
            if not (SHARED / "oozie-schemas").is_dir():
                self.skipTest("there are no schemas")
            files = [file for output in self.outputs for file in applications(output)]
            validate(files, SHARED / "oozie-schemas", self.scratch)

    def run_output(self, output, dates, folder, **environment):
        """As pwc-run does it, with the cluster's file system in `folder`."""
        run(PWC, "build", output, "-o", folder / "output.plan")
        mounts = ["--mount", "hdfs://warehouse=data", "--mount", "hdfs://localhost:8020=hdfs"]
        return subprocess.run(
            [BIN / "pwc-run", "run", "output.plan", dates, "--poll", "1", "--no-wait", *mounts],
            cwd=folder,
            env=os.environ | environment,
            capture_output=True,
            encoding="utf-8",
        )


class RoundTrip(Case):
    def test_example(self):
        example = corpus.example()
        output = self.build(example.folder)
        self.assertEqual(findings(PWC, output), [])

        for dates, before in (("2000-01-01,2000-01-10", 0), ("2016-02-27,2016-03-02", 10)):
            runs, edges = Comparison(PWC, example.folder, output, dates, before, 2).check()
            self.assertGreater(edges, runs)
        self.assert_valid()

    def test_same_bytes_from_any_folder(self):
        moved = self.scratch / "elsewhere" / "pipelines"
        shutil.copytree(corpus.example().folder, moved)
        run("diff", "-r", self.build(corpus.example().folder), self.build(moved))

    def test_estate(self):
        estate = corpus.estate(self.scratch, int(os.getenv("PWC_ESTATE_JOBS", "120")))

        output = self.build(estate.folder)
        self.assertEqual(findings(PWC, output), [])
        runs, edges = Comparison(PWC, estate.folder, output, "2015-07-31", 30, 0).check()
        self.assertGreater(edges, runs)
        self.assert_valid()

    def test_conformance(self):
        projects = corpus.conformance()

        for project in projects:
            with self.subTest(project.name):
                output = self.scratch / project.name
                built = project.build(PWC, "oozie", output)
                if project.name in REFUSED:
                    self.assertIn(REFUSED[project.name], built.stderr)
                    continue

                self.assertEqual(built.returncode, 0, built.stderr)
                self.outputs.append(output)
                # A few coordinators wait for themselves, and their copies do too.
                if rules := {finding["rule"] for finding in findings(PWC, output)}:
                    own = {finding["rule"] for finding in findings(PWC, project.folder)}
                    self.assertLessEqual(rules, own if project.name.startswith("oozie/") else set())

                reach = (100, 35) if project.name.startswith("pbc/") else (0, 0)
                runs, _ = Comparison(PWC, project.folder, output, project.dates, *reach).check()
                self.assertGreater(runs, 0)

        print(f"{len(self.outputs)} of {len(projects)} conformance sources are accepted")
        self.assert_valid()

    def test_calendars(self):
        """Around the first date, a leap day, and both changes of the clocks."""
        for zone in ("UTC", "Asia/Tokyo", "Europe/London", "America/Los_Angeles"):
            with self.subTest(zone):
                folder = self.project({})
                shutil.copytree(HERE / "calendars", folder, dirs_exist_ok=True)
                (folder / "pwc.toml").write_text(
                    f'zone = "{zone}"\n[dates]\nfirst = 2023-12-20\nlast = 2026-12-31\n'
                )

                output = self.build(folder)
                self.assertEqual(findings(PWC, output), [])
                Comparison(PWC, folder, output, "2023-12-20,2024-04-02", 0, 35).check()
                Comparison(PWC, folder, output, "2024-10-26,2024-11-04", 70, 35).check()
        self.assert_valid()

    def test_corpus(self):
        examples = SHARED / "corpus" / "oozie-examples"
        if not examples.is_dir():
            self.skipTest("there is no corpus")

        user = ("-D", "user.name=etl")
        output = self.build(examples, *user)
        self.assertEqual(findings(PWC, output), [])

        runs, _ = Comparison(PWC, examples, output, "2010-01-01", 0, 0, user).check()
        self.assertGreater(runs, 0)
        self.assert_valid()


class Text(Case):
    def test_commands_and_names(self):
        jobs = []
        for number, text in enumerate(HOSTILE):
            product = ruby("".join(filter(lambda letter: letter >= " ", text)))
            jobs.append(
                f"sh {{ name {product}; produce [{product} + _date_]\n"
                f"  commands [{ruby(text)} + _date_ + {ruby(text)}, '',"
                f" [{ruby(text)}, 'x'][_date_[-1].to_i % 2]] }}\n"
                f"sh {{ name 'after{number}'; require [{product} + _date_]\n"
                f"  require ['hdfs://nn/' + {product} + _date_]\n"
                f"  commands days_of_month_until(_date_).join({ruby(text)}) }}\n"
            )
        for name in ("a b", "a_b", "a-b", "A_b", "a.b", "a/b", "x" * 300, "x" * 301):
            jobs.append(f"sh {{ name '{name}'; commands ': {name}' }}\n")

        folder = self.project({"--${x} <&>.pbc": "".join(jobs), "pwc.toml": TWO_YEARS})
        output = self.build(folder)
        self.assertEqual(findings(PWC, output), [])

        runs, edges = Comparison(PWC, folder, output, "2024-02-02,2024-02-03", 0, 0).check()
        self.assertEqual((runs, edges), (28, 12))
        self.assert_valid()

    def test_properties_of_a_coordinator(self):
        value = "a<b & 'c' #{y} \\ 売上 ]]> ${unknown}"
        folder = self.project(
            {
                "job.properties": "text=" + value.replace("\\", "\\\\") + "\n",
                "coordinator.xml": """
                  <coordinator-app xmlns="uri:oozie:coordinator:0.4" name="a &amp; b" timezone="UTC"
                      frequency="1440" start="2024-01-01T00:00Z" end="2024-02-01T00:00Z">
                    <action><workflow><app-path>/remote</app-path><configuration>
                      <property><name>copy</name><value>${text}</value></property>
                    </configuration></workflow></action>
                  </coordinator-app>""",
            }
        )

        comparison = Comparison(PWC, folder, self.build(folder), "2024-01-01", 0, 0)
        comparison.check()
        self.assertEqual(comparison.pairs[0][1]["config"], {"copy": value})
        self.assertEqual(comparison.pairs[0][1]["id"], "a & b@1")
        self.assert_valid()


class Running(Case):
    """pwc-run stands in for the server."""

    def test_example_gives_the_same_files(self):
        source, dates = corpus.example().folder, "2015-04-01,2015-04-02"
        folder = self.project({})
        shutil.copytree(source, folder, dirs_exist_ok=True)
        with (folder / "pwc.toml").open("a") as settings:
            settings.write("[dates]\nfirst = 2015-04-01\nlast = 2016-12-31\n")

        direct, through = self.project({}), self.project({})
        run(PWC, "build", folder, "-o", direct / "source.plan")
        run(BIN / "pwc-run", "run", "source.plan", dates, cwd=direct)

        # A date's actions are on the next day. The coordinator of that day has no data yet.
        self.run_output(self.build(folder), "2015-04-01,2015-04-03", through)
        run("diff", "-r", "-x", "flags", direct / "data", through / "data")

    def test_hooks_and_hosts(self):
        folder = self.project(
            {
                "pwc.toml": TWO_YEARS,
                "jobs.pbc": f"""
                  sh {{ name 'skipped'; skip_on_fail; produce ['a']; commands 'false' }}
                  sh {{ name 'dropped'; discard_on_fail; produce ['b']; commands 'false' }}
                  sh {{ name 'never'; require ['b']; commands 'touch never' }}
                  sh {{
                    name 'say "it"'; require ['a']; exec_host 'gateway'
                    commands {ruby("printf %s " + shlex.quote(HOSTILE[0] + HOSTILE[1]) + " > said")}
                    http_notification 'callback_url' => "http://hook.test/#{{_date_}}",
                                      'on' => 'succeeded'
                  }}
                  sh {{
                    name 'twice'; retrial 'count' => 2, 'interval' => 0
                    commands 'echo >> attempts; false'
                    slack_notification 'api_key' => 'ops', 'channel' => '#ops', 'username' => 'pwc',
                                       'on' => 'failed'
                  }}""",
            }
        )
        work = self.project(
            {
                "bin/ssh": '#!/bin/sh\ncd "$PWC_START_DIR"; echo "$4" > host; exec sh -c "$5"\n',
                "bin/curl": '#!/bin/sh\n{ printf "%s\\n" "$@"; cat; } >> "$PWC_START_DIR/posts"\n',
                # The cluster gives this to Oozie's shell actions, while no job inherits it here.
                "bin/sh": '#!/bin/sh\nPWC_SLACK_URL_OPS=http://slack.test/key exec /bin/sh "$@"\n',
            }
        )
        for program in work.glob("bin/*"):
            program.chmod(0o755)

        self.run_output(
            self.build(folder),
            "2024-01-02",
            work,
            PATH=f"{work}/bin:{os.environ['PATH']}",
        )

        self.assertFalse((work / "never").exists())
        self.assertEqual((work / "host").read_text(), "gateway\n")
        self.assertEqual((work / "said").read_bytes().decode(), HOSTILE[0] + HOSTILE[1])
        self.assertEqual((work / "attempts").read_text(), "\n\n")

        posts = (work / "posts").read_text().splitlines()
        bodies = [json.loads(line) for line in posts if line.startswith("{")]
        self.assertIn({"job_id": 'sh_say "it"_2024-01-01', "state": "SUCCEEDED"}, bodies)
        self.assertIn("sh_twice_2024-01-01 FAILED", [body.get("text") for body in bodies])
        self.assertLessEqual(
            {"http://hook.test/2024-01-01", 'url = "http://slack.test/key"'}, {*posts}
        )
        self.assert_valid()

    def test_a_notification_that_is_redirected_fails(self):
        folder = self.project(
            {
                "jobs.pbc": """sh {
                  name 'a'; commands 'true'
                  http_notification 'callback_url' => 'http://hook.test/', 'on' => 'succeeded'
                }"""
            }
        )
        work = self.project({"curl": '#!/bin/sh\nprintf %s "$STATUS"\n'})
        (work / "curl").chmod(0o755)
        (script,) = [it for it in self.build(folder).rglob("*.sh") if "curl" in it.read_text()]

        for status, exit_code in [("204", 0), ("308", 1)]:
            environment = {"PATH": f"{work}:{os.environ['PATH']}", "STATUS": status}
            done = subprocess.run(
                ["sh", script, "2024-01-01"], env=environment, capture_output=True
            )
            self.assertEqual(done.returncode, exit_code, done.stderr)
        self.assertIn(b"redirect 308", done.stderr)


class Operating(Case):
    def test_deadlines_are_valid_slas_beside_those_of_the_sources(self):
        case = (HERE / "deadlines.test").read_text().partition("# RUN:")[0]
        files = dict(part.split("\n", 1) for part in case.split("# FILE: jobs/")[1:])
        files["old.xml"] = OLD_SLA
        output = self.build(self.project(files))

        self.assertEqual(findings(PWC, output), [])
        self.assertIn(">120</sla:should-end>", (output / "coordinators/old.xml").read_text())
        self.assert_valid()

    def test_an_awaited_product_is_a_flag_even_if_it_is_external_too(self):
        settings = 'awaited_products = ["bill_*"]\nexternal_products = ["*-05"]\n' + TWO_YEARS
        job = """sh { name 'a'; require ["bill_#{_date_}"]; commands 'true' }"""
        output = self.build(self.project({"pwc.toml": settings, "a.pbc": job}), "--name", "p")

        (action,) = expand(PWC, output, "2024-01-06", "2024-01-06", ())
        flag = "hdfs://localhost:8020/flags/p/outside/bill_2024-01-05/_SUCCESS"
        self.assertEqual(action["waits_for"], [flag])
        self.assertIn("outside/PRODUCT/_SUCCESS", (output / "README.md").read_text())


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
