"""Who may use the console: tokens, roles, sites, the proxy and TLS."""

import os
import pty
import re
import ssl
import stat

from console_harness import DATE, OPERATOR, READER, Console, ConsoleCase

SESSION = "/api/v1/session"
SECRET = "what-only-the-proxy-knows"


class AccessCase(ConsoleCase):
    def assert_refused(self, answer, status, code):
        self.assertEqual((answer.status, answer.json["error"]["code"]), (status, code))

    def refusal_to_start(self, options):
        return self.call(f"pwc-console {options}", status=2).stderr

    def who(self, console, token):
        answer = console.send("GET", SESSION, token=token)
        return (answer.json["user"], answer.json["role"]) if answer.status == 200 else answer.status


class Tokens(AccessCase):
    def test_a_request_needs_a_whole_token_in_its_header(self):
        console = self.start_console()

        for token in (None, "wrong", OPERATOR[:-1], OPERATOR + "x", f"{OPERATOR} operator alice"):
            answer = console.send("GET", SESSION, token=token)
            self.assert_refused(answer, 401, "not_signed_in")
            self.assertEqual(answer.headers["WWW-Authenticate"], "Bearer")

        for target, headers in [
            (f"{SESSION}?token={OPERATOR}", {}),
            (f"{SESSION}?access_token={OPERATOR}", {}),
            (SESSION, {"Cookie": f"token={OPERATOR}"}),
            (SESSION, {"Authorization": f"Basic {OPERATOR}"}),
            (SESSION, {"Authorization": "Bearer "}),
            (SESSION, {"X-Forwarded-User": "alice"}),
            ("/api/v1/nothing", {}),
            ("/metrics", {}),
        ]:
            answer = console.send("GET", target, token=None, headers=headers)
            self.assert_refused(answer, 401, "not_signed_in")

        lower_case = {"Authorization": f"bearer  {OPERATOR}"}
        self.assertEqual(console.send("GET", SESSION, headers=lower_case).status, 200)

        console.stop()
        self.assertNotIn(OPERATOR, console.process.stdout.read() + str(self.lines("messages")))

    def test_the_session_says_who_one_is(self):
        self.build("sh { name 'a'; commands 'true' }", 'zone = "Asia/Tokyo"')
        self.run_plan()
        console = self.start_console()

        session = console.get("/session")
        self.assertEqual(
            [session[it] for it in ("user", "role", "can_operate", "signed_in_by", "zone")],
            ["alice", "operator", True, "token", "Asia/Tokyo"],
        )
        self.assertFalse(console.get("/session", token=READER)["can_operate"])

    def test_a_file_is_read_as_people_save_it(self):
        text = "\ufeff# Ours\r\n\r\nfirst \r\n\tsecond\tread-only\r\nthird operator 山田 太郎"
        (self.folder / "tokens").write_bytes(text.encode())
        console = self.start_console()

        self.assertEqual(
            [self.who(console, token) for token in ("first", "second", "third", "#")],
            [("console", "operator"), ("console", "read-only"), ("山田 太郎", "operator"), 401],
        )

    def test_a_faulty_file_is_refused_with_the_place_and_without_the_token(self):
        for content, place in [
            (b"s3cret admin\n", "tokens:1:8: the role is"),
            ("s3creté\n".encode(), "tokens:1:1: a token is of ASCII"),
            ("s3cret\n".encode("utf-16"), "tokens:1:1: this is not UTF-8"),
            (b"# s3cret\n\n", "tokens: the file has no token"),
        ]:
            (self.folder / "tokens").write_bytes(content)
            message = self.refusal_to_start("--listen 127.0.0.1:0 --token-file tokens")

            self.assertIn(place, message)
            self.assertNotIn("s3cret", message)

    def test_the_first_line_counts_whatever_follows_it(self):
        self.write("tokens", "s3cret\ns3cret2\n s3cret read-only\n")
        console = self.start_console()

        self.assertEqual(self.who(console, "s3cret"), ("console", "operator"))
        self.assertEqual(self.who(console, "s3cret2"), 401)

        messages = "\n".join(self.lines("messages"))
        self.assertRegex(messages, "tokens:2:8: the role is.*\n.*tokens:3:2: an earlier line")
        self.assertNotIn("s3cret", messages)

    def test_changes_to_the_file_count_at_once(self):
        console = self.start_console()

        self.write("tokens", f"{OPERATOR} read-only alice\nnew operator carol\n{READER} oprator\n")
        self.assertEqual(
            [self.who(console, token) for token in (OPERATOR, "new", READER)],
            [("alice", "read-only"), ("carol", "operator"), 401],
        )
        self.assertEqual(sum("tokens:3:" in line for line in self.lines("messages")), 1)

        (self.folder / "tokens").unlink()
        self.assert_refused(console.send("GET", SESSION, token="new"), 503, "no_tokens")

        self.write("tokens", "newer")
        self.assertEqual(self.who(console, "new"), 401)
        self.assertEqual(self.who(console, "newer"), ("console", "operator"))

    def test_without_a_file_it_makes_a_private_one_and_keeps_it(self):
        path = self.folder / "state/pwc/console-tokens"
        console = self.start_console(tokens=None)
        token = path.read_text().strip()

        self.assertRegex(token, "^[0-9a-f]{48}$")
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o600)
        self.assertEqual(self.who(console, None), 401)

        console.stop()
        self.assertEqual(console.process.stdout.read(), f"token file: {path}\n")
        self.assertNotIn(token, str(self.lines("messages")))
        self.assertEqual(self.who(self.start_console(tokens=None), token), ("console", "operator"))

        path.chmod(0o644)
        self.assertIn("not yours alone", self.refusal_to_start("--listen 127.0.0.1:0"))

    def test_a_named_file_is_made_if_it_is_not_there(self):
        console = self.start_console(tokens="new")
        self.assertEqual(self.who(console, self.lines("new")[0]), ("console", "operator"))

        self.assertIn("cannot make", self.refusal_to_start("--token-file no/folder"))
        self.assertIn("it is empty", self.refusal_to_start("--token-file ''"))

    def test_a_terminal_gets_a_link_that_signs_in_once(self):
        screen, terminal = pty.openpty()
        process = self.start(
            "pwc-console --listen 127.0.0.1:0 --token-file tokens", stdout=terminal
        )
        os.close(terminal)

        lines = self.enterContext(open(screen))
        shown = "".join(lines.readline() for _ in range(3))
        url, code = re.search(r"(http://\S+)/#code=(\w+)", shown).groups()
        console = Console(process, url)

        self.assertNotIn(OPERATOR, shown)
        self.assertEqual(self.who(console, code), 401)
        console.post("/sign-in", {"code": "0" * 48}, token=None, status=401)
        self.assertEqual(console.post("/sign-in", {"code": code}, token=None), {"token": OPERATOR})
        console.post("/sign-in", {"code": code}, token=None, status=401)

    def test_without_a_link_no_code_signs_in(self):
        console = self.start_console()

        for body in (None, {"code": ""}, {"code": OPERATOR}):
            console.post("/sign-in", body, token=None, status=401)

    def test_a_change_is_recorded_in_the_name_of_the_token(self):
        self.build("sh { name 'a'; commands 'true' }")
        self.run_plan()
        console = self.start_console()

        refusal = console.post("/runs/{id}/rerun", id=f"sh_a_{DATE}", token=READER, status=403)
        self.assertEqual(refusal["error"]["code"], "read_only")
        self.assertEqual(self.states(), {"a": "succeeded"})

        console.post("/runs/{id}/rerun", id=f"sh_a_{DATE}")
        self.assertIn("alice on 127.0.0.1", self.call("pwc-run history sh_a").stdout)


class Sites(AccessCase):
    def test_a_foreign_host_gets_nothing(self):
        console = self.start_console("--public-url https://pwc.example")

        for host in (
            f"other.example:{console.port}",
            "localhost.example",
            "127.0.0.1.example",
            "localhost@other.example",
            "localhost, other.example",
            "192.0.2.1",
            "",
        ):
            for target in (SESSION, "/", "/healthz"):
                answer = console.send("GET", target, headers={"Host": host})
                self.assert_refused(answer, 403, "foreign_host")

        for host in ("localhost:9", "LOCALHOST", "[::1]:9", "127.0.0.1", "pwc.example"):
            self.assertEqual(console.send("GET", SESSION, headers={"Host": host}).status, 200)

    def test_a_foreign_origin_gets_nothing(self):
        console = self.start_console("--public-url https://pwc.example:443/")

        for origin in (
            "http://other.example",
            "http://pwc.example",
            "http://127.0.0.1:9",
            f"https://127.0.0.1:{console.port}",
            "null",
            "",
        ):
            for method, target in [("GET", SESSION), ("POST", "/api/v1/sign-in"), ("OPTIONS", "/")]:
                answer = console.send(method, target, headers={"Origin": origin})
                self.assert_refused(answer, 403, "foreign_origin")
                self.assertNotIn("Access-Control-Allow-Origin", answer.headers)

        for origin in (console.url, "https://pwc.example"):
            self.assertEqual(console.send("GET", SESSION, headers={"Origin": origin}).status, 200)

    def test_every_answer_has_the_strict_headers(self):
        console = self.start_console()

        for target in ("/", "/assets/console.js", "/assets/none", SESSION, "/api/v1/runs"):
            headers = console.send("GET", target).headers
            policy = headers["Content-Security-Policy"]

            self.assertIn("default-src 'none'", policy)
            self.assertIn("frame-ancestors 'none'", policy)
            self.assertNotRegex(policy, r"unsafe|\*|http|data:")
            self.assertEqual(headers["X-Content-Type-Options"], "nosniff")
            self.assertNotIn("Set-Cookie", headers)

        self.assertEqual(console.send("GET", SESSION).headers["Cache-Control"], "no-store")


class Proxy(AccessCase):
    """The proxy is at 127.0.0.2, which is on loopback too."""

    def setUp(self):
        super().setUp()
        self.write("secret", SECRET + "\r\n")
        self.options = "--proxy 127.0.0.2 --proxy-secret-file secret --proxy-operator carol"
        self.console = self.start_console(self.options)

    def through(self, user, method="GET", target=SESSION, source="127.0.0.2", body=None, **more):
        headers = {"X-Forwarded-User": user, "X-Proxy-Secret": SECRET}
        headers |= {name.replace("_", "-"): value for name, value in more.items()}
        return self.console.send(
            method, target, body, token=None, headers=headers, source_address=(source, 0)
        )

    def test_its_users_are_read_only_unless_they_are_named(self):
        sessions = [self.through(user).json for user in ("carol", "dave")]

        self.assertEqual(
            [(it["user"], it["role"], it["signed_in_by"]) for it in sessions],
            [("carol", "operator", "proxy"), ("dave", "read-only", "proxy")],
        )
        self.assertEqual(self.through("dave", Authorization="Bearer its-own").status, 200)
        self.assertEqual(self.who(self.console, OPERATOR), ("alice", "operator"))

    def test_the_header_counts_only_from_its_address_and_with_its_secret(self):
        for answer in (
            self.through("carol", source="127.0.0.1"),
            self.through("carol", source="127.0.0.1", X_Forwarded_For="127.0.0.2"),
            self.through("carol", X_Proxy_Secret=None),
            self.through("carol", X_Proxy_Secret=SECRET[:-1]),
            self.through(""),
            self.through("c" * 300),
        ):
            self.assert_refused(answer, 401, "not_signed_in")

    def test_another_site_cannot_use_the_browsers_sign_in(self):
        self.build("sh { name 'a'; commands 'true' }")
        self.run_plan()

        def rerun(**more):
            return self.through("carol", "POST", f"/api/v1/runs/sh_a_{DATE}/rerun", **more)

        self.assert_refused(rerun(body={}, Origin="https://other.example"), 403, "foreign_origin")
        self.assert_refused(rerun(body={}, Sec_Fetch_Site="same-site"), 403, "cross_site")
        self.assert_refused(rerun(body=b"{}", Content_Type="text/plain"), 403, "cross_site")
        self.assert_refused(rerun(), 403, "cross_site")
        self.assertEqual(self.states(), {"a": "succeeded"})

        self.assertEqual(rerun(Origin=self.console.url, Sec_Fetch_Site="same-origin").status, 200)
        self.assertIn("carol", self.call("pwc-run history sh_a").stdout)

    def test_it_needs_a_long_secret_and_long_tokens(self):
        self.assertIn("--proxy-secret-file", self.refusal_to_start("--proxy 127.0.0.2"))

        self.write("short", "short\n")
        self.assertIn("short:1:1:", self.refusal_to_start(f"{self.options} --token-file short"))
        self.assertIn(
            "16 characters", self.refusal_to_start("--proxy 127.0.0.2 --proxy-secret-file short")
        )


class Tls(AccessCase):
    def make_certificate(self, name):
        self.call(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=pwc"
            f" -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.crt"
        )

    def test_it_serves_tls_and_nothing_else(self):
        self.make_certificate("own")
        trust = ssl.create_default_context(cafile=self.folder / "own.crt")
        console = self.start_console("--tls-cert own.crt --tls-key own.key", tls=trust)

        self.assertRegex(console.url, "^https://")
        self.assertEqual(console.get("/session", headers={"Origin": console.url})["user"], "alice")

        with self.assertRaises(OSError):
            Console(console.process, console.url).get("/session")

    def test_a_key_that_does_not_fit_is_refused(self):
        self.make_certificate("own")
        self.make_certificate("other")
        options = "--listen 127.0.0.1:0 --tls-cert own.crt"

        self.assertIn("belong together", self.refusal_to_start(f"{options} --tls-key other.key"))
        self.assertIn("none: cannot read", self.refusal_to_start(f"{options} --tls-key none"))
        self.assertIn("--tls-key", self.refusal_to_start(options))

    def test_it_leaves_loopback_only_with_tls_or_when_told(self):
        # With --routes, it checks its settings and never listens.
        options = "--routes --listen 0.0.0.0:0"

        self.assertIn("in the clear", self.refusal_to_start(options))
        self.call(f"pwc-console {options} --allow-plain-http")
