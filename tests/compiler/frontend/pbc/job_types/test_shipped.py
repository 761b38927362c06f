"""Runs what the shipped job types become, with a recorder in the place of each client.

test_shipped.py PWC [unittest's arguments]
"""

import bz2
import gzip
import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PWC = Path(sys.argv.pop(1)).resolve()
RECORDER = Path(__file__).resolve().with_name("recorder.py")
CLIENTS = ["aws", "bq", "gcloud", "hive", "psql", "sudo"]

DATE = "2024-02-29"
AWKWARD = '-- it\'s "$HOME" `touch x` $(touch x) \\n ; & |\n名 a'
AWKWARD_FILE = '-it\'s $a `b` "c" 名'


def literal(text):
    """The text as a PBC string."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


class JobTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.work = self.root / "work"
        for name in ("bin", "tmp", "work"):
            (self.root / name).mkdir()

        for client in CLIENTS:
            words = shlex.join([sys.executable, "-S", str(RECORDER), client])
            self.install(client, f'exec {words} "$@"')

        self.environment = {
            "PATH": f"{self.root / 'bin'}:/usr/bin:/bin",
            "HOME": str(self.work),
            "TMPDIR": str(self.root / "tmp"),
            "RECORDS": str(self.root),
        }

    def install(self, program, script):
        path = self.root / "bin" / program
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def write(self, name, text):
        (self.work / name).write_bytes(text.encode())

    def make_fail(self, client, message="refused"):
        (self.root / f"{client}.failure").write_text(message)

    def run_job(self, source, status=0):
        """Compile one job and run it. Sets `command`, `messages` and `calls`."""
        (self.root / "job.pbc").write_text(source)
        log = self.root / "calls.jsonl"
        log.write_text("")

        arguments = [PWC, "expand", DATE, "job.pbc", "--format", "jsonl"]
        expanded = subprocess.run(arguments, cwd=self.root, capture_output=True, check=False)
        self.assertEqual(expanded.returncode, 0, expanded.stderr.decode())
        ((self.command,),) = json.loads(expanded.stdout)["becomes"].values()

        done = subprocess.run(
            ["/bin/sh", "-c", self.command],
            cwd=self.work,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        self.messages = done.stderr.decode()
        self.calls = [json.loads(line) for line in log.read_text().splitlines()]

        self.assertEqual(done.returncode, status, self.messages)
        self.assertEqual(list((self.root / "tmp").iterdir()), [])
        self.assertFalse((self.work / "x").exists())

    def words(self, index=-1):
        return self.calls[index]["words"]

    def work_files(self):
        return sorted(path.name for path in self.work.iterdir())


class Hive(JobTest):
    def test_keeps_the_query_and_the_result(self):
        self.run_job(f"""hive {{
          hive_ql {literal(AWKWARD)} + _date_
          output_prefix {literal(AWKWARD_FILE)} + "/#{{_date_}}"
          props 'a.b' => true
          param 'udf' => {{'jar' => 'u.jar', 'functions' => {{'name' => 'f', 'class' => 'F'}}}}
        }}""")

        prefix = f"./{AWKWARD_FILE}/{DATE}"
        self.assertEqual(self.words(), ["hive", "-f", f"{prefix}.hql"])
        self.assertEqual(
            (self.work / f"{prefix}.hql").read_text(),
            f'set a.b=true;add jar u.jar;create temporary function f as "F";{AWKWARD}{DATE}',
        )
        self.assertEqual((self.work / f"{prefix}.tsv").read_text(), "result\n")

    def test_compresses(self):
        for value, name, library in [
            ("true", "a.tsv.gz", gzip),
            ("'gzip'", "b.tsv.gz", gzip),
            ("'bzip2'", "c.tsv.bz2", bz2),
        ]:
            self.run_job(f"hive {{ hive_ql 'q'; output_prefix '{name[0]}'; compression {value} }}")
            self.assertEqual(library.decompress((self.work / name).read_bytes()), b"result\n")

    def test_runs_as_another_user(self):
        self.run_job("hive { hive_ql 'q'; output_prefix 'a'; exec_user 'etl' }")
        self.assertEqual(self.words(), ["sudo", "-n", "-u", "etl", "hive", "-f", "./a.hql"])

    def test_a_failed_query_fails_the_job_and_keeps_the_old_result(self):
        self.write("a.tsv.gz", "old")
        self.make_fail("hive")

        self.run_job("hive { hive_ql 'q'; output_prefix 'a'; compression true }", status=7)
        self.assertEqual(self.work_files(), ["a.hql", "a.tsv.gz"])
        self.assertEqual((self.work / "a.tsv.gz").read_text(), "old")

    def test_a_failed_compressor_fails_the_job(self):
        self.install("gzip", "cat >/dev/null; exit 3")
        self.run_job("hive { hive_ql 'q'; output_prefix 'a'; compression true }", status=3)
        self.assertEqual(self.work_files(), ["a.hql"])

    def test_a_job_that_cannot_run_fails_with_the_reason(self):
        self.run_job("hive { hive_ql 'q'; exec_user '-s' }", status=1)
        self.assertIn("`exec_user` is not a user name", self.messages)
        self.assertEqual(self.calls, [])


class Google(JobTest):
    COMMON = "inifile 'gcp.ini'; project_id 'p'; name_suffix 'n'"

    def setUp(self):
        super().setUp()
        self.write("gcp.ini", "[gcp]\nbigquery_keyfile = bq.json\ngcs_keyfile = gcs.json\n")

    def bq(self, status=0):
        self.run_job(f"bq {{ {self.COMMON}; statement {literal(AWKWARD)} }}", status)

    def gcs(self, settings, status=0):
        self.run_job(f"gcs {{ {self.COMMON}; bucket 'b'; {settings} }}", status)

    def load(self, settings, status=0):
        self.run_job(f"load_to_bigquery {{ {self.COMMON}; dataset 'd'; {settings} }}", status)

    def test_bq_signs_in_privately_and_sends_the_statement(self):
        self.environment["CLOUDSDK_CORE_ACCOUNT"] = "another"
        self.bq()

        sign_in, query = self.calls
        self.assertEqual(
            " ".join(sign_in["words"]),
            "gcloud auth activate-service-account --quiet --key-file=bq.json",
        )
        self.assertEqual(
            " ".join(query["words"]),
            "bq --headless --project_id=p query --use_legacy_sql=false --max_rows=0",
        )
        self.assertEqual(query["input"], AWKWARD)
        self.assertIn(self.environment["TMPDIR"], query["environment"]["CLOUDSDK_CONFIG"])
        self.assertNotIn("CLOUDSDK_CORE_ACCOUNT", query["environment"])

    def test_a_failed_statement_fails_the_job(self):
        self.make_fail("bq")
        self.bq(status=7)

    def test_without_a_key_file_the_client_uses_its_own_account(self):
        self.write("gcp.ini", "[gcp]\n")
        self.bq()
        self.assertEqual([call["words"][0] for call in self.calls], ["bq"])

    def test_a_missing_ini_file_fails_the_job(self):
        (self.work / "gcp.ini").unlink()
        self.bq(status=1)
        self.assertIn("cannot read the inifile gcp.ini", self.messages)

    def test_an_ini_file_in_utf16_fails_the_job(self):
        (self.work / "gcp.ini").write_text("[gcp]\nbigquery_keyfile = a\n", encoding="utf-16")
        self.bq(status=1)
        self.assertIn("gcp.ini seems to be UTF-16", self.messages)
        self.assertEqual(self.calls, [])

    def test_ini_files_as_people_save_them(self):
        for text, value in [
            ("[gcp]\rbigquery_keyfile = a\r", "a"),
            ("\ufeff[gcp]\r\n\tbigquery_keyfile\t=\ta b\r\n", "a b"),
            ("[gcp] ; c\n# bigquery_keyfile = c\nbigquery_keyfile=名=$a ; c", "名=$a"),
            ('[gcp]\nbigquery_keyfile = "a;#b" # c\n[b]\nbigquery_keyfile = c\n', "a;#b"),
            ("[gcp]\nbigquery_keyfile = c\nbigquery_keyfile = a\\#\\\\b\n", "a#\\b"),
        ]:
            self.write("gcp.ini", text)
            self.bq()
            self.assertEqual(self.words(0)[-1], f"--key-file={value}")

    def test_gcs_commands(self):
        name = AWKWARD_FILE
        for command, destination, expected in [
            ("create_file", "'o'", ["cp", f"./{name}", "gs://b/o"]),
            ("create_file", "nil", ["cp", f"./{name}", f"gs://b/{name}"]),
            ("download", "'-'", ["cp", f"gs://b/{name}", "./-"]),
            ("delete", "nil", ["rm", f"gs://b/{name}"]),
        ]:
            self.gcs(f"command '{command}'; source_file {literal(name)}; dest_file {destination}")
            verb, *paths = expected
            self.assertEqual(self.words(0)[-1], "--key-file=gcs.json")
            self.assertEqual(
                self.words(), ["gcloud", "storage", verb, "--quiet", "--project=p", *paths]
            )

    def test_delete_forgives_only_a_missing_object(self):
        self.make_fail("gcloud", "The following URLs matched no objects or files:")
        self.gcs("command 'delete'; source_file 'o'")

        self.make_fail("gcloud", "HTTPError 403")
        self.gcs("command 'delete'; source_file 'o'", status=7)
        self.assertIn("HTTPError 403", self.messages)

    def test_delete_never_takes_a_pattern(self):
        self.gcs("command 'delete'; source_file 'logs/*'", status=1)
        self.assertEqual(self.calls, [])

    def test_load_makes_the_table_and_then_fills_the_partition(self):
        self.load("""
          table "t$#{_date_.delete('-')}"
          input_file 'gs://b/*.tsv'
          schema 'fields' => [{'name' => 'at', 'type' => 'timestamp', 'mode' => 'required'}]
          options 'fieldDelimiter' => "\\t", 'quote' => '', 'skipLeadingRows' => 1,
                  'format' => 'CSV', 'writeDisposition' => 'WRITE_TRUNCATE', 'nullMarker' => '\\N'
        """)

        make = self.words(1)
        self.assertEqual(make[3:7], ["mk", "--force", "--table", "--time_partitioning_type=DAY"])
        self.assertEqual(make[-1], "d.t")
        self.assertEqual(
            json.loads(self.calls[1]["files"]["schema.json"]),
            [{"name": "at", "type": "TIMESTAMP", "mode": "REQUIRED"}],
        )

        load = self.words(2)
        self.assertEqual(load[-2:], ["d.t$20240229", "gs://b/*.tsv"])
        self.assertCountEqual(
            load[4:-2],
            [
                "--source_format=CSV",
                "--replace",
                "--quote=",
                "--skip_leading_rows=1",
                "--field_delimiter=\t",
                "--null_marker=\\N",
            ],
        )

    def test_load_of_a_local_file(self):
        settings = "table 't'; input_file '-a.json'"
        self.load(settings, status=1)
        self.assertIn("there is no file ./-a.json", self.messages)

        self.write("-a.json", "")
        self.load(settings)
        self.assertNotIn("bq", [call["words"][0] for call in self.calls])

        self.write("-a.json", "{}")
        self.load(settings)
        self.assertEqual(
            self.words()[3:], ["load", "--source_format=NEWLINE_DELIMITED_JSON", "d.t", "./-a.json"]
        )


class S3(JobTest):
    def setUp(self):
        super().setUp()
        self.write(AWKWARD_FILE, "data")
        self.write(
            "aws.ini",
            "[common]\naccess_key_id = ID\nsecret_access_key = hush/+\nregion = r1\n"
            "[s3]\nregion = r2\n",
        )

    def upload(self, settings, status=0):
        source = literal(AWKWARD_FILE)
        self.run_job(f"s3 {{ command 'copy'; src {source}; dest 's3a://b/k'; {settings} }}", status)

    def test_keys_come_from_the_ini_file_by_the_environment(self):
        self.environment["AWS_SESSION_TOKEN"] = "another's"
        self.upload("inifile 'aws.ini'")

        self.assertEqual(
            self.words()[:6], ["aws", "s3", "cp", f"./{AWKWARD_FILE}", "s3://b/k", "--region=r2"]
        )
        environment = self.calls[0]["environment"]
        self.assertEqual(environment["AWS_ACCESS_KEY_ID"], "ID")
        self.assertEqual(environment["AWS_SECRET_ACCESS_KEY"], "hush/+")
        self.assertNotIn("AWS_SESSION_TOKEN", environment)
        self.assertNotIn("hush", self.command + " ".join(self.words()))

    def test_options(self):
        (self.work / ".aws").mkdir()
        self.write(".aws/config", "[default]\n")
        self.upload("""options region: 'r 3', cmd_opts: {
          multipart_threshold: 64, server_side_encryption: 'AES256', metadata: {a: 'b,c="d"'}
        }""")

        self.assertEqual(self.words(0), ["aws", "configure", "set", "s3.multipart_threshold", "64"])
        self.assertIn(self.environment["TMPDIR"], self.calls[0]["environment"]["AWS_CONFIG_FILE"])
        self.assertEqual(self.calls[1]["files"]["config"], "[default]\n")
        for word in ("--region=r 3", "--sse=AES256", '--metadata={"a":"b,c=\\"d\\""}'):
            self.assertIn(word, self.words())

    def test_a_key_in_the_source_stays_out_of_the_plan(self):
        for inifile, status in [("nil", 1), ("'aws.ini'", 0)]:
            self.upload(f"inifile {inifile}; options secret_access_key: 'spoken'", status)
            self.assertNotIn("spoken", self.command)

    def test_failures(self):
        self.make_fail("aws")
        self.upload("", status=7)

        self.write("aws.ini", "[common]\naccess_key_id = ID\n")
        self.upload("inifile 'aws.ini'", status=1)
        self.assertIn("there is no secret_access_key in aws.ini", self.messages)

        self.write(AWKWARD_FILE, "")
        self.upload("", status=1)
        self.assertIn("is empty", self.messages)


class Redshift(JobTest):
    def setUp(self):
        super().setUp()
        self.write("db.ini", "[connection]\npassword = hush\n[s3credentials]\nkey = a&\\1hush\n")

    def query(self, text, settings="", status=0):
        self.run_job(f"redshift {{ inifile 'db.ini'; query {literal(text)}; {settings} }}", status)

    def test_sends_the_query_as_one_request(self):
        self.query(AWKWARD + " LIKE 'a%%' OR 'b%'")

        self.assertEqual(self.words()[-1], f"--command= {AWKWARD} LIKE 'a%' OR 'b%'")
        self.assertEqual(self.words()[-3:-1], ["--tuples-only", "--field-separator=\t"])
        self.assertEqual(self.calls[0]["files"]["service"], "[job]\npassword=hush\n")

    def test_keys_stay_off_the_command_line(self):
        self.query("COPY t KEY '%{key}'", "options with_header: true, delimiter: ','")

        self.assertEqual(self.calls[0]["files"]["query.sql"], "COPY t KEY 'a&\\1hush'\n")
        self.assertNotIn("hush", self.command + " ".join(self.words()))
        self.assertNotIn("--tuples-only", self.words())
        self.assertIn("--field-separator=,", self.words())

    def test_a_key_in_the_source_stays_out_of_the_plan(self):
        self.query("COPY t CREDENTIALS 'aws_secret_access_key=spoken'", status=1)
        self.assertNotIn("spoken", self.command)

    def test_failures(self):
        self.query("'%{other}'", status=1)
        self.assertIn("there is no other in [s3credentials]", self.messages)
        self.assertEqual(self.calls, [])

        self.make_fail("psql")
        self.query("SELECT 1", status=7)

        self.write("db.ini", "[conection]\nuser = a\n")
        self.query("SELECT 1", status=1)
        self.assertIn("there is no [connection] in db.ini", self.messages)


class Programs(JobTest):
    def test_every_client_is_called_as_the_project_names_it(self):
        self.write("data", "rows")
        self.write("all.ini", "[gcp]\nbigquery_keyfile=k\ngcs_keyfile=k\n[connection]\nuser=u\n")
        lines = [
            f"{name} = {json.dumps(['sudo', AWKWARD, name])}"
            for name in ("aws", "bq", "gcloud", "hive", "psql")
        ]
        (self.root / "pwc.toml").write_text("\n".join(["[programs]", *lines]))

        google = "inifile 'all.ini'; project_id 'p'; name_suffix 's'"
        for source, clients in [
            ("hive { hive_ql 'q'; output_prefix 'out' }", ["hive"]),
            (f"bq {{ {google}; statement 'q' }}", ["gcloud", "bq"]),
            (
                f"load_to_bigquery {{ {google}; dataset 'd'; table 't'; input_file 'data' }}",
                ["gcloud", "bq"],
            ),
            (f"gcs {{ {google}; bucket 'b'; command 'delete'; source_file 'f' }}", ["gcloud"] * 2),
            ("s3 { command 'copy'; src 'data'; dest 's3://b/k' }", ["aws"]),
            ("redshift { inifile 'all.ini'; query 'q' }", ["psql"]),
        ]:
            with self.subTest(source):
                self.run_job(source)
                self.assertEqual(
                    [call["words"][:3] for call in self.calls],
                    [["sudo", AWKWARD, client] for client in clients],
                )


if __name__ == "__main__":
    unittest.main()
