"""Completion, in text that is cut off at the cursor or does not parse."""

from editing import PROJECT, EditingTest, position_at, text_in


class Completion(EditingTest):
    def complete(self, name, text):
        """Gives the items at the `¦` of the text, by label."""
        self.send(name, text.replace("¦", ""))
        place = {
            "textDocument": {"uri": self.uri(name)},
            "position": position_at(text, text.index("¦")),
        }
        items = self.client.request("textDocument/completion", place)["items"]
        return {it["label"]: it for it in items}

    def check(self, name, text, offered, not_offered=()):
        with self.subTest(text[max(text.index("¦") - 30, 0) : text.index("¦") + 1]):
            labels = set(self.complete(name, text))
            self.assertEqual(set(offered) - labels, set())
            self.assertEqual(set(not_offered) & labels, set())

    def check_in(self, name, old, new, offered, not_offered=()):
        """Types `new` in the place of `old`, once with the rest of the file and once without."""
        text = PROJECT[name].replace(old, new, 1)
        self.check(name, text, offered, not_offered)
        self.check(name, text[: text.index("¦") + 1], offered, not_offered)
        self.send(name, PROJECT[name])

    def test_products(self):
        self.start()
        sales, logs = "sales_#{_date_}", "hdfs://cluster/data/logs/#{_date_}"

        self.check("new.pbc", 'sh {\n  require ["¦', [sales, logs], ["commands"])
        self.check(
            "new.pbc", 'sh {\n  require ["a",\n    "sale_¦"]\n}', [sales], ["report_#{_date_}"]
        )
        self.check("new.pbc", "sh { produce ['own'] }\nsh { require %w[x o¦", ["own"])
        self.check("new.pbc", 'sh {\n  require ["a"]\n  commands "¦', [], [sales])
        self.check("new.pbc", "# require ['¦", [], [sales, "require"])

        item = self.complete("new.pbc", 'sh { name "😀"; require ["sa¦')[sales]
        self.assertEqual(text_in(self.text("new.pbc"), item["textEdit"]["range"]), "sa")
        self.assertEqual(item["textEdit"]["newText"], sales)
        self.assertEqual(item["detail"], "made by sh_sales_{date}")

        item = self.complete("new.pbc", "sh { require [¦")[sales]
        self.assertEqual(item["textEdit"]["newText"], f'"{sales}"')

    def test_a_computed_product_is_offered_in_plain_words(self):
        text = """%w[a b].each { |it| sh { name it; commands 'true'
          produce ["#{it}_#{date_sub(_date_, 2)}"] } }"""
        self.start({**PROJECT, "loop.pbc": text})

        self.check("new.pbc", 'sh { require ["¦', ["b_#{date_sub(_date_, 2)}"])

    def test_pbcs_words_variables_and_methods(self):
        self.start()
        start = "load_macro 'macros.rb'\ntable = 1\ndef helper; end\n[].each do |row, n|\n sh {\n  "

        self.check("new.pbc", start + "¦", ["require", "table", "row", "helper", "retry_twice"])
        self.check("new.pbc", start + 'name "a#{_d¦', ["_date_"], ["table"])
        self.check("new.pbc", start + "x = <<-SQL\n it's #{date_¦", ["date_sub", "date_add"])
        self.check("new.pbc", start + "_date_.gs¦", ["gsub"], ["require"])
        self.check("new.pbc", start + "Date.¦", ["parse"], ["gsub"])

    def test_datasets_events_and_nodes(self):
        self.start()
        own, flow = "count/coordinator.xml", "count/workflow.xml"

        self.check_in(own, 'dataset="logs"', 'dataset="¦', ["logs"], ["read"])
        self.check_in(own, "('read')}", "('¦", ["read"], ["logs"])
        self.check_in(flow, '<error to="fail"/>', '<error to="r¦', ["run"], ["end"])

    def test_variables_are_those_of_the_files_job(self):
        extra = PROJECT["collect/job.properties"] + "elsewhere=1\n"
        self.start({**PROJECT, "collect/job.properties": extra})
        flow, dotted = "count/workflow.xml", "oozie.coord.application.path"
        variables = ["folder", "mode", "queue", "region", "owner"]

        self.check_in(flow, "${folder}", "${¦", variables, ["elsewhere", dotted])
        self.check_in(flow, "${folder}", "${wf:conf('oo¦", [dotted])
        self.check_in(flow, "${folder}", "${folder} ¦", [], variables)
        self.check_in("count/coordinator.xml", "${start}", "${st¦", ["start"], ["queue"])
        self.check_in("count/job.properties", "count_queue", "${¦", ["apps"], ["coord:days"])

    def test_functions_are_those_that_oozie_has_at_the_place(self):
        self.start()
        own = "count/coordinator.xml"

        self.check_in(own, "${coord:days(1)}", "${coord:¦", ["coord:days"], ["coord:current"])
        self.check_in(
            own, "${coord:current(0)}", "${¦", ["coord:latest"], ["coord:dataIn", "wf:id"]
        )
        self.check_in(
            own, "${coord:dataIn('read')}", "${coord:¦", ["coord:dataIn"], ["coord:latest"]
        )
        self.check_in("count/workflow.xml", "${folder}", "${¦", ["wf:id", "GB"], ["coord:user"])
        self.check_in("datasets.xml", "${YEAR}", "${¦", ["YEAR", "nameNode"])
