"""The grid, a job's details and the search."""

import datetime
import json

from console_harness import DATE, ConsoleCase, coordinator

HOSTILE = "<b>a/b%2F?#&+日本"
HOSTILE_JOB = f"sh_{HOSTILE}_{{date}}"
LOAD, SUM = "sh_load_{date}", "sh_sum_{date}"

SETTINGS = """
    project = "shop"
    zone = "Asia/Tokyo"

    [deadlines]
    "sh_sum_*" = "1h"

    [time_limits]
    "sh_load_*" = "2h"

    [pools.warehouse]
    size = 2
    jobs = ["sh_load_*"]
"""

FEEDS = """
    sh { name 'load'; produce ["rows_#{_date_}"]; commands "test #{_date_} != 2015-04-02" }
"""
REPORTS = """sh { name 'sum'; require ["rows_#{_date_}"]; commands 'true' }"""

EMPTY_WORKFLOW = """<workflow-app xmlns="uri:oozie:workflow:0.5" name="flow">
  <start to="end"/><end name="end"/>
</workflow-app>"""


class ShopCase(ConsoleCase):
    def setUp(self):
        super().setUp()
        self.write("p/feeds/daily/load.pbc", FEEDS)
        self.write("p/reports/sum.pbc", REPORTS)
        self.build(f"sh {{ name '{HOSTILE}'; commands 'true' }}", SETTINGS)
        self.run_plan(status=1, dates=f"{DATE},2015-04-03")
        self.console = self.start_console()

    def add_project_with_coordinator(self):
        """It has an action every six hours."""
        every_day = coordinator("pulse")
        self.write("q/app/coordinator.xml", every_day.replace('"${coord:days(1)}"', '"360"'))
        self.write("q/app/workflow.xml", EMPTY_WORKFLOW)
        self.write("q/pwc.toml", 'project = "pulses"')
        self.call("pwc build q")
        self.call(f"pwc-run register q.plan {DATE},2015-04-03")

    def drop_reports(self):
        (self.folder / "p/reports/sum.pbc").unlink()
        self.build(settings=SETTINGS)
        self.call("pwc-run register p.plan 2015-04-04")


class GridTest(ShopCase):
    def grid(self, **query):
        """Gives each cell that has runs, by job and date."""
        names = self.console.get("/grid/jobs")["names"]
        answer = self.console.get("/grid/cells", **query)

        grid = {}
        for column in answer["columns"]:
            stretches = zip(column["lengths"], column["cells"], strict=True)
            cells = [answer["cells"][cell] for length, cell in stretches for _ in range(length)]
            grid |= {(names[job], column["date"]): cell for job, cell in enumerate(cells) if cell}
        return grid

    def dates(self, **query):
        return [column["date"] for column in self.console.get("/grid/cells", **query)["columns"]]

    def folders(self):
        answer = self.console.get("/grid/jobs")
        folders = [
            (answer["projects"][folder["project"]]["name"], folder["path"])
            for folder in answer["folders"]
        ]
        return {
            name: folders[place]
            for name, place in zip(answer["names"], answer["job_folders"], strict=True)
        }

    def test_cells_count_the_rows_of_status(self):
        self.add_project_with_coordinator()
        self.call("pwc-run mark failed pulse@6")

        expected = {}
        for row in self.rows().values():
            cell = expected.setdefault((row["job"], row["date"]), {})
            cell[row["state"]] = cell.get(row["state"], 0) + 1
        expected[SUM, "2015-04-02"]["late"] = 1

        self.assertEqual(self.grid(), expected)
        self.assertEqual(expected["pulse", "2015-04-02"], {"waiting": 3, "failed": 1})

        of_one_date = {key: cell for key, cell in expected.items() if key[1] == "2015-04-02"}
        self.assertEqual(self.grid(days=1, until="2015-04-02"), of_one_date)

    def test_the_dates_end_with_the_last_unless_that_is_far_ahead(self):
        answer = self.console.get("/grid/cells")
        self.assertEqual((answer["first_date"], answer["last_date"]), (DATE, "2015-04-03"))
        self.assertEqual(self.dates()[::13], ["2015-03-21", "2015-04-03"])
        self.assertEqual(self.dates(days=2, until="2020-03-01"), ["2020-02-29", "2020-03-01"])

        today = datetime.datetime.now(datetime.UTC).date()
        self.write("later/a.pbc", "sh { name 'later'; commands 'true' }")
        self.call("pwc build later")
        self.call(f"pwc-run register later.plan {today}")
        self.call("pwc-run register later.plan 2099-01-01")
        self.assertIn(str(today), self.dates())

        self.console.get("/grid/cells", 400, days=63)

    def test_jobs_have_their_projects_and_folders_and_keep_their_numbers(self):
        before = self.console.get("/grid/jobs")
        self.assertEqual(before["projects"][0]["zone"], "Asia/Tokyo")

        self.add_project_with_coordinator()
        self.drop_reports()
        self.call("pwc-run pause load")

        after = self.console.get("/grid/jobs")
        self.assertEqual(after["names"], [*before["names"], "pulse"])
        self.assertEqual(after["paused"], [after["names"].index(LOAD)])
        self.assertGreater(after["edition"], before["edition"])
        self.assertEqual(after["edition"], self.console.get("/grid/cells")["edition"])
        self.assertEqual(
            self.folders(),
            {
                LOAD: ("shop", "feeds/daily"),
                HOSTILE_JOB: ("shop", ""),
                SUM: ("shop", None),
                "pulse": ("pulses", "app"),
            },
        )


class JobTest(ShopCase):
    def job(self, name, **query):
        return self.console.get("/jobs/{name}", name=name, **query)

    def printed(self, line):
        return list(map(json.loads, self.call(f"{line} --format jsonl").stdout.splitlines()))

    def test_it_has_its_definition_and_the_rows_of_history(self):
        self.call("pwc-run rerun sh_load_2015-04-02")
        self.call("pwc-run pause load")
        job = self.job(LOAD)

        facts = {
            "name": LOAD,
            "project": "shop",
            "zone": "Asia/Tokyo",
            "file": "feeds/daily/load.pbc",
            "line": 2,
            "paused": True,
            "pools": [{"name": "warehouse", "size": 2}],
            "time_limit": 7200,
            "next": None,
        }
        self.assertEqual({key: job[key] for key in facts}, facts)
        self.assertRegex(job["pause"], "^paused by ")
        self.assertIsNotNone(job["usual_duration"])

        self.assertEqual(
            [run["state"] for run in job["runs"]], ["succeeded", "waiting", "succeeded"]
        )
        self.assertEqual([event["event"] for event in job["events"][-2:]], ["rerun", "pause"])
        self.assertEqual(job["events"], self.printed("pwc-run history sh_load"))

    def test_runs_have_the_deadlines_of_status(self):
        rows = self.rows()
        runs = self.job("sh_sum")["runs"]

        self.assertEqual(runs[0]["due"], "2015-04-01T15:00:00Z")
        self.assertEqual(runs[0]["deadline"], "2015-04-01T16:00:00Z")
        self.assertEqual([run["duration"] is None for run in runs], [False, True, False])
        for run in runs:
            shared = run.keys() & rows[run["id"]].keys()
            self.assertEqual(
                {it: run[it] for it in shared}, {it: rows[run["id"]][it] for it in shared}
            )

    def test_next_runs_are_the_rows_of_next(self):
        self.write(
            "q/coordinator.xml",
            coordinator("far").replace(DATE, "2098-01-01").replace("2016", "2099"),
        )
        self.write("q/workflow.xml", EMPTY_WORKFLOW)
        self.call("pwc build q")
        self.call("pwc-run register q.plan 2098-01-01")

        coming = self.job("far")["coming"]
        self.assertEqual([run["state"] for run in coming], ["waiting", None, None, None, None])
        self.assertEqual(coming, self.printed("pwc-run next far"))

    def test_pages_go_back_by_whole_dates(self):
        self.add_project_with_coordinator()

        first = self.job("pulse", limit=5)
        second = self.job("pulse", limit=5, cursor=first["next"])
        ids = [run["id"] for run in second["runs"] + first["runs"]]

        self.assertEqual(ids, [f"pulse@{number}" for number in range(1, 13)])
        self.assertEqual((len(first["runs"]), second["next"]), (8, None))

    def test_runs_are_found_across_a_long_gap(self):
        self.call("pwc-run register p.plan 2016-12-31")

        first = self.job(LOAD, limit=1)
        second = self.job(LOAD, limit=1, cursor=first["next"])
        self.assertEqual(
            [run["date"] for run in first["runs"] + second["runs"]], ["2016-12-31", "2015-04-03"]
        )
        self.assertEqual([event["date"] for event in second["events"]], ["2015-04-03"])

    def test_any_name_is_text(self):
        for name in HOSTILE_JOB, f"sh_{HOSTILE}", f"sh_{HOSTILE}_{DATE}":
            self.assertEqual(self.job(name)["name"], HOSTILE_JOB)

        error = self.job("sh_lod", status=404)["error"]
        self.assertEqual((error["code"], error["similar"]), ("no_such_job", [LOAD]))
        self.job(LOAD, cursor="eA", status=400)

    def test_a_job_that_has_left_keeps_its_history(self):
        self.drop_reports()
        job = self.job(SUM)

        self.assertEqual((job["left"], job["coming"], job["file"]), (True, [], "reports/sum.pbc"))
        self.assertEqual([run["deadline"] for run in job["runs"]], [None] * 3)


class SearchTest(ShopCase):
    def found(self, text, **query):
        answer = self.console.get("/search", text=text, **query)
        return [job["name"] for job in answer["jobs"]], [run["id"] for run in answer["runs"]]

    def test_words_are_found_in_any_order_and_case(self):
        self.assertEqual(
            self.found("LOAD sh_"), ([LOAD], ["sh_load_2015-04-02", "sh_load_2015-04-03"])
        )
        self.assertEqual(self.found("%2f?#&+日"), ([HOSTILE_JOB], [f"sh_{HOSTILE}_2015-04-03"]))
        self.assertEqual(self.found("sh_", limit=1), ([SUM], ["sh_load_2015-04-02"]))
        self.assertEqual(self.found("sh.*"), ([], []))
        self.console.get("/search", 400, text="")

    def test_a_date_or_an_id_finds_earlier_runs(self):
        self.add_project_with_coordinator()
        self.call("pwc-run mark succeeded pulse@1")

        self.assertEqual(self.found(f"sum {DATE}"), ([], [f"sh_sum_{DATE}"]))
        self.assertEqual(self.found("pulse@1")[1], ["pulse@1", "pulse@10", "pulse@11", "pulse@12"])
