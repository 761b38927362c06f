#!/usr/bin/env python3
"""Do what the help of a finding says, and check that the finding goes and no other comes.

    follow_help.py [PATH...] [--bin FOLDER]

docs/testing.md describes the FOLLOW lines of a golden case, which say how.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

import golden  # noqa: E402

HEADING = re.compile(r"^(?:error|warning|note)\[[a-z-]+\]: .*", re.MULTILINE)
HELP = re.compile(r"^help: (.*(?:\n  .*)*)", re.MULTILINE)
FUNCTIONS = (HERE / "follow.sh").read_text("utf-8")

# No command of a case exits with this.
NOT_FOLLOWED = 99


@dataclass
class Finding:
    """A finding as a step expects it to be printed."""

    heading: str
    helps: list[str]

    @property
    def rule(self) -> str:
        return re.split(r"[][]", self.heading)[1]

    @property
    def is_note(self) -> bool:
        return self.heading.startswith("note")

    @property
    def quoted_in_help(self) -> list[str]:
        return re.findall(r"`([^`]*)`", "\n".join(self.helps))


def findings_in(step: golden.Step) -> list[Finding]:
    blocks = "\n".join(step.tagged("OUT|ERR")).split("\n\n")
    headings = ((HEADING.search(block), block) for block in blocks)
    return [Finding(heading[0], HELP.findall(block)) for heading, block in headings if heading]


def apply_fix(fix: dict[str, Any], folder: Path) -> None:
    """Make the edits of a fix as `--format json` gives them, the last one first."""
    for edit in reversed(fix["edits"]):
        file = folder / edit["file"]
        lines = file.read_text("utf-8-sig").split("\n")
        begin = sum(len(line) + 1 for line in lines[: edit["line"] - 1]) + edit["column"] - 1
        text = "\n".join(lines)

        assert text.startswith(edit["original"], begin), edit
        edited = text[:begin] + edit["replacement"] + text[begin + len(edit["original"]) :]
        if edited != text or edit.get("unix_text"):
            file.write_text(edited, "utf-8")


@dataclass
class Trial:
    """One finding of one step, in a folder where the steps before it have run."""

    step: golden.Step
    finding: Finding
    folder: Path
    environment: dict[str, str]

    def run(self, preparation: str, folder: Path) -> subprocess.CompletedProcess[str]:
        script = f"{FUNCTIONS}\n{{ {preparation}\n}} || exit {NOT_FOLLOWED}\n{self.step.command}"
        return subprocess.run(
            ["bash", "-c", script, "bash", *self.finding.quoted_in_help],
            cwd=folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=golden.TIMEOUT_SECONDS,
        )

    def fixes(self) -> list[tuple[str, dict[str, Any]]]:
        """Give the fixes of all the step's findings, each with the heading of its own."""
        if not self.step.command.startswith("pwc check"):
            return []

        return [
            (f"{found['severity']}[{found['rule']}]: {found['message']}".split("\n")[0], fix)
            for found in json.loads(self.run("option --format json", self.folder).stdout)
            for fix in found.get("fixes", [])
        ]

    def follow(self, subject: str, way: str, fix: dict[str, Any] | None = None) -> list[str]:
        """Give the complaints about one way to be rid of the finding with that heading."""
        copy = Path(tempfile.mkdtemp(dir=self.folder.parent)) / "case"
        shutil.copytree(self.folder, copy, symlinks=True)
        if fix:
            apply_fix(fix, copy)

        result = self.run(":" if fix else way, copy)
        output = result.stdout + result.stderr
        before = Counter(HEADING.findall("\n".join(self.step.tagged("OUT|ERR"))))
        after = Counter(HEADING.findall(output))

        rule = subject[subject.index("[") : subject.index("]") + 1]
        has_error = any(heading.startswith("error") for heading in after)
        if result.returncode != int(has_error):
            problem = f"the exit status is {result.returncode}"
        elif after[subject] >= before[subject]:
            problem = "the finding stays"
        elif any(rule in new or not new.startswith("note") for new in after - before):
            problem = "a new finding comes"
        else:
            return []
        return [f"after `{way}`, {problem}:\n{output}"]

    def complaints(self) -> list[str]:
        ways = self.step.tagged("FOLLOW")
        fixes = self.fixes()
        has_fix = self.finding.heading in dict(fixes)
        has_advice = self.finding.helps or has_fix

        if self.step.tagged("NO HELP"):
            return ["the finding has a help, so follow it"] if has_advice else []
        if not has_advice and (ways or not self.finding.is_note):
            return ["the finding has neither a help nor a fix"]
        if has_advice and not ways:
            return ["no `# FOLLOW:` line says how the help is followed"]
        if "fix" in ways and not has_fix:
            return ["the finding has no fix"]

        results = [self.follow(heading, f"fix: {fix['title']}", fix) for heading, fix in fixes]
        results += [self.follow(self.finding.heading, way) for way in ways if way != "fix"]
        return [complaint for result in results for complaint in result]


def subjects(case: golden.Case) -> dict[int, Finding | None]:
    """Give the finding to follow for each step that has one. An example must follow its rule."""
    rule = case.path.stem if case.path.resolve().parent == HERE else None
    chosen: dict[int, Finding | None] = {}

    for index, step in enumerate(case.steps()):
        findings = findings_in(step)
        own = [finding for finding in findings if finding.rule == rule]
        if step.tagged("FOLLOW") or (own and not chosen):
            notes_last = sorted(own or findings, key=lambda one: one.is_note)
            chosen[index] = notes_last[0] if notes_last else None
    return chosen


def check(case: golden.Case, environment: dict[str, str]) -> list[str]:
    chosen = subjects(case)
    complaints = []

    with tempfile.TemporaryDirectory(prefix="pwc-help-") as scratch:
        folder = Path(scratch).resolve() / "case"
        folder.mkdir()
        case.lay_out(folder)

        for index, step in enumerate(case.steps()[: max(chosen) + 1]):
            if finding := chosen.get(index):
                complaints += Trial(step, finding, folder, environment).complaints()
            elif index in chosen:
                complaints.append(f"`{step.command}` has no finding to follow")

            if index < max(chosen):
                golden.run(step.command, folder, environment)

    return [f"FAIL {os.path.relpath(case.path)}: {complaint}" for complaint in complaints]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("paths", type=Path, nargs="*", default=[golden.TESTS], metavar="PATH")
    parser.add_argument("--bin", type=Path, default=golden.TESTS.parent / "build" / "bin")
    args = parser.parse_args()

    environment = golden.environment_for(args.bin)
    cases = [case for case in golden.find_cases(args.paths) if subjects(case)]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda case: check(case, environment), cases))

    complaints = [complaint for result in results for complaint in result]
    print(*complaints, f"{results.count([])} passed, {sum(map(bool, results))} failed", sep="\n")
    return 0 if cases and not complaints else 1


if __name__ == "__main__":
    sys.exit(main())
