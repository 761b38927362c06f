"""Looking for data on a real S3 server, with the real client."""

import unittest
from datetime import date, timedelta

from harness import ProjectCase
from server import PROGRAMS, Server, free_ports


def setUpModule():
    global server
    server = Server()
    unittest.addModuleCleanup(server.stop)
    server.wait_until_ready()


def days(count):
    return [str(date(2015, 1, 1) + timedelta(days=day)) for day in range(count)]


class Looks(ProjectCase):
    def setUp(self):
        super().setUp()
        self.recorder("aws", f'exec "{PROGRAMS}/aws" "$@"')
        self.environment = {
            "PATH": self.environment["PATH"],
            "HOME": str(self.folder),
            **server.client_environment(),
        }

    def look(self, uris):
        """What a job that needs each URI is told: `there`, `missing`, or why it cannot look."""
        self.build(
            "".join(
                f"sh {{ name 'n{index}'; require ['{uri}']; commands 'true' }}\n"
                for index, uri in enumerate(uris)
            )
        )
        self.finish(self.start("pwc-run run p.plan 2015-04-01 --no-wait"))

        rows = self.rows()
        notes = [rows[f"sh_n{index}_2015-04-01"]["note"] or "there" for index in range(len(uris))]
        return {
            uri: "missing" if note.endswith("which is missing") else note
            for uri, note in zip(uris, notes, strict=True)
        }

    def expect(self, bucket, there, missing):
        expected = dict.fromkeys([f"s3a://{bucket}/{key}" for key in there], "there")
        expected |= dict.fromkeys([f"s3a://{bucket}/{key}" for key in missing], "missing")
        self.assertEqual(self.look(list(expected)), expected)

    def subcommands(self):
        return [call[1] for call in self.calls("aws")]

    def test_a_few_keys_are_looked_for_one_by_one(self):
        server.fill("few", ["a/_SUCCESS", "b/_SUCCESS.tmp", "日本 語/part-0"])

        self.expect("few", there=["a//_SUCCESS", "日本 語/"], missing=["b/_SUCCESS", "c"])
        self.assertEqual(set(self.subcommands()), {"ls"})

    def test_a_shared_listing_knows_folders_and_the_starts_of_other_keys(self):
        names = ["a b", "a+b", "a%20b", "a*[b]", "t=10:30", "日本"]
        server.fill("names", [f"{name}/_SUCCESS" for name in names] + ["day10/x", "day2.tmp", "z"])

        self.expect(
            "names",
            there=[*(f"{name}/_SUCCESS" for name in names), "day10", "day10/", "日本", "z"],
            missing=["a", "a*", "day1", "day2", "day10/x/y", "日", "zz"],
        )
        self.assertEqual(set(self.subcommands()), {"list-objects-v2"})

    def test_500_inputs_take_one_call_a_look(self):
        flags = [f"feed/{day}/_SUCCESS" for day in days(500)]
        server.fill("many", flags[:3])

        self.expect("many", there=flags[:3], missing=flags[3:])
        self.assertLessEqual(len(self.calls("aws")), 4)

    def test_a_large_folder_is_passed_over(self):
        flags = [f"feed/{day}/_SUCCESS" for day in days(40)]
        parts = [f"feed/{days(40)[19]}/part-{part:04}" for part in range(2100)]
        server.fill("large", parts + flags[::2])

        self.expect("large", there=flags[::2], missing=flags[1::2])

        # The second page starts at the next flag, and not where the first has ended.
        starts = [call[-1] for call in self.calls("aws")]
        self.assertEqual(starts[1], f"--start-after=feed/{days(40)[20]}/_SUCCESR~")

    def test_a_failure_to_look_is_no_missing_data(self):
        server.fill("locked", [])
        alone = ["s3://absent/key"]
        shared = [f"s3://absent-too/{day}" for day in days(20)]
        for note in self.look(alone + shared).values():
            self.assertRegex(note, "^cannot look for .*NoSuchBucket")

        locked = [f"s3://locked/{day}" for day in days(20)]
        self.environment["AWS_SECRET_ACCESS_KEY"] = "wrong"
        for note in self.look(alone + locked).values():
            self.assertRegex(note, "^cannot look for .*SignatureDoesNotMatch")

        self.environment["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{free_ports(1)[0]}"
        for note in self.look(alone + locked).values():
            self.assertRegex(note, "^cannot look for .*Could not connect")

        self.assertEqual(len(self.calls("aws")), 9)
