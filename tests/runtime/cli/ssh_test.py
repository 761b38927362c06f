"""The `ssh` action, with a client that runs its command on this host, as a server would."""

import os
import re
import signal
from pathlib import Path
from xml.sax.saxutils import escape

from harness import is_alive, wait_until
from workflows import WorkflowCase, action, note, shell

# The command has a session, a home and an environment of its own, so it outlives the client.
CLIENT = """#!/usr/bin/env python3
import os, subprocess, sys

login, line = sys.argv[sys.argv.index("--") + 1 :]
start = os.environ["PWC_START_DIR"]
with open(f"{start}/ssh.words", "w") as words:
    print(login, line, sep="\\n", file=words)

home = f"{start}/remote"
remote = subprocess.run(
    ["sh", "-c", line],
    cwd=home,
    env={"PATH": os.environ["PATH"], "HOME": home},
    input=sys.stdin.buffer.read(),
    capture_output=True,
    start_new_session=True,
)
sys.stdout.buffer.write(remote.stdout)
sys.stderr.buffer.write(remote.stderr)
sys.exit(remote.returncode)
"""

# It lingers until it is ended, and then takes its time. No two copies can hold the lock.
LINGER = """
    exec 8> held
    flock -n 8 || touch twice
    test -e go && exit
    trap 'sleep 0.5; exit 1' TERM
    sleep 300 & echo $! >> sleepers
    wait
"""


def ssh(name, command, body="", host="etl@edge", **transitions):
    return action(
        name,
        f"""<ssh xmlns="uri:oozie:ssh-action:0.2"><host>{host}</host>
          <command>{escape(command)}</command>{body}</ssh>""",
        **transitions,
    )


def elements(name, *texts):
    return "".join(f"<{name}>{escape(text)}</{name}>" for text in texts)


class SshCase(WorkflowCase):
    def setUp(self):
        super().setUp()
        self.write("bin/ssh", CLIENT).chmod(0o755)
        self.write("remote/a.csv")
        self.program("show", "for word; do printf '%s\\0' \"$word\"; done > shown")

    def shown(self):
        return (self.folder / "remote/shown").read_text().split("\0")[:-1]


class Arguments(SshCase):
    def test_an_arg_stays_whole_and_is_read_by_the_remote_shell(self):
        cases = {
            "two words": "two words",
            '"in quotes"': "in quotes",
            "'$HOME'": "$HOME",
            "$HOME/x": f"{self.folder}/remote/x",
            "*.csv": "a.csv",
            "$(echo inner)": "inner",
            "a > 1; b | (c) # d\\e": "a > 1; b | (c) # d\\e",
            "it's\ntext": "it's\ntext",
            "${coordinated}": "2015",
        }
        body = elements("arg", *cases, "")
        self.build_workflow("a", ssh("a", "show", body), options="-D coordinated=2015")
        self.run_plan()

        self.assertEqual(self.shown(), list(cases.values()))

    def test_args_are_split_at_every_blank(self):
        self.build_workflow("a", ssh("a", "show", elements("args", '"a  b" c', "*.csv d;e")))
        self.run_plan()

        self.assertEqual(self.shown(), ["a", "b", "c", "a.csv", "d;e"])

    def test_what_a_step_has_found_is_never_read_as_code(self):
        found = 'it\'s "$(touch ran)" `touch ran`; touch ran'
        value = "${wf:actionData('find')['value']}"
        self.write("captured", f"value={found}")

        arguments = [value, f'"<{value}>"', f"'<{value}>'", "${wf:actionData('find')['none']}"]
        self.build_workflow(
            "find",
            shell("find", "cat captured", after="<capture-output/>", ok="a"),
            ssh("a", f"show {value}", elements("arg", *arguments)),
        )
        self.run_plan()

        self.assertEqual(self.shown(), [*found.split(), found, f"<{found}>", f"<{found}>"])
        self.assertFalse(self.exists("remote/ran"))

    def test_a_secret_is_not_among_the_clients_words(self):
        self.build_workflow("a", ssh("a", "show", elements("arg", "--password", "written")))
        variable = re.search(r"PWC_\w+", self.failure())[0]

        self.environment[variable] = "hunter2 'x'"
        self.run_plan()

        self.assertEqual(self.shown(), ["--password", "hunter2 'x'"])
        self.assertNotIn("hunter2", "".join(self.lines("ssh.words")))

    def test_a_host_without_a_user_gets_the_jobs(self):
        self.build_workflow("a", ssh("a", "true", host="edge"), options="-D user.name=etl")
        self.run_plan()

        self.assertEqual(self.lines("ssh.words")[0], "etl@edge")


class Endings(SshCase):
    def test_output_is_captured_and_a_failure_has_oozies_code(self):
        facts = ["actionData('good')['n']", "errorCode('bad')", "errorMessage('bad')"]
        facts += ["actionExternalStatus('good')", "actionExternalStatus('bad')"]
        self.build_workflow(
            "good",
            ssh("good", "echo n=7; echo n=8 >&2", "<capture-output/>", ok="bad"),
            ssh("bad", "exit 3", error="say"),
            note("say", *(f"${{wf:{fact}}}" for fact in facts)),
        )
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["say 7 E1111 Exit code:3 OK ERROR"])
        self.assertEqual([path.name for path in (self.folder / "remote").iterdir()], ["a.csv"])

    def test_what_the_command_leaves_in_the_background_holds_nothing_back(self):
        self.program("serve", "(until test -e go; do sleep 0.05; done) & echo $! >> servers")
        self.addCleanup(lambda: wait_until(lambda: not any(map(is_alive, servers))))
        self.addCleanup(self.write, "remote/go")
        servers = []

        self.build_workflow("a", ssh("a", "serve"))
        self.run_plan()

        # On another host the server would have no keeper, by which a rerun could end it.
        status = Path(f"/proc/{self.lines('remote/servers')[0]}/status").read_text()
        keeper = int(re.search(r"PPid:\s+(\d+)", status)[1])
        self.assertIn("keeper", Path(f"/proc/{keeper}/comm").read_text())
        os.kill(keeper, signal.SIGKILL)
        wait_until(lambda: not is_alive(keeper))

        self.call("pwc-run rerun c@1")
        self.run_plan()

        servers += self.lines("remote/servers")
        self.assertEqual([is_alive(server) for server in servers], [True, True])

    def test_a_client_that_passes_on_no_input_fails_the_step(self):
        settings = """[programs]\nssh = ["sh", "-c", 'exec ssh "$@" < /dev/null', "ssh"]"""
        self.build_workflow("a", ssh("a", "true"), settings=settings)

        self.assertIn("status 126", self.failure())

    def assert_one_copy_after(self, cut_off):
        self.program("linger", LINGER)
        self.build_workflow("a", ssh("a", "linger"))

        process = self.start()
        wait_until(lambda: self.lines("remote/sleepers"))
        cut_off(process)
        self.finish(process)

        self.write("remote/go")
        self.run_plan()
        self.assertFalse(is_alive(self.lines("remote/sleepers")[0]))
        self.assertFalse(self.exists("remote/twice"))

    def test_no_second_copy_runs_after_a_stop(self):
        self.assert_one_copy_after(lambda process: process.terminate())

    def test_no_second_copy_runs_after_a_kill(self):
        self.assert_one_copy_after(lambda process: process.kill())

    def test_a_time_limit_ends_the_remote_command(self):
        self.program("linger", LINGER)
        self.build_workflow("a", ssh("a", "linger"), settings='[time_limits]\n"c@*" = "2s"')

        self.assertIn("time limit", self.failure())
        wait_until(lambda: not any(map(is_alive, self.lines("remote/sleepers"))))
