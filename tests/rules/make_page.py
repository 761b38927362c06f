#!/usr/bin/env python3
"""Check that each rule has an example here that triggers it, and that docs/rules.md shows them.

    make_page.py [--update] [--bin FOLDER]

`pwc explain` prints the sections of that page, so build again after an update.
"""

import argparse
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from golden import Case, find_cases, tagged_lines  # noqa: E402

ROOT = HERE.parent.parent
PAGE = ROOT / "docs" / "rules.md"
LANGUAGES = {".pbc": "ruby", ".pat": "ruby", ".xml": "xml", ".toml": "toml"}

INTRODUCTION = """\
# Rules

<!-- tests/rules/make_page.py writes this page from the examples in tests/rules. -->

Each finding names its rule, and `pwc explain RULE` prints that rule's section of this page. A
*refusal* is an error that leaves the sources without a meaning, so nothing turns it off. Any other
rule is a *lint*: `--no-check` skips it, and [a setting or a comment](linting.md) can change it.
"""

LEVELS = {
    "refusal": "It is an error, and cannot be turned off.",
    "error": "It is a lint, and an error by default.",
    "warning": "It is a lint, and a warning by default.",
    "note": "It is a lint, and a note by default.",
}


@dataclass
class Rule:
    name: str
    level: str
    summary: str


def list_rules(pwc: Path) -> list[Rule]:
    listing = subprocess.run([pwc, "explain"], check=True, capture_output=True, encoding="utf-8")
    return [Rule(*line.split(maxsplit=2)) for line in listing.stdout.splitlines()]


def declared_rules() -> set[str]:
    """The names in each `rules.h` of the compiler."""
    text = "".join(header.read_text("utf-8") for header in (ROOT / "compiler").rglob("rules.h"))
    return set(re.findall(r'constexpr Rule \w+\{[^"]*"([^"]+)"', text))


def session(rule: Rule, case: Case) -> str:
    """The case's commands and their output, up to the first that shows the rule."""
    text = ""
    for step in case.steps():
        text += "\n".join([f"$ {step.command}", *step.tagged("OUT|ERR"), ""])
        if f"[{rule.name}]: " in text:
            return text
    raise ValueError(f"{case.path.name} does not trigger `{rule.name}`")


def paragraph(text: str) -> str:
    return textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False) + "\n"


def section(rule: Rule, case: Case) -> str:
    about = " ".join(tagged_lines(case.script.splitlines(), "ABOUT"))
    if not about:
        raise ValueError(f"{case.path.name} has no `# ABOUT:` lines")

    parts = [f"## {rule.name}\n", paragraph(f"{rule.summary} {LEVELS[rule.level]}")]
    parts.append(paragraph(about))
    for name, text in case.files().items():
        language = LANGUAGES.get(Path(name).suffix, "text")
        parts += [f"`{name}`:\n", f"```{language}\n{text.rstrip()}\n```\n"]

    parts.append(f"```console\n{session(rule, case)}```\n")
    return "\n".join(parts)


def table(rules: list[Rule]) -> str:
    rows = ["| rule | level | |", "| --- | --- | --- |"]
    for rule in rules:
        summary = rule.summary.replace("|", "\\|")
        rows.append(f"| [{rule.name}](#{rule.name}) | {rule.level} | {summary} |")
    return "\n".join(rows) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--update", action="store_true", help="write the page")
    parser.add_argument("--bin", type=Path, default=ROOT / "build" / "bin")
    args = parser.parse_args()

    rules = list_rules(args.bin / "pwc")
    cases = {case.path.stem: case for case in find_cases([HERE])}
    names = {rule.name for rule in rules}

    complaints = [f"`{name}` is not in the catalogue" for name in sorted(declared_rules() - names)]
    complaints += [f"`{name}` has no example" for name in sorted(names - cases.keys())]
    complaints += [f"`{name}` is an example of no rule" for name in sorted(cases.keys() - names)]

    parts = [INTRODUCTION, table(rules)]
    for rule in rules:
        try:
            parts += [section(rule, cases[rule.name])] if rule.name in cases else []
        except ValueError as problem:
            complaints.append(str(problem))

    page = "\n".join(parts)
    if args.update:
        PAGE.write_text(page, "utf-8")
    elif PAGE.read_text("utf-8") != page:
        complaints.append("docs/rules.md is out of date: run tests/rules/make_page.py --update")

    print("\n".join(complaints) or f"{len(rules)} rules, each with an example")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
