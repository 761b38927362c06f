"""Each code action takes its finding away."""

from client import Refused
from editing import CAPABLE, PROJECT, EditingTest, job

FILES = {**PROJECT, "a.pbc": job("a", 'require ["sales_#{_date_}"]')}


class Actions(EditingTest):
    def actions(self, name, piece, **context):
        place = self.place(name, piece)
        span = {"start": place["position"], "end": place["position"]}
        params = {**place, "range": span, "context": {"diagnostics": [], **context}}
        return self.client.request("textDocument/codeAction", params)

    def test_a_fix_mends_its_finding(self):
        self.start(FILES, CAPABLE)

        for name, old, new in [
            ("a.pbc", '"sales_', '"sale|z_'),
            ("count/coordinator.xml", '"logs"', '"log|z"'),
            ("count/workflow.xml", "${queue}", "${que|u}"),
        ]:
            with self.subTest(name):
                (rule,) = self.replace(name, old, new.replace("|", ""))
                action = self.actions(name, new)[0]
                (change,) = action["edit"]["documentChanges"]

                self.assertEqual(
                    (action["kind"], action["diagnostics"][0]["code"]), ("quickfix", rule)
                )
                self.assertEqual(change["textDocument"]["version"], 1)
                self.assertEqual(self.actions(name, new, only=["refactor"]), [])

                self.apply(action["edit"])
                self.assertEqual(self.text(name), FILES[name])
                self.assertEqual(self.actions(name, "|"), [])

    def test_the_ignore_comment_silences_a_lint(self):
        self.start()
        coordinator = PROJECT["count/coordinator.xml"].replace("${coord:dataIn", "{coord:dataIn")
        one_line = '<?xml version="1.0"?>' + coordinator.replace("\n", " ")

        for name, text, piece in [
            ("a.pbc", job("a", "require ['x']").replace("\n", "\r\n"), "|require"),
            ("a.pbc", "#interval 0 0 31 2 *\n" + job("a"), "#|interval"),
            ("count/coordinator.xml", coordinator, "|dataIn"),
            ("count/coordinator.xml", one_line, "|dataIn"),
            (
                "count/job.properties",
                PROJECT["count/job.properties"] + "x=a \\\n  {apps}\n",
                "|{apps}\n",
            ),
        ]:
            with self.subTest(text):
                (rule,) = self.edit(name, text)
                action = self.actions(name, piece)[-1]
                self.assertEqual(action["title"], f"Ignore `{rule}` here")

                self.apply(action["edit"])
                self.assertEqual(self.findings(), {})
                self.assertIn(self.text(name).count("\r\n"), (0, self.text(name).count("\n")))
                self.edit(name, PROJECT.get(name, ""))

    def test_a_refusal_cannot_be_ignored(self):
        self.start({})

        self.assertEqual(self.edit("a.pbc", "x = 1 +* 2\n"), ["syntax"])
        self.assertNotIn("Ignore", str(self.actions("a.pbc", "|x")))

    def test_a_client_without_code_actions_gets_commands(self):
        self.start(FILES)
        self.replace("a.pbc", '"sales_', '"salez_')
        action = self.actions("a.pbc", "sale|z")[0]
        command = {"command": action["command"], "arguments": action["arguments"]}

        self.client.request("workspace/executeCommand", command)
        (asked,) = (it for it in self.client.received if it.get("method") == "workspace/applyEdit")
        self.apply(asked["params"]["edit"])
        self.assertEqual(self.text("a.pbc"), FILES["a.pbc"])

        with self.assertRaisesRegex(Refused, "no longer applies"):
            self.client.request("workspace/executeCommand", command)
