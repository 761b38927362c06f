"""Actions that start programs: a real shell, JVM and git, and recording clients."""

import email
import email.policy
import re
import shlex
import shutil

from harness import DATE, coordinator, wait_until
from workflows import WorkflowCase, action, decision, note, sub_workflow

DATA = "hdfs://nn/data"

JAVA_MAIN = """
    import java.io.FileOutputStream;
    import java.util.Properties;

    public class Main {
      public static void main(String[] arguments) throws Exception {
        Properties found = new Properties();
        found.setProperty("text", System.getProperty("mode") + ": " + arguments[0] + " \\u00e9");
        found.store(new FileOutputStream(System.getProperty("oozie.action.output.properties")), "");
        System.exit(Integer.parseInt(arguments[1]));
      }
    }
"""


def beeline(name="query", password="", **transitions):
    body = f"""<hive2 xmlns="uri:oozie:hive2-action:1.0">
      <jdbc-url>jdbc:hive2://server/db</jdbc-url>{password}
      <query>select 1;</query><param>where=a = 'b c'; $(date)</param></hive2>"""
    return action(name, body, **transitions)


class RealPrograms(WorkflowCase):
    def test_a_shell_action_has_its_files_and_variables_in_a_folder_of_its_own(self):
        self.write("p/job.sh", 'echo "$MODE" "$1" $PWC_JOB_ID $(cat far box/in) $(ls) > "$2"')
        self.write("data/far.txt", "fetched\n")
        self.write("packed/in", "unpacked")
        shutil.make_archive(self.folder / "data" / "packed", "gztar", self.folder / "packed")
        body = f"""<shell xmlns="uri:oozie:shell-action:1.0"><exec>job.sh</exec>
          <argument>a; $(b) *</argument><argument>{self.folder}/trace</argument>
          <env-var>MODE=full run</env-var>
          <file>job.sh</file><file>{DATA}/far.txt#far</file>
          <archive>{DATA}/packed.tar.gz#box</archive></shell>"""
        self.build_workflow("a", action("a", body))
        self.run_plan()

        self.assertRegex(
            self.lines("trace")[0],
            r"^full run a; \$\(b\) \* c@1 fetched unpacked .*box far job.sh$",
        )
        self.assertEqual(list(self.folder.glob(".pwc/state.db.files/work/*/*")), [])

    def test_a_java_action_runs_a_jvm(self):
        self.write("Main.java", JAVA_MAIN)
        self.call("javac Main.java")
        (self.folder / "p" / "lib").mkdir(parents=True)
        self.call("jar cf p/lib/main.jar Main.class")

        def java(name, status, **transitions):
            body = f"""<java><main-class>Main</main-class><java-opts>-Dmode=full</java-opts>
              <arg>two words</arg><arg>{status}</arg><capture-output/></java>"""
            return action(name, body, **transitions)

        self.build_workflow(
            "good",
            java("good", 0, ok="bad"),
            java("bad", 7, ok="fail", error="say"),
            note("say", "${wf:actionData('good')['text']}", "${wf:errorCode('bad')}"),
        )
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["say full: two words é 7"])

    def test_a_git_action_clones_into_its_destination_each_time(self):
        self.write("origin/README", "hello")
        identity = "-c user.name=test -c user.email=test@example.com"
        for line in ("init -b trunk", "add .", f"{identity} commit -m first"):
            self.call(f"git -C origin {line}")
        body = f"""<git xmlns="uri:oozie:git-action:1.0"><name-node>hdfs://nn</name-node>
          <git-uri>file://{self.folder}/origin</git-uri><branch>trunk</branch>
          <destination-uri>{DATA}/code/x</destination-uri></git>"""
        self.build_workflow("clone", action("clone", body))

        self.run_plan()
        self.assertEqual(self.lines("data/code/x/README"), ["hello"])

        self.write("origin/README", "again")
        self.call(f"git -C origin {identity} commit -am second")
        self.write("data/code/x/own", "kept")
        self.call("pwc-run rerun c@1")
        self.run_plan()

        self.assertEqual(self.lines("data/code/x/README"), ["again"])
        self.assertEqual(self.call("git -C data/code/x status --short").stdout, "?? own\n")


class Clients(WorkflowCase):
    def dry_run(self):
        return self.call(f"pwc-run run p.plan {DATE} --dry-run").stdout

    def test_each_client_gets_the_words_that_the_dry_run_prints(self):
        bodies = {
            "ssh": """<ssh xmlns="uri:oozie:ssh-action:0.2"><host>etl@edge</host>
                <command>load</command><arg>a b</arg></ssh>""",
            "hive": """<hive xmlns="uri:oozie:hive-action:1.0"><query>select 1;</query>
                <param>day=1 2</param></hive>""",
            "pig": "<pig><script>job.pig</script><param>in=a b</param></pig>",
            "spark-submit": """<spark xmlns="uri:oozie:spark-action:1.0"><master>yarn</master>
                <name>a b</name><jar>hdfs://nn/job.jar</jar><arg>*</arg></spark>""",
            "sqoop": """<sqoop xmlns="uri:oozie:sqoop-action:1.0"><arg>import</arg>
                <arg>--query</arg><arg>select * where $CONDITIONS</arg></sqoop>""",
            "hadoop": """<distcp xmlns="uri:oozie:distcp-action:1.0">
                <arg>hdfs://a/x</arg><arg>hdfs://b/x</arg></distcp>""",
            "mapred": """<map-reduce><streaming><mapper>cut -f1</mapper></streaming>
                <configuration>
                <property><name>mapred.input.dir</name><value>/in</value></property>
                <property><name>mapred.output.dir</name><value>/out</value></property>
                </configuration></map-reduce>""",
        }
        self.write("p/job.pig")
        names = [*bodies, "beeline"]
        for name in names:
            self.recorder(name)
        self.build_workflow(
            names[0],
            *(
                action(name, bodies[name], ok=to)
                for name, to in zip(bodies, names[1:], strict=True)
            ),
            beeline("beeline"),
        )

        printed = [shlex.split(line, comments=True) for line in self.dry_run().splitlines()[1:]]
        self.run_plan()

        # Only a run has an id.
        given = [
            [re.sub(r"c-1-\w+", "${wf:id()}", word) for word in (name, *self.calls(name)[0])]
            for name in names
        ]
        self.assertEqual([words for words in printed if words], given)
        self.assertIn("where=a = 'b c'; $(date)", self.calls("beeline")[0])

    def test_a_dry_run_shows_every_way_that_is_still_open(self):
        self.workflow("inner", note("inner"), folder="child")
        self.build_workflow(
            "any",
            decision("any", "end", call=f"fs:exists('{DATA}/x')"),
            sub_workflow("call", "child", error="report"),
            note("report", "${wf:errorMessage('call')}", ok="fail"),
        )

        self.assertEqual(
            re.findall(r"#(?!   with ).*", self.dry_run()),
            [
                "# any (decision)",
                f"#   to call if ${{fs:exists('{DATA}/x')}}",
                "#   to end otherwise",
                "# call (sub-workflow)",
                "# call/inner (shell)",
                "# report (shell, after an error)",
            ],
        )

    def test_a_missing_client_fails_its_step(self):
        self.build_workflow(
            "query",
            beeline(error="report"),
            note("report", "${wf:errorMessage('query')}"),
            settings='[programs]\nbeeline = "no-such-client"',
        )
        self.run_plan()

        self.assertEqual(
            self.lines("trace"),
            ["report could not start `no-such-client`: it is not installed, or not on PATH"],
        )

    def test_a_script_with_windows_line_ends_fails_with_that_cause(self):
        self.write("p/job.sh", "#!/bin/sh\r\ntrue\r\n")
        body = """<shell xmlns="uri:oozie:shell-action:1.0">
          <exec>job.sh</exec><file>job.sh</file></shell>"""
        self.build_workflow(
            "a", action("a", body, error="report"), note("report", "${wf:errorMessage('a')}")
        )
        self.run_plan()

        self.assertRegex(self.lines("trace")[0], "`job.sh`: its `#!` line .* Windows line ends")

    def test_a_secret_reaches_the_client_and_nothing_that_is_kept(self):
        self.recorder("beeline", 'cp pwc-password "$PWC_START_DIR"; exit 1')
        self.workflow("query", beeline(password="<password>${password}</password>"), folder="child")
        self.build_workflow("call", sub_workflow("call", "child", {"password": "in the source"}))

        variable = re.search(r"PWC_\w+", self.failure())[0]

        self.environment[variable] = "hunter2"
        self.failure()
        self.assertEqual(self.lines("pwc-password"), ["hunter2"])
        kept = [path for path in (self.folder / ".pwc").rglob("*") if path.is_file()]
        self.assertEqual([path for path in kept if b"hunter2" in path.read_bytes()], [])

    def test_mail_has_its_recipients_as_arguments_and_its_attachments(self):
        self.recorder("sendmail")
        self.write("data/結果.csv", "a,b\n")
        body = f"""<email xmlns="uri:oozie:email-action:0.2">
          <to>a@example.com, b@example.com</to><cc>c@example.com</cc><bcc>d@example.com</bcc>
          <subject>Done&#10;Bcc: e@example.com</subject><body>{"long " * 300}${{wf:id()}}</body>
          <content_type>text/html</content_type><attachment>{DATA}/結果.csv</attachment></email>"""
        self.build_workflow("mail", action("mail", body))
        self.run_plan()

        self.assertEqual(
            self.calls("sendmail"), [["-i", "--", *(f"{x}@example.com" for x in "abcd")]]
        )
        sent = (self.folder / "sendmail.input").read_bytes()
        message = email.message_from_bytes(sent, policy=email.policy.default)
        self.assertEqual((message["Cc"], message["Bcc"]), ("c@example.com", None))
        self.assertRegex(message.get_body(["html"]).get_content(), r"long c-1-\w+$")
        self.assertEqual(
            [(part.get_filename(), part.get_content()) for part in message.iter_attachments()],
            [("結果.csv", b"a,b\n")],
        )


class Launcher(WorkflowCase):
    def build_remote(self, settings=""):
        source = coordinator("c", config={"day": "${coord:nominalTime()}"})
        self.write("p/coordinator.xml", source.replace("workflow.xml", "hdfs://nn/apps/far"))
        self.build(settings=settings)

    def test_a_projects_launcher_gets_the_app_path_and_the_properties(self):
        self.program("launch", 'echo "$1 $2" | cat - "$3" > "$PWC_START_DIR/trace"')
        self.build_remote('[workflows]\nlauncher = ["launch", "--wait"]')
        self.run_plan()

        self.assertEqual(self.lines("trace")[0], "--wait hdfs://nn/apps/far")
        self.assertIn(
            f"day={DATE}T00:00Z", [line.replace("\\", "") for line in self.lines("trace")]
        )

    def test_the_default_submits_to_oozie_and_kills_the_job_when_it_is_stopped(self):
        self.recorder(
            "oozie",
            """
            case $2 in
              -config) echo 'job: 0007-W' ;;
              -info) echo "Status        : $(cat "$PWC_START_DIR/status")" ;;
            esac
            """,
        )
        self.build_remote()
        self.write("status", "RUNNING")

        process = self.start()
        wait_until(lambda: ["job", "-info", "0007-W"] in self.calls("oozie"))
        process.terminate()
        self.finish(process)
        self.assertIn(["job", "-kill", "0007-W"], self.calls("oozie"))

        self.write("status", "KILLED")
        self.failure()
        self.write("status", "SUCCEEDED")
        self.run_plan()
