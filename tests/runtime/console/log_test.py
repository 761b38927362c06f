"""Logs are read, searched and downloaded in bounded parts, whatever they hold."""

import json
import random
import shutil
from pathlib import Path

from console_harness import DATE, READER, ConsoleCase, wait_until
from tails_test import OWN_LOGS
from workers import server, sh
from workflows import WorkflowCase, shell, sub_workflow

JOB = f"sh_a_{DATE}"
KIB = 1024


class LogCase(ConsoleCase, WorkflowCase):
    run_id = JOB

    def with_log(self, content):
        """Gives the log's file."""
        self.build(sh("a", command="true"))
        self.run_plan()
        self.console = self.start_console()

        file = Path(self.rows()[JOB]["log"])
        file.write_bytes(content)
        return file

    def read(self, status=200, **query):
        return self.console.get("/runs/{id}/log", status, id=self.run_id, token=READER, **query)

    def search(self, text, status=200, **query):
        return self.console.get("/runs/{id}/log/search", status, id=self.run_id, text=text, **query)

    def search_all(self, text, **query):
        page = self.search(text, **query)
        matches = page["matches"]
        while page["next"]:
            page = self.search(text, cursor=page["next"], **query)
            matches += page["matches"]
        return matches

    def download(self, status=200, **query):
        path = "/runs/{id}/log/download"
        return self.console.request("GET", path, id=self.run_id, status=status, **query)


class Reading(LogCase):
    def test_the_parts_join_up_in_either_direction(self):
        atoms = {"a": "a", "€": "€", "😀": "😀", "\x1b[1;31m": "", "<b>": "<b>", "\r\n": "\n"}
        written = random.Random(1).choices(list(atoms), [300, 300, 300, 100, 100, 1], k=4000)
        self.with_log("".join(written).encode())
        expected = "".join(atoms[atom] for atom in written)

        parts = [self.read(bytes=KIB, **{"from": 0})]
        while parts[-1]["end"] < parts[-1]["size"]:
            parts.append(self.read(bytes=KIB, **{"from": parts[-1]["end"]}))
        self.assertEqual("".join(part["text"] for part in parts), expected)

        parts = [self.read(bytes=KIB)]
        while parts[0]["start"] > 0:
            parts.insert(0, self.read(bytes=KIB, before=parts[0]["start"]))
        self.assertEqual("".join(part["text"] for part in parts), expected)

    def test_binary_output_is_text_and_is_downloaded_as_it_is(self):
        content = b"\x00\xff\xc3(\x1b" + random.Random(2).randbytes(600 * KIB)
        self.with_log(content)

        self.assertEqual(self.read(**{"from": 0})["text"][:4], "\x00\ufffd\ufffd(")
        saved = self.download()
        self.assertTrue(saved.body == content)
        self.assertEqual(saved.headers["Content-Type"], "application/octet-stream")
        self.assertEqual(
            saved.headers["Content-Disposition"], f'attachment; filename="{JOB}.1.log"'
        )

    def test_a_log_of_gigabytes_in_one_line(self):
        size = 5 << 30
        with self.with_log(b"").open("r+b") as file:
            file.seek(size - 7)
            file.write(b"the end")

        end = self.read()
        self.assertEqual((end["size"], end["end"], end["text"][-7:]), (size, size, "the end"))
        self.assertLessEqual(len(end["text"]), 64 * KIB)

        page = self.search("the end")
        self.assertEqual(page["matches"], [])
        self.assertTrue(page["next"] and size - 20 * KIB * KIB < page["bytes_left"] < size)

    def test_it_follows_a_live_log_and_holds_back_half_a_character(self):
        gate = "until test -e gate; do sleep 0.02; done"
        self.program("job", f"printf 'one \\342\\202'; {gate}; printf '\\254 two'")
        self.build(sh("a"))
        runtime = self.start()
        self.addCleanup(self.write, "gate")
        wait_until(lambda: any(it.stat().st_size for it in self.folder.glob(".pwc/*/logs/*/*.log")))
        self.console = self.start_console()

        first = self.read()
        self.assertEqual((first["text"], first["size"], first["over"]), ("one ", 6, False))

        self.write("gate")
        self.finish(runtime)
        second = self.read(**{"from": first["end"]})
        self.assertEqual((second["text"], second["over"]), ("€ two", True))

    def test_the_tail_serves_where_the_file_does_not(self):
        self.build(sh("a", command="seq 30000; false"))
        self.run_plan(status=1)
        shutil.rmtree(f"{self.store}.files/logs")
        self.console = self.start_console()

        part = self.read(**{"from": 0})
        self.assertEqual((part["source"], part["start"]), ("store", part["first"]))
        self.assertIn("the log's tail", part["note"])
        self.assertTrue(part["first"] > 0 and part["text"].endswith("\n30000\n"))

        self.assertEqual([it["text"] for it in self.search_all("29999")], ["29999"])
        saved = self.download()
        self.assertEqual(saved.body.decode(), part["text"])
        self.assertIn(".1.tail.log", saved.headers["Content-Disposition"])

        self.call("pwc-run prune --before 2015-05-01 --logs-only")
        self.assertEqual(self.read()["source"], "none")
        self.assertEqual(self.download(404).json["error"]["code"], "no_log")

    def test_what_is_asked_amiss(self):
        self.with_log(b"short\n")

        self.assertEqual(self.read(404, attempt=2)["error"]["code"], "no_such_attempt")
        self.assertEqual(self.read(**{"from": 2**62})["text"], "")
        for query in ({"from": -1}, {"from": 0, "before": 9}, {"bytes": 10**6}, {"file": "x"}):
            self.read(400, **query)
        for text in ("", "a\nb", "x" * 257):
            self.search(text, 400)
        self.search("a", 400, cursor="bm9uc2Vuc2U")


class Searching(LogCase):
    def test_it_finds_lines_in_either_case_and_through_codes(self):
        self.with_log(b"fine\n\x1b[31mERROR\x1b[0m: a.b\n10%\rerror: a.b \r30%\nerror: axb\n")

        self.assertEqual(
            self.search("Error: A.B")["matches"],
            [
                {"step": None, "offset": 5, "text": "ERROR: a.b"},
                {"step": None, "offset": 25, "text": "error: a.b "},
            ],
        )
        self.assertEqual(len(self.search_all("error", limit=1)), 3)

    def test_each_match_in_an_endless_line_is_found_once_wherever_it_lies(self):
        count = 150
        self.with_log(b"".join(b"." * 4079 + b"needle-of-some-%03d" % n for n in range(count)))

        matches = self.search_all("needle-of-some-")
        self.assertEqual(len(matches), count)
        for number, match in enumerate(matches):
            self.assertIn(f"needle-of-some-{number:03}", match["text"])
            self.assertLess(len(match["text"]), 400)


class Steps(LogCase):
    run_id = "c@1"

    def setUp(self):
        super().setUp()
        self.workflow("inner", shell("inner", "echo $((6 * 7)) rows; false"), folder="sub")
        self.build_workflow(
            "first",
            shell("first", "echo $((3 * 4)) rows", ok="call"),
            sub_workflow("call", "sub", error="tidy"),
            shell("tidy", "echo tidied", ok="fail"),
        )
        self.run_plan(status=1)
        self.console = self.start_console()

    def test_the_step_that_failed_comes_first_and_the_others_can_be_chosen(self):
        part = self.read()
        self.assertEqual((part["step"], part["main_step"]), ("call/inner", "call/inner"))
        self.assertIn("\n42 rows\n", part["text"])
        self.assertLessEqual({"first", "call/inner", "tidy"}, {it["step"] for it in part["steps"]})

        self.assertIn("\n12 rows\n", self.read(step="first")["text"])
        self.assertEqual([it["step"] for it in self.search_all("2 rows")], ["first", "call/inner"])
        self.assertEqual(len(self.search_all("2 rows", step="first")), 1)
        self.assertEqual(self.download().body.decode(), self.call("pwc-run logs c@1").stdout)

    def test_no_step_name_or_link_leads_to_another_file(self):
        private = self.write("private.log", "not a log")
        (steps,) = self.folder.glob(".pwc/*/logs/*/*.steps")
        (steps / "0009-link.log").symlink_to(private)
        (steps / "failed").unlink()
        (steps / "failed").symlink_to(private)

        for step in ("link", "failed", "../../../../../private", str(private), "first\x00"):
            self.assertEqual(self.read(step=step)["source"], "none", step)
            self.download(404, step=step)
        self.assertNotIn(b"not a log", self.download().body)
        self.assertNotIn("not a log", json.dumps(self.console.get("/runs/{id}/why", id="c@1")))


class OtherHost(LogCase):
    def test_its_log_is_followed_through_the_store(self):
        server().empty()
        store = f"--store {server().address}"
        gate = "until test -e ../gate; do sleep 0.02; done"
        self.build(sh("a", command=f"echo first; {gate}; echo last; false") + sh("b", ["a"]))
        self.call(f"pwc-run register p.plan {DATE} {store}")

        self.write("one/.keep")
        self.start(f"env -C one pwc-run worker --host one {store} {OWN_LOGS}")
        self.addCleanup(self.write, "gate")
        self.console = self.start_console(store)

        wait_until(lambda: self.console.get("/runs/{id}", id=JOB)["attempts"])
        wait_until(lambda: self.read()["text"] == "first\n")
        part = self.read()
        self.assertEqual((part["source"], part["host"], part["over"]), ("store", "one", False))

        self.write("gate")
        wait_until(lambda: self.read()["over"])
        self.assertEqual(self.read(**{"from": part["end"]})["text"], "last\n")

        (root,) = self.console.get("/runs/{id}/why", id=f"sh_b_{DATE}")["roots"]
        self.assertEqual((root["output"], root["output_is_from_store"]), ("first\nlast", True))


class Ids(LogCase):
    def test_any_id_has_its_log_inside_the_folder(self):
        name = '../../x/log?a=%2F#"<b> ü'
        self.build(f"sh {{ name '{name}'; commands 'echo hello' }}")
        self.run_plan()
        self.console = self.start_console()
        (self.run_id,) = self.rows()

        self.assertIn(name, self.console.get("/runs/{id}", id=self.run_id)["run"]["id"])
        self.assertEqual(self.read()["text"], "hello\n")
        self.assertRegex(
            self.download().headers["Content-Disposition"], r'^attachment; filename="[\w.-]+"$'
        )
