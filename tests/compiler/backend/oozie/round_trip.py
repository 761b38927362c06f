"""Reads the Oozie output with pwc, and compares its runs with those of the source."""

import json
import re
import shlex
import subprocess
import xml.etree.ElementTree as ET
from collections import defaultdict
from datetime import date, timedelta
from functools import cache
from urllib.parse import unquote

# With these in place of the programs, a script prints its commands and runs none.
RECORDERS = """
sh() { printf '%s\\0' "$3"; }
ssh() { /bin/cat; printf '\\0'; }
PATH=/nonexistent
"""


def run(*command, cwd=None):
    words = [str(word) for word in command]
    result = subprocess.run(words, cwd=cwd, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, f"{shlex.join(words[:8])}:\n{result.stderr[-3000:]}"
    return result.stdout


def expand(pwc, folder, first, last, options):
    lines = run(pwc, "expand", f"{first},{last}", ".", "--format", "jsonl", *options, cwd=folder)
    return [json.loads(line) for line in lines.split("\n") if line]


def findings(pwc, folder, options=()):
    command = [pwc, "check", ".", "--format", "json", *options]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)


def validate(files, schemas, scratch):
    """An action has a schema of its own, so one schema imports all that an application may use."""
    imports = []
    for schema in sorted(schemas.glob("*.xsd")):
        if space := ET.parse(schema).getroot().get("targetNamespace"):
            imports.append(f'<import namespace="{space}" schemaLocation="{schema}"/>')

    every = scratch / "every.xsd"
    every.write_text(
        f'<schema xmlns="http://www.w3.org/2001/XMLSchema">{"".join(imports)}</schema>'
    )
    for start in range(0, len(files), 2000):
        run("xmllint", "--noout", "--quiet", "--nonet", "--schema", every, *files[start:][:2000])


def applications(output):
    return [
        *output.glob("bundle*.xml"),
        *output.glob("coordinators/*.xml"),
        *output.glob("workflows/**/workflow.xml"),
    ]


@cache
def is_from_pbc(coordinator):
    return coordinator.exists() and bool(re.match(r".*\.(pbc|pat|erb):", coordinator.read_text()))


def scripts_of(workflow):
    """Those on the way of a run that succeeds, but for notifications."""
    nodes = ET.parse(workflow / "workflow.xml").getroot()
    actions = {action.get("name"): action for action in nodes.findall("{*}action")}

    name = nodes.find("{*}start").get("to")
    while name in actions:
        script = actions[name].findtext("{*}shell/{*}file")
        if script and not name.startswith("on-"):
            yield workflow / script
        name = actions[name].find("{*}ok").get("to")


def commands_of(output, actions):
    lines = [RECORDERS]
    for action in actions:
        for script in scripts_of(output / "workflows" / action["app_path"].rpartition("/")[2]):
            lines.append(f"(set -- {action['config']['date']}; . {shlex.quote(str(script))})")
        lines.append("printf '\\1\\0'")

    printed = subprocess.run(["/bin/sh"], input="\n".join(lines).encode(), capture_output=True)
    assert not printed.stderr, printed.stderr.decode()
    return [part.split("\0")[:-1] for part in printed.stdout.decode().split("\1\0")[:-1]]


def source_commands(row):
    steps = [] if row["state"] == "skip" else row["steps"] or [row]
    becomes = row.get("becomes", {})
    return [command for step in steps for command in becomes.get(step["id"], step["commands"])]


def uris(events):
    return [uri for listed in events.values() for uri in listed]


class Comparison:
    """The runs of some dates. Producers are known for `before` days back and 35 ahead."""

    def __init__(self, pwc, source, output, dates, before=100, after=35, options=()):
        self.output = output
        self.first, self.last = dates.split(",")[0], dates.split(",")[-1]
        start = date.fromisoformat(self.first) - timedelta(before)
        end = date.fromisoformat(self.last) + timedelta(after)

        self.rows = expand(pwc, source, start, end, options)
        actions = expand(pwc, output, start - timedelta(1), end + timedelta(max(after, 2)), options)
        self.pairs = list(self.pair_up(actions, str(start), str(end)))

        self.makers = defaultdict(list)
        self.flag_makers = {}
        for row, action in self.pairs:
            for name in row["produces"] if "produces" in row else uris(row["outputs"]):
                self.makers[name].append(row)
            if "produces" in row:
                self.flag_makers.update(dict.fromkeys(uris(action["outputs"]), row["id"]))

    def pair_up(self, actions, start, end):
        """The bundle has the jobs in the order in which `pwc expand` lists a date's runs."""
        positions = {}
        for bundle in sorted(self.output.glob("bundle*.xml")):
            for entry in ET.parse(bundle).getroot().findall("{*}coordinator"):
                positions[entry.get("name")] = len(positions)

        of_batches, of_coordinators = [], []
        for action in actions:
            name = action["id"].rpartition("@")[0]
            if is_from_pbc(self.output / "coordinators" / f"{name}.xml"):
                if start <= action["config"]["date"] <= end:
                    of_batches.append((action["config"]["date"], positions[name], action))
            elif start <= action["date"] <= end:
                of_coordinators.append(action)

        of_batches.sort(key=lambda entry: entry[:2])
        batches = [row for row in self.rows if "produces" in row]
        assert [row["date"] for row in batches] == [entry[0] for entry in of_batches], "the runs"
        yield from zip(batches, (entry[2] for entry in of_batches), strict=True)

        def by_time(rows):
            return sorted(rows, key=lambda row: (row["nominal_time"], row["id"]))

        coordinators = [row for row in self.rows if "produces" not in row]
        yield from zip(by_time(coordinators), by_time(of_coordinators), strict=True)

    def producers(self, name, day):
        makers = [row for row in self.makers[name] if "produces" in row]
        earlier = [row for row in makers if row["date"] <= day]
        if earlier and re.search(r"\d{4}", name):
            return earlier

        only = earlier[-1] if earlier else makers[0] if makers else None
        return [row for row in makers if row["date"] == only["date"]]

    def check(self):
        """Returns how many runs and edges were compared."""
        pairs = [pair for pair in self.pairs if self.first <= pair[0]["date"] <= self.last]
        edges = sum(self.check_edges(row, action) for row, action in pairs)

        batches = [(row, action) for row, action in pairs if "produces" in row]
        printed = commands_of(self.output, [action for _, action in batches])
        for (row, _), commands in zip(batches, printed, strict=True):
            assert commands == source_commands(row), f"{row['id']}: {commands}"

        for row, action in pairs:
            if "produces" not in row:
                self.check_copy(row, action)
        return len(pairs), edges

    def check_edges(self, row, action):
        needs = row["requires"] if "produces" in row else uris(row["inputs"])
        needs = [] if row.get("state") == "skip" else needs
        wanted = {maker["id"] for name in needs for maker in self.producers(name, row["date"])}

        inputs = uris(action["inputs"])
        found = {self.flag_makers[uri] for uri in inputs if uri in self.flag_makers}
        assert found == wanted, f"{row['id']} waits for {sorted(found)}, not {sorted(wanted)}"
        if "produces" not in row:
            return len(wanted)

        # Any other flag is of a run outside the dates that are known here.
        paths = [unquote(uri) for uri in inputs if "/flags/" not in uri or "/outside/" in uri]
        outside = {path.rpartition("/outside/")[2] for path in paths}
        unmade = {name for name in needs if not self.producers(name, row["date"])}
        assert outside <= unmade, f"{row['id']} waits for {outside - unmade}"

        for uri in set(inputs).difference(self.flag_makers):
            is_known = self.rows[0]["date"] <= uri[-10:] <= self.rows[-1]["date"]
            assert unquote(uri) in paths or not is_known, f"nothing makes {uri}"

        far = len(inputs) - len(paths) - sum(uri in self.flag_makers for uri in inputs)
        is_near_start = row["date"] < str(date.fromisoformat(self.rows[0]["date"]) + timedelta(40))
        assert len(unmade - outside) <= far or is_near_start, f"{row['id']} lost {unmade - outside}"
        return len(wanted) + len(outside)

    def check_copy(self, row, action):
        for key in ("nominal_time", "config"):
            assert row[key] == action[key], f"{row['id']}: {key} is {action[key]}"

        assert row["id"].rpartition("@")[2] == action["id"].rpartition("@")[2]
        assert list(row["outputs"].values()) == list(action["outputs"].values()), row["id"]
        assert all(action["inputs"][name] == row["inputs"][name] for name in row["inputs"])
        assert row["waits_for"] == [path for path in action["waits_for"] if "/flags/" not in path]
