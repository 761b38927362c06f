"""What the clients of Hadoop, Hive, Pig, Spark and Sqoop are given, as they would read it."""

import json
import re
import shutil
import sys
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

from harness import coordinator
from workflows import WorkflowCase, action

SECRET = "a&b <c>;d=e"

# It keeps its arguments, its environment, and the files that it could open.
CLIENT = """
    import json, os, sys
    from pathlib import Path

    files = {str(path): path.read_text() for path in Path().rglob("*") if path.is_file()}
    seen = {"words": sys.argv[2:], "environment": dict(os.environ), "files": files}
    if "-status" in sys.argv:
        Path(sys.argv[1] + ".status").write_text(" ".join(sys.argv[2:]))
        print("Job state: SUCCEEDED")
    elif sys.argv[2:] == ["classpath"]:
        print("/hadoop/conf:/hadoop/*")
    else:
        Path(sys.argv[1]).write_text(json.dumps(seen))
        print("Created job job_1")
"""

CLIENTS = ("hive", "beeline", "pig", "spark-submit", "sqoop", "hadoop", "mapred", "java", "own")

STREAMS = {"mapred.input.dir": "/in", "mapred.output.dir": "/out"}

# Each action's element, the text before its configuration, and the text after it.
TYPES = {
    "hive": ("hive", "", "<query>select 1</query>"),
    "pig": ("pig", "", "<script>job.pig</script>"),
    "spark": ("spark", "", "<master>yarn</master><name>n</name><jar>hdfs://nn/a.jar</jar>"),
    "sqoop": ("sqoop", "", "<command>import --table t</command>"),
    "sqoop with an options file": ("sqoop", "", "<command>--options-file /etc/options</command>"),
    "distcp": ("distcp", "", "<arg>/a</arg><arg>hdfs://nn/b</arg>"),
    "streaming": ("map-reduce", "<streaming><mapper>cat</mapper></streaming>", ""),
    "pipes": ("map-reduce", "<pipes><program>count</program></pipes>", ""),
    "map-reduce": ("map-reduce", "", ""),
    "java": ("java", "", "<main-class>Main</main-class>"),
    "shell": ("shell", "", "<exec>own</exec>"),
}


def configuration(properties):
    body = "".join(
        f"<property><name>{name}</name><value>{value}</value></property>"
        for name, value in properties.items()
    )
    return f"<configuration>{body}</configuration>" if body else ""


def element(name, body):
    is_built_in = name in ("pig", "java", "map-reduce")
    space = "uri:oozie:workflow:1.0" if is_built_in else f"uri:oozie:{name}-action:1.0"
    return f'<{name} xmlns="{space}">{body}</{name}>'


def typed(kind, properties=None, cluster="", job_xml=(), after=""):
    name, first, last = TYPES[kind]
    properties = {**(STREAMS if kind == "streaming" else {}), **(properties or {})}
    files = "".join(f"<job-xml>{path}</job-xml>" for path in job_xml)
    return element(name, cluster + first + files + configuration(properties) + last + after)


def read_properties(text):
    entries = (re.match(r"((?:\\.|[^=])*)=(.*)", line) for line in text.splitlines())
    return {entry[1].replace("\\:", ":"): entry[2] for entry in entries if entry}


class Call:
    def __init__(self, seen):
        self.words, self.environment, self.files = seen["words"], seen["environment"], seen["files"]

    def values(self, option):
        return [value for word, value in pairwise(self.words) if word == option]

    def assigned(self, option):
        return dict(value.split("=", 1) for value in self.values(option))

    def read(self, name):
        """A Hadoop configuration file, with those that it includes."""
        found = {}
        for child in ElementTree.fromstring(self.files[name]):
            if "href" in child.attrib:
                found |= self.read(str(Path(name).with_name(child.attrib["href"])))
            else:
                found[child.findtext("name")] = child.findtext("value")
        return found

    def properties(self):
        """Hadoop's, from all the places where a client looks, in the order in which it does."""
        names = [*self.values("-conf"), *self.values("-submit")]
        for client, site in (("HIVE", "hive"), ("SPARK", "hive"), ("SQOOP", "sqoop")):
            if self.environment.get(f"{client}_CONF_DIR", "").endswith("/pwc-conf"):
                names.append(f"pwc-conf/{site}-site.xml")
        if "action.xml" in self.files:
            names.append("action.xml")

        found = {}
        for name in names:
            found |= self.read(name)
        for name, value in self.spark_properties().items():
            found[name.removeprefix("spark.hadoop.")] = value
        return found | self.assigned("-D") | self.assigned("--hiveconf")

    def spark_properties(self):
        text = "".join(self.files[name] for name in self.values("--properties-file"))
        return read_properties(text) | self.assigned("--conf")


class ClientCase(WorkflowCase):
    def setUp(self):
        super().setUp()
        script = self.write("client.py", CLIENT)
        for name in CLIENTS:
            self.program(name, f'exec {sys.executable} -S {script} {self.folder}/seen "$@"')
        self.write("p/job.pig")

        # No case may read the settings of the host that runs the tests.
        self.write("host/README")
        for client in ("HADOOP", "HIVE", "SPARK", "SQOOP"):
            self.environment[f"{client}_CONF_DIR"] = str(self.folder / "host")

    def run_action(self, body, before="", attributes="", options=""):
        """Gives the client's call. Every secret has the value SECRET."""
        self.workflow("a", action("a", body, attributes=attributes))
        path = self.folder / "p" / "workflow.xml"
        text = path.read_text().replace("workflow:0.5", "workflow:1.0")
        path.write_text(text.replace("<start", before + "<start"))

        self.write("p/coordinator.xml", coordinator("c"))
        (self.folder / "data").mkdir(exist_ok=True)
        self.findings = self.build(
            settings='[mounts]\n"hdfs://nn/data" = "data"', options=options
        ).stderr
        self.environment |= dict.fromkeys(re.findall(r"PWC_\w+", self.findings), SECRET)

        shutil.rmtree(self.folder / ".pwc", ignore_errors=True)
        self.run_plan()
        return Call(json.loads((self.folder / "seen").read_text()))


class EveryClient(ClientCase):
    def test_it_is_told_the_cluster_and_the_run(self):
        cluster = """<resource-manager>rm:8032</resource-manager>
          <name-node>hdfs://nn${wf:run()}</name-node>"""

        for kind in TYPES:
            with self.subTest(kind):
                found = self.run_action(typed(kind, cluster=cluster)).properties()

                self.assertEqual(found["fs.defaultFS"], "hdfs://nn0")
                self.assertEqual(found["yarn.resourcemanager.address"], "rm:8032")
                self.assertEqual(found["mapreduce.fileoutputcommitter.marksuccessfuljobs"], "true")
                prefix = "spark." if kind == "spark" else ""
                self.assertEqual(
                    found[f"{prefix}oozie.action.id"], found[f"{prefix}oozie.job.id"] + "@a"
                )

    def test_layers_keep_their_order_around_a_file_that_the_project_lacks(self):
        layers = ["low", "remote", "high", "default", "global", "own"]

        def settings(layer):
            return dict.fromkeys(layers[layers.index(layer) :], layer)

        self.write("p/low.xml", configuration(settings("low")))
        self.write("data/site.xml", configuration(settings("remote")))
        self.write("p/high.xml", configuration(settings("high")))
        self.write("p/config-default.xml", configuration(settings("default")))
        shared = f"""<global><job-xml>low.xml</job-xml><job-xml>hdfs://nn/data/site.xml</job-xml>
          <job-xml>high.xml</job-xml>{configuration(settings("global"))}</global>"""

        for kind in TYPES:
            with self.subTest(kind):
                own_files = [] if kind == "distcp" else ["high.xml"]
                body = typed(kind, settings("own"), job_xml=own_files)
                found = self.run_action(body, before=shared).properties()
                self.assertEqual([found[layer] for layer in layers], layers)

    def test_a_secret_property_is_in_no_argument(self):
        for kind in TYPES:
            with self.subTest(kind):
                call = self.run_action(typed(kind, {"fs.s3a.secret.key": "written"}))

                self.assertEqual(call.properties()["fs.s3a.secret.key"], SECRET)
                self.assertNotIn(SECRET, " ".join(call.words))
                self.assertNotIn("warning", self.findings)

    def test_what_a_function_makes_of_a_secret_is_in_no_argument_either(self):
        body = typed("distcp", {"login": "${trim(db_password)}"})
        call = self.run_action(body, options="-D db_password=written")

        self.assertEqual(call.properties()["login"], SECRET)
        self.assertNotIn(SECRET, " ".join(call.words))

    def test_the_libraries_reach_it_and_its_tasks(self):
        self.write("p/lib/own.jar")
        self.write("p/lib/rates.csv")
        self.write("data/libs/far.jar")

        for kind in TYPES:
            with self.subTest(kind):
                call = self.run_action(typed(kind), options="-D oozie.libpath=hdfs://nn/data/libs")
                self.assertLessEqual({"own.jar", "far.jar"}, set(call.files))

                if kind == "spark":
                    self.assertEqual(call.values("--jars"), ["*.jar"])
                    self.assertEqual(call.values("--files"), ["rates.csv"])
                    continue

                variable = "CLASSPATH" if kind in ("java", "shell") else "HADOOP_CLASSPATH"
                self.assertRegex(call.environment[variable], r"^(/[^:]+):\1/\*:")

                if kind == "hive":
                    self.assertEqual(
                        call.files[call.values("-i")[0]],
                        "ADD JAR far.jar;\nADD JAR own.jar;\nADD FILE rates.csv;\n",
                    )
                elif variable == "HADOOP_CLASSPATH":
                    uris = call.properties()["tmpjars"].split(",")
                    self.assertEqual([Path(uri).name for uri in uris], ["far.jar", "own.jar"])
                    self.assertRegex(call.properties()["tmpfiles"], r"^file:///.*/rates.csv")

    def test_a_library_may_be_a_jar_and_the_deployed_folder_adds_to_the_projects(self):
        self.write("p/lib/README", "ours")
        self.write("data/p/lib/README", "deployed")
        self.write("data/p/lib/built.jar")
        self.write("data/driver.jar")
        self.workflow("a", action("a", "<java><main-class>Main</main-class></java>"))
        self.write(
            "p/coordinator.xml",
            re.sub("(?<=<app-path>)[^<]*", "hdfs://nn/data/p", coordinator("c")),
        )
        self.build(
            settings='[mounts]\n"hdfs://nn/data" = "data"',
            options="--source hdfs://nn/data/p=p -D oozie.libpath=hdfs://nn/data/driver.jar",
        )
        self.run_plan()

        files = json.loads((self.folder / "seen").read_text())["files"]
        self.assertLessEqual({"built.jar", "driver.jar"}, set(files))
        self.assertEqual(files["README"].strip(), "ours")

    def test_it_gets_the_launchers_variables_and_java_options(self):
        self.environment["OLD"] = "old"
        shared = """<global><launcher><java-opts>-Dmode=full</java-opts>
          <env>A=$OLD:/opt/bin:DB_PASSWORD=written:B=-Dx=1,y=2</env></launcher></global>"""

        for kind in TYPES:
            with self.subTest(kind):
                call = self.run_action(typed(kind), before=shared)
                self.assertEqual(call.environment["A"], "old:/opt/bin")
                self.assertEqual(call.environment["DB_PASSWORD"], SECRET)
                self.assertEqual(call.environment["B"], "-Dx=1,y=2")

                if kind == "java":
                    self.assertIn("-Dmode=full", call.words)
                elif kind != "shell":
                    variable = "SPARK_SUBMIT_OPTS" if kind == "spark" else "HADOOP_CLIENT_OPTS"
                    self.assertIn("-Dmode=full", call.environment[variable].split())


class Configuration(ClientCase):
    def test_a_shell_action_finds_it_from_any_folder(self):
        self.program("own", 'cd /; cp "$OOZIE_ACTION_CONF_XML" "$PWC_START_DIR"')
        self.build_workflow("a", action("a", typed("shell")))
        self.run_plan()

        self.assertEqual(self.lines("action.xml")[0], "<configuration>")

    def test_a_programs_own_clients_have_the_name_node_over_the_hosts_settings(self):
        self.write("host/core-site.xml", configuration({"fs.defaultFS": "file:///", "a": "host"}))
        self.write("host/hdfs-site.xml", configuration({"b": "host"}))

        for kind in ("shell", "java"):
            with self.subTest(kind):
                call = self.run_action(typed(kind, cluster="<name-node>hdfs://nn</name-node>"))
                folder = Path(call.environment["HADOOP_CONF_DIR"])

                self.assertEqual(
                    call.read(f"{folder.name}/core-site.xml"),
                    {"fs.defaultFS": "hdfs://nn", "a": "host"},
                )
                self.assertEqual(call.read(f"{folder.name}/hdfs-site.xml"), {"b": "host"})
                if kind == "java":
                    self.assertEqual(call.environment["CLASSPATH"].split(":")[0], str(folder))

    def test_a_shell_action_keeps_a_folder_of_settings_that_it_names(self):
        own = "<env-var>HADOOP_CONF_DIR=/etc/archive</env-var>"
        call = self.run_action(typed("shell", after=own), options="-D nameNode=hdfs://nn")

        self.assertEqual(call.environment["HADOOP_CONF_DIR"], "/etc/archive")

    def test_a_job_xml_has_the_workflows_expressions_and_keeps_hadoops_variables(self):
        values = {
            "name": "${wf:name()}${concat('-', queue)}",
            "mixed": "${hadoop.tmp.dir}/${wf:name()}/${system:user.name}/${queue}",
            "${queue}.size": "${2 * KB}",
        }
        self.write("p/site.xml", f"\ufeff<configuration>{configuration(values)}</configuration>")
        found = self.run_action(
            typed("hive", job_xml=["site.xml"]), options="-D queue=night"
        ).properties()

        self.assertEqual(found["name"], "w-night")
        self.assertEqual(found["mixed"], "${hadoop.tmp.dir}/w/${system:user.name}/night")
        self.assertEqual(found["night.size"], "2048")

    def test_config_default_completes_itself_before_it_asks_the_job(self):
        values = {"a": "1", "b": "${a}2", "c": "${given}", "d": "${wf:name()}", "e": "x"}
        self.write("p/config-default.xml", configuration(values))
        found = self.run_action(
            typed("hive", {"e": "${wf:conf('unset')}"}), options="-D a=9 -D given=3"
        ).properties()

        self.assertEqual([found.get(name) for name in values], ["1", "12", "3", "w", None])

    def test_a_later_layer_overrides_a_property_under_its_older_name(self):
        shared = f"<global>{configuration({'mapreduce.job.queuename': 'low'})}</global>"
        call = self.run_action(typed("hive", {"mapred.job.queue.name": "high"}), before=shared)

        queues = [value for name, value in call.properties().items() if "queue" in name]
        self.assertEqual(queues, ["high"])

    def test_the_hosts_settings_lie_under_the_actions(self):
        self.write("host/hive-site.xml", configuration({"a": "host", "b": "host"}))
        self.write("host/hive-env.sh", "export X=1")
        self.write("data/site.xml", configuration({"b": "action"}))
        call = self.run_action(typed("hive", job_xml=["hdfs://nn/data/site.xml"]))

        self.assertEqual([call.properties()[name] for name in "ab"], ["host", "action"])
        self.assertEqual(call.files["pwc-conf/hive-env.sh"], "export X=1")

    def test_a_hive_site_among_the_files_takes_the_place_of_the_hosts(self):
        self.write("host/hive-site.xml", configuration({"a": "host"}))
        self.write("p/conf/site.xml", configuration({"b": "own"}))

        for kind in ("hive", "spark"):
            with self.subTest(kind):
                call = self.run_action(
                    typed(kind, after="<file>conf/site.xml#hive-site.xml</file>")
                )
                self.assertEqual([call.properties().get(name) for name in "ab"], [None, "own"])

    def test_a_metastores_credential_lets_the_client_log_in(self):
        values = {"hcat.metastore.uri": "thrift://m:9083", "hcat.metastore.principal": "hive/m@R"}
        credentials = credential("hcat", values)

        found = self.run_action(typed("spark"), credentials, 'cred="LOGIN"').properties()
        self.assertEqual(found["hive.metastore.uris"], "thrift://m:9083")
        self.assertEqual(found["hive.metastore.kerberos.principal"], "hive/m@R")
        self.assertEqual(found["hive.metastore.sasl.enabled"], "true")

        skipping = typed("spark", {"oozie.credentials.skip": "true"})
        found = self.run_action(skipping, credentials, 'cred="login"').properties()
        self.assertNotIn("hive.metastore.uris", found)


def credential(kind, properties):
    body = (
        configuration(properties).removeprefix("<configuration>").removesuffix("</configuration>")
    )
    return f'<credentials><credential name="login" type="{kind}">{body}</credential></credentials>'


def hive2(url, password="", after=""):
    return element("hive2", f"<jdbc-url>{url}</jdbc-url>{password}<query>select 1</query>{after}")


class Hive(ClientCase):
    def test_the_servers_principal_joins_the_sessions_variables(self):
        credentials = credential("hive2", {"hive2.server.principal": "hive/h@R"})
        urls = {
            "//h:1": "//h:1/;principal=hive/h@R",
            "//h/db;ssl=true?a=b;c=d#e=f": "//h/db;ssl=true;principal=hive/h@R?a=b;c=d#e=f",
            "//h/db;auth=delegationToken": "//h/db;principal=hive/h@R",
            "//h/db;principal=other": "//h/db;principal=other",
        }
        for written, wanted in urls.items():
            with self.subTest(written):
                call = self.run_action(hive2(f"jdbc:hive2:{written}"), credentials, 'cred="login"')
                self.assertEqual(call.values("-u"), [f"jdbc:hive2:{wanted}"])

    def test_beeline_reads_a_password_from_a_file(self):
        for body in (
            hive2("jdbc:hive2://h/db;ssl=true", "<password>written</password>"),
            hive2("jdbc:hive2://h/db;password=written;ssl=true"),
        ):
            call = self.run_action(body)
            self.assertEqual(call.values("-u"), ["jdbc:hive2://h/db;ssl=true"])
            self.assertEqual(call.files[call.values("-w")[0]], SECRET)

    def test_beeline_gets_other_secrets_as_properties_of_the_connection(self):
        parameters = "<param>day=1</param><param>db_password=written</param>"
        call = self.run_action(hive2("jdbc:hive2://h/db;trustStorePassword=x", after=parameters))

        connect, run = call.files[call.values("-f")[0]].splitlines()
        properties = read_properties(call.files[connect.removeprefix("!properties ")])
        self.assertEqual(properties["url"], f"jdbc:hive2://h/db;trustStorePassword={SECRET}")
        self.assertEqual(properties["hivevar:db_password"], SECRET)
        self.assertEqual(call.files[run.removeprefix("!run ").strip('"')], "select 1\n")
        self.assertEqual(call.values("--hivevar"), ["day=1"])

    def test_hive_takes_a_secret_parameter_from_its_environment(self):
        call = self.run_action(typed("hive", after="<param>db_password=written</param>"))

        reference = re.fullmatch(r"\$\{env:(\w+)}", call.assigned("--hivevar")["db_password"])
        self.assertEqual(call.environment[reference[1]], SECRET)


class Spark(ClientCase):
    def run_with(self, options, after=""):
        return self.run_action(typed("spark", after=f"<spark-opts>{options}</spark-opts>{after}"))

    def test_options_are_split_as_oozie_splits_them(self):
        values = {
            'a.b="c  d"': "a.b=c  d",
            '"a=b c"': "a=b c",
            'a=-Xss4m -Dt="b c"': 'a=-Xss4m -Dt="b c"',
            'a="b" "c"': 'a="b" "c"',
            'a="--add-opens b"': "a=--add-opens b",
            "a=/b--c 'd'": "a=/b--c 'd'",
            'a="${wf:run()} b"': "a=0 b",
        }
        call = self.run_with("\n".join(f"--conf {value}" for value in values) + " --queue=q")

        self.assertEqual(call.values("--conf")[-len(values) :], list(values.values()))
        self.assertEqual(call.values("--queue"), ["q"])

    def test_each_list_of_files_is_given_once(self):
        for name in ("own.csv", "etl.keytab", "lib/own.jar"):
            self.write(f"p/{name}")
        call = self.run_with(
            """--files /a,/b.jar --conf spark.files=/c --files=/d --archives /e.zip
            --archives /f.zip#f --conf spark.jars=/g.jar --keytab key
            --driver-class-path /h --conf spark.driver.extraClassPath=/i""",
            "<file>own.csv</file><file>own.csv#key</file>",
        )

        self.assertEqual(call.values("--files"), ["own.csv,/c,/a,/d"])
        self.assertEqual(call.values("--archives"), ["/e.zip,/f.zip#f"])
        self.assertEqual(call.values("--jars"), ["own.jar,/g.jar,/b.jar"])
        self.assertEqual(call.spark_properties()["spark.driver.extraClassPath"], "/i:/h:./*")

    def test_properties_files_and_secrets_add_to_the_hosts_defaults(self):
        self.write("host/spark-defaults.conf", "a=host\nb=host\nc=host")
        self.write("p/spark-defaults.conf", "b=brought\nc=brought")
        self.write("p/own.conf", "c=own")
        call = self.run_with(
            "--properties-file own.conf --conf spark.db.password=written",
            "<file>spark-defaults.conf</file><file>own.conf</file>",
        )

        found = call.spark_properties()
        self.assertEqual([found[name] for name in "abc"], ["host", "brought", "own"])
        self.assertEqual(found["spark.db.password"], SECRET)
        self.assertNotIn(SECRET, " ".join(call.words))


class Tools(ClientCase):
    def test_sqoop_reads_each_secret_from_an_options_file(self):
        line = (
            "import -Dfs.s3a.secret.key=x --connect jdbc:mysql://h/db?password=y --password z -m 1"
        )
        call = self.run_action(element("sqoop", f"<command>{line}</command>"))

        self.assertEqual(call.properties()["fs.s3a.secret.key"], SECRET)
        self.assertEqual(
            [call.files[name].splitlines() for name in call.values("--options-file")],
            [
                ["--connect", f'"jdbc:mysql://h/db?password={SECRET}"'],
                ["--password", f'"{SECRET}"'],
            ],
        )
        self.assertNotIn(SECRET, " ".join(call.words))

    def test_sqoops_command_can_be_split_as_a_shell_would(self):
        self.write(
            "p/config-default.xml", configuration({"oozie.action.sqoop.shellsplitter": "TRUE"})
        )
        line = r"""eval --query "a = 'b' \$C" --x '\n' d\ e"""
        call = self.run_action(element("sqoop", f"<command>{line}</command>"))

        self.assertEqual(call.words[-5:], ["--query", "a = 'b' $C", "--x", r"\n", "d e"])

    def test_distcp_and_pig_get_secrets_in_files(self):
        body = "<arg>-Dfs.s3a.secret.key=x</arg><arg>-update</arg><arg>/a</arg><arg>/b</arg>"
        call = self.run_action(element("distcp", body))
        self.assertEqual(call.properties()["fs.s3a.secret.key"], SECRET)
        self.assertNotIn(SECRET, " ".join(call.words))

        call = self.run_action(typed("pig", after="<param>db_password=x</param><param>a=b</param>"))
        self.assertEqual(call.files[call.values("-param_file")[0]], f"db_password={SECRET}\n")
        self.assertEqual(call.values("-param"), ["a=b"])

    def test_a_job_has_the_old_api_unless_it_asks_for_the_new(self):
        flags = ("mapred.mapper.new-api", "mapred.reducer.new-api")
        found = self.run_action(typed("map-reduce")).properties()
        self.assertEqual([found[flag] for flag in flags], ["false", "false"])

        self.write("data/new.xml", configuration(dict.fromkeys(flags, "true")))
        found = self.run_action(
            typed("map-reduce", job_xml=["hdfs://nn/data/new.xml"])
        ).properties()
        self.assertEqual([found[flag] for flag in flags], ["true", "true"])

    def test_a_job_is_watched_where_it_was_submitted(self):
        self.run_action(typed("map-reduce", cluster="<resource-manager>rm:1</resource-manager>"))

        self.assertEqual(
            self.lines("seen.status"), ["job -D yarn.resourcemanager.address=rm:1 -status job_1"]
        )

    def test_streaming_keeps_the_formats_and_classes_of_its_configuration(self):
        properties = {
            "mapred.input.format.class": "In",
            "mapred.output.format.class": "Out",
            "mapred.reducer.class": "Sum",
            "stream.addenvironment": "A=1 B=2",
        }
        call = self.run_action(typed("streaming", properties))

        options = ("-input", "-inputformat", "-outputformat", "-mapper", "-reducer", "-cmdenv")
        self.assertEqual(
            [call.values(option) for option in options],
            [["/in"], ["In"], ["Out"], ["cat"], ["Sum"], ["A=1", "B=2"]],
        )

    def test_java_has_hadoop_on_its_class_path_and_its_own_options_alone(self):
        shared = "<global><launcher><java-opts>-Dlauncher</java-opts></launcher></global>"
        cluster = "<name-node>hdfs://nn</name-node>"
        body = typed("java", cluster=cluster, after=r"<java-opts>-Da=b\ c</java-opts>")
        call = self.run_action(body, before=shared)

        self.assertTrue(call.environment["CLASSPATH"].endswith("/hadoop/conf:/hadoop/*"))
        self.assertEqual([word for word in call.words if "oozie" not in word], ["-Da=b c", "Main"])
