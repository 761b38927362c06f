"""GET /audit and /alerts, on both stores."""

import json
import shlex

from today import HOSTILE, YESTERDAY, TodayCase, day, ids, run_id
from workers import sh


def pages_of(console, path, name, **query):
    pages, cursor = [], None
    while cursor or not pages:
        page = console.get(path, cursor=cursor, **query)
        pages.append(page[name])
        cursor = page["next"]
    return pages


class OnSqlite(TodayCase):
    def rows_of(self, command):
        output = self.runtime(f"{command} --format jsonl").stdout
        return [json.loads(line) for line in output.splitlines()]

    def make_changes(self):
        self.build("".join(sh(f"j{number}", command="true") for number in range(6)))
        self.runtime(f"run p.plan {day(-2)},{YESTERDAY}")
        self.runtime("rerun --state succeeded")

        self.environment["SUDO_USER"] = HOSTILE
        self.runtime(f"pause {shlex.quote('j[12]')}")
        self.runtime(f"mark skipped {run_id('j3')}")
        return self.start_console()

    def test_changes_come_newest_first_a_page_at_a_time(self):
        console = self.make_changes()
        [[mark, pause], [rerun]] = pages_of(console, "/audit", "records", limit=2)

        self.assertLessEqual(self.rows_of("audit")[-1].items(), mark.items())
        self.assertEqual((pause["user"], pause["name_count"]), (HOSTILE, 2))
        self.assertEqual((rerun["run_count"], len(rerun["ids"])), (12, 5))
        self.assertEqual(rerun["dates"], f"{day(-2)},{YESTERDAY}")

        path, number = "/audit/{number}/subjects", str(rerun["number"])
        pages = pages_of(console, path, "runs", number=number, limit=7)
        self.assertEqual(ids(pages[0] + pages[1]), self.rows_of("audit")[0]["ids"])
        self.assertEqual(console.get(path, number=number, filter="j4")["count"], 2)

        for missing in "99", "0", "../1":
            error = console.get(path, 404, number=missing)["error"]
            self.assertEqual(error["code"], "no_such_record")

    def test_changes_are_filtered(self):
        console = self.make_changes()

        def found(**query):
            records = console.get("/audit", **query)["records"]
            return [(it["action"], it["run_count"] + it["name_count"]) for it in records]

        self.assertEqual(found(user=HOSTILE), [("mark", 1), ("pause", 2)])
        self.assertEqual(found(action="rerun"), [("rerun", 12)])
        self.assertEqual(found(filter="j1"), [("pause", 1), ("rerun", 2)])
        self.assertEqual(found(dates=day(-2)), [("rerun", 6)])
        self.assertEqual(console.get("/audit", 400, filter="(")["error"]["code"], "bad_filter")

    def test_a_search_reads_only_so_much_for_a_page(self):
        console = self.make_changes()
        for _ in range(10):
            columns = "time, user, host, account, action, request"
            self.sql(f"INSERT INTO pwc_audit ({columns}) SELECT {columns} FROM pwc_audit")

        pages = pages_of(console, "/audit", "records", filter="j5")
        self.assertEqual([[it["action"] for it in page] for page in pages], [[], ["rerun"]])

    def test_alerts_with_their_deliveries(self):
        self.program("notify", "! grep -q sh_lost")
        jobs = "".join(sh(name, command="false") for name in ("first", "lost", "last"))
        self.build(jobs, '[alerts]\ncommand = ["bin/notify"]\n')

        for name in "first", "lost", "last":
            self.runtime(f"register p.plan {YESTERDAY} --filter {name}")
            self.work(status=1)
        console = self.start_console()

        pages = pages_of(console, "/alerts", "alerts", limit=2)
        self.assertEqual(pages[0] + pages[1], self.rows_of("alerts")[::-1])

        def found(**query):
            return [ids(page) for page in pages_of(console, "/alerts", "alerts", **query)]

        self.assertEqual(found(undelivered=True), [[run_id("lost")]])
        self.assertEqual(found(filter="sh_l", limit=1), [[run_id("last")], [run_id("lost")]])


class OnMysql(OnSqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql()
