"""The corners of the support package, without a DAG. Clients are shell scripts that stand in."""

import sys
import time
import unittest
import zipfile
from types import SimpleNamespace

from installation import ROOT, files_in, new_folder

sys.path.append(str(ROOT / "compiler" / "backend" / "airflow"))

# isort: split
from airflow.exceptions import AirflowFailException, AirflowSkipException

from pwc_airflow import (
    Action,
    Coordinator,
    Execution,
    FileOperation,
    Periodic,
    Project,
    Recurrence,
    WorkFile,
    Zone,
    el,
    secret_values,
    workflow_tasks,
)
from pwc_airflow.data import Unanswered, exists, look_in_turn
from pwc_airflow.history import current_run
from pwc_airflow.hooks import post
from pwc_airflow.processes import Failed
from pwc_airflow.schedules import Run
from pwc_airflow.times import in_utc

UTC = Zone("UTC")


def hourly(**settings):
    times = Recurrence("2000-01-01T00:00Z", UTC, minutes=60)
    return Periodic(Project(UTC, "2000-01-01", **settings), times, end="3000-01-01T00:00Z")


def script(text):
    return ["sh", "-c", text, "client"]


def perform(schedule, kind, path, argument="", **options):
    operation = FileOperation(kind, lambda _: path, lambda _: argument, **options)
    operation.perform(Run(schedule, 0, 0), None)


class Expressions(unittest.TestCase):
    def test_a_secret_that_an_expression_has_changed_is_redacted(self):
        self.addCleanup(secret_values.changed.clear)
        self.addCleanup(secret_values.revealed.clear)
        secret_values.revealed["PWC_SECRET_A"] = "ma@ple"

        url = el.upper_case(el.replace_all("db/ma@ple", "@", "-"))

        self.assertEqual((url, secret_values.redact(url)), ("DB/MA-PLE", "DB/***"))


class Data(unittest.TestCase):
    def test_a_client_in_trouble_does_not_say_that_data_is_missing(self):
        hdfs = """case $4 in */a\\\\\\*) ;; */b) echo "ls: \\`$4': No such file or directory" >&2; false;;
                  *) false;; esac"""
        aws = "echo '2024-01-01 00:00:00          0 _SUCCESS.tmp'; echo '   PRE day/'"
        project = hourly(programs={"hdfs": script(hdfs), "aws": script(aws)}).project

        self.assertTrue(exists(project, "hdfs://nn/a*"))
        self.assertFalse(exists(project, "hdfs://nn/b"))
        self.assertRaises(Unanswered, exists, project, "hdfs://nn/c")
        self.assertTrue(exists(project, "s3a://bucket/day"))
        self.assertFalse(exists(project, "s3a://bucket/_SUCCESS"))
        self.assertRaises(AirflowFailException, exists, project, "odd://h/x")

    def test_many_paths_share_a_call_however_they_are_spelt(self):
        calls = new_folder("looks") / "calls"
        hdfs = f"""echo "$@" >> {calls}
                   echo 'drwxr-xr-x - etl/nn@LAKE etl 0 2024-01-01 00:00 maprfs:///a b'
                   echo "ls: \\`maprfs:///c*': No such file or directory" >&2; false"""
        project = hourly(programs={"hdfs": script(hdfs)}).project
        uris = ["maprfs:/a b", "MAPRFS:///a b/", "maprfs:///c*", "maprfs:///d"]

        answers = look_in_turn(project, uris)

        self.assertEqual([next(answers) for _ in range(3)], [True, True, False])
        self.assertEqual(len(calls.read_text().splitlines()), 2)
        self.assertRaises(Unanswered, next, answers)

    def test_keys_share_a_page_as_far_as_it_goes(self):
        calls = new_folder("pages") / "calls"
        page = '{"IsTruncated": true, "Contents": [{"Key": "f/2/x"}, {"Key": "f/7.tmp"}]}'
        aws = f"""echo "$2 $3" >> {calls}; test $1 = s3api && echo '{page}'"""
        project = hourly(programs={"aws": script(aws)}).project

        answers = list(look_in_turn(project, [f"s3a://b/f/{day}" for day in range(8)]))

        self.assertEqual(answers, [day == 2 for day in range(8)])
        self.assertEqual(
            calls.read_text().splitlines(),
            ["ls s3://b/f/0", "list-objects-v2 --bucket=b", "ls s3://b/f/7"],
        )

    def test_partitions_are_asked_for_as_text(self):
        calls = new_folder("partitions") / "calls"
        hcat = f"""printf '%s\\n' "$*" > {calls}; echo day=1/hour=5/shop=it%27s"""
        project = hourly(programs={"hcat": script(hcat)}).project

        self.assertFalse(exists(project, "hcat://m/db/t/shop=it.s"))
        self.assertTrue(exists(project, "hcat://m,hcat://n/db/t/SHOP=it%27s;hour=05"))
        self.assertEqual(
            calls.read_text(),
            "-Dhive.metastore.uris=thrift://m,thrift://n -e USE `db`; "
            "SHOW PARTITIONS `t` PARTITION (`hour`='05', `shop`='it\\047s')\n",
        )

    def test_a_redirect_is_no_delivery(self):
        post(hourly(programs={"curl": script("printf 204")}).project, "http://hook.test", {})

        with self.assertRaisesRegex(Failed, "redirect 302"):
            post(hourly(programs={"curl": script("printf 302")}).project, "http://hook.test", {})

    def test_operations_on_what_is_not_mounted_go_to_hdfs(self):
        calls = new_folder("hdfs") / "calls"
        schedule = hourly(programs={"hdfs": script(f'echo "$@" >> {calls}')})

        perform(schedule, "delete", "hdfs://nn/a/*")
        perform(schedule, "delete", "hdfs://nn/t", skips_trash=False)
        perform(schedule, "mkdir", "hdfs://nn/[m]", settings=lambda _: {"fs.x": "1"})
        perform(schedule, "move", "hdfs://nn/a", "/b/")
        perform(schedule, "chmod", "hdfs://nn/a", "-rwxr-x---", reach="tree")
        for path in ["hdfs://nn/", "hdfs://nn//*", "hdfs://nn/a/..", "hdfs://nn/{a,}"]:
            self.assertRaises(Failed, perform, schedule, "delete", path)

        self.assertEqual(
            calls.read_text().splitlines(),
            [
                "dfs -rm -r -f -skipTrash hdfs://nn/a/*",
                "dfs -Dfs.trash.interval=1440 -rm -r -f hdfs://nn/t",
                "dfs -Dfs.x=1 -mkdir -p hdfs://nn/\\[m\\]",
                "dfs -mv hdfs://nn/a hdfs://nn/b",
                "dfs -chmod -R -- 750 hdfs://nn/a",
            ],
        )

    def test_files_come_from_a_mount_whose_root_is_never_deleted(self):
        lake, work = new_folder("lake"), new_folder("work")
        schedule = hourly(mounts={"hdfs://nn/lake": str(lake)})
        (lake / "lib").mkdir()
        (lake / "lib" / "a.jar").write_text("jar")
        with zipfile.ZipFile(lake / "tools.zip", "w") as archive:
            archive.writestr("bin/tool", "tool")

        for path in ["hdfs://nn/lake/lib/../", f"file://{lake}*"]:
            self.assertRaises(Failed, perform, schedule, "delete", path)

        run = Run(schedule, 0, 0)
        WorkFile("library", lambda _: ".", lambda _: "hdfs://nn/lake/lib").lay(run, work)
        WorkFile("archive", lambda _: "t", lambda _: "hdfs://nn/lake/tools.zip").lay(run, work)
        self.assertEqual(files_in(work), {"a.jar": b"jar", "t/bin/tool": b"tool"})

        WorkFile("library", lambda _: ".", lambda _: "hdfs://nn/lake/tools.zip").lay(run, work)
        self.assertEqual(sorted(files_in(work)), ["a.jar", "t/bin/tool", "tools.zip"])

    def test_nothing_here_is_changed_unless_file_or_a_mount_says_so(self):
        here, mounted = new_folder("here"), new_folder("mounted")
        schedule = hourly(mounts={str(mounted): str(mounted)})
        for folder in (here, mounted):
            (folder / "keep").touch()

        for arguments in [
            ("delete", f"{here}/keep"),
            ("delete", f"{mounted.parent}/{{mounted,here}}/keep"),
            ("mkdir", f"{here}/new"),
            ("touchz", f"{here}/new"),
            ("chmod", f"{here}/keep", "000"),
            ("move", f"{mounted}/keep", f"{here}/new"),
        ]:
            self.assertRaisesRegex(Failed, "set `nameNode`", perform, schedule, *arguments)

        result = WorkFile("result", lambda _: "keep", lambda _: str(here))
        self.assertRaisesRegex(Failed, "nameNode", result.collect, Run(schedule, 0, 0), mounted)

        perform(schedule, "delete", f"{mounted}/keep", skips_trash=False)
        self.assertEqual(files_in(here), {"keep": b""})
        self.assertEqual(files_in(mounted), {".Trash/Current/keep": b""})

    def test_a_result_goes_over_what_an_earlier_run_has_left(self):
        lake, work = new_folder("checkout"), new_folder("clone")
        for folder, names in [(lake, ["a/old", "a/both"]), (work, ["r/a/both", "r/new"])]:
            for name in names:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(folder.name)

        WorkFile("result", lambda _: "r", lambda _: lake.as_uri()).collect(
            Run(hourly(), 0, 0), work
        )
        self.assertEqual(
            files_in(lake), {"a/old": b"checkout", "a/both": b"clone", "new": b"clone"}
        )

    def test_a_partition_is_dropped_and_never_its_table_by_mistake(self):
        calls = new_folder("hcat") / "calls"
        schedule = hourly(programs={"hcat": script(f'echo "$3" >> {calls}')})

        perform(schedule, "delete", "hcat://h/db/t/day=1;kind=a")
        self.assertRaises(Failed, perform, schedule, "delete", "hcat://h/db/t/")
        self.assertEqual(
            calls.read_text(),
            "USE `db`; ALTER TABLE `t` DROP IF EXISTS PARTITION (`day`='1', `kind`='a')\n",
        )

    def test_the_partition_that_is_dropped_is_the_one_that_is_looked_for(self):
        calls = new_folder("hcat-text") / "calls"
        schedule = hourly(programs={"hcat": script(f"""printf '%s\\n' "$3" >> {calls}""")})

        perform(schedule, "delete", "hcat://h/db/t/shop=it%27s $x")
        for uri in ("hcat://h/db/t/;", "hcat://h/db/t/day=1/..", "hcat://h/db/t/day=1/../day=2"):
            self.assertRaises(Failed, perform, schedule, "delete", uri)
        self.assertEqual(
            calls.read_text(),
            "USE `db`; ALTER TABLE `t` DROP IF EXISTS PARTITION (`shop`='it\\047s \\044x')\n",
        )


class Actions(unittest.TestCase):
    def test_an_fs_action_is_retried_from_the_command_that_failed(self):
        folder = new_folder("retried")
        (folder / "new").write_text("rows")
        flags = iter(["old", "old", "_SUCCESS"])
        operations = [
            FileOperation("delete", lambda _: f"file://{folder}/old"),
            FileOperation(
                "move", lambda _: f"file://{folder}/new", lambda _: f"file://{folder}/old"
            ),
            FileOperation("touchz", lambda _: f"file://{folder}/{next(flags)}"),
        ]

        action = Action(
            name="a", kind="fs", operations=operations, retries=2, ok="end", error="end"
        )
        workflow_tasks.perform(action, Run(hourly(), 0, 0), None)
        self.assertEqual(files_in(folder), {"old": b"rows", "_SUCCESS": b""})

    def test_last_only_skips_an_action_once_the_next_is_due(self):
        schedule = hourly()
        last_only = Coordinator(
            name="c", schedule=schedule, workflow=[], execution=Execution.LAST_ONLY
        )
        hour = int(time.time()) // 3600 * 3600
        old, new = schedule.run_at(hour - 3600), schedule.run_at(hour + 3600)

        def context(run_type):
            return {"dag_run": SimpleNamespace(run_type=run_type)}

        self.assertRaises(AirflowSkipException, last_only.skip_if_late, old, context("scheduled"))
        last_only.skip_if_late(new, context("scheduled"))
        last_only.skip_if_late(old, context("backfill"))

    def test_a_run_by_hand_between_nominal_times_names_the_next(self):
        dag_run = SimpleNamespace(run_type="manual", logical_date=in_utc(946684800 + 60))
        with self.assertRaisesRegex(AirflowFailException, "the next is 2000-01-01T01:00"):
            current_run(hourly(), {"dag_run": dag_run})
