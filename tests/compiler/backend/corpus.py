"""The projects that the back ends are tried on."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


@dataclass(frozen=True)
class Project:
    name: str
    folder: Path

    # DATES on which it has runs.
    dates: str

    def build(
        self, pwc: Path, target: str, output: Path, *options: str
    ) -> subprocess.CompletedProcess[str]:
        """A conformance case is a part of a project, so the graph checks are left out."""
        command = [str(pwc), "build", ".", "--no-check", "--target", target, "-o", str(output)]
        return subprocess.run(
            [*command, *options], cwd=self.folder, capture_output=True, encoding="utf-8"
        )


def example() -> Project:
    return Project("example", ROOT / "examples" / "pipelines", "2015-04-01,2015-04-30")


def estate(scratch: Path, jobs: int = 13_000) -> Project:
    """The benchmark's workload, which is written below `scratch`."""
    script = ROOT / "tests" / "bench" / "make_estate.py"
    command = [sys.executable, str(script), str(scratch / "estate"), f"--jobs={jobs}"]
    subprocess.run(command, check=True, capture_output=True)
    return Project("estate", scratch / "estate" / "pbc", "2015-07-15")


def conformance() -> list[Project]:
    """The cases that expand to runs. Their commands are text: never run them."""
    folders = sorted(path.parent for path in (ROOT / "tests" / "conformance").glob("*/*/dates"))
    return [
        Project(
            f"{folder.parent.name}/{folder.name}", folder, (folder / "dates").read_text().strip()
        )
        for folder in folders
        if (folder / "expected.jsonl").exists()
    ]
