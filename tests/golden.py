#!/usr/bin/env python3
"""Run the golden cases: sources, the commands to run on them, and all that those print.

    golden.py [PATH...] [--update] [--bin FOLDER]

docs/testing.md describes the format of a case.
"""

import argparse
import difflib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TESTS = Path(__file__).resolve().parent
SUFFIXES = {".pbc", ".xml", ".properties", ".test"}
FOLDER_CASE = "case.test"
TIMEOUT_SECONDS = 300

SCRIPT_START = re.compile(r"^# (?:ABOUT|RUN):", re.MULTILINE)
FILE_START = re.compile(r"^# FILE: (.+)\n", re.MULTILINE)
EXPECTATION = re.compile(r"# (?:EXIT|OUT|ERR):")
CASE_NAME = re.compile(r"(?<!\S)%s(?!\S)")
RUN = "# RUN: "


def decode(data: bytes) -> str:
    """Keep every byte, since some cases are about line ends and encodings."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def tagged_lines(lines: list[str], tags: str) -> list[str]:
    matches = (re.fullmatch(f"# (?:{tags}): ?(.*)", line) for line in lines)
    return [match[1] for match in matches if match]


@dataclass
class Step:
    """The command of a RUN line, and the lines from there to the next."""

    command: str
    lines: list[str]

    def tagged(self, tags: str) -> list[str]:
        return tagged_lines(self.lines, tags)


class Case:
    """Sources, then a script of RUN lines with what each is expected to print."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = decode(path.read_bytes())
        start = SCRIPT_START.search(text)
        split = start.start() if start else len(text)
        self.sources, self.script = text[:split], text[split:]

    def files(self) -> dict[str, str]:
        first, *rest = FILE_START.split(self.sources)
        own = {} if self.path.suffix == ".test" else {self.path.name: first}
        return own | dict(zip(rest[::2], rest[1::2], strict=True))

    def lay_out(self, folder: Path) -> None:
        if self.path.name == FOLDER_CASE:
            ignore = shutil.ignore_patterns(FOLDER_CASE)
            shutil.copytree(self.path.parent, folder, ignore=ignore, dirs_exist_ok=True)

        for name, text in self.files().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(encode(text))

    def command(self, line: str) -> str:
        return CASE_NAME.sub(lambda _: shlex.quote(self.path.name), line.removeprefix(RUN))

    def steps(self) -> list[Step]:
        parts = re.split(f"^(?={RUN})", self.script, flags=re.MULTILINE)[1:]
        lines = (part.split("\n") for part in parts)
        return [Step(self.command(first), rest) for first, *rest in lines]

    def play(self, environment: dict[str, str]) -> str:
        """Give the script with the output that the commands have now."""
        with tempfile.TemporaryDirectory(prefix="pwc-golden-") as scratch:
            folder = Path(scratch).resolve() / "case"
            folder.mkdir()
            self.lay_out(folder)

            lines = []
            for line in self.script.removesuffix("\n").split("\n"):
                if not EXPECTATION.match(line):
                    lines.append(line)
                if line.startswith(RUN):
                    lines += run(self.command(line), folder, environment)
            return "\n".join(lines) + "\n"


def tagged(tag: str, output: str) -> list[str]:
    lines = output.removesuffix("\n").split("\n") if output else []
    return [f"# {tag}: {line}" if line else f"# {tag}:" for line in lines]


def run(command: str, folder: Path, environment: dict[str, str]) -> list[str]:
    with subprocess.Popen(
        ["/bin/sh", "-c", command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            streams = process.communicate(timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise

    out, err = (decode(stream).replace(str(folder), "$CASE") for stream in streams)
    status = [f"# EXIT: {process.returncode}"] if process.returncode else []
    return status + tagged("OUT", out) + tagged("ERR", err)


def find_cases(paths: list[Path]) -> list[Case]:
    files = {file for path in paths for file in (path.rglob("*") if path.is_dir() else [path])}
    cases = (Case(file) for file in sorted(files) if file.suffix in SUFFIXES and file.is_file())
    return [case for case in cases if RUN in case.script]


def check(case: Case, environment: dict[str, str], update: bool) -> str:
    """Give the complaint about a case, or nothing."""
    name = os.path.relpath(case.path)
    try:
        actual = case.play(environment)
    except subprocess.TimeoutExpired as timeout:
        return f"FAIL {name}: {timeout}\n"

    if actual == case.script:
        return ""
    if update:
        case.path.write_bytes(encode(case.sources + actual))
        print(f"updated {name}")
        return ""

    expected_lines, actual_lines = case.script.split("\n"), actual.split("\n")
    diff = difflib.unified_diff(expected_lines, actual_lines, "expected", "actual", lineterm="")
    return "\n".join([f"FAIL {name}", *diff, ""])


def environment_for(programs: Path) -> dict[str, str]:
    return os.environ | {
        "PATH": f"{programs.resolve()}{os.pathsep}{os.environ['PATH']}",
        "REPO": str(TESTS.parent),
        "LC_ALL": "C.UTF-8",
        "TZ": "UTC",
    }


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("paths", type=Path, nargs="*", default=[TESTS], metavar="PATH")
    parser.add_argument("--update", action="store_true", help="rewrite what the cases expect")
    parser.add_argument("--bin", type=Path, default=TESTS.parent / "build" / "bin")
    args = parser.parse_args()

    if not (args.bin / "pwc").exists():
        parser.error(f"there is no pwc in {args.bin}: build it, or give --bin")

    environment = environment_for(args.bin)
    cases = find_cases(args.paths)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda case: check(case, environment, args.update), cases)
        complaints = [complaint for complaint in results if complaint]

    sys.stdout.buffer.write(encode("".join(complaints)))
    print(f"{len(cases) - len(complaints)} passed, {len(complaints)} failed")
    return 0 if cases and not complaints else 1


if __name__ == "__main__":
    sys.exit(main())
