#!/usr/bin/env python3
"""Fuzz pwc's readers with libFuzzer, starting from the project's own test cases.

scripts/test-sanitized builds the fuzzer. What it learns, and the inputs that fail, are kept in
build/asan/fuzz/TARGET/.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
BUILD = TESTS.parent / "build" / "asan"

LONGEST_INPUT = 6000
SECONDS_FOR_ONE_INPUT = 10

# What a mutation is unlikely to hit on.
EXTREME_WORDS = [
    *(b"%d" % number for bits in (31, 63) for number in (2**bits - 1, -(2**bits))),
    *(b"0", b"-1", b"1e308", b"0.0/0", b"nil", b"[]", b"{}", b"9999", "\u540d".encode()),
]


def sources_of(*patterns: str) -> Iterator[bytes]:
    """The text of test files, without the script that a golden case ends in."""
    for pattern in patterns:
        for path in sorted(TESTS.rglob(pattern)):
            # A case that runs into a limit is too slow to start from.
            if b"error[limit]" in (whole := path.read_bytes()):
                continue

            text = re.split(rb"(?m)^# (?:RUN|ABOUT):", whole)[0]
            yield text[text.find(b"# FILE: ") :] if path.suffix == ".test" else text


def oozie_cases() -> list[Path]:
    return sorted(case for case in (TESTS / "conformance" / "oozie").iterdir() if case.is_dir())


def pbc_seeds() -> Iterator[bytes]:
    yield from sources_of("*.pbc")
    yield from (text for text in sources_of("*.test") if b".pbc\n" in text)

    # One line at a time reaches a built-in far more quickly than a whole program does.
    for text in sources_of("ruby/*.pbc"):
        yield from (line for line in text.splitlines() if line.startswith((b"p ", b"puts ")))


def xml_seeds() -> Iterator[bytes]:
    yield from (text for text in sources_of("*.test") if b".xml\n" in text)

    for case in oozie_cases():
        files = [path for path in sorted(case.rglob("*")) if path.suffix in (".xml", ".properties")]
        yield b"".join(
            b"# FILE: %s\n%s\n" % (bytes(path.relative_to(case)), path.read_bytes())
            for path in files
        )


def expression_seeds() -> Iterator[bytes]:
    for text in sources_of("*.xml", "*.test"):
        yield from re.findall(rb"\$\{[^<\n]*\}", text)


def cron_seeds() -> Iterator[bytes]:
    for text in sources_of("*.xml", "*.test"):
        yield from re.findall(rb'frequency="([^"$]* [^"$]*)"', text)


def properties_seeds() -> Iterator[bytes]:
    yield from sources_of("*.properties")


def plan_seeds() -> Iterator[bytes]:
    """The bodies of plans. runtime/plan/codec/envelope.h says what lies around one."""
    projects = [*oozie_cases(), *sorted((TESTS / "conformance" / "pbc").iterdir())]
    projects += sorted((TESTS.parent / "examples").iterdir())

    for project in projects:
        build = [str(BUILD / "bin" / "pwc"), "build", str(project), "--no-check", "-o/dev/stdout"]
        plan = subprocess.run(build, capture_output=True).stdout
        if plan:
            yield subprocess.check_output(["zstd", "--decompress", "--stdout"], input=plan[16:-8])


def lsp_seeds() -> Iterator[bytes]:
    """Sessions of one message a line: a document is opened, asked about and edited."""
    features = ["definition", "references", "hover", "completion", "codeAction", "rename"]

    for suffix in ("pbc", "xml", "properties"):
        for number, text in enumerate(sources_of(f"*.{suffix}")):
            lines = text.decode(errors="replace").splitlines() or [""]
            line = number % len(lines)
            here = {"line": line, "character": len(lines[line]) // 2}
            document: dict[str, object] = {"uri": f"file:///project/a.{suffix}", "version": 1}
            place: dict[str, object] = {
                "textDocument": document,
                "range": {"start": here, "end": here},
            }

            opened = {"textDocument": document | {"text": "\n".join(lines)}}
            asked = place | {"position": here, "newName": "new"}
            changed = place | {"contentChanges": [{"range": place["range"], "text": "${"}]}
            feature = f"textDocument/{features[number % len(features)]}"
            messages = [
                {"method": "textDocument/didOpen", "params": opened},
                {"id": 1, "method": feature, "params": asked},
                {"method": "textDocument/didChange", "params": changed},
                {"id": 2, "method": feature, "params": asked},
            ]
            yield "\n".join(map(json.dumps, messages)).encode()


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "pbc": pbc_seeds,
    "xml": xml_seeds,
    "expression": expression_seeds,
    "properties": properties_seeds,
    "cron": cron_seeds,
    "plan": plan_seeds,
    "lsp": lsp_seeds,
}


def dictionary_of(seeds: list[bytes]) -> str:
    """The seeds' names of methods, functions and elements, in libFuzzer's notation."""
    names = {name for seed in seeds for name in re.findall(rb"[.:<][A-Za-z][\w-]{1,30}[?!]?", seed)}
    escaped = (
        "".join(f"\\x{byte:02x}" for byte in word) for word in [*EXTREME_WORDS, *sorted(names)]
    )
    return "".join(f'"{word}"\n' for word in escaped)


def fuzz(target: str, seconds: int) -> list[Path]:
    """Give the inputs that failed."""
    corpus, found = BUILD / "fuzz" / target / "corpus", BUILD / "fuzz" / target / "found"
    corpus.mkdir(parents=True, exist_ok=True)
    found.mkdir(exist_ok=True)

    seeds = list(SEEDS[target]())
    for seed in seeds:
        if len(seed) <= LONGEST_INPUT:
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)

    dictionary = corpus.with_name("dictionary")
    dictionary.write_text(dictionary_of(seeds))

    # With -fork, a failing input is saved and the search goes on. In a program of this size, the
    # entropic schedule and the naming of functions would take most of the time.
    options = {
        "fork": 1,
        "ignore_crashes": 1,
        "entropic": 0,
        "dict": dictionary,
        "max_total_time": seconds,
        "max_len": LONGEST_INPUT,
        "timeout": SECONDS_FOR_ONE_INPUT,
        "artifact_prefix": f"{found}/",
    }
    command = [str(BUILD / "bin" / "pwc-fuzz"), str(corpus)]
    command += [f"-{name}={value}" for name, value in options.items()]

    with tempfile.TemporaryDirectory(prefix="pwc-fuzz-", dir="/dev/shm") as scratch:
        settings = {"PWC_FUZZ_TARGET": target, "TMPDIR": scratch, "ASAN_OPTIONS": "symbolize=0"}
        status = subprocess.run(command, env=os.environ | settings).returncode

    failed = sorted(found.iterdir())
    if status != 0 and not failed:
        sys.exit(f"the fuzzer of {target} ended with status {status}, and saved no input")
    return failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=SEEDS, help="may be repeated")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    args = parser.parse_args()

    failed = [
        (target, path) for target in args.only or SEEDS for path in fuzz(target, args.seconds)
    ]
    for target, path in failed:
        print(f"To repeat: PWC_FUZZ_TARGET={target} {BUILD / 'bin' / 'pwc-fuzz'} {path}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
