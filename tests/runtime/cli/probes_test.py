"""Looking for data, with programs that answer as the manuals of the real clients say."""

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
