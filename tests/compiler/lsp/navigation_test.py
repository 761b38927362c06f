"""Definitions and references, within each language and across them."""

from editing import PROJECT, EditingTest, job, pom

MADE = 'collect/coordinator.xml: <data-out name="made" dataset="logs">'
READ = 'count/coordinator.xml: <data-in name="read" dataset="logs">'
REQUIRED = 'report.pbc: "hdfs://cluster/data/logs/#{_date_}"'


class Navigation(EditingTest):
    def check(self, method, rows, **more):
        for name, piece, *expected in rows:
            with self.subTest(f"{name}: {piece}"):
                found = self.ask(method, name, piece, **more)
                self.assertEqual([self.shown(it) for it in found], expected)

    def references(self, rows, declared=False):
        self.check("references", rows, context={"includeDeclaration": declared})

    def test_needs_lead_to_producers_and_products_to_consumers(self):
        self.start({**PROJECT, "other.pbc": job("other", 'produce ["sales_eu_#{_date_}"]')})
        sales, needed = 'sales.pbc: "sales_#{_date_}"', 'report.pbc: "sales_#{before}"'

        self.check(
            "definition",
            [
                ("report.pbc", "sal|es_", sales),
                ("report.pbc", "hdfs://cluster/data/logs/#{_da|te_}", MADE),
                ("report.pbc", "re|quire", MADE, sales),
                ("sales.pbc", '"sal|es_', needed),
                ("count/coordinator.xml", "<da|ta-in", MADE),
                ("count/coordinator.xml", 'name="re|ad"', MADE),
                ("count/coordinator.xml", "coord:cur|rent", MADE),
                ("count/coordinator.xml", '"lo|gs"', "datasets.xml: logs", MADE),
                ("collect/coordinator.xml", "<da|ta-out", READ, REQUIRED),
                ("report.pbc", "comm|ands"),
            ],
        )
        self.check("declaration", [("count/coordinator.xml", '"lo|gs"', "datasets.xml: logs")])

        self.references(
            [
                ("sales.pbc", '"sal|es_', needed),
                ("collect/coordinator.xml", "<da|ta-out", READ, REQUIRED),
            ]
        )
        self.references([("report.pbc", "sal|es_", needed, sales)], declared=True)

    def test_answers_are_of_the_text_that_was_just_sent(self):
        self.start()

        self.send("new.pbc", "\n" + job("new", 'require ["report_#{_date_}"]'))
        self.check("definition", [("new.pbc", "rep|ort_", 'report.pbc: "report_#{_date_}"')])

        self.send(
            "count/coordinator.xml", self.text("count/coordinator.xml").replace("current", "latest")
        )
        self.check("definition", [("count/coordinator.xml", "<da|ta-in", MADE)])

    def test_a_variable_leads_to_where_its_job_sets_it(self):
        self.start()
        flow = "count/workflow.xml"

        self.check(
            "definition",
            [
                (flow, "${fol|der}", "count/coordinator.xml: folder"),
                (flow, "${mo|de}", "count/workflow.xml: mode"),
                (flow, "${qu|eue}", "count/job.properties: queue"),
                (flow, "${reg|ion}", "pwc.toml: region"),
                (flow, "${ow|ner}", "count/config-default.xml: owner"),
                ("count/coordinator.xml", "${st|art}", "count/job.properties: start"),
                ("count/job.properties", "${name|Node}", "count/job.properties: nameNode"),
                (
                    "datasets.xml",
                    "${name|Node}",
                    "collect/job.properties: nameNode",
                    "count/job.properties: nameNode",
                ),
            ],
        )
        self.references(
            [
                ("count/job.properties", "qu|eue=", f"{flow}: queue"),
                ("count/coordinator.xml", "fol|der<", f"{flow}: folder"),
                ("pwc.toml", "reg|ion", "collect/workflow.xml: region", f"{flow}: region"),
            ]
        )

        # The job's own value wins over a default, and one that is only passed on is still set there.
        self.replace("count/job.properties", "queue=", "mode=slow\nqueue=")
        self.replace("count/coordinator.xml", "${coord:dataIn('read')}", "${queue}")
        self.check(
            "definition",
            [
                (flow, "${mo|de}", "count/job.properties: mode"),
                (flow, "${fol|der}", "count/coordinator.xml: folder"),
            ],
        )

        self.replace(flow, "</shell>", "")
        self.check(
            "definition",
            [
                (flow, "${fol|der}", "count/coordinator.xml: folder"),
                (flow, "${qu|eue}", "count/job.properties: queue"),
            ],
        )

    def test_mavens_properties(self):
        self.start({**PROJECT, "pom.xml": pom("<app.version>2</app.version>")})

        self.assertEqual(self.replace("count/workflow.xml", "${mode}", "${app.version}"), [])
        self.check("definition", [("count/workflow.xml", "app.ver|sion", "pom.xml: app.version")])
        self.references([("pom.xml", "<app.ver|sion", "count/workflow.xml: app.version")])

    def test_a_bundle_sets_the_variables_of_its_coordinators(self):
        bundle = """\
<bundle-app xmlns="uri:oozie:bundle:0.2" name="all">
  <coordinator name="count">
    <app-path>${apps}/count</app-path>
    <configuration><property><name>queue</name><value>big</value></property></configuration>
  </coordinator>
</bundle-app>
"""
        properties = PROJECT["count/job.properties"].replace("coord.", "bundle.")
        self.start({**PROJECT, "count/bundle.xml": bundle, "count/job.properties": properties})

        self.check(
            "definition",
            [
                ("count/workflow.xml", "${qu|eue}", "count/bundle.xml: queue"),
                ("count/bundle.xml", "}/co|unt", "count/coordinator.xml"),
            ],
        )

    def test_a_sub_workflow_gets_variables_from_its_caller(self):
        caller = """\
<workflow-app xmlns="uri:oozie:workflow:0.5" name="caller">
  <start to="call"/>
  <action name="call">
    <sub-workflow>
      <app-path>${apps}/count/inner.xml</app-path>
      <propagate-configuration/>
      <configuration><property><name>mode</name><value>${folder}</value></property></configuration>
    </sub-workflow>
    <ok to="end"/><error to="end"/>
  </action>
  <end name="end"/>
</workflow-app>
"""
        inner = PROJECT["count/workflow.xml"]
        self.start({**PROJECT, "count/workflow.xml": caller, "count/inner.xml": inner})

        self.check(
            "definition",
            [
                ("count/workflow.xml", "/in|ner.xml", "count/inner.xml"),
                ("count/inner.xml", "${mo|de}", "count/workflow.xml: mode"),
                ("count/inner.xml", "${fol|der}", "count/coordinator.xml: folder"),
            ],
        )

    def test_datasets_events_nodes_and_paths(self):
        self.start()
        own, flow = "count/coordinator.xml", "count/workflow.xml"

        self.check(
            "definition",
            [
                (own, "('re|ad')", f"{own}: read"),
                (own, "/data|sets.xml", "datasets.xml"),
                (own, "}/co|unt<", flow),
                ("count/job.properties", "}/co|unt", own),
                (flow, 'to="fa|il"', f"{flow}: fail"),
                (flow, "('r|un')", f"{flow}: run"),
                (flow, "<exec>ru|n.sh", "count/run.sh"),
                ("report.pbc", "mac|ros.rb", "macros.rb"),
            ],
        )
        self.references(
            [
                ("datasets.xml", '"lo|gs"', "collect/coordinator.xml: logs", f"{own}: logs"),
                (flow, 'name="r|un"', f"{flow}: run", f"{flow}: run"),
            ]
        )

    def test_pbcs_own_names(self):
        text = "LIMIT = 2\nday = 1\ndef twice(day) = day * LIMIT\n[1].each { |n| twice(n + day) }\n"
        self.start({**PROJECT, "own.pbc": text})

        def places(method, piece):
            found = self.ask(method, "own.pbc", piece, context={"includeDeclaration": True})
            return [
                (it["range"]["start"]["line"], it["range"]["start"]["character"]) for it in found
            ]

        self.assertEqual(places("definition", "= d|ay *"), [(2, 10)])
        self.assertEqual(places("definition", "+ d|ay"), [(1, 0)])
        self.assertEqual(places("definition", "* LI|MIT"), [(0, 0)])
        self.assertEqual(places("definition", "tw|ice(n"), [(2, 4)])
        self.assertEqual(places("references", "d|ay = 1"), [(1, 0), (3, 25)])

        self.check(
            "definition",
            [
                ("report.pbc", "#{bef|ore}", "report.pbc: before"),
                ("report.pbc", "retry_|twice", "macros.rb: retry_twice"),
            ],
        )
        self.references([("macros.rb", "retry_|twice", "report.pbc: retry_twice")])
