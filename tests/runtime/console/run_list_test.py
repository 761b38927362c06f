"""GET /runs has the rows of `status`, a page at a time."""

import json
import sqlite3
from contextlib import closing

from console_harness import DATE, READER, ConsoleCase
from mariadb import MariaDB

DATES = f"{DATE},2015-04-03"
HOSTILE = "<img src=x> a/b%2F?#&+日本"

JOBS = f"""
    sh {{ name 'load'; produce ["rows_#{{_date_}}"]; commands "test #{{_date_}} != 2015-04-02" }}
    sh {{ name 'sum'; require ["rows_#{{_date_}}"]; commands 'true' }}
    sh {{ name '{HOSTILE}'; commands 'true' }}
"""


class RunListTest(ConsoleCase):
    store_option = ""

    def setUp(self):
        super().setUp()
        self.build(JOBS, '[deadlines]\n"sh_sum_*" = "1h"')
        self.run_plan(self.store_option, status=1, dates=DATES)
        self.console = self.start_console(self.store_option)

    def runtime(self, line):
        return self.call(f"pwc-run {line} {self.store_option}").stdout

    def status(self, options):
        return list(map(json.loads, self.runtime(f"status --format jsonl {options}").splitlines()))

    def pages(self, cursor=None, **query):
        pages = [self.console.get("/runs", cursor=cursor, **query)]
        while pages[-1]["next"]:
            pages.append(self.console.get("/runs", cursor=pages[-1]["next"], **query))
        return [page["runs"] for page in pages]

    def test_each_selection_has_the_rows_of_status_on_pages_of_any_size(self):
        named = ["sh_sum_2015-04-03", f"sh_{HOSTILE}_{DATE}", f"sh_load_{DATE}"]

        for options, query, count in (
            ("", {}, 9),
            ("2015-04-02", {"dates": "2015-04-02"}, 3),
            ("--filter ^sh_s", {"filter": "^sh_s"}, 3),
            ("--state failed,waiting", {"state": ["failed", "waiting"]}, 2),
            (f"{DATES} --state waiting", {"dates": DATES, "state": "waiting"}, 1),
            ("--late", {"late": True}, 1),
            ("--late --state succeeded", {"late": True, "state": "succeeded"}, 2),
            (" ".join(f"'{id}'" for id in named), {"id": named}, 3),
        ):
            with self.subTest(options):
                rows = self.status(options)
                self.assertEqual(len(rows), count)
                self.assertEqual(self.pages(**query), [rows])

                for limit in 1, 2:
                    self.assertEqual(sum(self.pages(limit=limit, **query), []), rows)

    def test_jobs_are_selected_by_their_whole_names(self):
        jobs = [f"sh_{HOSTILE}_{{date}}", "sh_sum"]
        runs = self.console.get("/runs", job=jobs, token=READER)["runs"]

        self.assertEqual([run["job"] for run in runs], [jobs[0]] * 3)

    def test_changes_between_pages_move_no_other_run(self):
        ids = [row["id"] for row in self.status("")]
        first = self.console.get("/runs", limit=4)

        self.runtime(f"delete '{ids[0]}' '{ids[3]}'")
        self.runtime("register p.plan 2015-03-31")
        self.runtime(f"rerun '{ids[5]}'")

        rest = sum(self.pages(first["next"], limit=4), [])
        self.assertEqual([run["id"] for run in first["runs"] + rest], ids)

    def test_a_wrong_request_is_refused(self):
        for query, status, code in (
            ({"filter": "("}, 400, "bad_filter"),
            ({"id": "sh_none"}, 404, "no_such_run"),
            ({"id": [f"sh_load_{DATE}"] * 101}, 400, "bad_parameter"),
            ({"limit": 0}, 400, "bad_parameter"),
            ({"limit": 20_001}, 400, "bad_parameter"),
            ({"cursor": "bm8gcGxhY2U"}, 400, "bad_parameter"),
        ):
            with self.subTest(query):
                self.assertEqual(self.console.get("/runs", status, **query)["error"]["code"], code)


class RunListOnMysqlTest(RunListTest):
    @classmethod
    def setUpClass(cls):
        cls.database = MariaDB()
        cls.addClassCleanup(cls.database.close)
        cls.store_option = f"--store {cls.database.address}"

    def setUp(self):
        self.database.empty()
        super().setUp()


class LongHistoryTest(ConsoleCase):
    def test_a_page_reads_only_part_of_it(self):
        self.build("sh { name 'a'; commands 'true' }")
        self.run_plan()

        with closing(sqlite3.connect(self.store)) as database, database:
            columns = [row[1] for row in database.execute("PRAGMA table_info(pwc_runs)")]
            changed = {"run": "NULL", "name": "'copy_' || number"}
            database.execute(
                "WITH RECURSIVE numbers(number) AS"
                " (SELECT 1 UNION ALL SELECT number + 1 FROM numbers WHERE number < 110000)"
                f" INSERT INTO pwc_runs SELECT {', '.join(changed.get(it, it) for it in columns)}"
                " FROM pwc_runs, numbers"
            )
        console = self.start_console()

        self.assertEqual(len(console.get("/runs")["runs"]), 1000)

        first = console.get("/runs", filter="^copy_110000$")
        second = console.get("/runs", filter="^copy_110000$", cursor=first["next"])
        self.assertEqual(first["runs"], [])
        self.assertEqual([run["id"] for run in second["runs"]], ["copy_110000"])
        self.assertIsNone(second["next"])

        # No one id takes this pattern to the limit of its matcher.
        error = console.get("/runs", 400, filter="^(?:.?){18}(?!)")["error"]
        self.assertIn("takes too long", error["message"])

        # Unfinished runs are found without reading it at all.
        failures = console.get("/runs", state="failed", dates=f"2015-01-01,{DATE}")
        self.assertEqual(failures, {"runs": [], "next": None})
