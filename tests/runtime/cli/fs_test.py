"""The `fs` action and `<prepare>`, on a mount and through a recording `hdfs`."""

import grp
import os
import re
import shlex
import stat

from harness import DATE
from workflows import WorkflowCase, action, note, shell

DATA = "hdfs://nn/data"


class FileCase(WorkflowCase):
    def build_commands(self, commands):
        self.build_workflow("files", action("files", f"<fs>{commands}</fs>"))

    def tree(self):
        data = self.folder / "data"
        return sorted(str(path.relative_to(data)) for path in data.rglob("*"))


class Mounted(FileCase):
    def test_the_commands_mean_what_they_do_on_hdfs(self):
        for name in "old/x in/a.csv in/b.csv in/c.txt in/.hidden tmp/1 tmp/2 tmp/3 solo".split():
            self.write(f"data/{name}")
        self.build_commands(f"""
            <delete path="{DATA}/old/"/><delete path="{DATA}/absent"/>
            <delete path="{DATA}/tmp/{{1,3}}"/><delete path="hdfs://nn//data/in/.*"/>
            <mkdir path="{DATA}/out/deep"/><mkdir path="{DATA}/solo"/>
            <move source="{DATA}/in/*.csv" target="/data/out"/>
            <move source="{DATA}/solo" target="{DATA}/out/renamed"/>
            <touchz path="{DATA}/new/_SUCCESS"/>
            <chmod path="{DATA}/out" permissions="-rwxr-x---"><recursive/></chmod>
            <chmod path="{DATA}/out" permissions="711" dir-files="false"/>
            <chgrp path="{DATA}/out" group="{grp.getgrgid(os.getgid()).gr_name}"/>
            <setrep path="{DATA}/out/renamed" replication-factor="2"/>
        """)
        self.run_plan()

        self.assertEqual(
            " ".join(self.tree()),
            "in in/c.txt new new/_SUCCESS out out/a.csv out/b.csv out/deep out/renamed tmp tmp/2",
        )
        modes = [(self.folder / "data" / name).stat().st_mode for name in ("out", "out/a.csv")]
        self.assertEqual([stat.S_IMODE(mode) for mode in modes], [0o711, 0o750])

    def test_what_hdfs_would_refuse_fails_with_oozies_code(self):
        self.write("data/a", "full")
        self.write("data/b", "kept")
        refused = {
            "FS006": f'<move source="{DATA}/absent" target="{DATA}/x"/>',
            "FS008": f'<move source="{DATA}/a" target="{DATA}/b"/>',
            "FS012": f'<move source="{DATA}/?" target="{DATA}/x"/>',
            "FS009": f'<chmod path="{DATA}/absent" permissions="755"/>',
            "Exception": f'<touchz path="{DATA}/a"/>',
            "FS007": f'<move source="{DATA}/a" target="hdfs://other/a"/>',
        }
        names = [*refused, "say"]
        self.build_workflow(
            names[0],
            *(
                action(name, f"<fs>{refused[name]}</fs>", error=after)
                for name, after in zip(refused, names[1:], strict=True)
            ),
            note("say", *(f"${{wf:errorCode('{name}')}}" for name in refused)),
        )
        self.run_plan()

        self.assertEqual(self.lines("trace"), [" ".join(["say", *refused])])
        self.assertEqual(self.lines("data/a") + self.lines("data/b"), ["full", "kept"])

    def test_only_an_fs_action_can_ask_for_the_trash(self):
        self.environment["HOME"] = str(self.folder / "home")
        for name in ("data/a/rows", "data/.Trash/Current/a/older", "data/b", "data/c", "local"):
            self.write(name)

        def delete(path):
            return f'<delete path="{path}" skip-trash="false"/>'

        self.program("java", "true")
        prepare = f"<prepare>{delete(f'{DATA}/c')}</prepare>"
        commands = delete(f"{DATA}/[.a]*") + delete(f"file://{self.folder}/local")
        self.build_workflow(
            "files",
            action("files", f'<fs>{commands}<delete path="{DATA}/b"/></fs>', ok="prepared"),
            action("prepared", f"<java>{prepare}<main-class>Main</main-class></java>"),
        )
        self.run_plan()

        self.assertEqual(
            [name.removeprefix(".Trash/Current/") for name in self.tree()[2:]],
            ["a", "a.2", "a.2/rows", "a/older"],
        )
        self.assertTrue(self.exists(f"home/.Trash/Current/{self.folder}/local"))

    def test_prepare_comes_before_the_program(self):
        self.write("data/out/stale")
        prepare = f'<prepare><delete path="{DATA}/out"/><mkdir path="{DATA}/out"/></prepare>'
        self.build_workflow("a", shell("a", "touch data/out/fresh", before=prepare))
        self.run_plan()

        self.assertEqual(self.tree(), ["out", "out/fresh"])


class Guards(FileCase):
    """Each path is in the scratch folder, or goes to a recording program if its guard fails."""

    def test_delete_and_prepare_refuse_what_would_take_too_much(self):
        self.recorder("hdfs")
        self.write("data/keep")
        self.write("beside/keep")
        (self.folder / "alias").symlink_to(self.folder)
        refusals = {
            "": "the path is empty",
            "beside": "the path is relative",
            "hdfs://nn": "the root of a file system",
            "hdfs://nn//": "the root of a file system",
            "hdfs://nn/x/..": "the root of a file system",
            "hdfs://nn/*": "all that the root",
            DATA: "the root of a mount",
            f"{DATA}/./": "the root of a mount",
            f"{DATA}/x/..": "the root of a mount",
            f"{DATA}/{{x,.}}": "the root of a mount",
            f"{DATA}/../beside": "leads out of the mount",
            f"{DATA}/{{x,../beside}}": "leads out of the mount",
            f"file://{self.folder}/d*": "the root of the mount",
            f"file://{self.folder}/alias/data": "the root of the mount",
            f"file://{self.folder}/.pwc": "this runtime's own files",
        }

        # The compiler cannot refuse a path that a step gives.
        delete = """<delete path="${wf:actionData('find')['path']}"/>"""
        self.build_workflow(
            "find",
            shell("find", "cat path", after="<capture-output/>", ok="files"),
            action("files", f"<fs>{delete}</fs>", error="prepared"),
            shell("prepared", "touch ran", before=f"<prepare>{delete}</prepare>"),
        )

        for path, reason in refusals.items():
            with self.subTest(path):
                self.write("path", f"path={path}")
                self.failure()
                for step in self.rows()["c@1"]["steps"][1:]:
                    self.assertRegex(step["note"], f"^refused to delete .*{reason}")

        self.assertTrue(self.exists("data/keep") and self.exists("beside/keep"))
        self.assertEqual((self.calls("hdfs"), self.exists("ran")), ([], False))

    def test_a_link_is_deleted_and_not_what_it_leads_to(self):
        self.write("beside/keep")
        self.build_commands(f'<delete path="{DATA}/link/"/>')
        (self.folder / "data/link").symlink_to(self.folder / "beside")
        self.run_plan()

        self.assertEqual((self.tree(), self.exists("beside/keep")), ([], True))


class Remote(FileCase):
    def test_other_paths_go_through_hdfs_dfs_as_the_dry_run_says(self):
        self.recorder("hdfs")
        self.build_commands("""
            <delete path="hdfs://nn/a b"/><delete path="hdfs://nn/t" skip-trash="false"/>
            <move source="hdfs://nn/x" target="/y/"/><touchz path="hdfs://nn/y/_SUCCESS"/>
            <chmod path="hdfs://nn/y" permissions="-rwxr-x---"><recursive/></chmod>
            <chgrp path="hdfs://nn/y" group="etl" dir-files="false"/>
            <mkdir path="hdfs://nn/[a]"/>
        """)
        expected = [
            "-rm -r -f -skipTrash 'hdfs://nn/a b'",
            "-Dfs.trash.interval=1440 -rm -r -f hdfs://nn/t",
            "-mv hdfs://nn/x hdfs://nn/y",
            "-mkdir -p hdfs://nn/y",
            "-touchz hdfs://nn/y/_SUCCESS",
            "-chmod -R 750 hdfs://nn/y",
            "-chgrp etl hdfs://nn/y",
            r"-mkdir -p 'hdfs://nn/\[a\]'",
        ]

        dry_run = self.call(f"pwc-run run p.plan {DATE} --dry-run").stdout
        self.assertEqual(dry_run.splitlines()[2:], [f"  hdfs dfs {line}" for line in expected])

        self.run_plan()
        self.assertEqual(self.calls("hdfs"), [["dfs", *shlex.split(line)] for line in expected])

    def test_a_failure_has_oozies_code_and_setrep_passes_over_all_but_a_file(self):
        self.program(
            "hdfs",
            """
            line() { echo "$1rwxr-xr-x   - etl etl   0 2015-04-01 00:00 hdfs://nn/x"; }
            case "$*" in
              'dfs -ls -d hdfs://nn/file') line - ;;
              'dfs -ls -d hdfs://nn/folder') line d ;;
              'dfs -ls -d hdfs://nn/f*') line d; line - ;;
              'dfs -setrep '*) echo "$4" >> "$PWC_START_DIR/trace" ;;
              'dfs -mkdir -p hdfs://nn/file') echo "mkdir: \\`$4': Is not a directory" >&2; false ;;
              *theirs) echo 'rm: Permission denied: user=etl' >&2; false ;;
              *) echo "\\`$4': No such file or directory" >&2; false ;;
            esac
            """,
        )
        refused = {
            "FS006": '<move source="/absent" target="/x"/>',
            "FS008": '<move source="/file" target="/no/parent"/>',
            "FS012": '<move source="/f*" target="/x"/>',
            "FS009": '<chgrp path="/absent" group="etl"/>',
            "FS014": '<delete path="/theirs"/>',
        }
        passed = '<mkdir path="/file"/>' + "".join(
            f'<setrep path="/{name}" replication-factor="2"/>' for name in ("folder", "no", "file")
        )
        names = [*refused, "passed"]
        self.build_workflow(
            names[0],
            *(
                action(name, f"<fs>{refused[name]}</fs>", error=after)
                for name, after in zip(refused, names[1:], strict=True)
            ),
            action("passed", f"<fs>{passed}</fs>", ok="say"),
            note("say", *(f"${{wf:errorCode('{name}')}}" for name in refused)),
            options="-D nameNode=nn",
        )
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["hdfs://nn/file", " ".join(["say", *refused])])

    def test_the_client_gets_the_actions_settings_and_a_secret_by_its_environment(self):
        self.recorder("hdfs", 'printenv PWC_SETTING_2 > "$PWC_START_DIR/trace"')
        settings = {"fs.permissions.umask-mode": "027", "fs.s3a.secret.key": "x", "queue": "etl"}
        properties = "".join(
            f"<property><name>{name}</name><value>{value}</value></property>"
            for name, value in settings.items()
        )
        self.build_commands(f'<configuration>{properties}</configuration><mkdir path="s3a://b/x"/>')

        variable = re.search(r"PWC_\w+", self.failure())[0]
        self.environment[variable] = "hunter2"
        self.run_plan()

        self.assertEqual(
            self.calls("hdfs")[0][1:3],
            ["-Dfs.permissions.umask-mode=027", "-Dfs.s3a.secret.key=${env.PWC_SETTING_2}"],
        )
        self.assertEqual(self.lines("trace"), ["hunter2"])

    def test_a_table_is_not_dropped_for_a_partition_that_came_out_empty(self):
        self.recorder("hcat")
        delete = """<delete path="hcat://h:9083/db/t/${wf:actionData('find')['%s']}"/>"""
        self.build_workflow(
            "find",
            shell("find", "echo 'keys=day=1;kind=a'", after="<capture-output/>", ok="files"),
            action("files", f"<fs>{delete % 'keys'}{delete % 'none'}</fs>"),
        )

        self.assertIn("does not plainly name a table or a partition", self.failure())
        self.assertEqual(
            [words[-1] for words in self.calls("hcat")],
            ["USE `db`; ALTER TABLE `t` DROP IF EXISTS PARTITION (`day`='1', `kind`='a')"],
        )

    def test_the_functions_read_a_listing(self):
        self.program(
            "hdfs",
            """
            file='-rw-r--r--   3 etl etl        120 2015-04-01 00:00 hdfs://nn/d/f'
            folder='drwxr-xr-x   - etl etl          0 2015-04-01 00:00 hdfs://nn/d'
            case "$*" in
              'dfs -ls -d hdfs://nn/d') echo "$folder" ;;
              'dfs -ls -d hdfs://nn/d/f') echo "$file" ;;
              'dfs -ls hdfs://nn/d') printf '%s\\n' 'Found 3 items' "$file" "$file" "$folder/e" ;;
              'dfs -stat %o hdfs://nn/d/f') echo 134217728 ;;
              *) echo "ls: \\`$4': No such file or directory" >&2; exit 1 ;;
            esac
            """,
        )
        calls = "exists('d') exists('x') isDir('d/f') fileSize('d/f') dirSize('d') blockSize('d/f')"
        words = [f"${{fs:{call}}}".replace("('", "('hdfs://nn/") for call in calls.split()]
        self.build_workflow("look", note("look", *words))
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["look true false false 120 240 134217728"])

    def test_exists_looks_as_for_an_input(self):
        self.program("hcat", "echo day=1/kind=a")
        self.program("aws", "echo '     PRE day/'")
        self.program("hdfs", "test \"$4\" = 's3a://b/d*'")
        calls = [f"hcat:exists('hcat://h/db/t/day={day}')" for day in (1, 2)]
        calls += [f"fs:exists('s3a://b/{key}')" for key in ("day", "da", "d*")]
        self.build_workflow("look", note("look", *(f"${{{call}}}" for call in calls)))
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["look true false true false true"])
