"""Times the language server from an edit to its findings."""

import itertools
import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import HERE, Cost, Row, generate, ratio_row, run

sys.path.append(str(HERE.parent / "compiler" / "lsp"))

from client import Client

EDITS = 22


def findings_after_edits(
    project: Path, file: str, misspelling: tuple[str, str], yardstick: list[str]
) -> tuple[Cost, Cost]:
    """Each edit makes a mistake or mends it, and takes turns with the yardstick."""
    root = project.resolve()
    uri, sound = (root / file).as_uri(), (root / file).read_text()
    texts = itertools.cycle([sound.replace(*misspelling), sound])
    ours, theirs = [], []

    with Client(Path(shutil.which("pwc") or "pwc")) as client:
        client.initialize(root)
        client.open(uri, sound)
        client.wait_for_findings(uri)

        for text in itertools.islice(texts, EDITS):
            start = time.perf_counter()
            client.change(uri, text)
            findings = client.wait_for_findings(uri)
            ours.append(time.perf_counter() - start)

            if any(finding["severity"] == 1 for finding in findings) != (text != sound):
                sys.exit(f"the findings of {file} do not follow its edits")

            # The server frees the last compilation after it has published, which would slow Ninja.
            time.sleep(0.2)
            theirs.append(run(yardstick).seconds)

    return Cost(statistics.median(ours), 0), Cost(statistics.median(theirs), 0)


def editing(yardstick: list[str]) -> Iterator[Row]:
    misspelling = ('require ["svc50_area3_raw_', 'require ["svc50_area3_rwa_')
    costs = findings_after_edits(Path("estate/pbc"), "svc50/area3.pbc", misspelling, yardstick)
    yield ratio_row("`pwc lsp`: findings after an edit of 13,000 jobs", costs, "`ninja -n`", 1)

    generate("make_coordinators.py", "edited")
    misspelling = ('dataset="', 'dataset="mis')
    costs = findings_after_edits(Path("edited"), "step500/coordinator.xml", misspelling, yardstick)
    row = ratio_row("the same, of 1,000 chained coordinators", costs, "`ninja -n`", 1)
    yield Row(row.measure, row.result, "none", True)
