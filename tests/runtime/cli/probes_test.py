"""Looking for data, with programs that answer as the real clients do."""

from harness import DATE, ProjectCase, coordinator, wait_until

EMPTY_WORKFLOW = """<workflow-app xmlns="uri:oozie:workflow:0.5" name="w">
  <start to="end"/><end name="end"/></workflow-app>"""


class Probes(ProjectCase):
    def require(self, settings="", **paths):
        jobs = [
            f"sh {{ name '{name}'; require ['{path}']; commands 'true' }}"
            for name, path in paths.items()
        ]
        self.build("\n".join([*jobs, "sh { name 'other'; commands 'touch other' }"]), settings)

    def notes(self):
        self.run_plan("--no-wait", status=1)
        return {
            id.split("_")[1]: row["note"]
            for id, row in self.rows().items()
            if row["state"] != "succeeded"
        }

    def test_local_files_and_mounts_are_looked_at_directly(self):
        self.write("here")
        self.write("narrow/x")
        self.require(
            '[mounts]\n"hdfs://nn" = "wide"\n"hdfs://nn/data" = "narrow"',
            file=f"file://{self.folder}/here",
            mounted="hdfs://nn/data/x",
            beside="hdfs://nn/database/x",
            outside="hdfs://nn/data/../here",
        )

        notes = self.notes()

        self.assertEqual(notes.keys(), {"beside", "outside"})
        self.assertEqual(notes["beside"], "waits for hdfs://nn/database/x, which is missing")
        self.assertIn("leads out of the mount", notes["outside"])

    def test_a_mount_covers_every_spelling_of_its_prefix(self):
        self.write("one/x")
        self.write("all/b:1/x")
        self.require(
            '[mounts]\n"hdfs://nn/a" = "one"\n"maprfs:///a" = "one"\n"gs://" = "all"',
            port="hdfs://NN:8020//a/x",
            slash="maprfs:/a/x",
            scheme="gs://b:1/x",
            absent="maprfs:/a/y",
        )

        self.assertEqual(self.notes(), {"absent": "waits for maprfs:/a/y, which is missing"})

    def test_an_action_starts_when_its_flag_appears(self):
        self.write("p/coordinator.xml", coordinator("c", "hdfs://nn/feed/${DAY}"))
        self.write("p/workflow.xml", EMPTY_WORKFLOW)
        self.write("data/feed/01/part-0")
        self.build()

        process = self.start(f"pwc-run run p.plan {DATE} --mount hdfs://nn=data --poll 0.05")
        wait_until(lambda: any("01/_SUCCESS, which is" in line for line in self.lines("messages")))
        self.assertEqual(self.states(), {"c@1": "waiting"})
        self.write("data/feed/01/_SUCCESS")

        self.assertEqual(self.finish(process), 0)

    def test_hdfs_is_asked_once_for_all_paths(self):
        self.recorder(
            "hdfs",
            """
            echo '-rw-r--r--   3 etl etl  0 2015-04-01 00:00 hdfs://nn/there'
            echo "ls: \\`hdfs://nn/absent': No such file or directory" >&2
            echo 'ls: Permission denied: user=etl, access=EXECUTE' >&2
            exit 1
            """,
        )
        self.require(
            a="hdfs://nn/there", b="hdfs://nn/there", c="hdfs://nn/absent", d="hdfs://nn/locked"
        )

        notes = self.notes()

        self.assertEqual(
            self.calls("hdfs")[0],
            "dfs -ls -d hdfs://nn/there hdfs://nn/absent hdfs://nn/locked".split(),
        )
        self.assertEqual(notes.keys(), {"c", "d"})
        self.assertIn("which is missing", notes["c"])
        self.assertRegex(notes["d"], "^cannot look for .*Permission denied")

    def test_hdfs_is_understood_however_a_uri_is_spelt(self):
        self.recorder(
            "hdfs",
            r"""
            echo 'drwxr-xr-x   - etl/nn@LAKE etl  0 2015-04-01 00:00 hdfs:///one slash'
            echo '-rw-r--r--   3 etl etl  0 2015-04-01 00:00 hdfs:///a/b'
            echo '-rw-r--r--   3          0 2015-04-01 00:00 hdfs:///日本*'
            echo "ls: \`hdfs:///[no]': No such file or directory" >&2
            test "$LC_ALL" = C.UTF-8 || echo 'ls: wrong locale' >&2
            exit 1
            """,
        )
        self.environment["LC_ALL"] = "C"
        self.require(
            a="hdfs:/one slash",
            b="HDFS:///a//./b/",
            c="hdfs:/日本*",
            d="hdfs:/[no]",
            e="hdfs:/slash",
        )

        self.assertEqual(
            self.notes(),
            {
                "d": "waits for hdfs:/[no], which is missing",
                "e": "cannot look for hdfs:/slash: `hdfs` exited with status 1",
            },
        )
        self.assertEqual(
            self.calls("hdfs")[0][3:7],
            ["hdfs:///one slash", "hdfs:///a/b", r"hdfs:///日本\*", r"hdfs:///\[no\]"],
        )

    def test_hdfs_looks_under_the_other_schemes_of_hadoop(self):
        self.recorder(
            "hdfs",
            """
            case "$*" in
              *10:30*) printf '%s\\n' '-ls: Relative path' 'Usage: hadoop fs' >&2; exit 255 ;;
              *down*) echo 'ls: Connection refused' >&2 ;;
            esac
            """,
        )
        self.require(
            a="abfss://lake@store/x",
            b="wasb://lake@store/x",
            c="maprfs:///x",
            colon="abfss://lake@store/t=10:30",
            down="ofs://down/x",
        )

        notes = self.notes()

        self.assertEqual(notes.keys(), {"colon", "down"})
        self.assertRegex(notes["colon"], "^cannot look for .*255: -ls: Relative path$")
        self.assertRegex(notes["down"], "^cannot look for .*Connection refused")

    def test_hcat_is_asked_about_each_partition_in_one_call(self):
        self.recorder("hcat", r"printf '%s\n' 'day=1/hour=5/shop=it%27s' 'day=2/hour=5/shop=a b'")
        table = "hcat://one:9083,hcat://two:9083/Sales/orders"
        self.require(
            quoted=f"{table}/shop=it%27s;HOUR=05",
            pattern=f"{table}/shop=a.b;hour=05",
            hostile=f"{table}/shop=%5C%27)%3B$%7Benv:HOME%7D;hour=05",
        )

        notes = self.notes()

        self.assertEqual(notes.keys(), {"pattern", "hostile"})
        self.assertIn("which is missing", notes["pattern"])
        show = "SHOW PARTITIONS `orders` PARTITION (`hour`='05', `shop`='{}')".format
        self.assertEqual(
            self.calls("hcat")[0],
            [
                "-Dhive.metastore.uris=thrift://one:9083,thrift://two:9083",
                "-e",
                "; ".join(
                    ["USE `sales`", *map(show, [r"it\047s", "a.b", r"\134\047)\073\044{env:HOME}"])]
                ),
            ],
        )

    def test_hcat_tells_a_missing_table_from_an_error(self):
        self.program(
            "hcat",
            """
            case "$3" in
              *new_db*) echo 'FAILED: [Error 10072]: Database does not exist: new_db' >&2; exit 88 ;;
              *PARTITIONS*) printf 'FAILED: Table not found nope\\nlog\\n' >&2; exit 17 ;;
              *) echo orders ;;
            esac
            """,
        )
        self.require(
            table="hcat://m/sales/Orders",
            absent="hcat://m/sales/order",
            database="hcat://m/new_db/orders",
            partition="hcat://m/sales/nope/day=1",
            name="hcat://m/sales/a`b",
        )

        notes = self.notes()

        self.assertEqual(notes.keys(), {"absent", "database", "partition", "name"})
        self.assertIn("which is missing", notes["absent"])
        self.assertIn("which is missing", notes["database"])
        self.assertRegex(notes["partition"], "^cannot look for .*Table not found nope$")
        self.assertRegex(notes["name"], "^cannot look for .*it is not `hcat://server/")

    def test_a_server_that_hangs_holds_back_only_its_own_inputs(self):
        self.program(
            "look", "case $1 in *down*) until test -e released; do sleep 0.05; done ;; esac"
        )
        paths = {f"far{index}": f"mine://down{index % 3}/{index}" for index in range(30)}
        self.require('[probes]\nmine = "look"', **paths, near="mine://up/x")

        process = self.start()
        wait_until(lambda: any("sh_near" in line for line in self.lines("messages")))
        self.assertEqual({self.states()[name] for name in paths}, {"waiting"})

        self.write("released")
        self.assertEqual(self.finish(process), 0)

    def test_poll_sets_the_pace_of_a_client_too(self):
        self.recorder("look", "test $(wc -l < look.calls) -ge 12")
        self.require('[probes]\nmine = "look"', a="mine://h/x")

        self.run_plan("--poll 0.01")

        self.assertEqual(len(self.calls("look")), 12)

    def test_s3_does_not_take_a_longer_key_for_the_one_that_is_wanted(self):
        self.program(
            "aws",
            """
            case "$*" in
              's3 ls s3://b/key') echo '2015-04-01 00:00:00          0 key' ;;
              's3 ls s3://b/folder') echo '                           PRE folder/' ;;
              's3 ls s3://b/part') echo '2015-04-01 00:00:00          0 part.tmp' ;;
              's3 ls s3://b/absent') exit 1 ;;
              *) echo 'Unable to locate credentials' >&2; exit 253 ;;
            esac
            """,
        )
        self.require(**{name: f"s3a://b/{name}" for name in "key folder part absent x".split()})

        notes = self.notes()

        self.assertEqual(notes.keys(), {"part", "absent", "x"})
        self.assertIn("which is missing", notes["part"])
        self.assertIn("which is missing", notes["absent"])
        self.assertRegex(notes["x"], "^cannot look for .*credentials")

    def test_gs_tells_no_match_from_an_error(self):
        self.program(
            "gcloud",
            """
            case "$*" in
              'storage ls gs://b/there') exit 0 ;;
              'storage ls gs://b/absent') echo 'ERROR: One or more URLs matched no objects.' >&2 ;;
              *) echo 'ERROR: HTTPError 403' >&2 ;;
            esac
            exit 1
            """,
        )
        self.require(**{name: f"gs://b/{name}" for name in ("there", "absent", "x")})

        notes = self.notes()

        self.assertEqual(notes.keys(), {"absent", "x"})
        self.assertIn("which is missing", notes["absent"])
        self.assertRegex(notes["x"], "^cannot look for .*403")

    def test_a_projects_probe_answers_by_its_status_and_holds_up_no_job(self):
        self.program("look", 'until test -e other; do sleep 0.01; done; exit "${1##*/}"')
        self.require('[probes]\nmine = "look"', a="mine://h/0", b="mine://h/1", c="mine://h/2")

        self.assertEqual(
            self.notes(),
            {
                "b": "waits for mine://h/1, which is missing",
                "c": "cannot look for mine://h/2: `look` exited with status 2",
            },
        )

    def test_a_run_does_not_stay_for_data_that_it_has_no_way_to_see(self):
        self.require('[programs]\nhdfs = "no-such-client"', a="hdfs://nn/x", b="odd://h/x")

        messages = self.run_plan(status=1)

        self.assertIn("cannot start `no-such-client`", messages)
        self.assertIn("nothing looks for `odd:` data", messages)
