"""What `cmake --install` and the Debian package give, used away from the checkout."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from http.client import HTTPConnection
from pathlib import Path

BUILD = Path(os.environ.get("PWC_BUILD", Path(__file__).parents[2] / "build")).resolve()
PROGRAMS = ("pwc", "pwc-run", "pwc-console")


def output_of(*words, **options):
    done = subprocess.run(words, capture_output=True, encoding="utf-8", **options)
    if done.returncode != 0:
        raise AssertionError(f"{words} exits with {done.returncode}: {done.stdout}{done.stderr}")
    return done.stdout


def files_below(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="pwc-install-")))
        output_of("cpack", "--config", BUILD / "CPackConfig.cmake", cwd=cls.folder)
        (cls.package,) = cls.folder.glob("pwc_*.deb")

        output_of("dpkg-deb", "--extract", cls.package, cls.folder / "root")
        cls.prefix = cls.folder / "root" / "usr"

    def field(self, name):
        return output_of("dpkg-deb", "--field", self.package, name).strip()

    def call(self, line):
        environment = {"PATH": f"{self.prefix}/bin:/usr/bin:/bin"}
        return output_of(*line.split(), cwd=self.folder, env=environment)

    def test_it_builds_and_runs_a_copy_of_the_example(self):
        shutil.copytree(self.prefix / "share/doc/pwc/examples/pipelines", self.folder / "pipelines")
        self.call("pwc build pipelines")
        self.call("pwc-run run pipelines.plan 2015-04-01")
        self.call("pwc execute 2015-04-05 pipelines --filter fetch")

        ranking = (self.folder / "data/reports/2015-04-01/top-pages.txt").read_text()
        self.assertEqual(ranking.split()[:2], ["337", "blog/"])
        self.assertTrue((self.folder / "data/logs/blog/access.2015-04-05.log").exists())

    def test_it_depends_on_what_the_programs_load_and_on_the_time_zones(self):
        depends = {entry.split()[0] for entry in self.field("Depends").split(",")}
        self.assertIn("tzdata", depends)

        for program in PROGRAMS:
            headers = output_of("objdump", "--private-headers", self.prefix / "bin" / program)
            libraries = re.findall(r"NEEDED +(\S+)", headers)
            self.assertIn("libc.so.6", libraries)

            for library in libraries:
                owners = output_of("dpkg-query", "--search", f"*/{library}").splitlines()
                self.assertTrue(depends & {line.split(":")[0] for line in owners}, library)

    def test_cmake_installs_the_same_files(self):
        output_of("cmake", "--install", BUILD, "--prefix", self.folder / "local")
        self.assertEqual(files_below(self.folder / "local"), files_below(self.prefix))

    def test_the_console_has_its_page_inside_it(self):
        self.assertEqual(
            self.call("pwc-console --version"), f"pwc-console {self.field('Version')}\n"
        )
        self.check_help("pwc-console")

        words = [
            self.prefix / "bin/pwc-console",
            "--listen",
            "127.0.0.1:0",
            "--token-file",
            "token",
        ]
        console = self.enterContext(
            subprocess.Popen(words, cwd=self.folder, env={}, stdout=subprocess.PIPE, text=True)
        )
        self.addCleanup(console.terminate)

        connection = HTTPConnection(console.stdout.readline().strip().removeprefix("http://"))
        self.addCleanup(connection.close)

        for path, text in [("/", b"/assets/console.js"), ("/assets/console.js", b"/api/v1")]:
            connection.request("GET", path)
            self.assertIn(text, connection.getresponse().read())

    def test_every_command_has_help_and_tells_the_version(self):
        for program in ("pwc", "pwc-run"):
            version = f"{program} {self.field('Version')}\n"
            self.assertEqual(self.call(f"{program} --version"), version)

            listing = self.call(f"{program} --help").partition("Subcommands:")[2]
            commands = re.findall(r"^  ([a-z-]+) +\S", listing, re.M)
            self.assertGreater(len(commands), 5)

            for command in commands:
                with self.subTest(f"{program} {command}"):
                    self.assertEqual(self.call(f"{program} {command} --version"), version)
                    self.check_help(f"{program} {command}")

    def check_help(self, command):
        text = self.call(f"{command} --help")
        self.assertIn(f"Usage: {command} ", text)
        self.assertRegex(text, f"Examples?: .*{command}")

        # A description follows an option on its line, or on the next.
        undescribed = re.findall(r"^  \S+(?: \S+){0,2} *\n(?! {20})", text, re.M)
        self.assertEqual(undescribed, [])
