"""Findings follow the buffers, the disk and the projects of the workspace."""

import json
import subprocess
from unittest import mock

from editing import CAPABLE, PROJECT, PWC, SETTINGS, EditingTest, job, position_at, text_in

ORPHAN = job("orphan", 'require ["nowhere_#{_date_}"]')
UNRESOLVED = ["unresolved-product"]


class Findings(EditingTest):
    def published_since(self, count):
        return [
            self.name(it["params"]["uri"])
            for it in self.client.received[count:]
            if it.get("method") == "textDocument/publishDiagnostics"
        ]

    def settle(self, name="sales.pbc"):
        self.ask("hover", name, "|")

    def report_change(self, name):
        changes = [{"uri": self.uri(name), "type": 2}]
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": changes})

    def test_an_edit_breaks_and_mends_a_file_that_is_not_open(self):
        self.start()
        self.assertEqual(self.replace("sales.pbc", "", ""), [])
        self.assertEqual(self.findings(), {})

        self.replace("sales.pbc", '"sales_', '"sold_')
        self.assertEqual(self.findings(), {"report.pbc": UNRESOLVED})

        # Only the edited document is published again, since nothing else has changed.
        count = len(self.client.received)
        self.replace("sales.pbc", "'true'", "'false'")
        self.assertEqual(self.published_since(count), ["sales.pbc"])

        self.replace("sales.pbc", '"sold_', '"sales_')
        self.assertEqual(self.findings(), {})
        self.assertEqual(self.text("sales.pbc").replace("false", "true"), PROJECT["sales.pbc"])

    def test_they_are_those_of_check_before_anything_is_opened(self):
        broken = PROJECT["count/coordinator.xml"].replace('"logs"', '"log"')
        self.start({**PROJECT, "unclosed.pbc": "sh {", "count/coordinator.xml": broken})
        self.client.wait_for(lambda _: self.findings())
        self.settle()
        self.assertEqual(len(self.findings()), 2)

        command = [PWC, "check", ".", "--format", "json"]
        checked = json.loads(subprocess.run(command, cwd=self.root, capture_output=True).stdout)
        self.assertEqual(
            [
                (self.name(uri), it["range"]["start"]["line"] + 1, it["code"], it["severity"])
                for uri, found in sorted(self.client.findings.items())
                for it in found
            ],
            [(it["file"], it["line"], it["rule"], 1) for it in checked],
        )

    def test_xml_properties_macros_and_settings_are_read_from_their_buffers(self):
        self.start()

        for name, old, new, where in [
            ("datasets.xml", "</dataset>", "", "datasets.xml"),
            ("count/job.properties", "2090-01-01T", "2090-13-01T", "count/job.properties"),
            ("macros.rb", "count: 2", "count: (2", "macros.rb"),
            ("pwc.toml", "dates", "datez", "pwc.toml"),
        ]:
            with self.subTest(name):
                self.replace(name, old, new)
                self.assertEqual(list(self.findings()), [where])
                self.edit(name, PROJECT[name])
                self.assertEqual(self.findings(), {})

    def test_a_data_file_has_findings_of_its_own(self):
        reader = "YAML.load_file('tables.yml').each { |it| sh { name it; commands 'true' } }"
        self.start({"a.pbc": reader, "tables.yml": "- a\n"})

        self.assertEqual(len(self.edit("tables.yml", "- a\n- [b\n")), 1)
        self.assertEqual(self.edit("tables.yml", "- a\n- b\n"), [])
        self.assertEqual(self.shown(self.ask("definition", "a.pbc", "tab|les")[0]), "tables.yml")

    def test_related_places_are_in_the_message_too_for_a_client_without_them(self):
        for capabilities in (CAPABLE, None):
            self.texts = {}
            self.start({"a.pbc": job("twin"), "b.pbc": job("twin")}, capabilities)
            self.edit("b.pbc", job("twin"))

            (finding,) = self.client.findings[self.uri("b.pbc")]
            (related,) = finding["relatedInformation"]
            self.assertEqual((finding["code"], finding["source"]), ("duplicate-id", "pwc"))
            self.assertEqual(self.name(related["location"]["uri"]), "a.pbc")
            self.assertEqual("(a.pbc:" in finding["message"], capabilities is None)

    def test_the_projects_levels_and_baseline_count(self):
        self.write({"pwc.toml": 'baseline = "known.txt"\n', "orphan.pbc": ORPHAN})
        command = [PWC, "check", ".", "--write-baseline", "known.txt"]
        subprocess.run(command, cwd=self.root, capture_output=True, check=True)

        self.start({})
        self.assertEqual(self.edit("orphan.pbc", "\n\n" + ORPHAN), [])
        self.assertEqual(self.edit("new.pbc", job("new", "require ['other']")), UNRESOLVED)

        self.edit("pwc.toml", '[lint]\nunresolved-product = "warning"\n')
        self.assertEqual(self.client.findings[self.uri("orphan.pbc")][0]["severity"], 2)

    def test_a_new_file_counts_until_it_is_closed_unsaved(self):
        self.start({**PROJECT, "orphan.pbc": ORPHAN})

        self.edit("new/maker.pbc", job("maker", 'produce ["nowhere_#{_date_}"]', "require ['x']"))
        self.assertEqual(self.findings(), {"new/maker.pbc": UNRESOLVED})

        closed = {"textDocument": {"uri": self.uri("new/maker.pbc")}}
        self.client.notify("textDocument/didClose", closed)
        self.settle()
        self.assertEqual(self.findings(), {"orphan.pbc": UNRESOLVED})

    def test_buffers_without_a_file(self):
        self.start()

        self.client.open("untitled:1", job("a", 'require ["sales_#{_date_}", "x"]'), "pbc")
        (finding,) = self.client.wait_for_findings("untitled:1")
        self.assertIn("`x`", finding["message"])

    def test_changes_on_the_disk_are_seen_when_watched_or_on_a_save(self):
        self.start(capabilities=CAPABLE)
        asked = self.client.wait_for(lambda it: it.get("method") == "client/registerCapability")
        self.assertEqual(
            asked["params"]["registrations"][0]["method"], "workspace/didChangeWatchedFiles"
        )
        self.settle()

        self.write({"orphan.pbc": ORPHAN})
        self.report_change("orphan.pbc")
        self.settle()
        self.assertEqual(self.findings(), {"orphan.pbc": UNRESOLVED})

        (self.root / "orphan.pbc").unlink()
        self.client.notify("textDocument/didSave", {"textDocument": {"uri": self.uri("sales.pbc")}})
        self.settle()
        self.assertEqual(self.findings(), {})

    def test_each_project_of_a_workspace_is_checked_alone(self):
        maker = job("orphan", 'produce ["nowhere_#{_date_}"]')
        self.start({"a/pwc.toml": "", "a/x.pbc": ORPHAN, "b/pwc.toml": "", "b/x.pbc": maker})
        self.settle("a/x.pbc")
        self.settle("b/x.pbc")
        self.assertEqual(self.findings(), {"a/x.pbc": UNRESOLVED})

        for name in ("a/pwc.toml", "b/pwc.toml"):
            (self.root / name).unlink()
            self.report_change(name)
        self.settle("a/x.pbc")
        self.assertIn("duplicate-id", self.findings()["b/x.pbc"])

    def test_folders_come_and_go(self):
        self.write({"a/x.pbc": ORPHAN, "b/x.pbc": ORPHAN})
        first, second = ({"uri": self.uri(name), "name": name} for name in "ab")
        self.launch()
        self.client.initialize(None, workspaceFolders=[first])
        self.settle("a/x.pbc")
        self.assertEqual(self.findings(), {"a/x.pbc": UNRESOLVED})

        event = {"added": [second], "removed": [first]}
        self.client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
        self.settle("b/x.pbc")
        self.assertEqual(self.findings(), {"b/x.pbc": UNRESOLVED})

    def test_without_a_root_a_document_finds_its_project(self):
        maker = job("maker", 'produce ["nowhere_#{_date_}"]')
        self.write({"a/pwc.toml": SETTINGS, "a/maker.pbc": maker, "b/maker.pbc": maker})
        self.write({"c/.git/HEAD": "", "c/maker.pbc": maker})
        self.launch()
        self.client.initialize(None)

        for name in ("a/sub/x.pbc", "b/x.pbc", "c/sub/x.pbc", "notes.txt"):
            self.assertEqual(self.edit(name, ORPHAN), [], name)
        self.assertEqual(self.edit("d/x.pbc", ORPHAN), UNRESOLVED)

    def test_a_folder_keeps_the_clients_spelling(self):
        self.write(PROJECT)
        link = self.root.with_name("my 100% 日本")
        link.symlink_to(self.root)
        self.root = link
        self.start({})

        self.replace("sales.pbc", '"sales_', '"sold_')
        self.assertEqual(self.findings(), {"report.pbc": UNRESOLVED})

    def test_ranges_count_utf16_units_whatever_the_line_ends(self):
        self.start({})
        line = "sh { name '😀é'; require ['😀']; commands 'true' }"

        for text in (line, "\ufeff" + line, f"#\r\n\r\n{line}\r\n", f"\ufeff#\r{line}"):
            self.edit("a.pbc", text)
            (finding,) = self.client.findings[self.uri("a.pbc")]
            self.assertEqual(text_in(text, finding["range"]), "'😀'", repr(text))

    def test_incremental_changes_apply_in_turn(self):
        self.start({})
        text = "\ufeff# 😀\r\nsh { name '😀'; require ['old']; commands 'true' }\r\n"
        self.edit("a.pbc", text)

        changes = []
        for old, new in [("😀", "x\r\n#😀😀"), ("old", "😀new"), ("😀n", "N")]:
            begin = text.index(old)
            span = {"start": position_at(text, begin), "end": position_at(text, begin + len(old))}
            changes.append({"range": span, "text": new})
            text = text.replace(old, new, 1)
        far = {"line": 99, "character": 99}
        self.client.change(
            self.uri("a.pbc"), *changes, {"range": {"start": far, "end": far}, "text": "#"}
        )

        (finding,) = self.client.wait_for_findings(self.uri("a.pbc"))
        self.assertEqual(text_in(text, finding["range"]), "'New'")

    def test_an_edit_overtakes_a_long_compilation(self):
        self.start({})

        # All is written at once, so that no pause of this process lets the loop reach its limit.
        with mock.patch.object(self.client, "write") as held:
            self.send("a.pbc", "loop { }\n")
            self.client.send_request("textDocument/hover", self.place("a.pbc", "|loop"))
            self.client.notify("$/cancelRequest", {"id": 2})
            self.send("a.pbc", ORPHAN)
        self.client.write(b"".join(it.args[0] for it in held.call_args_list))

        self.client.wait_for_findings(self.uri("a.pbc"))
        self.assertEqual(self.findings(), {"a.pbc": UNRESOLVED})
        (answer,) = (it for it in self.client.received if it.get("id") == 2)
        self.assertEqual(answer["error"]["code"], -32800)
        self.assertEqual(self.published_since(0), ["a.pbc"])
