"""PBC's hooks, with a recording sendmail, and curl against a listener on loopback."""

import email
import email.policy
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from harness import DATE, ProjectCase


class Listener(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append((self.path, self.headers["Content-Type"], body))
        self.send_response({"/gone": 404, "/moved": 308, "/login": 302}.get(self.path, 200))
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


class Hooks(ProjectCase):
    def setUp(self):
        super().setUp()
        self.recorder("sendmail")

        server = HTTPServer(("127.0.0.1", 0), Listener)
        self.posts = server.posts = []
        self.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)

    def test_retrial_counts_attempts_and_takes_a_fraction_of_a_second(self):
        self.build("""
            sh { name 'mends'; retrial count: 3, interval: 0.25; commands 'test $PWC_ATTEMPT = 3' }
            sh { name 'fails'; retrial count: 2, interval: 0; commands 'echo try; false' }
        """)

        self.assertIn("is tried again in 0.2s", self.run_plan(status=1))
        self.assertEqual(self.states(), {"mends": "succeeded", "fails": "failed"})
        self.assertEqual(self.call(f"pwc-run logs sh_fails_{DATE}").stdout, "try\ntry\n")
        self.assertEqual(self.call(f"pwc-run logs sh_fails_{DATE} --attempt 2").stdout, "try\n")

    def test_a_failure_holds_back_only_what_depends_on_it(self):
        self.build("""
            sh { name 'skips'; skip_on_fail; produce ['s']; commands 'false' }
            sh { name 'discards'; discard_on_fail; produce ['d']; commands 'false' }
            sh { name 'free'; require ['s']; commands 'true' }
            sh { name 'held'; require ['d']; commands 'true' }
        """)
        self.run_plan(status=1)

        self.assertEqual(
            self.states(),
            {"skips": "succeeded", "discards": "discarded", "free": "succeeded", "held": "waiting"},
        )

    def test_mail_tells_of_the_failure(self):
        self.environment["PWC_MAIL_FROM"] = "pwc@example.com"
        self.build("""
            sh {
              name '集計'
              mail_notification to: ['a@example.com', 'b@example.com'], on: 'failed'
              commands 'echo no such table; exit 3'
            }
        """)
        self.run_plan(status=1)

        self.assertEqual(self.calls("sendmail"), [["-i", "--", "a@example.com", "b@example.com"]])
        sent = (self.folder / "sendmail.input").read_bytes()
        message = email.message_from_bytes(sent, policy=email.policy.default)
        self.assertEqual(message["From"], "pwc@example.com")
        self.assertEqual(message["Subject"], f"sh_集計_{DATE} failed")
        self.assertIn("\nno such table\n\nIt exited with status 3.", message.get_content())

    def test_on_is_a_name_in_any_case_or_an_exit_code(self):
        self.build("""
            { upper: 'FAILED', mixed: 'Succeeded', zero: 0, one: 1, both: [0, 'failed'],
              list: [1] }.each do |label, on|
              %w[true false].each do |command|
                sh {
                  name "#{label}_#{command}"
                  mail_notification to: "#{label}.#{command}", on: on
                  commands command
                }
              end
            end
        """)
        self.run_plan(status=1)

        self.assertEqual(
            sorted(call[-1] for call in self.calls("sendmail")),
            "both.false both.true list.false mixed.true one.false upper.false zero.true".split(),
        )

    def test_http_and_slack_get_json(self):
        self.environment["PWC_SLACK_URL_NIGHT_OPS"] = f"{self.url}/slack"
        self.build(f"""
            sh {{
              name 'a"b'
              http_notification callback_url: '{self.url}/hook', on: 'failed'
              slack_notification api_key: 'night-ops', channel: '#ops', username: 'pwc', on: 1
              retrial count: 2, interval: 0
              commands 'false'
            }}
        """)
        self.run_plan(status=1)

        *hooks, slack = sorted(self.posts, key=lambda post: post[0])
        body = {"job_id": f'sh_a"b_{DATE}', "state": "FAILED"}
        self.assertEqual(hooks, [("/hook", "application/json", body)] * 2)
        self.assertEqual((slack[0], slack[2]["channel"]), ("/slack", "#ops"))
        self.assertIn(f'sh_a"b_{DATE} FAILED', slack[2]["text"])

    def test_a_redirect_is_no_delivery(self):
        self.environment["PWC_SLACK_URL_OPS"] = f"{self.url}/login"
        self.build(f"""
            sh {{
              name 'a'
              http_notification callback_url: '{self.url}/moved', on: 'succeeded'
              slack_notification api_key: 'ops', channel: '#ops', username: 'pwc', on: 0
              commands 'true'
            }}
        """)

        messages = self.run_plan()

        self.assertRegex(messages, "could not send the HTTP notification .*redirect 308")
        self.assertRegex(messages, "could not send the Slack message .*redirect 302")

    def test_a_failed_notification_changes_no_result(self):
        self.program("sendmail", "echo queue is full >&2; exit 75")
        self.build(f"""
            sh {{
              name 'a'
              mail_notification to: 'a@example.com', on: 'succeeded'
              http_notification callback_url: '{self.url}/gone', on: 'succeeded'
              slack_notification api_key: 'unset', channel: '#ops', username: 'pwc', on: 0
              commands 'true'
            }}
        """)

        messages = self.run_plan()

        self.assertEqual(self.states(), {"a": "succeeded"})
        self.assertIn("`sendmail` exited with status 75: queue is full", messages)
        self.assertRegex(messages, "could not send the HTTP notification .*404")
        self.assertIn("PWC_SLACK_URL_UNSET is not set", messages)
