#!/usr/bin/env python3
"""Compare `pwc check` with brute force on random projects: property_test.py PWC [FIRST LAST]."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from brute_force import Expansion
from random_project import Project

UNRESOLVED = ("unresolved-product", "misaligned-instances")


def check(pwc, project):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in project.files().items():
            path = Path(folder, name)
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)

        command = [pwc, "check", ".", "--format", "json"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)

    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


def places_of(findings, rules, notes_saying):
    """For each finding of these rules, its own line and those of the notes that are like it."""
    return [
        {(finding["file"], finding["line"])}
        | {(n["file"], n["line"]) for n in finding["notes"] if notes_saying in n["message"]}
        for finding in findings
        if finding["rule"] in rules
    ]


def compare(findings, expansion):
    """Returns the kinds of mistake that the project has."""
    known = {*UNRESOLVED, "cycle", "endless-wait", "duplicate-id"}
    others = [f for f in findings if f["severity"] == "error" and f["rule"] not in known]
    assert not others, "the project does not compile"

    duplicates = set().union(*places_of(findings, ["duplicate-id"], "is named here"))
    assert duplicates == expansion.duplicate_ids(), f"duplicates: {expansion.duplicate_ids()}"

    unresolved = set().union(*places_of(findings, UNRESOLVED, "is needed here too"))
    certain, possible = expansion.unresolved()
    assert certain <= unresolved <= possible, f"unresolved: from {certain} to {possible}"

    knots = expansion.cycles()
    cycles = places_of(findings, ["cycle"], "` needs `")
    for cycle in cycles:
        assert any(cycle <= knot for knot in knots), f"{cycle} is none of the cycles {knots}"

    # Of deadlocks that share a job, one is reported.
    endless = places_of(findings, ["endless-wait"], "` needs `")
    stuck_files = {file for places in cycles + endless for file, _ in places}
    for knot in knots:
        assert stuck_files & {file for file, _ in knot}, f"the cycle {knot} is missed"

    if expansion.waits_far_ahead():
        assert cycles or endless, "an endless wait is missed"
    else:
        assert not endless, "no wait is endless"

    found = {"cycle": knots, "endless": endless, "unresolved": certain, "duplicate": duplicates}
    return [kind for kind, mistakes in found.items() if mistakes] or ["clean"]


def main():
    pwc = str(Path(sys.argv[1]).resolve())
    first, last = map(int, sys.argv[2:4] or (1, 100))
    tally = Counter()

    for seed in range(first, last + 1):
        project = Project(seed)
        findings = check(pwc, project)
        try:
            tally.update(compare(findings, Expansion(project)))
        except AssertionError as failure:
            for name, text in project.files().items():
                print(f"--- {name}\n{text}")
            for finding in findings:
                print("{file}:{line}: {rule}: {message}".format(**finding))
            sys.exit(f"seed {seed}: {failure}")

    print(dict(tally))
    assert len(tally) == 5 or sys.argv[2:], "the seeds leave a kind of project out"


if __name__ == "__main__":
    main()
