"""A path with no scheme is on the name node, and is never changed on this host by a guess."""

from workflows import WorkflowCase, action, decision, note, shell, sub_workflow

FOUND = "${wf:actionData('find')['%s']}"


def files(name, commands, **transitions):
    return action(name, f"<fs>{commands}</fs>", **transitions)


class NameNodes(WorkflowCase):
    def setUp(self):
        super().setUp()
        self.recorder("hdfs")
        self.here = self.write("here/keep").parent

    def deleted(self):
        self.assertTrue(self.exists("here/keep"))
        return [words[-1].removesuffix(str(self.here)) for words in self.calls("hdfs")]

    def test_the_actions_own_counts_however_it_is_written_or_found(self):
        spellings = ["other:8020", "hdfs:/", "viewfs://all/x", FOUND % "active"]
        names = [f"a{number}" for number in range(len(spellings))]
        delete = f'<delete path="{self.here}"/>'

        self.build_workflow(
            "find",
            shell("find", "echo active=second:9000", after="<capture-output/>", ok="a0"),
            *(
                files(name, f"<name-node>{spelling}</name-node>{delete}", ok=after)
                for name, spelling, after in zip(
                    names, spellings, [*names[1:], "last"], strict=True
                )
            ),
            shell("last", "true", before=f"<prepare>{delete}</prepare>"),
            options="-D nameNode=hdfs://job",
        )
        self.run_plan()

        self.assertEqual(
            self.deleted(),
            ["hdfs://other:8020", "hdfs://", "viewfs://all", "hdfs://second:9000", "hdfs://job"],
        )

    def test_a_sub_workflow_stays_on_its_callers(self):
        self.workflow("a", files("a", f'<delete path="{self.here}"/>'), folder="inner")
        self.workflow("call", sub_workflow("call", "../inner"), folder="middle")
        self.build_workflow(
            "find",
            shell("find", "echo active=hdfs://found", after="<capture-output/>", ok="plain"),
            sub_workflow("plain", "middle", ok="told"),
            sub_workflow("told", "middle", {"nameNode": FOUND % "active"}),
            options="-D nameNode=hdfs://job",
        )
        self.run_plan()

        self.assertEqual(self.deleted(), ["hdfs://job", "hdfs://found"])

    def test_functions_attachments_and_fetched_files_are_there_too(self):
        self.recorder("sendmail")
        self.write("data/rows", "12")
        mail = """<email xmlns="uri:oozie:email-action:0.2"><to>a@example.com</to>
          <subject>s</subject><body>b</body><attachment>/data/rows</attachment></email>"""

        self.build_workflow(
            "any",
            decision("any", "fail", mail="fs:exists('/data/rows') and fs:exists('hdfs:///data')"),
            action("mail", mail, ok="fetch"),
            shell("fetch", 'cat "$OLDPWD/rows" > trace', after="<file>/data/rows</file>"),
            options="-D nameNode=nn",
        )
        self.run_plan()

        self.assertEqual(self.lines("trace"), ["12"])
        self.assertIn("MTI=", self.lines("sendmail.input"))

    def test_without_one_no_command_changes_this_host(self):
        path = FOUND % "path"
        commands = [
            f'<delete path="{path}"/>',
            f'<delete path="{self.folder}/{{mounted,here}}/keep"/>',
            f'<mkdir path="{path}/new"/>',
            f'<touchz path="{path}/new"/>',
            f'<chmod path="{path}" permissions="000"/>',
            f'<move source="{path}/keep" target="file://{self.folder}/moved"/>',
            f'<move source="{self.folder}/mounted/keep" target="{path}/new"/>',
            '<delete path="file://here/keep"/>',
        ]
        names = [f"a{number}" for number in range(len(commands))]
        self.write("mounted/keep")

        self.build_workflow(
            "find",
            shell("find", f"echo path={self.here}", after="<capture-output/>", ok="a0"),
            *(
                files(name, command, error=after)
                for name, command, after in zip(names, commands, [*names[1:], "say"], strict=True)
            ),
            note("say", *(f"${{wf:errorCode('{name}')}}" for name in names), ok="allowed"),
            files("allowed", f'<touchz path="{self.folder}/mounted/new"/>'),
        )
        self.run_plan(f"--mount {self.folder}/mounted=mounted")

        self.assertEqual(self.lines("trace"), ["say" + " FS001" * len(commands)])
        self.assertIn("set `nameNode`", self.rows()["c@1"]["steps"][1]["note"])
        self.assertEqual([path.name for path in self.here.iterdir()], ["keep"])
        self.assertTrue(self.exists("mounted/keep") and self.exists("mounted/new"))

    def test_without_one_git_writes_nothing_on_this_host(self):
        self.program("git", "mkdir repository; touch repository/new")
        body = f"""<git xmlns="uri:oozie:git-action:1.0">
          <name-node>{FOUND % "none"}</name-node><git-uri>file:///origin</git-uri>
          <destination-uri>{self.here}</destination-uri></git>"""
        self.build_workflow("clone", action("clone", body))

        self.assertIn("refused to write to", self.failure())
        self.assertFalse(self.exists("here/new"))

    def test_a_relative_path_that_a_step_finds_is_not_put_on_the_name_node(self):
        self.build_workflow(
            "find",
            shell("find", "echo path=here", after="<capture-output/>", ok="a"),
            files("a", f'<delete path="{FOUND % "path"}"/>'),
            options="-D nameNode=hdfs://job",
        )

        self.assertIn("the path is relative", self.failure())
        self.assertEqual(self.deleted(), [])
