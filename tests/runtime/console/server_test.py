"""The console as a server: its life, its errors, and its bounds against slow or many clients."""

import http.client
import shutil
import signal
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from console_harness import DATE, OPERATOR, ConsoleCase, wait_until
from harness import PATIENCE_SECONDS
from mariadb import MariaDB

JOB = "sh { name 'a'; commands 'true' }"
RUN = f"sh_a_{DATE}"
RERUN = f"/api/v1/runs/{RUN}/rerun"
HEAD = f"Host: localhost\r\nAuthorization: Bearer {OPERATOR}\r\n"


def code_of(answer):
    return answer.status, answer.json["error"]["code"]


def states_in(console):
    return [run["state"] for run in console.get("/runs")["runs"]]


class ServerCase(ConsoleCase):
    def open_socket(self, console, text=""):
        client = socket.create_connection((console.host, console.port), PATIENCE_SECONDS)
        self.addCleanup(client.close)
        client.sendall(text.encode())
        return client

    def hold_store(self):
        """Until it is closed, the result keeps every change waiting."""
        database = self.enterContext(closing(sqlite3.connect(self.store)))
        database.execute("BEGIN IMMEDIATE")
        return database

    def begin_rerun(self, console):
        """The console has taken the request by the time that this returns."""
        lines = f"POST {RERUN} HTTP/1.1\r\n{HEAD}Expect: 100-continue\r\nContent-Length: 2\r\n\r\n"
        client = self.open_socket(console, lines)

        self.assertIn(b" 100 ", client.recv(1000))
        client.sendall(b"{}")
        return client


class Life(ServerCase):
    def test_it_ends_on_a_signal_and_comes_back_on_the_same_port(self):
        console = self.start_console()

        for number in (signal.SIGTERM, signal.SIGINT):
            self.open_socket(console, "GET / HT")
            console.get("/session")
            console.process.send_signal(number)

            self.assertEqual(self.finish(console.process), 0)
            console = self.start_console(listen=f"localhost:{console.port}")

    def test_an_address_that_it_cannot_have_is_an_error(self):
        taken = f"127.0.0.1:{self.start_console().port}"
        self.assertIn("in use", self.call(f"pwc-console --listen {taken}", 2).stderr)

        for word in ("8470", ":8470", "127.0.0.1", "127.0.0.1:65536", "name.example:1", "::1:1"):
            self.assertIn("--listen:", self.call(f"pwc-console --listen {word}", 2).stderr)

    def test_a_missing_or_damaged_store_is_an_error_until_it_is_mended(self):
        console = self.start_console()

        self.assertEqual(code_of(console.request("GET", "/runs")), (503, "no_store"))
        self.assertEqual(code_of(console.send("POST", RERUN)), (503, "no_store"))
        self.assertEqual(console.send("GET", "/healthz", token=None).body, b"ok\n")
        self.assertIsNone(console.get("/session")["zone"])
        self.assertFalse(self.exists(".pwc"))

        self.write(".pwc/state.db", "This is no database. " * 100)
        self.assertEqual(code_of(console.request("GET", "/runs")), (503, "store_error"))

        self.store.unlink()
        self.build(JOB)
        self.run_plan()
        self.assertEqual(states_in(console), ["succeeded"])

    def test_it_shows_the_plan_of_a_store_that_takes_the_place_of_another(self):
        console = self.start_console()

        for zone in ("Asia/Tokyo", "Europe/Paris", "Asia/Tokyo"):
            self.build(JOB, f'zone = "{zone}"')
            self.run_plan()
            self.assertEqual(console.get("/session")["zone"], zone)
            shutil.rmtree(self.store.parent)

    def test_it_finds_its_store_as_the_runtime_does(self):
        self.build(JOB)
        self.run_plan("--store other.db")
        console = self.start_console("--store other.db")

        self.assertEqual(console.get("/session")["store"], "other.db")
        self.assertEqual(
            console.send("GET", "/metrics").body.decode(),
            self.call("pwc-run metrics --store other.db").stdout,
        )

    def test_it_outlives_its_database_server(self):
        server = MariaDB()
        self.addCleanup(server.close)
        self.build(JOB)
        self.run_plan(f"--store {server.address}")

        self.environment["PWC_MYSQL_PASSWORD"] = "the-password"
        server.sql("ALTER USER pwc@'%' IDENTIFIED BY 'the-password'")
        console = self.start_console(f"--store {server.address}")
        self.assertEqual(console.get("/session")["store"], server.address)

        with ThreadPoolExecutor(8) as pool:
            pages = list(pool.map(lambda limit: console.get("/runs", limit=limit), range(1, 17)))
        self.assertEqual({page["runs"][0]["id"] for page in pages}, {RUN})

        server.crash()
        answer = console.request("GET", "/runs")
        self.assertEqual(code_of(answer), (503, "store_unavailable"))
        self.assertNotIn(b"the-password", answer.body)

        server.start()
        self.assertEqual(console.send("POST", RERUN).status, 200)
        self.assertEqual(states_in(console), ["waiting"])


class Requests(ServerCase):
    def setUp(self):
        super().setUp()
        self.console = self.start_console()

    def test_the_address_of_any_view_gets_the_page_and_never_a_file(self):
        page = self.console.send("GET", "/", token=None)
        self.assertEqual(page.headers.get_content_type(), "text/html")

        for target in ("/grid?state=failed", "/runs/a%2Fb.js", "/../tokens", "/%2e%2e/tokens"):
            self.assertEqual(self.console.send("GET", target, token=None).body, page.body)
        for target in ("/assets/../tokens", "/assets/", "/api", "/api/v2/runs", "/api/v1/runs/"):
            self.assertEqual(code_of(self.console.send("GET", target)), (404, "no_such_path"))

    def test_the_pages_files_are_compressed_and_tagged(self):
        def script(method="GET", **headers):
            headers = {name.replace("_", "-"): value for name, value in headers.items()}
            return self.console.send(method, "/assets/console.js", headers=headers)

        plain, packed = script(), script(Accept_Encoding="br, gzip;q=0.5")
        self.assertEqual(packed.body, plain.body)
        self.assertLess(int(packed.headers["Content-Length"]), len(plain.body) / 2)

        self.assertNotIn("Content-Encoding", script(Accept_Encoding="gzip;q=0").headers)
        self.assertEqual(script(If_None_Match=packed.headers["ETag"]).status, 304)
        self.assertEqual(script(If_None_Match='"other"').status, 200)
        self.assertEqual(script("HEAD").headers["Content-Length"], str(len(plain.body)))

    def test_a_wrong_method_is_told_the_right_one(self):
        for method, target, right in [("GET", RERUN, "POST"), ("DELETE", "/api/v1/runs", "GET")]:
            answer = self.console.send(method, target)
            self.assertEqual(code_of(answer), (405, "method_not_allowed"))
            self.assertEqual(answer.headers["Allow"], right)

    def test_a_malformed_query_is_refused(self):
        for query in (
            *("limit=0", "limit=1x", "limit=99999999999999999999", "limit=1&limit=2", "cursor=!"),
            *("dates=today", "dates=", "state=fine", "state=", "filter=", "filter=%zz", "late=1"),
        ):
            answer = self.console.send("GET", "/api/v1/runs?" + query)
            self.assertEqual(code_of(answer), (400, "bad_parameter"), query)

        self.assertEqual(code_of(self.console.send("GET", "/api/v1/runs/%")), (400, "bad_path"))

    def test_a_malformed_body_is_refused(self):
        deep, wide = b'{"date":' + b"[" * 100_000, {"date": [{}] * 100_000}

        for body in (b"{", b"[]", b"\xff", b'{"date": 1e999}', deep, wide):
            self.assertEqual(code_of(self.console.send("POST", RERUN, body)), (400, "bad_body"))

        for body in (b'{"dry_run": "true"}', b'{"date": 5}', b'{"dry_run":true,"dry_run":false}'):
            answer = self.console.send("POST", RERUN, body)
            self.assertEqual(code_of(answer), (400, "bad_parameter"))

    def test_any_text_gets_through_a_path(self):
        self.build(JOB)
        self.run_plan()

        for id in ("a/b", "../..", "100%", "%2F", "a b+c", "a?b#c", "日本語", "a\0b"):
            error = self.console.post("/runs/{id}/rerun", id=id, status=404)["error"]
            self.assertEqual((error["code"], error["run"]), ("no_such_run", id))


class Bounds(ServerCase):
    def assert_cut(self, client):
        with suppress(ConnectionError):
            while client.recv(1 << 20):
                pass

    def test_a_large_body_is_refused(self):
        console = self.start_console()
        self.assertEqual(
            code_of(console.send("POST", RERUN, b" " * 3_000_000))[1], "body_too_large"
        )

        chunked = console.exchange(
            "POST", RERUN, iter([b" " * 100_000] * 30), {"Authorization": f"Bearer {OPERATOR}"}
        )
        self.assertEqual(code_of(chunked), (413, "body_too_large"))

        announced = f"POST {RERUN} HTTP/1.1\r\n{HEAD}Content-Length: {10**12}\r\n\r\n"
        self.assertIn(b" 413 ", self.open_socket(console, announced).recv(1000))

    def test_a_large_or_garbled_head_is_refused(self):
        console = self.start_console()

        for text in (
            f"GET /{'a' * 100_000} HTTP/1.1\r\n{HEAD}\r\n",
            f"GET / HTTP/1.1\r\n{HEAD}Long: {'a' * 100_000}\r\n\r\n",
            "GET \r\n\r\n",
            "\1\2 \r\n\r\n",
        ):
            with suppress(ConnectionError):
                self.assertNotIn(b" 200 ", self.open_socket(console, text).recv(20))

        console.get("/session")

    def test_a_client_that_drips_or_is_silent_or_never_reads_is_cut_off(self):
        console = self.start_console("--client-timeout 1")
        never = threading.Event()

        def drip(beginning, drop):
            client = self.open_socket(console, beginning)
            with self.assertRaises(ConnectionError):
                for _ in range(PATIENCE_SECONDS * 10):
                    client.sendall(drop)
                    never.wait(0.1)

        silent = self.open_socket(console)
        download = f"GET /assets/console.js HTTP/1.1\r\n{HEAD}\r\n"
        cases = [
            ("GET / HTTP/1.1\r\nSlow: ", b"a"),
            (f"POST {RERUN} HTTP/1.1\r\n{HEAD}Content-Length: 100000\r\n\r\n", b" "),
            (download, download.encode() * 100),
        ]
        with ThreadPoolExecutor(len(cases)) as pool:
            list(pool.map(lambda case: drip(*case), cases))
        self.assert_cut(silent)

    def test_more_idle_clients_than_it_has_room_for_keep_nobody_out(self):
        console = self.start_console("--client-timeout 3600")
        idle = [self.open_socket(console, "GET / HT") for _ in range(700)]

        self.assertEqual(console.get("/session")["user"], "alice")
        self.assert_cut(idle[0])

    def test_downloads_that_nobody_reads_hold_up_neither_others_nor_the_end(self):
        self.build("sh { name 'a'; commands 'head -c 20000000 /dev/zero' }")
        self.run_plan()
        console = self.start_console("--client-timeout 3600")

        download = f"GET /api/v1/runs/{RUN}/log/download HTTP/1.1\r\n{HEAD}\r\n"
        for _ in range(6):
            self.assertIn(b" 200 ", self.open_socket(console, download).recv(20))

        self.assertFalse(self.has_open(console, self.store))
        console.get("/runs/{id}/log", id=RUN)
        self.assertEqual(console.stop(), 0)

    def test_changes_that_wait_hold_up_no_reader(self):
        self.build(JOB)
        self.run_plan()
        console = self.start_console()

        database = self.hold_store()
        changes = [self.begin_rerun(console) for _ in range(12)]
        self.assertEqual(states_in(console), ["succeeded"])

        database.close()
        for client in changes:
            self.assertRegex(client.recv(20), b"^HTTP/1.1 (200|409)")

    def test_a_change_that_is_at_work_is_answered_before_the_end(self):
        self.build(JOB)
        self.run_plan()
        console = self.start_console()

        database = self.hold_store()
        change = self.begin_rerun(console)
        wait_until(lambda: self.has_open(console, self.store))
        console.process.terminate()

        wait_until(lambda: not self.is_serving(console))
        database.close()
        self.assertIn(b" 200 ", change.recv(20))
        self.assertEqual(self.finish(console.process), 0)
        self.assertEqual(self.states(), {"a": "waiting"})

    def has_open(self, console, path):
        with suppress(FileNotFoundError):
            files = (self.folder / f"/proc/{console.process.pid}/fd").iterdir()
            return path in [file.readlink() for file in files]

    def is_serving(self, console):
        with suppress(ConnectionError, http.client.HTTPException):
            return console.send("GET", "/healthz").status == 200


class Polls(ServerCase):
    def test_a_poll_learns_of_changes_and_of_nothing_else(self):
        self.build(JOB)
        self.run_plan()
        console = self.start_console()

        def poll(last):
            return console.request("GET", "/runs", headers={"If-None-Match": last.headers["ETag"]})

        first = console.request("GET", "/runs")
        same = poll(first)
        self.assertEqual((same.status, same.body), (304, b""))
        self.assertRegex(same.headers["Age"], "^[0-9]+$")

        console.send("POST", RERUN)
        second = poll(first)
        self.assertEqual(second.json["runs"][0]["state"], "waiting")

        self.call(f"pwc-run mark failed {RUN}")
        wait_until(lambda: poll(second).status == 200)

        refused = {"If-None-Match": "anything"}
        console.get("/runs", headers=refused, token="wrong", status=401)
