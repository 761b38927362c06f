"""A real pwc-console on a scratch project. Its every answer is held to the OpenAPI description."""

import dataclasses
import functools
import gzip
import http.client
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from api_description import PREFIX, Description

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

from harness import BIN, DATE, PATIENCE_SECONDS, ProjectCase, coordinator, wait_until

__all__ = ["BIN", "DATE", "OPERATOR", "READER", "ConsoleCase", "coordinator", "wait_until"]

# These are the tokens of alice and of bob.
OPERATOR = "the-token-of-an-operator"
READER = "the-token-of-a-reader"


@dataclasses.dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @functools.cached_property
    def json(self):
        return json.loads(self.body)


def target_of(path, **values):
    """The values fill the path's `{NAME}` segments, and the others are its query."""
    path = re.sub("{(.*?)}", lambda name: quote(values.pop(name[1]), safe=""), path)
    query = {
        name: json.dumps(value) if isinstance(value, bool) else value
        for name, value in values.items()
        if value is not None
    }
    return PREFIX + path + ("?" + urlencode(query, doseq=True) if query else "")


class Console:
    # Every console is the same program.
    description = None

    def __init__(self, process, url, tls=None):
        self.process = process
        self.url = url
        self.host, self.port = urlsplit(url).hostname, urlsplit(url).port
        self.tls = tls

        if Console.description is None:
            Console.description = Description(self.exchange("GET", PREFIX + "/openapi.json").json)

    def connect(self, **options):
        kind = http.client.HTTPSConnection if self.tls else http.client.HTTPConnection
        options |= {"context": self.tls} if self.tls else {}
        return kind(self.host, self.port, timeout=PATIENCE_SECONDS, **options)

    def exchange(self, method, target, body=None, headers=None, **options):
        connection = self.connect(**options)
        try:
            connection.request(method, target, body, headers or {})
            response = connection.getresponse()
            content = response.read()
        finally:
            connection.close()

        is_compressed = response.headers["Content-Encoding"] == "gzip"
        content = gzip.decompress(content) if is_compressed else content
        return Answer(response.status, response.headers, content)

    def send(self, method, target, body=None, *, token=OPERATOR, headers=None, **options):
        """The target is sent as it is. A header whose value is None is left out."""
        # Otherwise a console that a test has kept busy could give an answer that it has kept.
        usual = {"Cache-Control": "no-cache", "Authorization": token and f"Bearer {token}"}
        if not isinstance(body, bytes | None):
            body = json.dumps(body).encode()
            usual["Content-Type"] = "application/json"

        headers = {name: it for name, it in (usual | (headers or {})).items() if it is not None}
        answer = self.exchange(method, target, body, headers, **options)

        if method != "HEAD":
            self.description.check(method, target, body, answer)
        return answer

    def request(self, method, path, body=None, /, *, status=None, token=OPERATOR, **values):
        """The path is as in the description. `headers` is the only other value that is no part of it."""
        headers = values.pop("headers", None)
        answer = self.send(method, target_of(path, **values), body, token=token, headers=headers)

        if status is not None and answer.status != status:
            raise AssertionError(
                f"{method} {path} gives {answer.status}, not {status}: {answer.body[:2000]}"
            )
        return answer

    def get(self, path, /, status=200, **values):
        return self.request("GET", path, status=status, **values).json

    def post(self, path, body=None, /, status=200, **values):
        return self.request("POST", path, body, status=status, **values).json

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)


class ConsoleCase(ProjectCase):
    def setUp(self):
        super().setUp()
        self.environment["XDG_STATE_HOME"] = str(self.folder / "state")
        self.write("tokens", f"{OPERATOR} operator alice\n{READER} read-only bob\n").chmod(0o600)

    def start_console(self, options="", listen="127.0.0.1:0", tokens="tokens", tls=None):
        """Its messages go to the file `messages`."""
        options += f" --token-file {tokens}" if tokens else ""
        process = self.start(
            f"pwc-console --listen {listen} {options}", stdout=subprocess.PIPE, text=True
        )
        self.addCleanup(process.stdout.close)

        url = process.stdout.readline().strip()
        self.assertRegex(url, "^https?://", self.lines("messages"))

        # A crash, or a sanitizer's finding, shows in the status.
        console = Console(process, url, tls)
        self.addCleanup(self.check_clean_end, console)
        return console

    def check_clean_end(self, console):
        self.assertEqual(console.stop(), 0, self.lines("messages"))
