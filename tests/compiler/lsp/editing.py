"""What the tests of the language server share: a small project, and an editor's view of it."""

import os
import re
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

from client import Client

PWC = Path(os.environ["PWC_BIN"]).absolute() / "pwc"

CAPABLE = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "hover": {"contentFormat": ["markdown"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        "rename": {"prepareSupport": True},
    },
    "workspace": {
        "workspaceEdit": {"documentChanges": True},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
    },
}


def job(name, *lines):
    body = "".join(f"  {line}\n" for line in [f"name '{name}'", *lines, "commands 'true'"])
    return f"sh {{\n{body}}}\n"


def coordinator(name, events, value):
    return f"""\
<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="{name}" frequency="${{coord:days(1)}}"
                 start="${{start}}" end="2090-01-02T00:00Z" timezone="UTC">
  <datasets>
    <include>${{apps}}/datasets.xml</include>
  </datasets>
{events}
  <action>
    <workflow>
      <app-path>${{apps}}/{name}</app-path>
      <configuration>
        <property><name>folder</name><value>{value}</value></property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
"""


WORKFLOW = """\
<workflow-app xmlns="uri:oozie:workflow:0.5" name="work">
  <parameters>
    <property><name>mode</name><value>quick</value></property>
  </parameters>
  <start to="run"/>
  <action name="run">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>run.sh</exec>
      <argument>${folder}</argument>
      <argument>${mode}-${queue}-${region}-${owner}</argument>
      <file>run.sh</file>
    </shell>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail"><message>${wf:errorMessage('run')}</message></kill>
  <end name="end"/>
</workflow-app>
"""


def application(name, events, value):
    return {
        f"{name}/job.properties": f"""\
nameNode=hdfs://cluster
apps=${{nameNode}}/apps
start=2090-01-01T00:00Z
queue={name}_queue
oozie.coord.application.path=${{apps}}/{name}
""",
        f"{name}/coordinator.xml": coordinator(name, events, value),
        f"{name}/workflow.xml": WORKFLOW,
        f"{name}/run.sh": "#!/bin/sh\ntrue\n",
        f"{name}/config-default.xml": """\
<configuration>
  <property><name>owner</name><value>etl</value></property>
</configuration>
""",
    }


# The dates lie far ahead, so that the next runs are always the same.
SETTINGS = """\
dates = { first = 2090-01-01, last = 2090-03-31 }

[properties]
region = "north"

[sources]
"hdfs://cluster/apps" = "."
"""

PROJECT = {
    "pwc.toml": SETTINGS,
    "sales.pbc": job("sales", 'produce ["sales_#{_date_}"]'),
    "report.pbc": "load_macro 'macros.rb'\n"
    "before = date_sub(_date_, 1)\n"
    + job(
        "report",
        'require ["sales_#{before}", "hdfs://cluster/data/logs/#{_date_}"]',
        'produce ["report_#{_date_}"]',
        "retry_twice",
    ),
    "macros.rb": "batch_macro(:retry_twice) { retrial count: 2, interval: 60 }\n",
    "datasets.xml": """\
<datasets>
  <dataset name="logs" frequency="${coord:days(1)}" initial-instance="2089-01-01T00:00Z" timezone="UTC">
    <uri-template>${nameNode}/data/logs/${YEAR}-${MONTH}-${DAY}</uri-template>
  </dataset>
</datasets>
""",
    **application(
        "collect",
        """\
  <output-events>
    <data-out name="made" dataset="logs">
      <instance>${coord:current(0)}</instance>
    </data-out>
  </output-events>""",
        "${coord:dataOut('made')}",
    ),
    **application(
        "count",
        """\
  <input-events>
    <data-in name="read" dataset="logs">
      <instance>${coord:current(0)}</instance>
    </data-in>
  </input-events>""",
        "${coord:dataIn('read')}",
    ),
}


def pom(properties):
    """Maven fills these in all over the project."""
    resource = "<resource><directory>.</directory><filtering>true</filtering></resource>"
    build = f"<build><resources>{resource}</resources></build>"
    return (
        f"<project><artifactId>a</artifactId><properties>{properties}</properties>{build}</project>"
    )


def units(text):
    return len(text.encode("utf-16-le")) // 2


def position_at(text, offset):
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": units(lines[-1])}


def offset_at(text, position):
    start = [0, *(it.end() for it in re.finditer(r"\r\n|\r|\n", text))][position["line"]]
    before = text[start:].encode("utf-16-le")[: 2 * position["character"]]
    return start + len(before.decode("utf-16-le"))


def text_in(text, span):
    return text[offset_at(text, span["start"]) : offset_at(text, span["end"])]


class EditingTest(unittest.TestCase):
    """Files go by their paths from the root, and `|` marks the cursor in a piece of one."""

    maxDiff = None

    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve() / "project"
        self.texts = {}

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())

    def launch(self):
        self.client = self.enterContext(Client(PWC))

    def start(self, files=PROJECT, capabilities=None):
        self.write(files)
        self.launch()
        return self.client.initialize(self.root, capabilities)

    def tearDown(self):
        # A sanitizer's report changes the exit status.
        if hasattr(self, "client") and self.client.process.poll() is None:
            self.client.request("shutdown")
            self.client.notify("exit")
            self.assertEqual(self.client.end(), 0)

    def uri(self, name):
        return (self.root / name).as_uri()

    def name(self, uri):
        return unquote(uri.removeprefix(self.root.as_uri() + "/"))

    def text(self, name):
        return self.texts[name] if name in self.texts else (self.root / name).read_bytes().decode()

    def send(self, name, text):
        (self.client.change if name in self.texts else self.client.open)(self.uri(name), text)
        self.texts[name] = text

    def edit(self, name, text):
        """Gives the document this text, and gives the rules of its findings."""
        self.send(name, text)
        return [it["code"] for it in self.client.wait_for_findings(self.uri(name))]

    def replace(self, name, old, new):
        self.assertIn(old, self.text(name))
        return self.edit(name, self.text(name).replace(old, new, 1))

    def findings(self):
        """Gives the rules of the findings that the client has now, by file."""
        return {
            self.name(uri): [it["code"] for it in found]
            for uri, found in self.client.findings.items()
            if found
        }

    def place(self, name, piece):
        text = self.text(name)
        offset = text.index(piece.replace("|", "")) + piece.index("|")
        return {"textDocument": {"uri": self.uri(name)}, "position": position_at(text, offset)}

    def ask(self, method, name, piece, **more):
        return self.client.request(f"textDocument/{method}", {**self.place(name, piece), **more})

    def shown(self, location):
        """Gives a location as `file: text`, with the first line of the text."""
        name = self.name(location["uri"])
        text = text_in(self.text(name), location["range"])
        return f"{name}: {text.splitlines()[0]}" if text else name

    def apply(self, edit):
        """Makes a workspace edit in the documents, and waits for the findings."""
        changes = edit.get("changes") or {
            it["textDocument"]["uri"]: it["edits"] for it in edit["documentChanges"]
        }

        for uri, edits in changes.items():
            text = self.text(self.name(uri))
            spans = [
                (offset_at(text, it["range"]["start"]), offset_at(text, it["range"]["end"]), it)
                for it in edits
            ]
            for begin, end, it in sorted(spans, key=lambda span: span[:2], reverse=True):
                text = text[:begin] + it["newText"] + text[end:]
            self.edit(self.name(uri), text)
