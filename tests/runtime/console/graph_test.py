"""The graph around a run or a job, its lists of neighbours, and `upstream`."""

import re

from console_harness import DATE, READER, ConsoleCase, coordinator
from workflows import event, note

SHOP = """
    sh { name 'load'; require ["bill_#{_date_}", "rates_#{_date_}"]; produce ["raw_#{_date_}"]
         commands 'true' }
    sh { name 'sum'; require ["raw_#{_date_}", "sums_#{date_sub(_date_, 1)}"]
         produce ["sums_#{_date_}"]; commands "test #{_date_} != 2015-04-02" }
    sh { name 'report'; require ["sums_#{_date_}", "raw_#{_date_}"]; commands 'true' }
    sh { name 'alone'; commands 'true' }
"""
OUTSIDE = 'awaited_products = ["bill_*"]\nexternal_products = ["rates_*"]'


def short(name):
    return re.sub(r"^sh_|2015-|_\{date\}$", "", name)


def standings(entries):
    return {short(entry["node"]["name"]): entry["node"]["standing"] for entry in entries}


def edges(graph):
    names = [short(entry["node"]["name"]) for entry in graph["nodes"]]
    return {
        (names[edge["from"]], names[edge["to"]]): edge["products"]["first"]
        for edge in graph["edges"]
    }


def counts(standing_counts):
    return {each["standing"]: each["count"] for each in standing_counts}


class GraphCase(ConsoleCase):
    def register(self, dates=DATE, plan="p.plan"):
        self.call(f"pwc-run register {plan} {dates}")

    def graph(self, **query):
        return self.console.get("/graph", token=READER, **query)

    def neighbours(self, side, **query):
        return self.console.get("/graph/neighbours", side=side, **query)["neighbours"]

    def write_coordinator(self, folder, inputs=(), outputs=(), logic=""):
        made = [event("out", number, *each) for number, each in enumerate(outputs)]
        read = [event("in", number, *each) for number, each in enumerate(inputs)]

        events = f"<datasets>{''.join(dataset for dataset, _ in made + read)}</datasets>"
        if read:
            events += f"<input-events>{''.join(each for _, each in read)}</input-events>{logic}"
        if made:
            events += f"<output-events>{''.join(each for _, each in made)}</output-events>"

        text = coordinator(folder.split("/")[-1]).replace("<action>", events + "<action>")
        self.write(f"{folder}/coordinator.xml", text.replace("coordinator:0.4", "coordinator:0.5"))
        self.write(
            f"{folder}/workflow.xml",
            f"""<workflow-app xmlns="uri:oozie:workflow:0.5" name="w"><start to="a"/>
              {note("a", error="end")}<end name="end"/></workflow-app>""",
        )


class ShopTest(GraphCase):
    def setUp(self):
        super().setUp()
        self.build(SHOP, OUTSIDE + '\n[deadlines]\n"sh_report_*" = "1h"')
        self.register("2015-04-01,2015-04-03")
        self.call("pwc-run provide bill_2015-04-01")
        self.call("pwc-run provide bill_2015-04-02")
        self.run_plan("--no-wait", dates="2015-04-01,2015-04-03", status=1)
        self.console = self.start_console()

    def test_a_run_has_states_products_and_outside_data_around_it(self):
        graph = self.graph(run="sh_sum_2015-04-02")

        self.assertEqual(graph["nodes"][0]["node"]["note"], "exited with status 1")
        self.assertEqual(
            standings(graph["nodes"]),
            {
                "sum_03-31": "assumed",
                "load_04-01": "succeeded",
                "sum_04-01": "succeeded",
                "bill_04-02": "provided",
                "rates_04-02": "outside",
                "load_04-02": "succeeded",
                "sum_04-02": "failed",
                "report_04-02": "waiting",
                "sum_04-03": "waiting",
                "report_04-03": "waiting",
                "sum_04-04": "planned",
            },
        )
        self.assertEqual(edges(graph)["sum_04-01", "sum_04-02"], ["sums_2015-04-01"])

        # This edge goes round the centre.
        self.assertEqual(edges(graph)["load_04-02", "report_04-02"], ["raw_2015-04-02"])

    def test_each_side_has_its_own_depth_and_what_lies_beyond_is_counted(self):
        graph = self.graph(run="sh_sum_2015-04-02", up=0, down=1)

        self.assertEqual(
            {
                short(it["node"]["name"]): (it["upstream"], it["downstream"])
                for it in graph["nodes"]
            },
            {"sum_04-02": (2, 2), "report_04-02": (2, 0), "sum_04-03": (2, 2)},
        )

    def test_what_is_missing_late_paused_or_deleted_says_so(self):
        self.call("pwc-run pause ^sh_load")
        self.call("pwc-run delete sh_sum_2015-04-02")
        graph = self.graph(run="sh_report_2015-04-03")

        self.assertEqual(
            graph["nodes"][0]["node"]["late"], "was to succeed by 2015-04-04T01:00:00Z"
        )
        self.assertLessEqual(
            {"load_04-03": "paused", "bill_04-03": "missing", "sum_04-02": "unregistered"}.items(),
            standings(graph["nodes"]).items(),
        )

    def test_a_run_that_is_not_registered_can_be_the_centre(self):
        graph = self.graph(run="sh_sum_2015-04-04", up=1, down=0)

        self.assertEqual(
            standings(graph["nodes"]),
            {"sum_04-04": "planned", "sum_04-03": "waiting", "load_04-04": "planned"},
        )

    def test_a_job_has_jobs_around_it_with_their_latest_runs(self):
        graph = self.graph(job="sh_sum")

        self.assertEqual(graph["date"], "2015-04-03")
        self.assertEqual(
            edges(graph),
            {
                ("bill", "load"): [],
                ("rates", "load"): [],
                ("load", "sum"): ["raw_{date}"],
                ("sum", "sum"): ["sums_{date-1}"],
                ("sum", "report"): ["sums_{date}"],
                ("load", "report"): ["raw_{date}"],
            },
        )

        states = {
            date: standings(self.graph(job="sh_sum_{date}", date=date)["nodes"])["sum"]
            for date in ["2015-03-01", "2015-04-02", "2015-04-05"]
        }
        self.assertEqual(list(states.values()), ["planned", "failed", "waiting"])

    def test_what_has_left_the_project_stands_alone(self):
        self.build(re.sub(".*'report'.*", "", SHOP), OUTSIDE)
        self.register()

        for centre in [{"run": "sh_report_2015-04-03"}, {"job": "sh_report"}]:
            self.assertEqual(len(self.graph(**centre)["nodes"]), 1)
        self.assertNotIn("report", standings(self.graph(job="sh_sum")["nodes"]))

    def test_upstream_has_the_lines_of_the_command_in_pages(self):
        lines = []
        page = {"next": None}
        while page["next"] or not lines:
            page = self.console.get(
                "/runs/{id}/upstream", id="sh_report_2015-04-02", limit=3, cursor=page["next"]
            )
            lines += [
                f"{'  ' * row['depth']}<= {row['product']} = {row['source']}"
                for row in page["dependencies"]
            ]

        printed = self.call("pwc-run upstream sh_report_2015-04-02").stdout.splitlines()
        self.assertGreater(len(lines), 6)
        self.assertEqual([f"{page['id']}, {page['state']}", *lines], printed)

    def test_a_wrong_request_is_refused(self):
        for status, query in [
            (400, {}),
            (400, {"run": "a", "job": "b"}),
            (400, {"job": "sh_sum", "up": 51}),
            (404, {"run": "sh_sun_2015-04-02"}),
            (404, {"run": "sh_sum_2015-04-02", "date": "2015-04-01"}),
            (404, {"job": "sh_sun"}),
        ]:
            self.console.get("/graph", status=status, **query)
        self.console.get("/graph/neighbours", status=400, job="sh_sum", standing="odd")


class CrowdTest(GraphCase):
    def setUp(self):
        super().setUp()
        self.build("""
            (1..300).each do |n|
              sh { name "part#{n}"; produce ["parts_#{_date_}"]; commands 'true' }
              sh { name "use#{n}"; require ["parts_#{_date_}"]; commands 'true' }
            end
            (1..100).each do |n|
              sh { name "link#{n}"; require ["link#{n - 1}_#{_date_}"] if n > 1
                   produce ["link#{n}_#{_date_}"]; commands 'true' }
            end
        """)
        self.register()
        self.call("pwc-run mark succeeded --filter ^sh_part")
        self.call(f"pwc-run mark failed sh_part250_{DATE} sh_part77_{DATE}")
        self.console = self.start_console()

    def test_the_worrying_are_shown_and_the_rest_is_summed_up(self):
        for centre in [{"run": f"sh_use1_{DATE}"}, {"job": "sh_use1"}]:
            graph = self.graph(**centre)
            shown = list(standings(graph["nodes"]).values())

            self.assertEqual(shown, ["waiting", "failed", "failed", *["succeeded"] * 6])
            self.assertEqual(
                [counts(it["standings"]) for it in graph["rests"]], [{"succeeded": 292}]
            )
            self.assertEqual(graph["nodes"][1]["downstream"], 300)

    def test_all_can_be_listed_and_narrowed(self):
        query = {"run": f"sh_use1_{DATE}", "limit": 200}
        first = self.console.get("/graph/neighbours", **query)
        second = self.console.get("/graph/neighbours", cursor=first["next"], **query)

        self.assertEqual(counts(first["standings"]), {"failed": 2, "succeeded": 298})
        self.assertEqual(len(standings(first["neighbours"] + second["neighbours"])), 300)
        self.assertIsNone(second["next"])
        self.assertEqual(
            standings(self.neighbours("upstream", standing="failed", search="part2", **query)),
            {"part250_04-01": "failed"},
        )

    def test_a_long_chain_is_bounded(self):
        graph = self.graph(run=f"sh_link50_{DATE}", up=50, down=50)

        self.assertEqual((len(graph["nodes"]), graph["is_full"]), (81, True))


class NamesTest(GraphCase):
    def links(self, side, **centre):
        return {
            row["node"]["name"]
            for row in self.neighbours(side, limit=1000, **centre)
            if row["node"]["kind"] == "job" or (row["node"]["run"] or {}).get("state")
        }

    def check_both_ways(self, kind, names):
        """Gives the pairs of a producer and its consumer, which both of them must know."""
        up = {(other, name) for name in names for other in self.links("upstream", **{kind: name})}
        down = {
            (name, other) for name in names for other in self.links("downstream", **{kind: name})
        }

        self.assertEqual(down, up)
        return {(short(producer), short(consumer)) for producer, consumer in up}

    def test_downstream_is_the_reverse_of_upstream(self):
        day = "${YEAR}-${MONTH}-${DAY}"
        state = "hdfs://nn/state/${YEAR}-${MONTH}"
        self.write(
            "p/rare.pbc",
            """sh { name 'rare'; produce ['table']; commands 'true' } if _date_ =~ /0[13]$/""",
        )
        self.write_coordinator("p/copy", [(f"hdfs://nn/raw/{day}/",)], [(f"hdfs://nn/copy/{day}",)])
        self.write_coordinator(
            "p/either",
            [(f"hdfs://nn//copy/{day}/",), (f"hdfs://nn/feed/{day}",)],
            logic='<input-logic><or><data-in dataset="in0"/><data-in dataset="in1"/></or></input-logic>',
        )
        self.write_coordinator("p/roll", [(state, "_SUCCESS", "current(-1)")], [(state,)])
        self.write_coordinator("p/stage", [(f"hdfs://nn/copy/{day}", "_CHECKED")])
        self.build("""
            sh { name 'load'; produce ["raw_#{_date_}", "hdfs://nn/raw/#{_date_}"]; commands 'true' }
            sh { name 'window'; require days_of_month_until(_date_).map { |d| "raw_#{d}" }
                 commands 'true' }
            sh { name 'ahead'; require ["raw_#{date_add(_date_, 2)}"]; commands 'true' }
            sh { name 'month'; produce ["month_#{_month_}"]; commands 'true' }
            sh { name 'reader'; require ['table', "month_#{_month_}"]; commands 'true' }
            sh { name 'flag'; require ["hdfs://nn/copy/#{_date_}/_SUCCESS"]; commands 'true' }
        """)
        self.register("2015-04-01,2015-04-04")
        self.console = self.start_console()

        rows = self.rows().values()
        runs = self.check_both_ways("run", [row["id"] for row in rows])
        jobs = self.check_both_ways("job", {row["job"] for row in rows})

        def consumers(producer):
            return sorted(consumer for each, consumer in runs if each == producer)

        self.assertEqual(
            consumers("load_04-03"), ["ahead_04-01", "copy@3", "window_04-03", "window_04-04"]
        )
        self.assertEqual(consumers("rare_04-01"), ["reader_04-01", "reader_04-02"])
        self.assertEqual(consumers("month_04-03"), ["reader_04-03", "reader_04-04"])
        self.assertEqual(consumers("copy@2"), ["either@2", "flag_04-02"])
        self.assertEqual(consumers("roll@2"), ["roll@3", "roll@4"])
        self.assertEqual(
            {consumer for each, consumer in jobs if each == "copy"}, {"either", "flag"}
        )

    def test_projects_are_linked_though_they_spell_a_path_differently(self):
        self.write_coordinator("p/make", outputs=[("hdfs://nn/out/${YEAR}-${MONTH}-${DAY}",)])
        self.build(settings='project = "maker"')
        self.write("q/pwc.toml", 'project = "user"')
        self.write(
            "q/jobs.pbc",
            """sh { name 'use'; require ["hdfs://nn/out/#{_date_}/_SUCCESS"]; commands 'true' }""",
        )
        self.call("pwc build q")
        self.register()
        self.register(plan="q.plan")
        self.console = self.start_console()

        self.assertEqual(self.check_both_ways("run", self.rows()), {("make@1", "use_04-01")})
        self.assertEqual(self.check_both_ways("job", ["make", "sh_use_{date}"]), {("make", "use")})

    def test_outside_data_is_missing_once_a_runtime_has_found_it_so(self):
        self.write_coordinator(
            "p/c", [("hdfs://nn/data/a/${DAY}",), ("hdfs://nn/data/b/${DAY}", "", "latest(0)")]
        )
        self.write("data/b/01")
        self.build(settings='[mounts]\n"hdfs://nn/data" = "data"')
        self.register()
        self.console = self.start_console()

        picked = {"latest(0) of hdfs://nn/data/b/{DD}": "outside"}
        before = standings(self.neighbours("upstream", run="c@1"))
        self.run_plan("--no-wait", status=1)
        after = standings(self.neighbours("upstream", run="c@1"))

        self.assertEqual(before, picked | {"hdfs://nn/data/a/01": "outside"})
        self.assertEqual(after, picked | {"hdfs://nn/data/a/01": "missing"})

    def test_any_name_is_text(self):
        name = "<b>a/../%2F?&# 日本"
        self.build(f"""
            sh {{ name '{name}'; produce ['{name}']; commands 'true' }}
            sh {{ name 'b'; require ['{name}']; commands 'true' }}
        """)
        self.register()
        self.console = self.start_console()

        graph = self.graph(run=f"sh_{name}_{DATE}")
        self.assertEqual(edges(graph), {(f"{name}_04-01", "b_04-01"): [name]})
        self.assertEqual(edges(self.graph(job=f"sh_{name}")), {(name, "b"): [name]})
