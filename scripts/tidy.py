#!/usr/bin/env python3
"""Runs clang-tidy on each file that build/ compiles, unless it has passed on this machine as it is.

A file is known by all that decides the result: clang-tidy and its settings, the compiler's command,
and the bytes of every source and header that the build read for it. The checkout's own path is left
out, so a fresh clone gains from the runs of another.
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pwc" / "tidy"

OUR_FOLDERS = "(compiler|runtime|tests)"
TIDY = ["clang-tidy", "--quiet", f"--header-filter=^{re.escape(str(ROOT))}/{OUR_FOLDERS}/"]


@dataclass
class Compilation:
    """In a unity build the source is a batch, so each outside header is parsed once a batch."""

    source: str
    command: str
    inputs: list[Path]


def output_of(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def inputs_by_object() -> dict[str, list[Path]]:
    """Ninja lists each object, and then what the compiler read for it, indented."""
    inputs = {}
    for paragraph in output_of("ninja", "-C", BUILD, "-t", "deps").strip().split("\n\n"):
        heading, *paths = paragraph.splitlines()
        inputs[heading.rpartition(": #deps")[0]] = [BUILD / path.strip() for path in paths]
    return inputs


def our_compilations() -> list[Compilation]:
    inputs = inputs_by_object()
    found = []

    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        object_file = re.findall(r" -o (\S+)", entry["command"])[-1]
        if re.match(f"{OUR_FOLDERS}/", object_file):
            found.append(Compilation(entry["file"], entry["command"], inputs[object_file]))
    return found


def without_root(data: bytes) -> bytes:
    return data.replace(bytes(ROOT), b"")


@functools.cache
def digest_of(path: Path) -> bytes:
    return hashlib.sha256(without_root(path.read_bytes())).digest()


@functools.cache
def digest_of_settings() -> bytes:
    version = output_of("clang-tidy", "--version").encode()
    return version + digest_of(ROOT / ".clang-tidy") + digest_of(Path(__file__))


def record_of(compilation: Compilation) -> Path:
    """Gives the file whose being there says that this compilation has passed."""
    key = hashlib.sha256(digest_of_settings() + without_root(compilation.command.encode()))
    for digest in sorted(map(digest_of, compilation.inputs)):
        key.update(digest)
    return PASSED / key.hexdigest()


def check(compilation: Compilation) -> bool:
    record = record_of(compilation)
    done = subprocess.run([*TIDY, "-p", BUILD, compilation.source], capture_output=True, text=True)

    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
        return False

    record.touch()
    return True


def main() -> int:
    # The lists of headers are those of the last build, so it has to be of these very sources.
    subprocess.run(["cmake", "--build", BUILD], check=True, stdout=sys.stderr)

    compilations = our_compilations()
    changed = [it for it in compilations if not record_of(it).exists()]

    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(check, changed)).count(False)

    print(f"clang-tidy checked {len(changed)} of {len(compilations)} files, and {failures} failed")
    return 0 if compilations and failures == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
