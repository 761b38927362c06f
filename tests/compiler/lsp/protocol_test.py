"""The life of a server, and all that a client can get wrong."""

import json
import random

from client import Refused, framed
from editing import CAPABLE, PROJECT, EditingTest, job, position_at

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, INTERNAL_ERROR = -32002, -32603

FEATURES = "declaration definition references hover completion codeAction prepareRename rename"

DEEP = b"[" * 100_000 + b"]" * 100_000

BAD_BYTES = [
    (b"Content-Type: text\r\n\r\n{}", PARSE_ERROR),
    (b"Content-Length: many\r\n\r\n{}", PARSE_ERROR),
    (b"Content-Length: -2\r\n\r\n{}", PARSE_ERROR),
    (b"Content-Length: 99999999999999999999999\r\n\r\n{}", PARSE_ERROR),
    (b"Content-Length: 99999999999\r\n\r\n{}", PARSE_ERROR),
    (b"Content-Length: 5000\r\n\r\n{}", PARSE_ERROR),
    (b'Content-Length: 3\r\n\r\n{"id": 1}', PARSE_ERROR),
    (b"\x00\xff" * 5000 + b"\r\n\r\n", PARSE_ERROR),
    (framed(b""), PARSE_ERROR),
    (framed(b'{"id": 1, "method": '), PARSE_ERROR),
    (framed(b"[" * 100_000), PARSE_ERROR),
    (framed(DEEP), INVALID_REQUEST),
    (framed(b"null"), INVALID_REQUEST),
    (framed(b'{"id": %s, "method": "shutdown"}' % DEEP), INVALID_REQUEST),
    (framed(b'{"id": "a", "method": 7}'), INVALID_REQUEST),
    (framed(b'{"id": "a", "method": "initialize"}'), INVALID_REQUEST),
    (framed(b'{"id": "a", "method": "$/\xff"}'), NO_METHOD),
    (framed(b'{"id": "a", "method": "textDocument/hover", "params": %s}' % DEEP), INVALID_PARAMS),
]


class Protocol(EditingTest):
    def code_of(self, method, params=None):
        with self.assertRaises(Refused) as refusal:
            self.client.request(method, params)
        return refusal.exception.code

    def test_requests_have_their_time(self):
        self.write(PROJECT)
        self.launch()

        self.client.open(self.uri("early.pbc"), "(")
        self.assertEqual(self.code_of("shutdown"), NOT_INITIALIZED)

        capabilities = self.client.initialize(self.root)["capabilities"]
        self.assertIs(capabilities["renameProvider"], True)
        self.assertEqual(self.edit("sales.pbc", PROJECT["sales.pbc"]), [])
        self.assertEqual(self.findings(), {})

        self.assertIsNone(self.client.request("shutdown"))
        self.assertEqual(self.code_of("shutdown"), INVALID_REQUEST)
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 0)

    def test_an_end_without_shutdown_is_a_failure(self):
        self.launch()
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 1)

        self.start({"a.pbc": "loop { }"})
        self.client.write(b"Content-Length: 10\r\n\r\n{")
        self.assertEqual(self.client.end(), 1)

    def test_each_bad_message_gets_its_error_and_the_next_is_understood(self):
        self.start({})

        for data, code in BAD_BYTES:
            with self.subTest(data[:50]):
                self.client.write(data)
                self.assertEqual(self.code_of("unknown"), NO_METHOD)
                self.assertEqual(self.client.received[-2]["error"]["code"], code)

    def test_a_header_may_come_in_any_case_order_and_pieces(self):
        self.start({})
        body = json.dumps(
            {"id": "é", "method": "Content-Length: 1\r\n"}, ensure_ascii=False
        ).encode()

        for byte in b"content-length:%d\r\nContent-Type: a\r\n\r\n%s" % (len(body), body):
            self.client.write(bytes([byte]))
        with self.assertRaisesRegex(Refused, "no method"):
            self.client.result_of("é")

    def test_a_buffer_that_is_not_unicode_stays_in_step(self):
        self.start({})
        text = job("a", "require ['\ud800\\ud800😀']")

        self.assertEqual(self.edit("a.pbc", text), ["unresolved-product"])
        self.assertIn("\ufffd\\ud800😀", self.client.findings[self.uri("a.pbc")][0]["message"])

    def test_what_a_source_prints_is_a_finding(self):
        self.start({})

        self.assertEqual(self.edit("a.pbc", "puts 'Content-Length: 1'\n"), ["printed"])

    def test_places_that_do_not_exist_have_empty_answers(self):
        self.start()
        far = {"line": 2**31 - 1, "character": 2**40}

        for uri in (
            self.uri("sales.pbc"),
            self.uri("gone.xml"),
            "git:/a.pbc",
            "file:///",
            "file:%00",
        ):
            place = {"textDocument": {"uri": uri}, "position": far}
            self.assertFalse(self.client.request("textDocument/definition", place), uri)

        place["position"] = {"line": -1, "character": 0}
        self.assertEqual(self.code_of("textDocument/hover", place), INVALID_PARAMS)

    def test_a_stream_of_mistakes_leaves_it_working(self):
        self.start(capabilities=CAPABLE)
        chance = random.Random(19)
        names = [name for name in PROJECT if not name.startswith("collect/")]
        scraps = [
            "${",
            "#{",
            '"',
            "'",
            "<",
            "</",
            "<!--",
            "<<A\n",
            "%w[",
            "\\",
            "\0",
            "😀",
            "\r",
            "}",
        ]

        def spoilt(value):
            if isinstance(value, dict) and value and chance.random() < 0.8:
                key = chance.choice(sorted(value))
                return {**value, key: spoilt(value[key])}
            return chance.choice([None, -1, 1e99, "", "file:", [], [[]], {}, True])

        for _ in range(60):
            name = chance.choice(names)
            cut = chance.randrange(len(PROJECT[name]))
            typed = PROJECT[name][:cut] + chance.choice(scraps) * chance.randrange(2)
            self.send(name, typed + chance.choice(["", PROJECT[name][cut:]]))

            here = position_at(typed, len(typed))
            params = {
                "textDocument": {"uri": self.uri(name)},
                "position": here,
                "range": {"start": here, "end": here},
                "newName": "x",
            }
            for feature in FEATURES.split():
                self.client.send_request(f"textDocument/{feature}", params)
            self.client.send_request(
                f"textDocument/{chance.choice(FEATURES.split())}", spoilt(params)
            )

            change = {**params, "contentChanges": [{"range": params["range"], "text": "x"}]}
            self.client.notify("textDocument/didChange", spoilt(change))
            self.client.write(chance.choice([it for it, _ in BAD_BYTES if len(it) < 1000]))
            self.send(name, PROJECT[name])

        self.edit("sales.pbc", "")
        self.assertEqual(self.findings(), {"report.pbc": ["unresolved-product"]})

        answers = [it for it in self.client.received if isinstance(it.get("id"), int)]
        self.assertEqual([it["id"] for it in answers], list(range(1, 2 + 60 * 9)))
        self.assertEqual(
            [it for it in answers if it.get("error", {}).get("code") == INTERNAL_ERROR], []
        )
