"""A run's details, and why it waits."""

from console_harness import DATE, READER, ConsoleCase, coordinator, wait_until
from workers import sh
from workflows import WorkflowCase, shell


def id_of(name, date=DATE):
    return f"sh_{name}_{date}"


class Details(ConsoleCase, WorkflowCase):
    def test_it_has_the_row_the_commands_the_source_and_the_history(self):
        self.build("\nsh { name 'a'; commands ['echo one', \"test -e #{_date_}\"] }")
        self.run_plan(status=1)
        self.call(f"pwc-run rerun {id_of('a')}")
        self.write(DATE)
        self.run_plan()

        details = self.start_console().get("/runs/{id}", id=id_of("a"), token=READER)
        definition = details["definition"]
        self.assertEqual(details["run"], self.rows()[id_of("a")])
        self.assertEqual(definition["commands"], ["echo one", f"test -e {DATE}"])
        self.assertEqual((definition["file"], definition["line"]), ("jobs.pbc", 2))
        self.assertEqual(definition["due"], "2015-04-02T00:00:00Z")
        self.assertEqual([it["state"] for it in details["attempts"]], ["failed", "succeeded"])
        self.assertEqual([it["event"] for it in details["actions"]], ["rerun"])

    def test_a_secret_stays_a_name_though_the_console_could_read_it(self):
        self.environment["PWC_SECRET_DB_PASSWORD"] = "maple-syrup"
        uses_it = "<env-var>PGPASSWORD=${db_password}</env-var>"
        self.build_workflow(
            "use",
            shell("use", "echo $PGPASSWORD; false", after=uses_it),
            options="-D db_password=x",
        )
        self.run_plan(status=1)
        console = self.start_console()

        for path in ("/runs/{id}", "/runs/{id}/why", "/runs/{id}/log", "/runs/{id}/log/download"):
            body = console.request("GET", path, id="c@1", status=200).body
            self.assertIn(b"$PWC_SECRET_DB_PASSWORD", body, path)
            self.assertNotIn(b"maple", body, path)

    def test_a_run_that_only_the_plan_has_and_one_that_nothing_has(self):
        self.write("p/coordinator.xml", coordinator("c"))
        self.workflow("a", shell("a", "true"))
        self.build(sh("report", command="true"))
        self.run_plan()
        console = self.start_console()

        planned = console.get("/runs/{id}", id=id_of("report", "2015-06-01"))
        self.assertEqual((planned["registered"], planned["run"]["date"]), (False, "2015-06-01"))
        self.assertEqual(planned["definition"]["commands"], ["true"])
        self.assertFalse(console.get("/runs/{id}", id="c@31", date="2015-05-01")["registered"])

        error = console.get("/runs/{id}", 404, id=id_of("reprot"))["error"]
        self.assertEqual((error["code"], error["similar"]), ("no_such_run", [id_of("report")]))
        console.get("/runs/{id}", 404, id=id_of("report"), date="2015-04-09")

    def test_a_run_whose_job_has_left(self):
        self.build(sh("old") + sh("stays"))
        self.call(f"pwc-run register p.plan {DATE}")
        self.build(sh("stays"))
        self.call(f"pwc-run register p.plan {DATE}")
        console = self.start_console()

        self.assertIsNone(console.get("/runs/{id}", id=id_of("old"))["definition"])
        (line,) = console.get("/runs/{id}/why", id=id_of("old"))["lines"]
        self.assertIn("has left", line["text"])

    def test_many_commands_are_bounded(self):
        self.build("sh { name 'a'; commands (1..1200).map { |n| \"echo #{n}\" } }")
        self.call(f"pwc-run register p.plan {DATE}")

        definition = self.start_console().get("/runs/{id}", id=id_of("a"))["definition"]
        self.assertEqual((len(definition["commands"]), definition["command_count"]), (1000, 1200))


class Why(ConsoleCase, WorkflowCase):
    def why(self, id, **query):
        return self.console.get("/runs/{id}/why", id=id, **query)

    def kinds(self, id):
        return [line["kind"] for line in self.why(id)["lines"]]

    def test_the_root_is_found_beyond_the_lines_that_are_given(self):
        chain = "".join(sh(f"n{number + 1}", [f"n{number}"]) for number in range(30))
        self.build(sh("n0", command="echo disk full; exit 3") + chain)
        self.run_plan(status=1)
        self.console = self.start_console()

        tree = self.why(id_of("n30"), limit=2)
        self.assertEqual([it["run"]["id"] for it in tree["lines"]], [id_of("n29"), id_of("n28")])
        self.assertEqual((tree["line_count"], tree["root_count"]), (30, 1))

        (root,) = tree["roots"]
        self.assertEqual(root["run"], {"id": id_of("n0"), "date": DATE, "state": "failed"})
        self.assertEqual((root["note"], root["output"]), ("exited with status 3", "disk full"))

        printed = self.call(f"pwc-run why {id_of('n30')}").stdout
        for line in self.why(id_of("n30"))["lines"]:
            self.assertIn(line["text"], printed)

    def test_the_roots_that_most_need_somebody_come_first(self):
        ready = [f"ready{number}" for number in range(5)]
        self.build(
            "".join(sh(name) for name in [*ready, "missing", "broken"])
            + sh("paused", ["ready0"])
            + sh("billed", ["export"])
            + sh("report", [*ready, "billed", "paused", "missing", "broken"]),
            settings='awaited_products = ["export_*"]',
        )
        self.call(f"pwc-run register p.plan {DATE} --filter '^sh_(?!missing)'")
        self.call(f"pwc-run mark failed {id_of('broken')}")
        self.call("pwc-run pause paused")
        self.console = self.start_console()

        tree = self.why(id_of("report"))
        reasons = {it["run"]["id"]: [one["kind"] for one in it["reasons"]] for it in tree["roots"]}
        self.assertEqual(tree["root_count"], 9)
        self.assertEqual(
            list(reasons.items()),
            [
                (id_of("broken"), []),
                (id_of("paused"), ["paused"]),
                (id_of("missing"), ["unregistered"]),
                (id_of("billed"), ["not_provided"]),
                (id_of("ready0"), ["can_start"]),
            ],
        )

    def test_of_data_it_gives_what_a_runtime_found_and_never_looks_itself(self):
        self.program("probe", "echo $1 >> looks; test -e there")
        self.build_workflow(
            "a",
            shell("a", "true"),
            dataset="feed://host/${YEAR}",
            settings='[probes]\nfeed = ["probe"]',
        )
        self.call(f"pwc-run register p.plan {DATE}")
        self.console = self.start_console()

        can_start, unseen = self.why("c@1")["lines"]
        self.assertIn("if its data is there", can_start["text"])
        self.assertIn("feed://host/2015/_SUCCESS, which no runtime has reported", unseen["text"])
        self.assertFalse(self.exists("looks"))

        self.call("pwc-run worker --until-idle")
        looks = self.lines("looks")

        (recorded,) = self.why("c@1")["lines"]
        self.assertEqual(recorded["kind"], "recorded_look")
        self.assertIn("feed://host/2015/_SUCCESS, which is missing", recorded["text"])
        self.assertIsNotNone(recorded["since"])
        self.assertEqual(self.lines("looks"), looks)

    def test_a_note_goes_when_the_data_comes_though_the_run_has_no_slot(self):
        self.write("p/jobs.pbc", sh("busy", command="until test -e gate; do sleep 0.02; done"))
        self.build_workflow("a", shell("a", "true"), dataset="hdfs://nn/data/feed")
        self.call(f"pwc-run register p.plan {DATE}")
        self.start("pwc-run worker -j 1 --poll 0.1")
        self.addCleanup(self.write, "gate")
        self.console = self.start_console()

        wait_until(lambda: self.states()["busy"] == "running")
        wait_until(lambda: self.kinds("c@1") == ["recorded_look"])
        self.write("data/feed/_SUCCESS")
        wait_until(lambda: self.kinds("c@1") == ["can_start", "unseen_data"])

    def test_a_provision_shows_at_once_whatever_a_runtime_has_noted(self):
        self.build(sh("a", ["export"]), settings='awaited_products = ["export_*"]')
        self.call(f"pwc-run register p.plan {DATE}")
        self.call("pwc-run worker --until-idle")
        self.console = self.start_console()

        (line,) = self.why(id_of("a"))["lines"]
        self.assertEqual(line["product"], f"export_{DATE}")

        self.call(f"pwc-run provide export_{DATE}")
        self.assertEqual(self.kinds(id_of("a")), ["can_start"])

    def test_a_full_pool_and_a_runtime_that_died(self):
        self.build(
            sh("a", command="touch up; until test -e gate; do sleep 0.02; done") + sh("b"),
            settings='[pools.db]\nsize = 1\njobs = ["sh_*"]',
        )
        runtime = self.start()
        self.addCleanup(self.write, "gate")
        wait_until(lambda: self.exists("up"))
        self.console = self.start_console()

        (line,) = self.why(id_of("b"))["lines"]
        self.assertEqual((line["kind"], line["mentions"]), ("pool", [id_of("a")]))

        runtime.kill()
        self.finish(runtime)
        self.assertEqual(self.kinds(id_of("a")), ["lost"])
        self.assertTrue(self.console.get("/runs/{id}", id=id_of("a"))["lost"])
