"""Inputs that an action can do without, that it makes itself, or that another scheduler makes."""

from harness import DATE, ProjectCase

WORKFLOW = """<workflow-app xmlns="uri:oozie:workflow:1.0" name="w"><start to="a"/>
  <action name="a">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <exec>job</exec><argument>${inputs}</argument><argument>${flag}</argument>
    </shell>
    <ok to="e"/><error to="k"/>
  </action>
  <kill name="k"><message>failed</message></kill><end name="e"/>
</workflow-app>"""

JOB = """
cd "$PWC_START_DIR" || exit
echo "$PWC_JOB_ID $1" | sed "s|file://$PWD/||g" >> ran
[ "$2" = - ] || { mkdir -p "${2#file://}" && touch "${2#file://}/_SUCCESS"; }
"""

DAY = "${YEAR}-${MONTH}-${DAY}"
EITHER = (
    '<input-logic><or name="in"><data-in dataset="a"/><data-in dataset="b"/></or></input-logic>'
)


class Inputs(ProjectCase):
    def setUp(self):
        super().setUp()
        self.program("job", JOB)
        self.write("p/workflow.xml", WORKFLOW)
        self.here = f"file://{self.folder}"

    def coordinator(self, name, reads=None, writes="", unit="days", logic="", controls=""):
        """`reads` has the URI template and the instance of each input, by its name."""
        reads = reads or {}
        frequency = f'frequency="${{coord:{unit}(1)}}" timezone="UTC"'
        uris = {event: uri for event, (uri, _) in reads.items()} | ({"o": writes} if writes else {})

        datasets = "".join(
            f'<dataset name="{event}" {frequency} initial-instance="2015-03-01T00:00Z">'
            f"<uri-template>{uri}</uri-template></dataset>"
            for event, uri in uris.items()
        )
        inputs = "".join(
            f'<data-in name="{event}" dataset="{event}"><instance>${{coord:{instance}}}</instance>'
            "</data-in>"
            for event, (_, instance) in reads.items()
        )
        output = (
            '<data-out name="o" dataset="o"><instance>${coord:current(0)}</instance></data-out>'
        )
        values = {
            "inputs": "${coord:dataIn('in')}" if reads else "-",
            "flag": "${coord:dataOut('o')}" if writes else "-",
        }
        properties = "".join(
            f"<property><name>{key}</name><value>{value}</value></property>"
            for key, value in values.items()
        )

        self.write(
            f"p/{name}.xml",
            f"""<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="{name}" {frequency}
                start="{DATE}T00:00Z" end="2016-01-01T00:00Z">
              <controls>{controls}</controls>
              {f"<datasets>{datasets}</datasets>" if uris else ""}
              {f"<input-events>{inputs}</input-events>" if reads else ""} {logic}
              {f"<output-events>{output}</output-events>" if writes else ""}
              <action><workflow><app-path>workflow.xml</app-path>
                <configuration>{properties}</configuration>
              </workflow></action>
            </coordinator-app>""",
        )

    def tick(self, now, options=""):
        return self.call(f"pwc-run tick p.plan -j 1 --now {now} {options}").stderr

    def test_a_failed_look_counts_only_where_it_could_change_the_choice(self):
        self.program("hdfs", "exit 255")
        self.write(f"near/{DATE}/_SUCCESS")
        near, far = [(f"{root}/{DAY}", "current(0)") for root in (f"{self.here}/near", "hdfs://nn")]
        self.coordinator("first", {"a": near, "b": far}, logic=EITHER)
        self.coordinator("second", {"a": far, "b": near}, logic=EITHER)
        self.build()

        self.assertIn("second@1 cannot look for", self.run_plan("--no-wait", status=1))
        self.assertEqual(self.lines("ran"), [f"first@1 near/{DATE}"])

    def test_a_backfill_times_out_no_action_while_its_producer_is_at_work(self):
        reads = {name: (f"{self.here}/{name}/{DAY}", "current(0)") for name in "ab"}
        self.coordinator("make", writes=reads["a"][0])
        self.coordinator("either", reads, logic=EITHER, controls="<timeout>0</timeout>")
        self.build()

        self.run_plan("--no-wait")
        self.assertEqual(self.lines("ran"), ["make@1 -", f"either@1 a/{DATE}"])

    def test_latest_passes_over_a_reruns_own_output(self):
        uri = f"{self.here}/totals/{DAY}"
        self.write("totals/2015-03-31/_SUCCESS")
        self.coordinator("sum", {"in": (uri, "latest(0)")}, writes=uri)
        self.build()

        self.tick(f"{DATE}T01:00Z")
        self.call("pwc-run rerun sum@1")
        self.tick(f"{DATE}T02:00Z")
        self.assertEqual(self.lines("ran"), ["sum@1 totals/2015-03-31"] * 2)

    def test_paths_that_come_round_make_no_run_wait_for_a_later_one(self):
        uri = self.here + "/ring/${HOUR}"
        self.write("ring/23/_SUCCESS")
        self.coordinator("turn", {"in": (uri, "current(-1)")}, writes=uri, unit="hours")
        self.build()

        self.run_plan("--no-wait")
        self.assertEqual(self.lines("ran")[:2], ["turn@1 ring/23", "turn@2 ring/00"])

    def test_pbc_looks_for_the_flag_of_an_action_that_was_left_to_oozie(self):
        self.coordinator("make", writes=f"{self.here}/data/{DAY}")
        self.build(
            f"""sh {{ name 'use'; require ["{self.here}/data/#{{_date_}}"]; commands 'job - -' }}"""
        )
        self.write(f"data/{DATE}/part")

        waits = self.tick("2015-04-02T00:00Z", f"--since {DATE}T12:00Z")
        self.assertIn(f"data/{DATE}/_SUCCESS, which is missing", waits)

        self.write(f"data/{DATE}/_SUCCESS")
        self.tick("2015-04-02T00:01Z")
        self.assertEqual(self.lines("ran"), ["make@2 -", f"sh_use_{DATE} -"])

    def test_a_later_since_is_for_the_jobs_that_join(self):
        self.coordinator("old", unit="hours")
        self.build()
        self.tick(f"{DATE}T09:30Z", f"--since {DATE}T09:00Z")

        for name, now in [("new", "12:30"), ("newer", "13:30")]:
            self.coordinator(name, unit="hours")
            self.build()
            self.tick(f"{DATE}T{now}Z", f"--since {DATE}T12:00Z")

        # The action at 09:00 is the tenth.
        expected = [f"old@{number}" for number in range(10, 15)] + ["new@13", "new@14", "newer@14"]
        self.assertCountEqual(self.states(), expected)

    def test_a_job_that_was_taken_out_does_not_make_up_for_it(self):
        self.coordinator("stays", unit="hours")
        self.coordinator("leaves", unit="hours")
        self.build(options="-o both.plan")
        (self.folder / "p/leaves.xml").unlink()
        self.build(options="-o one.plan")

        for plan, now in [("both", "00:30"), ("one", "02:30"), ("both", "03:30")]:
            self.call(f"pwc-run tick {plan}.plan --now {DATE}T{now}Z")
        self.assertEqual(
            [name for name in self.states() if "leaves" in name], ["leaves@1", "leaves@4"]
        )

    def test_an_input_that_is_made_on_a_cluster_and_looked_for_here_is_reported(self):
        self.coordinator("use", {"in": (f"/data/{DAY}", "current(0)")})
        self.coordinator("make", writes=f"hdfs://nn/data/{DAY}")
        self.write("p/make.properties", "nameNode=hdfs://nn\noozie.coord.application.path=make.xml")

        self.assertIn("`use` names no name node, so it looks for this input", self.build().stderr)
