"""A client of `pwc lsp`, for the tests and the benchmark. It speaks bare JSON-RPC."""

import json
import queue
import re
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

Json = Any

# Only a server that hangs takes this long.
PATIENCE = 120


class Refused(Exception):
    """The server has answered with an error."""

    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]


def framed(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Client:
    """As a context manager, this ends the server."""

    def __init__(self, pwc: Path) -> None:
        self.process = subprocess.Popen([pwc, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

        # These are the messages taken so far, and the findings that they leave, by URI.
        self.received: list[Json] = []
        self.findings: dict[str, list[Json]] = {}

        self.versions: dict[str, int] = {}
        self._last_id = 0
        self._inbox: queue.Queue[Json] = queue.Queue()
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as output:
            while header := output.readline() + output.readline():
                length = re.fullmatch(rb"Content-Length: (\d+)\r\n\r\n", header)
                self._inbox.put(json.loads(output.read(int(length[1]))) if length else header)
        self._inbox.put(b"the end of the output")

    def end(self) -> int:
        """Closes the server's input, and gives its exit status."""
        assert self.process.stdin
        try:
            self.process.stdin.close()
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self._reader.join()

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Json], bool]) -> Json:
        while True:
            message = self._inbox.get(timeout=PATIENCE)
            assert isinstance(message, dict), f"no message, but {message!r}"

            self.received.append(message)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.findings[message["params"]["uri"]] = message["params"]["diagnostics"]
            if is_wanted(message):
                return message

    def notify(self, method: str, params: Json = None, **more: Json) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.write(framed(json.dumps(message).encode()))

    def send_request(self, method: str, params: Json = None) -> int:
        self._last_id += 1
        self.notify(method, params, id=self._last_id)
        return self._last_id

    def result_of(self, number: int | str) -> Json:
        answer = self.wait_for(lambda it: it.get("id") == number and "method" not in it)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["result"]

    def request(self, method: str, params: Json = None) -> Json:
        return self.result_of(self.send_request(method, params))

    def initialize(self, root: Path | None, capabilities: Json = None, **more: Json) -> Json:
        params = {"rootUri": root and root.as_uri(), "capabilities": capabilities or {}, **more}
        result = self.request("initialize", {"processId": None, **params})
        self.notify("initialized", {})
        return result

    def open(self, uri: str, text: str, language: str = "") -> None:
        self.versions[uri] = 1
        document = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, uri: str, *changes: str | Json) -> None:
        """A string is the whole new text."""
        self.versions[uri] += 1
        params = {
            "textDocument": {"uri": uri, "version": self.versions[uri]},
            "contentChanges": [{"text": it} if isinstance(it, str) else it for it in changes],
        }
        self.notify("textDocument/didChange", params)

    def wait_for_findings(self, uri: str) -> list[Json]:
        """Waits for the last version of an edited document. Other files' findings come before."""

        def is_wanted(message: Json) -> bool:
            params = message.get("params", {})
            return bool(params.get("uri") == uri and params.get("version") == self.versions[uri])

        self.wait_for(is_wanted)
        return self.findings[uri]
