"""A path with no scheme is on the name node, and is never changed on this host by a guess."""

from harness import coordinator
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


def copy(name, name_node, **transitions):
    body = f"<name-node>{name_node}</name-node><arg>/a</arg><arg>/b</arg>"
    distcp = f'<distcp xmlns="uri:oozie:distcp-action:1.0">{body}</distcp>'
    return action(name, distcp, **transitions)


def touch(name, name_node, **transitions):
    return files(name, f'<name-node>{name_node}</name-node><mkdir path="/made"/>', **transitions)


class ChoiceOfNameNode(WorkflowCase):
    """The job waits for `/in`, and its last action deletes `/old`. Neither has a scheme."""

    def lay_out(self, *nodes, properties="", application=".", head="", dataset="/in"):
        self.workflow("a" if nodes else "last", *nodes, files("last", '<delete path="/old"/>'))
        workflow = self.folder / "p/workflow.xml"
        workflow.write_text(workflow.read_text().replace("<start", head + "<start"))

        self.write("p/coordinator.xml", coordinator("c", dataset))
        self.write("p/job.properties", f"oozie.coord.application.path={application}\n{properties}")

    def assert_is_on(self, name_node, settings=""):
        self.recorder("hdfs")
        self.recorder("hadoop")
        self.write("cluster/in/_SUCCESS")
        old = self.write("cluster/old")

        self.build(settings=f'{settings}\n[mounts]\n"{name_node}" = "cluster"')
        self.run_plan("--no-wait")

        self.assertEqual(self.states(), {"c@1": "succeeded"})
        self.assertFalse(old.exists())

    def assert_default_gives(self, name_node):
        self.assert_is_on(name_node, '[default_properties]\nnameNode = "hdfs://default"')

    def test_the_projects_default_fills_a_gap(self):
        self.lay_out()
        self.assert_default_gives("hdfs://default")

    def test_a_property_of_another_name_comes_before_the_default(self):
        self.lay_out(properties="fs.defaultFS=hdfs://own")
        self.assert_default_gives("hdfs://own")

    def test_global_comes_before_the_default(self):
        self.lay_out(head="<global><name-node>hdfs://own</name-node></global>")
        self.assert_default_gives("hdfs://own")

    def test_the_applications_cluster_comes_before_the_default(self):
        self.lay_out(application="hdfs://own/apps/c")
        self.assert_default_gives("hdfs://own")

    def test_a_workflows_parameter_counts_for_datasets_too(self):
        self.lay_out(
            head="""<parameters><property><name>nameNode</name><value>hdfs://own</value>
              </property></parameters>""",
            application="hdfs://other/apps/c",
        )
        self.assert_default_gives("hdfs://own")

    def test_a_workflows_defaults_file_counts_for_datasets_too(self):
        self.lay_out(head="<global><name-node>${cluster}</name-node></global>")
        self.write(
            "p/config-default.xml",
            """<configuration><property><name>cluster</name><value>hdfs://own</value></property>
              </configuration>""",
        )
        self.assert_is_on("hdfs://own")

    def test_actions_that_agree_give_it(self):
        self.lay_out(touch("a", "hdfs://own", ok="b"), touch("b", "own:8020", ok="last"))
        self.assert_is_on("hdfs://own")

    def test_actions_that_differ_leave_it_to_the_application(self):
        self.lay_out(
            touch("a", "hdfs://backup", ok="b"),
            touch("b", "hdfs://own", ok="last"),
            application="hdfs://own/apps/c",
        )
        self.assert_is_on("hdfs://own")

    def test_a_lone_distcp_leaves_it_to_the_application(self):
        self.lay_out(copy("a", "hdfs://backup", ok="last"), application="hdfs://own/apps/c")
        self.assert_is_on("hdfs://own")

    def test_it_is_asked_for_where_actions_differ_and_nothing_else_tells(self):
        self.lay_out(copy("a", "hdfs://backup", ok="b"), copy("b", "hdfs://own", ok="last"))
        findings = self.call("pwc check p", status=1).stderr

        self.assertIn("error[missing-property]: this path has no scheme", findings)
        self.assertIn("warning[no-name-node]", findings)

    def test_a_relative_input_is_refused_on_a_cluster(self):
        self.lay_out(dataset="in/${YEAR}${MONTH}${DAY}")
        self.call("pwc check p -D nameNode=file:///")

        refused = self.call("pwc check p -D nameNode=hdfs://own", status=1)
        self.assertIn("an input cannot have a relative path", refused.stderr)
