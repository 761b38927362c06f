"""Holds every `#include` of compiler/ and runtime/ to the layers of docs/architecture.md.

A file may include what its folder's CMake target uses, directly or not. What the targets may use is
in the tables here.
"""

import functools
import graphlib
import re
import unittest
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

FRONT_ENDS = [f"compiler/frontend/{name}" for name in ("oozie", "pbc")]
BACK_ENDS = [f"compiler/backend/{name}" for name in ("airflow", "oozie", "plan", "systemd")]

# A part may use the parts of earlier rows. It may not use those of its own row, nor later ones.
# A part takes in its subfolders, whose targets need only use each other without a cycle.
LAYERS = [
    ["runtime/support", "runtime/time"],
    ["runtime/el", "runtime/terminal", "compiler/source"],
    ["runtime/plan", "compiler/diagnostics"],
    ["runtime/store", "compiler/project", "compiler/ir"],
    ["runtime/scheduler", "runtime/options", "compiler/secrets", "compiler/dependencies"],
    [
        "runtime/process",
        "runtime/forecast",
        "compiler/frontend",
        "compiler/inspect",
        "compiler/link",
        "compiler/lower",
    ],
    [
        "runtime/workflow",
        "runtime/alerts",
        "compiler/backend/common",
        "compiler/checks",
        "compiler/diff",
    ],
    ["runtime/operations", *FRONT_ENDS, *BACK_ENDS],
    ["runtime/report"],
    ["runtime/cli", "runtime/console", "compiler/driver"],
    ["compiler/lsp"],
    ["compiler/cli"],
]

SHARED_RUNTIME = ["support", "time", "el", "plan", "terminal"]

COMMAND_LINES = ["*/cli", "runtime/console", "runtime/options"]

# These know the IR, and none of them uses another.
STAGES = ["compiler/frontend", "compiler/checks", "compiler/backend"]

# These are the only folders that may include each outside header.
OUTSIDE_HEADERS = {
    r"antlr4.*|(Pbc|El)(Lexer|Parser)\.h": ["compiler/frontend/*"],
    r"expat\.h|pugixml\.hpp": ["compiler/*"],
    r"CLI/.*": [*COMMAND_LINES, "runtime/terminal"],
    r"microhttpd\.h": ["runtime/console/http"],
    r"gnutls/.*": ["runtime/console/access"],
    r"sqlite3\.h|mysql.*": ["runtime/store"],
}

# The scheduler has no I/O, clock or thread of its own.
IO_HEADERS = r"cstdio|iostream|fstream|thread|ctime|unistd\.h|fcntl\.h|poll\.h|sys/.*"


def is_within(folder, part):
    return folder == part or folder.startswith(part + "/")


def part_of(folder):
    parts = (part for row in LAYERS for part in row if is_within(folder, part))
    return max(parts, key=len)


def row_of(part):
    return next(number for number, row in enumerate(LAYERS) if part in row)


def why_forbidden(folder, used):
    """Gives the rule against one folder's use of another, or nothing."""
    if folder.startswith("runtime/") and used.startswith("compiler/"):
        return "the runtime knows nothing of the compiler"

    is_shared = any(is_within(used, f"runtime/{name}") for name in SHARED_RUNTIME)
    reads_timings = (folder, used) == ("compiler/cli", "runtime/store")
    is_shared = is_shared or reads_timings
    if folder.startswith("compiler/") and used.startswith("runtime/") and not is_shared:
        return "the compiler runs nothing"

    if used == "runtime/terminal" and not any(fnmatch(folder, it) for it in COMMAND_LINES):
        return "only the command lines print"

    stages = {stage for stage in STAGES if is_within(folder, stage) or is_within(used, stage)}
    if len(stages) > 1:
        return "front ends, checks and back ends never know each other"

    own, other = part_of(folder), part_of(used)
    if own != other and row_of(other) >= row_of(own):
        return "it is not in an earlier layer"
    return None


@functools.cache
def includes():
    """Gives each file, its folder, and a header that it includes."""
    found = []
    for top in ("compiler", "runtime"):
        for file in sorted([*(ROOT / top).rglob("*.h"), *(ROOT / top).rglob("*.cpp")]):
            path = file.relative_to(ROOT)
            text = file.read_text(encoding="utf-8")
            for header in re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', text, re.MULTILINE):
                found.append((str(path), str(path.parent), header))
    return found


@functools.cache
def targets():
    """Gives each target's name, its folder, and the names that it uses."""
    found = []
    for top in ("compiler", "runtime"):
        for file in sorted((ROOT / top).rglob("CMakeLists.txt")):
            folder = str(file.parent.relative_to(ROOT))
            text = file.read_text(encoding="utf-8")
            for call in re.findall(r"^pwc_(?:library|program)\((.*?)\)", text, re.M | re.S):
                found.append((call.split()[0], folder, call.partition("USES")[2].split()))
    return found


@functools.cache
def uses():
    """Gives the folders that each folder's target names."""
    folders = {name: folder for name, folder, _ in targets()}
    return {
        folder: {folders[name] for name in used if name in folders} for _, folder, used in targets()
    }


@functools.cache
def all_used_by(folder):
    direct = uses().get(folder, set())
    return direct.union(*map(all_used_by, direct))


class Layers(unittest.TestCase):
    maxDiff = None

    def test_each_folder_of_code_is_one_target(self):
        with_code = {folder for _, folder, _ in includes()}

        self.assertEqual(sorted(folder for _, folder, _ in targets()), sorted(with_code))

    def test_targets_use_each_other_without_a_cycle(self):
        order = list(graphlib.TopologicalSorter(uses()).static_order())

        self.assertLess(order.index("runtime/plan"), order.index("compiler/cli"))

    def test_targets_use_only_earlier_layers(self):
        faults = [
            f"{folder} uses {used}, but {why}"
            for folder in uses()
            for used in sorted(all_used_by(folder))
            if (why := why_forbidden(folder, used))
        ]

        self.assertEqual(faults, [])

    def test_a_file_includes_only_what_its_target_uses(self):
        faults = [
            f"{file} includes {header}"
            for file, folder, header in includes()
            if header.startswith(("compiler/", "runtime/", "tests/", "."))
            and str(Path(header).parent) not in {folder, *all_used_by(folder)}
        ]

        self.assertEqual(faults, [])

    def test_outside_headers_stay_in_their_folders(self):
        faults = [
            f"{file} includes {header}"
            for file, folder, header in includes()
            for pattern, allowed in OUTSIDE_HEADERS.items()
            if re.fullmatch(pattern, header) and not any(fnmatch(folder, it) for it in allowed)
        ]

        self.assertEqual(faults, [])

    def test_the_scheduler_includes_no_input_or_output(self):
        faults = [
            f"{file} includes {header}"
            for file, folder, header in includes()
            if is_within(folder, "runtime/scheduler") and re.fullmatch(IO_HEADERS, header)
        ]

        self.assertEqual(faults, [])

    def test_the_map_names_every_folder(self):
        page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
        missing = [it for it in uses() if not re.search(rf"[`/]{Path(it).name}`", page)]

        self.assertEqual(missing, [])
