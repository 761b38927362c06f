"""A secret reaches the step that needs it, and nothing else."""

import json
import re
import signal
import stat
import subprocess
from xml.etree import ElementTree

from harness import DATE, wait_until
from workflows import WorkflowCase, decision, note, shell, sub_workflow

VARIABLE = "PWC_SECRET_DB_PASSWORD"
GIVEN = "-D db_password=in-the-source"
USES_IT = "<env-var>PGPASSWORD=${db_password}</env-var>"

# It has what a shell, XML and a properties file would each take for their own.
AWKWARD = "ma'ple &<= \\x"


class SecretsCase(WorkflowCase):
    def setUp(self):
        super().setUp()
        self.environment[VARIABLE] = AWKWARD

    def assert_not_kept(self):
        kept = [path for path in (self.folder / ".pwc").rglob("*") if path.is_file()]
        self.assertIn(self.store, kept)
        self.assertEqual([path for path in kept if b"ple &" in path.read_bytes()], [])
        self.assertEqual([path for path in kept if b"ma'ple" in path.read_bytes()], [])


class Inheritance(SecretsCase):
    def test_no_other_step_job_or_hook_inherits_one(self):
        others = ["PWC_SECRET_OF_ANOTHER_PLAN", "PWC_JOB_DB_PASSWORD", "PWC_SLACK_URL_OPS"]
        self.environment |= dict.fromkeys([*others, "PWC_MYSQL_PASSWORD"], "ma'ple")
        self.environment["PWC_REGION"] = "north"
        self.program("sendmail", f"env > {self.folder}/hook")
        self.write(
            "p/jobs.pbc",
            """sh {
              name 'a'
              mail_notification to: 'a@example.com', on: 'succeeded'
              commands 'env > job'
            }""",
        )
        self.build_workflow(
            "first",
            shell("first", "env > first", after=USES_IT, ok="second"),
            shell("second", "env > second"),
            options=GIVEN,
        )
        self.run_plan()

        def holders(name):
            self.assertIn("PWC_REGION=north", self.lines(name))
            return [line for line in self.lines(name) if "ma'ple" in line]

        self.assertEqual(holders("first"), [f"PGPASSWORD={AWKWARD}"])
        self.assertEqual(holders("second") + holders("job") + holders("hook"), [])


class Sources(SecretsCase):
    def setUp(self):
        super().setUp()
        del self.environment[VARIABLE]
        script = 'printf "[%s]\\n" "$PGPASSWORD" >> trace'
        self.build_workflow("use", shell("use", script, after=USES_IT), options=GIVEN)

    def test_a_file_serves_without_its_last_line_end(self):
        (self.folder / "keys").mkdir()
        cases = [
            ("PWC_SECRETS_DIR", b"maple\n"),
            ("PWC_SECRETS_DIR", b"\xef\xbb\xbfmaple\r\n"),
            ("CREDENTIALS_DIRECTORY", b" maple "),
        ]

        for day, (source, content) in enumerate(cases, 1):
            (self.folder / "keys" / VARIABLE).write_bytes(content)
            self.environment[source] = str(self.folder / "keys")
            self.run_plan(dates=f"2015-04-0{day}")
            del self.environment[source]

        self.assertEqual(self.lines("trace"), ["[maple]", "[maple]", "[ maple ]"])

    def test_a_step_without_its_secret_fails_and_names_the_variable(self):
        self.assertIn(VARIABLE, self.failure())
        self.assertFalse(self.exists("trace"))

    def test_a_file_in_utf_16_is_refused(self):
        self.write(f"keys/{VARIABLE}").write_text("maple", encoding="utf-16")
        self.environment["PWC_SECRETS_DIR"] = str(self.folder / "keys")

        self.assertIn("save it as UTF-8", self.failure())

    def test_execute_takes_it_from_the_sources(self):
        self.call(f"pwc execute {DATE} p {GIVEN}")

        self.assertEqual(self.lines("trace"), ["[in-the-source]"])


class Pbc(SecretsCase):
    def test_a_command_gets_it_and_neither_the_log_nor_the_arguments_show_it(self):
        self.build(
            """sh {
              name 'a'
              word = ENV['db_password'].shellescape
              commands ["printf '%s\\\\n' #{word} | tee trace; cat /proc/$$/cmdline > arguments",
                        "env > environment; echo #{word} >&2; false"]
            }""",
            options=GIVEN,
        )
        messages = self.run_plan(status=1)

        self.assertEqual(self.lines("trace"), [AWKWARD])
        self.assertNotIn(
            "ple &", messages + str(self.lines("arguments") + self.lines("environment"))
        )
        self.assertEqual(self.call(f"pwc-run logs sh_a_{DATE}").stdout, f"${VARIABLE}\n" * 2)
        self.assert_not_kept()

    def test_one_that_is_printed_in_pieces_stays_out_of_the_log(self):
        self.environment[VARIABLE] = "maple"
        self.build(
            """sh {
              name 'a'
              commands ": #{ENV['db_password']}; printf map; sleep 0.1; printf 'le map'"
            }""",
            options=GIVEN,
        )
        self.run_plan()

        self.assertEqual(self.call(f"pwc-run logs sh_a_{DATE}").stdout.strip(), f"${VARIABLE} map")

    def test_a_job_with_one_can_be_stopped(self):
        self.build(
            """sh { name 'a'; commands ": #{ENV['db_password'].shellescape}; sleep 1000" }""",
            options=GIVEN,
        )

        self.assertIn("ran past its time limit", self.run_plan("--time-limit 1", status=1))

    def test_a_hook_posts_to_the_url_with_its_token(self):
        self.recorder("curl")
        built = self.build("""sh {
          name 'a'
          http_notification callback_url: 'https://hooks.invalid/?token=source1&a=b', on: 0
          commands 'true'
        }""")
        (variable,) = re.findall(r"PWC_\w+", built.stderr)

        self.assertIn(variable, self.run_plan())
        self.environment[variable] = "maple"
        self.run_plan(dates="2015-04-02")

        self.assertEqual(
            self.lines("curl.input")[0], 'url = "https://hooks.invalid/?token=maple&a=b"'
        )


class Workflows(SecretsCase):
    def test_one_that_a_step_prints_is_passed_on_and_not_kept(self):
        self.environment[VARIABLE] = "ma'ple &=x"
        captured = "${wf:actionData('login')['url']}"
        self.workflow("use", note("use", "${url}"), folder="child")
        self.build_workflow(
            "login",
            shell(
                "login",
                'echo "url=db/$PGPASSWORD"; echo "$PGPASSWORD" >&2',
                after=USES_IT + "<capture-output/>",
                ok="call",
            ),
            sub_workflow("call", "child", {"url": captured}, ok="last"),
            shell("last", 'echo "$1"; false', captured),
            options=GIVEN,
        )
        messages = self.run_plan(status=1)

        self.assertEqual(self.lines("trace"), ["use db/ma'ple &=x"])
        self.assertIn(f"db/${VARIABLE}", messages)
        self.assertNotIn("ple &", messages)
        self.assert_not_kept()

    def test_captured_output_is_whole_again_after_a_crash(self):
        self.environment[VARIABLE] = "ma'ple &=x"
        self.write("p/db.properties", "password=in-the-source\n")
        self.environment["PWC_SECRET_C__DB_PROPERTIES__PASSWORD"] = "ma'ple &=y"
        wait = "[ -e waiting ] || { touch waiting; sleep 1000; }"
        self.build_workflow(
            "login",
            shell("login", 'echo "a=$PGPASSWORD"', after=USES_IT + "<capture-output/>", ok="wait"),
            shell("wait", wait, after="<file>db.properties</file>", ok="use"),
            note("use", "${wf:actionData('login')['a']}"),
            options=GIVEN,
        )

        runtime = self.start()
        wait_until(lambda: self.exists("waiting"))
        runtime.send_signal(signal.SIGKILL)
        self.finish(runtime)
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["use ma'ple &=x"])
        self.assert_not_kept()

    def test_a_decision_sees_the_value(self):
        self.environment[VARIABLE] = "maple"
        self.build_workflow(
            "ask", decision("ask", "fail", end="db_password eq 'maple'"), options=GIVEN
        )
        self.run_plan()

        self.assertEqual(self.states(), {"c@1": "succeeded"})

    def test_files_of_settings_get_it_in_their_own_spelling_and_are_removed(self):
        (self.folder / "p").mkdir()
        (self.folder / "p/db.properties").write_bytes(b"user=\xe9\r\npassword=in-the-source\r\n")
        self.write(
            "p/site.xml",
            "<configuration><property><name>a.password</name><value>in-the-source</value>"
            "</property></configuration>",
        )
        self.write("data/etl.keytab", AWKWARD)
        files = (
            "<file>db.properties</file><file>site.xml</file><file>hdfs://nn/data/etl.keytab</file>"
        )
        script = 'cd -; cp db.properties site.xml "$PWC_START_DIR"; cat site.xml; false'
        self.build_workflow("use", shell("use", script, after=files))
        self.environment["PWC_SECRET_C__DB_PROPERTIES__PASSWORD"] = AWKWARD
        self.environment["PWC_SECRET_C__SITE_XML__A_PASSWORD"] = AWKWARD
        self.failure()

        self.assertEqual(
            (self.folder / "db.properties").read_bytes(),
            b"user=\xe9\r\npassword=ma'ple &<= \\\\x\r\n",
        )
        self.assertEqual(ElementTree.parse(self.folder / "site.xml").findtext("*/value"), AWKWARD)
        self.assert_not_kept()

    def test_yaml_and_env_files_get_it_quoted(self):
        value = "ma'ple \"$x\\ #"
        self.write("p/a.yaml", "a_password: x\nb_password: \"x\"\nc_password: 'x'\n")
        self.write("p/a.env", "A_PASSWORD=x\nB_PASSWORD=\"x\"\nC_PASSWORD='x'\n#D_PASSWORD=old\n")
        script = 'cd -; cp a.yaml a.env "$PWC_START_DIR"'
        files = "<file>a.yaml</file><file>a.env</file>"
        self.build_workflow("use", shell("use", script, after=files))
        for file in ("YAML", "ENV"):
            self.environment |= {f"PWC_SECRET_C__A_{file}__{key}_PASSWORD": value for key in "ABC"}
        self.run_plan()

        show = '. ./a.env; printf "%s\\n" "$A_PASSWORD" "$B_PASSWORD" "$C_PASSWORD"'
        shown = subprocess.check_output(["sh", "-c", show], cwd=self.folder, text=True)
        self.assertEqual(shown.splitlines(), [value] * 3)
        self.assertEqual(self.lines("a.env")[3], "#D_PASSWORD=")
        self.assertEqual(
            self.lines("a.yaml"),
            [
                f"a_password: {json.dumps(value)}",
                f"b_password: {json.dumps(value)}",
                "c_password: 'ma''ple \"$x\\ #'",
            ],
        )

    def test_one_that_an_expression_has_changed_stays_out_of_the_log(self):
        changed = "${replaceAll(db_password, '=', '-')}"
        script = 'printf "%s\\n" "$1" | tee trace; false'
        self.build_workflow("use", shell("use", script, changed), options=GIVEN)
        messages = self.run_plan(status=1)

        self.assertEqual(self.lines("trace"), [AWKWARD.replace("=", "-")])
        self.assertNotIn("ple &", messages)
        self.assert_not_kept()


class Modes(SecretsCase):
    def open_to_others(self, folder):
        """A folder that others cannot enter hides what it holds."""
        found = []
        for path in folder.iterdir():
            if stat.S_IMODE(path.stat().st_mode) & 0o077:
                found += self.open_to_others(path) if path.is_dir() else [path.name]
        return found

    def run_with(self, options):
        self.build_workflow("make", shell("make", "touch made; cd -; touch left; false"))
        self.call(f"pwc-run run p.plan {DATE} --log-dir .pwc/logs {options}", 1, umask=0o022)
        self.assertEqual(stat.S_IMODE((self.folder / "made").stat().st_mode), 0o644)
        return self.open_to_others(self.folder / ".pwc")

    def test_the_store_logs_and_work_folders_are_private(self):
        self.assertEqual(self.run_with(""), [])

    def test_they_follow_the_umask_when_shared(self):
        self.assertLessEqual(
            {"state.db", "c.1.1.log", "0001-make.log", "left"}, set(self.run_with("--share"))
        )
