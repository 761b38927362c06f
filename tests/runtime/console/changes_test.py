"""Changes through the API, beside the command line and live workers."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from sqlite3 import connect

from console_harness import DATE, READER, ConsoleCase, wait_until
from harness import is_alive
from workers import WorkerCase, sh
from workflows import WorkflowCase, job_with, note, shell

NEXT = "2015-04-02"
BOTH = f"{DATE},{NEXT}"
A, B, C = (f"sh_{name}_{DATE}" for name in "abc")

# `a` fails until the file `mended` is there.
CHAIN = sh("a", command="job; test -e mended") + sh("b", ["a"]) + sh("c")


def ids_of(change):
    return [run["id"] for run in change["runs"]]


class ChangeCase(ConsoleCase, WorkerCase):
    def begin(self, jobs=CHAIN, settings="", dates=DATE, options=""):
        self.build(jobs, settings, options)
        self.runtime(f"register p.plan {dates}")
        self.console = self.start_console(f"--store {self.address}")

    def settle(self):
        """Runs all that can run, whatever comes of it."""
        self.finish(self.start(f"pwc-run worker --until-idle --store {self.address}"))

    def act(self, action, /, status=200, **body):
        return self.console.post(f"/actions/{action}", body, status=status)

    def preview(self, action, /, **body):
        return self.act(action, dry_run=True, **body)

    def refusal(self, action, status, /, **body):
        return self.act(action, status=status, **body)["error"]["code"]

    def confirm(self, action, /, **body):
        """Makes the change as the page does, and sees that it can be made only once."""
        before = self.rows(), self.audit()
        shown = self.preview(action, **body)
        self.assertEqual((self.rows(), self.audit()), before)

        done = self.act(action, confirm=shown["digest"], **body)
        audit = self.audit()
        self.assertEqual(len(audit), len(before[1]) + 1)

        self.assertEqual(self.refusal(action, 409, confirm=shown["digest"], **body), "not_as_shown")
        self.assertEqual(self.audit(), audit)
        return shown, done

    def audit(self):
        rows = map(json.loads, self.runtime("audit --format jsonl").stdout.splitlines())
        return [(row["user"], row["action"], row["ids"] or row["names"]) for row in rows]


class OnSqlite(ChangeCase):
    def test_a_rerun_with_no_body_is_that_of_the_command_line(self):
        self.begin()
        self.settle()

        for body in (None, b"", {}):
            with self.subTest(body):
                self.runtime(f"mark failed {A}")
                done = self.console.post("/runs/{id}/rerun", body, id=A)
                self.assertEqual(done["summary"], "1 run set back to waiting")
                self.assertEqual(self.audit()[-1], ("alice", "rerun", [A]))
                by_console = self.rows()

                self.runtime(f"mark failed {A}")
                self.runtime(f"rerun {A}")
                self.assertEqual(self.rows(), by_console)

        self.assertIn("nothing is there to run them", done["warnings"][0])
        self.write("mended")
        self.start_worker()
        self.await_states(b="succeeded")

        self.assertEqual(self.console.post("/runs/{id}/rerun", id=C)["warnings"], [])
        self.await_event("start c", 2)

    def test_a_preview_says_which_runs_and_its_command_takes_the_same(self):
        self.begin(dates=BOTH)
        self.settle()
        self.runtime(f"mark suspended sh_a_{NEXT}")

        request = {"jobs": ["sh_a_{date}"], "dates": BOTH, "downstream": True}
        shown, done = self.confirm("rerun", **request)
        self.assertEqual(
            [(run["id"], run["previous_state"], run["is_downstream"]) for run in shown["runs"]],
            [(A, "failed", False), (B, "waiting", True)],
        )
        self.assertEqual(shown["states"], {"failed": 1, "waiting": 1})
        self.assertRegex(str(shown["left_out"]), "'count': 1, 'reason': 'set aside")

        self.assertEqual(done["runs"], shown["runs"])
        self.assertEqual(self.audit()[-1], ("alice", "rerun", [A, B]))
        self.assertEqual(self.call(shown["command"] + " --dry-run").stdout.split(), [A, B])

    def test_what_was_not_shown_is_not_done(self):
        self.begin()
        self.settle()
        request = {"states": ["failed"]}
        digest = self.preview("rerun", **request)["digest"]

        for action, more in (("rerun", {"cleanup": True}), ("delete", {})):
            code = self.refusal(action, 409, confirm=digest, **request, **more)
            self.assertEqual(code, "not_as_shown")

        self.runtime(f"mark failed {C}")
        self.assertEqual(self.refusal("rerun", 409, confirm=digest, **request), "not_as_shown")
        self.assertEqual(self.states(), {"a": "failed", "b": "waiting", "c": "failed"})

    def test_of_equal_requests_at_once_just_one_is_carried_out(self):
        self.begin()
        self.settle()

        for action, body in (
            ("rerun", {"states": ["failed"]}),
            ("backfill", {"dates": NEXT}),
            ("pause", {"pattern": "."}),
        ):
            body["confirm"] = self.preview(action, **body)["digest"]

            def send(number, action=action, body=body):
                if number % 2:
                    return self.console.request("GET", "/runs", status=200) and None
                return self.console.request("POST", f"/actions/{action}", body).status

            with self.subTest(action), ThreadPoolExecutor(8) as threads:
                statuses = filter(None, threads.map(send, range(8)))
                self.assertEqual(sorted(statuses), [200, 409, 409, 409])

        self.assertEqual([row[1] for row in self.audit()], ["rerun", "register", "pause"])

    def test_a_running_run_can_only_be_stopped(self):
        self.begin(sh("a", command="job gate") + sh("b", ["a"]))
        self.start_worker()
        self.await_event("start a")

        for action, more in (("rerun", {}), ("mark", {"state": "skipped"}), ("delete", {})):
            with self.subTest(action):
                self.assertIn(
                    f"refused for now: {A}", self.preview(action, dates=DATE, **more)["refusal"]
                )
                self.assertEqual(self.refusal(action, 409, dates=DATE, **more), "run_is_running")
        self.assertEqual(self.states(), {"a": "running", "b": "waiting"})

        shown, _ = self.confirm("stop", dates=DATE, wait=0)
        self.assertEqual((ids_of(shown), shown["left_out"][0]["count"]), ([A], 1))
        self.await_states(a="failed")
        self.assertIn("stopped by alice", self.row("a")["note"])
        self.assertFalse(is_alive(self.pid_of("a")))
        self.assertFalse(self.console.post("/runs/{id}/stop", id=A)["has_effect"])

    def test_runs_are_marked_and_deleted(self):
        self.begin(dates=BOTH)
        self.console.post("/runs/{id}/mark", {"state": "succeeded"}, id=A)

        shown, _ = self.confirm("mark", filter="sh_a", state="succeeded")
        self.assertEqual(shown["left_out"], [{"count": 1, "reason": "succeeded already"}])
        self.assertEqual(self.rows()[f"sh_a_{NEXT}"]["state"], "succeeded")

        shown, _ = self.confirm("delete", dates=NEXT, states=["waiting"])
        self.assertEqual(shown["removes"]["records"], 2)
        self.assertIn(f"delete sh_b_{NEXT} sh_c_{NEXT} --date {NEXT}", shown["command"])

        self.console.post("/runs/{id}/delete", id=C)
        self.console.post("/runs/{id}/delete", id=C, status=404)
        self.assertCountEqual(self.rows(), [A, B, f"sh_a_{NEXT}"])
        self.assertEqual(self.audit()[-1], ("alice", "delete", [C]))

    def test_jobs_are_paused_and_products_provided(self):
        self.begin(sh("a", ["bill"]) + sh("a2"), 'awaited_products = ["bill_*"]')
        self.assertEqual(self.console.post("/jobs/{name}/pause", name="sh_a_{date}")["count"], 1)

        shown, _ = self.confirm("pause", pattern="sh_a")
        self.assertEqual(shown["jobs"], ["sh_a2_{date}"])
        self.assertIn("paused", self.preview("rerun", ids=[A])["warnings"][0])

        shown, _ = self.confirm("resume", jobs=["sh_a_{date}", "sh_a2_{date}"])
        self.assertEqual(
            self.call(shown["command"].replace("resume", "pause") + " --dry-run").stdout.split(),
            shown["jobs"],
        )

        self.assertEqual(self.refusal("provide", 400, product="bill_*"), "bad_product")

        product = f"bill_{DATE}"
        self.assertEqual(ids_of(self.confirm("provide", product=product)[0]), [A])
        self.assertFalse(self.act("provide", product=product)["has_effect"])
        self.confirm("provide", product=product, undo=True, project="1")
        self.settle()
        self.assertEqual(self.states(), {"a": "waiting", "a2": "succeeded"})

        self.act("provide", product=product)
        self.settle()
        self.assertEqual(self.states()["a"], "succeeded")

    def test_a_backfill_needs_no_plan_file_and_a_worker_runs_it(self):
        self.write("mended")
        self.begin()
        self.settle()
        (self.folder / "p.plan").unlink()

        shown, done = self.confirm("backfill", dates=BOTH, filter="sh_[ab]")
        self.assertEqual(ids_of(shown), [f"sh_a_{NEXT}", f"sh_b_{NEXT}"])
        self.assertEqual(shown["states"], {"new": 2})
        self.assertEqual(done["summary"], "registered 2 runs; 2 more kept their states")
        self.assertIn("nothing is there to run them", done["warnings"][0])
        self.assertEqual(self.audit()[-1], ("alice", "register", ids_of(shown)))

        self.start_worker()
        self.await_states(**{f"b_{NEXT}": "succeeded"})
        self.assertEqual(self.act("backfill", dates=NEXT)["warnings"], [])
        self.await_states(**{f"c_{NEXT}": "succeeded"})

    def test_pruning_removes_what_its_dry_run_counts(self):
        self.begin(CHAIN.replace("job", "echo hello"), dates=BOTH)
        self.settle()

        shown, done = self.confirm("prune", before=NEXT)
        self.assertEqual(ids_of(shown), [C])
        self.assertEqual(
            shown["removes"],
            {"done_flags": 0, "outputs": 0, "records": 1, "files": 2, "dates_of_tails": 1},
        )
        self.assertEqual(done["removes"], shown["removes"])
        self.assertNotIn(C, self.rows())

        shown, done = self.confirm("prune", before="2015-04-03", logs_only=True)
        self.assertEqual((done["removes"]["records"], done["removes"]["files"]), (0, 2))
        self.assertEqual(self.audit()[-1], ("alice", "prune", ["1"]))

    def test_a_trial_alert_is_sent_once_and_by_a_worker(self):
        self.recorder("notify")
        self.begin(sh("c"), '[alerts]\ncommand = ["notify"]')

        _, done = self.confirm("test-alerts")
        self.assertIn("nothing is there to send it", done["warnings"][0])
        self.assertFalse(self.act("test-alerts")["has_effect"])
        self.assertEqual(self.calls("notify"), [])

        self.start_worker()
        wait_until(lambda: self.preview("test-alerts")["has_effect"])
        self.assertEqual(
            [json.loads(line)["event"] for line in self.lines("notify.input")], ["test"]
        )

        listed = json.loads(self.runtime("alerts --format jsonl").stdout)
        self.assertEqual((listed["event"], listed["delivered"]), ("test", True))


class OnMysql(OnSqlite):
    def setUp(self):
        super().setUp()
        self.use_mysql()


class Requests(ChangeCase):
    def test_a_wrong_request_changes_nothing(self):
        self.begin()
        self.settle()
        before = self.rows()

        for status, code, action, body in [
            (400, "empty_selection", "rerun", {}),
            (400, "empty_selection", "delete", {}),
            (400, "bad_parameter", "rerun", {"ids": []}),
            (400, "bad_parameter", "rerun", {"dates": DATE, "dry_run": "yes"}),
            (400, "bad_parameter", "rerun", {"dates": DATE, "confirm": ""}),
            (400, "bad_parameter", "rerun", {"dates": DATE, "limit": 0}),
            (400, "bad_parameter", "rerun", {"dates": DATE, "cursor": "MQ"}),
            (400, "bad_parameter", "rerun", {"dates": DATE, "changed": "p.plan"}),
            (400, "bad_parameter", "rerun", {"dates": DATE, "resume": True, "cleanup": True}),
            (400, "bad_parameter", "rerun", {"dates": DATE, "cleanup": True, "keep_flags": True}),
            (400, "bad_filter", "rerun", {"filter": "("}),
            (404, "no_such_run", "rerun", {"ids": [A, "none"]}),
            (409, "nothing_to_resume", "rerun", {"ids": [A], "resume": True}),
            (400, "bad_parameter", "mark", {"dates": DATE}),
            (400, "bad_parameter", "mark", {"dates": DATE, "state": "running"}),
            (400, "bad_parameter", "stop", {"dates": DATE, "wait": 16}),
            (400, "bad_parameter", "pause", {}),
            (400, "bad_parameter", "pause", {"jobs": []}),
            (400, "bad_job_pattern", "pause", {"pattern": ""}),
            (404, "no_such_job", "pause", {"jobs": ["sh_a_{date}", "sh_b"]}),
            (404, "no_such_product", "provide", {"product": "bill"}),
            (400, "bad_parameter", "prune", {}),
            (400, "bad_parameter", "prune", {"keep_days": 0}),
            (404, "no_such_project", "prune", {"before": NEXT, "project": "p.plan"}),
            (404, "no_such_project", "prune", {"before": NEXT, "project": f"{self.folder}/p.plan"}),
            (404, "no_channel", "test-alerts", {}),
            (400, "bad_parameter", "backfill", {}),
            (400, "bad_parameter", "backfill", {"dates": "0001-01-01,9999-01-01"}),
            (400, "unknown_parameter", "backfill", {"dates": NEXT, "plan": "p.plan"}),
            (404, "dates_not_compiled", "backfill", {"dates": "2030-01-01"}),
            (404, "no_runs_selected", "backfill", {"dates": NEXT, "filter": "none"}),
            (404, "no_such_job", "backfill", {"dates": NEXT, "jobs": ["none"]}),
            (409, "cannot_register", "backfill", {"dates": BOTH, "known_only": True}),
        ]:
            with self.subTest(action=action, body=body):
                self.assertEqual(self.refusal(action, status, **body), code)

        self.console.post("/runs/{id}/rerun", id=A, token=READER, status=403)
        self.assertEqual((self.rows(), self.audit()), (before, []))

    def test_a_preview_has_pages_and_a_limit_cuts_no_change_short(self):
        self.begin(dates=f"{DATE},2015-05-30")
        first = self.preview("mark", filter=".", state="skipped")
        second = self.preview("mark", filter=".", state="skipped", cursor=first["next"])

        self.assertEqual((first["count"], len(first["runs"]), second["next"]), (180, 100, None))
        self.assertEqual(
            (first["digest"], first["dates"]), (second["digest"], f"{DATE},2015-05-30")
        )

        done = self.act("mark", filter=".", state="skipped", limit=1)
        self.assertEqual((done["count"], len(done["runs"])), (180, 1))
        self.assertEqual(self.audit(), [("alice", "mark", ids_of(first) + ids_of(second))])

    def test_any_text_stays_text_in_a_path_and_in_a_command(self):
        name = """a/../%2F?#<b>$(touch hit) "it's" 日本"""
        self.begin(f"sh {{ name %q[{name}]; commands 'true' }}\n" + sh("c"))
        id, job = f"sh_{name}_{DATE}", f"sh_{name}_{{date}}"

        command = self.console.post("/runs/{id}/mark", {"state": "failed"}, id=id)["command"]
        self.assertEqual(shlex.split(command), ["pwc-run", "mark", "failed", id])

        command = self.console.post("/jobs/{name}/pause", {"dry_run": True}, name=job)["command"]
        self.assertEqual(self.call(f"sh -c {shlex.quote(command)}").stdout, job + "\n")
        self.assertFalse(self.exists("hit"))

    def test_an_id_of_several_dates_means_the_latest_unless_told(self):
        job = "sh { name 'a'; name_suffix 'x'; commands 'true' }"
        self.begin(job, dates=BOTH, options="--no-check")

        for body, date in (({}, NEXT), ({"date": DATE}, DATE)):
            done = self.console.post("/runs/{id}/mark", body | {"state": "failed"}, id="sh_a_x")
            self.assertEqual(done["dates"], date)
        self.assertIsNone(self.preview("delete", filter="a")["command"])

    def test_what_a_dead_worker_has_left_is_ended_from_several_threads(self):
        self.begin(sh("a", command="job gate") + sh("c", command="job gate"))
        worker = self.start_worker()
        self.await_event("start a")
        self.await_event("start c")
        worker.kill()
        self.finish(worker)

        with ThreadPoolExecutor(2) as threads:
            list(threads.map(lambda id: self.console.post("/runs/{id}/rerun", id=id), [A, C]))
        self.assertFalse(is_alive(self.pid_of("a")) or is_alive(self.pid_of("c")))
        self.assertEqual(self.states(), {"a": "waiting", "c": "waiting"})

    def test_changed_runs_are_told_by_what_their_attempts_recorded(self):
        self.write("mended")
        self.begin(dates=BOTH)
        self.settle()
        self.assertFalse(self.preview("rerun", dates=BOTH, changed=True)["has_effect"])

        self.build(CHAIN.replace("test -e mended", "true"))
        self.runtime(f"register p.plan {DATE}")
        self.runtime(f"rerun sh_a_{NEXT}")
        self.settle()

        shown, _ = self.confirm("rerun", dates=BOTH, changed=True)
        self.assertCountEqual(ids_of(shown), [A, B, f"sh_b_{NEXT}"])
        self.assertEqual(shown["left_out"][0]["reason"], "run with the new commands already")

        self.settle()
        self.assertIn("no run of the selection", self.call(shown["command"]).stderr)


class Backfills(ChangeCase):
    def test_each_option_does_what_it_does_on_the_command_line(self):
        self.write("mended")
        self.begin(CHAIN + sh("d", extra="suspend"))

        for options in (
            {},
            {"reset": True, "jobs": ["sh_a_{date}"], "downstream": True},
            {"reset": True, "state": "skipped", "filter": "sh_[cd]"},
        ):
            with self.subTest(options):
                self.runtime(f"mark succeeded --dates {DATE}")
                with closing(connect(self.store)) as store:
                    with closing(connect(self.folder / "copy.db")) as copy:
                        store.backup(copy)

                shown, _ = self.confirm("backfill", dates=BOTH, **options)
                self.call(shown["command"] + " --store copy.db")

                rows = self.call("pwc-run status --format jsonl --store copy.db").stdout
                states = {row["id"]: row["state"] for row in map(json.loads, rows.splitlines())}
                self.assertEqual({id: row["state"] for id, row in self.rows().items()}, states)
                for run in shown["runs"]:
                    self.assertEqual(run["state"], states[run["id"]])

    def test_it_keeps_to_a_project_and_to_each_jobs_own_plan(self):
        self.build(sh("other"), 'project = "billing"', "-o billing.plan")
        self.runtime(f"register billing.plan {DATE}")
        self.begin(sh("a") + sh("c"), 'project = "sales"')

        self.build(
            sh("a", command="touch new_a") + sh("c", command="touch new_c"), 'project = "sales"'
        )
        self.runtime(f"register p.plan {DATE} --filter sh_a")
        self.runtime(f"mark skipped --dates {DATE}")
        projects = self.console.get("/projects")["projects"]
        self.assertEqual([project["name"] for project in projects], ["billing", "sales"])

        self.assertIsNone(self.preview("backfill", dates=NEXT)["command"])
        self.assertEqual(self.refusal("simulate", 400, dates=NEXT), "several_plans")

        done = self.act("backfill", dates=NEXT, project=str(projects[1]["number"]))
        self.assertCountEqual(ids_of(done), [f"sh_a_{NEXT}", f"sh_c_{NEXT}"])
        self.settle()
        self.assertEqual((self.exists("new_a"), self.exists("new_c")), (True, False))

    def test_a_tick_runs_it(self):
        self.begin(sh("c"))
        tick = f"tick p.plan --since {DATE} --now {NEXT}T12:00Z"
        self.runtime(tick)

        self.act("backfill", dates="2015-03-01")
        self.runtime(tick)
        self.assertEqual(self.runtime("status sh_c_2015-03-01").stdout.split()[1], "succeeded")

    def test_a_simulation_is_that_of_the_command_line(self):
        self.begin(CHAIN + sh("d", extra="suspend") + sh("e", ["d"]))
        simulated = self.act("simulate", dates=BOTH, slots=1)
        printed = self.call(f"pwc-run simulate p.plan {BOTH} -j 1 --format jsonl", 1)

        self.assertEqual(simulated["runs"], list(map(json.loads, printed.stdout.splitlines())))
        self.assertEqual(simulated["summary"], printed.stderr.splitlines())

        self.settle()
        timed = self.act("simulate", dates=NEXT, timings=True, only_trouble=True)
        self.assertEqual(ids_of(timed), [f"sh_d_{NEXT}", f"sh_e_{NEXT}"])
        self.assertIn("with 2 slots", timed["summary"][1])
        self.assertEqual(self.audit(), [])


class Workflows(ConsoleCase, WorkflowCase):
    def test_a_rerun_resumes_or_says_which_data_it_deletes(self):
        out, kept = "hdfs://nn/data/out", "hdfs://nn/data/in"
        self.write("p/coordinator.xml", job_with([(out,), (kept,)], [(kept,)]))
        self.workflow("a", note("a", ok="b"), shell("b", "test -e mended"))
        self.build(settings='[mounts]\n"hdfs://nn/data" = "data"', options="--no-check")
        for name in ("in/_SUCCESS", "out/_SUCCESS", "out/part"):
            self.write(f"data/{name}")
        self.failure()
        console = self.start_console()

        self.write("mended")
        console.post("/runs/{id}/rerun", {"resume": True}, id="c@1")
        self.run_plan()
        self.assertEqual(self.lines("trace"), ["a"])

        shown = console.post("/runs/{id}/rerun", {"cleanup": True, "dry_run": True}, id="c@1")
        fates = {output["uri"]: output["kept_because"] for output in shown["runs"][0]["outputs"]}
        self.assertIsNone(fates[out])
        self.assertIn("read", fates[kept])
        self.assertEqual(shown["removes"]["outputs"], 1)

        console.post("/runs/{id}/rerun", {"cleanup": True, "confirm": shown["digest"]}, id="c@1")
        self.run_plan()
        self.assertEqual((self.exists("data/out"), self.exists("data/in")), (False, True))
