"""What a rerun takes away before its workflow starts, and what its workflow knows of itself."""

from harness import DATE, wait_until
from workflows import WorkflowCase, job_with, note, shell, sub_workflow

DATA = "hdfs://nn/data"

# Says what is left of the data when the workflow starts.
LOOK = "find data -type f | sort | xargs >> trace"


class OutputCase(WorkflowCase):
    def build_job(self, outputs, inputs=(), nodes=None, settings="", options=""):
        self.write("p/coordinator.xml", job_with(outputs, inputs))
        self.workflow("a", *(nodes or [shell("a", LOOK)]))
        (self.folder / "data").mkdir(exist_ok=True)
        self.build(
            settings=f'{settings}\n[mounts]\n"{DATA}" = "data"', options=f"--no-check {options}"
        )

    def fill(self, *names):
        for name in names:
            self.write(f"data/{name}")

    def left_after(self, command):
        self.call(f"pwc-run {command}")
        self.run_plan()
        return self.lines("trace")[-1].replace("data/", "").split()


class Flags(OutputCase):
    def test_a_first_run_takes_nothing_and_each_way_to_rerun_takes_the_flags(self):
        self.build_job(
            [(f"{DATA}/out/${{DAY}}",), ("/data/plain", "DONE")], options="-D nameNode=nn"
        )
        flags = ["out/01/_SUCCESS", "plain/DONE"]
        others = ["out/01/part", "out/02/_SUCCESS"]

        self.fill(*flags, *others)
        self.run_plan()
        self.assertEqual(len(self.lines("trace")[0].split()), 4)

        for command in (
            "rerun c@1",
            "rerun c@1 --downstream",
            "mark waiting c@1",
            "mark failed c@1",
        ):
            with self.subTest(command):
                self.fill(*flags)
                self.assertEqual(self.left_after(command), others)

    def test_data_goes_only_with_cleanup_and_only_once(self):
        self.build_job([(f"{DATA}/a",), (f"{DATA}/[b]", ""), (f"{DATA}/c", "late")])
        data = ["[b]/part", "a/part", "b/part", "c/late/part"]
        self.fill("a/_SUCCESS", *data)
        self.run_plan()

        self.assertEqual(sorted(self.left_after("rerun c@1")), data)
        self.assertEqual(self.left_after("rerun c@1 --cleanup"), ["b/part"])

        self.fill(*data)
        self.assertEqual(sorted(self.left_after("rerun c@1")), data)

        self.call("pwc-run rerun c@1 --cleanup")
        self.assertEqual(sorted(self.left_after("mark waiting c@1")), data)

    def test_what_the_action_reads_stays(self):
        here = f"file://{self.folder}/data"
        self.build_job(
            outputs=[
                (f"{DATA}/staged", "_CHECKED"),
                (f"{here}/same/",),
                (f"{DATA}/outer",),
                (f"{DATA}/whole/part",),
                (f"{DATA}/found/${{DAY}}",),
            ],
            inputs=[
                (f"{DATA}/staged",),
                (f"{DATA}//same",),
                (f"{DATA}/outer/inner",),
                (f"{DATA}/whole", ""),
                (f"{DATA}/found/${{DAY}}", "_SUCCESS", "future(0, 1)"),
            ],
        )
        kept = ["found/01/_SUCCESS", "outer/inner/_SUCCESS", "same/_SUCCESS", "staged/_SUCCESS"]
        kept += ["whole/part/rows"]
        self.fill(*kept, "staged/_CHECKED", "outer/_SUCCESS", "whole/part/_SUCCESS")
        self.run_plan()

        self.assertEqual(self.left_after("rerun c@1 --cleanup"), kept)

    def test_an_output_with_nocleanup_stays(self):
        self.build_job([(f"{DATA}/kept",), (f"{DATA}/other",)])
        source = job_with([(f"{DATA}/kept",), (f"{DATA}/other",)])
        self.write(
            "p/coordinator.xml", source.replace("<data-out", '<data-out nocleanup="true"', 1)
        )
        self.call("pwc build p")
        self.fill("kept/_SUCCESS", "other/_SUCCESS")
        self.run_plan()

        self.assertEqual(self.left_after("rerun c@1 --cleanup"), ["kept/_SUCCESS"])

    def test_an_output_that_holds_one_with_nocleanup_stays(self):
        outputs = [(f"{DATA}/out/audit",), (f"{DATA}/out",)]
        self.build_job(outputs)
        source = job_with(outputs).replace("<data-out", '<data-out nocleanup="true"', 1)
        self.write("p/coordinator.xml", source)
        self.call("pwc build p")
        self.fill("out/audit/log", "out/_SUCCESS")
        self.run_plan()

        self.assertEqual(self.left_after("rerun c@1 --cleanup"), ["out/audit/log"])

    def test_an_output_that_holds_a_mounted_input_stays(self):
        self.build_job([("hdfs://nn/sales", "")], [("hdfs://nn/sales/raw/${DAY}",)])
        self.call(f"pwc-run register p.plan {DATE}")

        said = self.call("pwc-run rerun c@1 --cleanup --mount hdfs://nn/sales/raw=data").stderr
        self.assertIn("keeps hdfs://nn/sales: the action also reads it", said)

    def test_before_the_first_attempt_only_rerun_takes_a_flag(self):
        self.build_job([(f"{DATA}/out",)])
        self.fill("out/_SUCCESS")
        self.call(f"pwc-run register p.plan {DATE}")
        self.call("pwc-run mark suspended c@1")
        self.assertEqual(self.left_after("mark waiting c@1"), ["out/_SUCCESS"])

        self.call("pwc-run delete c@1")
        self.call(f"pwc-run register p.plan {DATE}")
        self.assertEqual(self.left_after("rerun c@1"), [])

    def test_a_path_that_may_not_be_on_this_host_stays(self):
        self.build_job([(f"{self.folder}/data/out",)])
        self.fill("out/_SUCCESS")
        self.run_plan()

        self.assertEqual(self.left_after("rerun c@1 --cleanup"), ["out/_SUCCESS"])
        self.assertIn("names no name node", self.call("pwc-run logs c@1 --step :cleanup").stdout)

    def test_a_dry_run_says_what_would_go(self):
        self.build_job([(f"{DATA}/a",), (f"{DATA}/b", "NEW")], [(f"{DATA}/b",)])
        self.fill("a/_SUCCESS", "b/_SUCCESS")
        self.run_plan()

        self.assertEqual(
            self.call("pwc-run rerun c@1 --cleanup --dry-run").stderr.splitlines()[:-1],
            [
                f"c@1 would remove {DATA}/a/_SUCCESS",
                f"c@1 would remove {DATA}/a",
                f"c@1 would remove {DATA}/b/NEW",
                f"c@1 keeps {DATA}/b: the action also reads it",
            ],
        )
        self.assertEqual(self.states(), {"c@1": "succeeded"})

    def test_neither_a_crash_nor_resuming_takes_what_the_rerun_has_written(self):
        wait = "test -e go || { touch lingers; sleep 300; }; test -e mended"
        self.build_job(
            [(f"{DATA}/out",)],
            nodes=[
                shell("a", "mkdir -p data/out; touch data/out/_SUCCESS", ok="b"),
                shell("b", wait),
            ],
        )
        self.call(f"pwc-run register p.plan {DATE}")
        self.call("pwc-run rerun c@1 --cleanup")

        process = self.start()
        wait_until(lambda: self.exists("lingers"))
        process.kill()
        self.finish(process)

        self.write("go")
        self.failure()
        self.write("mended")
        self.call("pwc-run rerun c@1 --resume")
        self.run_plan()

        self.assertTrue(self.exists("data/out/_SUCCESS"))


class OtherFileSystems(OutputCase):
    def test_each_has_its_client(self):
        for client in ("hdfs", "aws", "gcloud", "hcat"):
            self.recorder(client)
        self.build_job(
            [
                ("hdfs://nn/far/*",),
                ("s3a://bucket/a/",),
                ("gs://bucket/b",),
                ("hcat://h/d/t/k=1", ""),
            ]
        )
        self.run_plan()
        self.left_after("rerun c@1 --cleanup")

        def lines_of(client):
            return [" ".join(words) for words in self.calls(client)]

        self.assertEqual(
            lines_of("hdfs") + lines_of("aws") + lines_of("gcloud") + lines_of("hcat"),
            [
                "dfs -rm -f -skipTrash hdfs://nn/far/\\*/_SUCCESS",
                "dfs -rm -r -f -skipTrash hdfs://nn/far/\\*",
                "s3 rm s3://bucket/a/_SUCCESS",
                "s3 rm s3://bucket/a",
                "s3 rm s3://bucket/a/ --recursive",
                "storage rm gs://bucket/b/_SUCCESS",
                "storage rm gs://bucket/b --recursive",
                "-Dhive.metastore.uris=thrift://h -e "
                "USE `d`; ALTER TABLE `t` DROP IF EXISTS PARTITION (`k`='1')",
            ],
        )

    def test_a_flag_that_cannot_be_removed_keeps_the_workflow_from_starting(self):
        self.program("hdfs", 'test -e "$PWC_START_DIR/mended" || { echo "rm: down" >&2; false; }')
        self.build_job([("hdfs://nn/far",)])
        self.run_plan()
        self.call("pwc-run rerun c@1")

        self.assertRegex(self.failure(), "rm: down in its step `:cleanup`")
        self.assertEqual(len(self.lines("trace")), 1)

        self.write("mended")
        self.left_after("rerun c@1 --resume")
        self.assertEqual(self.steps(), {":cleanup": "succeeded", "a": "succeeded"})

    def test_a_scheme_that_has_only_a_probe_keeps_its_flag(self):
        self.program("hdfs", "false")
        self.build_job([("bq://project/table",)], settings='[probes]\nbq = ["true"]')
        self.run_plan()
        self.left_after("rerun c@1 --cleanup")

        self.assertIn("no client removes", self.call("pwc-run logs c@1 --step :cleanup").stdout)

    def test_without_the_client_a_rerun_can_keep_the_flags(self):
        self.build_job([("hdfs://nn/far",)], settings='[programs]\nhdfs = ["no-such-client"]')
        self.run_plan()
        self.call("pwc-run rerun c@1")
        self.failure()
        self.assertIn("--keep-flags", self.call("pwc-run logs c@1 --step :cleanup").stdout)

        self.left_after("rerun c@1 --keep-flags")
        self.assertEqual(len(self.lines("trace")), 2)


class Workers(OutputCase):
    def test_a_worker_does_the_cleanup_that_was_asked_for_elsewhere(self):
        self.build_job([(f"{DATA}/out",)])
        self.fill("out/part")
        self.run_plan()

        self.call("pwc-run rerun c@1 --cleanup")
        self.call("pwc-run worker --until-idle")
        self.assertEqual(self.lines("trace"), ["data/out/part", ""])


class Identity(WorkflowCase):
    def test_an_id_is_new_in_a_rerun_and_stays_when_the_workflow_is_resumed(self):
        def say(name, then):
            script = f'echo "$*" >> trace; {then}'
            return shell(name, script, "${wf:id()}", "${wf:run()}")

        self.workflow("inner", say("inner", "test -e mended"), folder="child")
        self.build_workflow(
            "outer",
            note("outer", ok="call"),
            sub_workflow("call", "child", ok="last"),
            say("last", "true"),
        )
        self.failure()
        self.write("mended")
        for options in ("--resume", ""):
            self.call(f"pwc-run rerun c@1 {options}")
            self.run_plan()

        ids, runs = zip(*(line.split() for line in self.lines("trace") if " " in line), strict=True)
        self.assertEqual(runs, ("0", "1", "1", "0", "0"))
        self.assertEqual([ids.index(each) for each in ids], [0, 0, 2, 3, 4])
        self.assertRegex(" ".join(ids), r"^(c-1-(call-)?[0-9a-f]{16} ?){5}$")
