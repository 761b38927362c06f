"""Writes workflows briefly."""

from xml.sax.saxutils import escape

from harness import ProjectCase, coordinator


def action(name, body, ok="end", error="fail", attributes=""):
    return f"""<action name="{name}" {attributes}>
      {body}<ok to="{ok}"/><error to="{error}"/></action>"""


def shell(name, script, *arguments, before="", after="", **transitions):
    """The script starts in the project's scratch folder, unless it goes back with `cd -`."""
    words = ["-c", f'cd "$PWC_START_DIR"; {script}', "sh", *arguments]
    body = "".join(f"<argument>{escape(word)}</argument>" for word in words)
    return action(
        name,
        f'<shell xmlns="uri:oozie:shell-action:1.0">{before}<exec>sh</exec>{body}{after}</shell>',
        **transitions,
    )


def note(name, *words, **transitions):
    """Appends its name and the words to the file `trace`."""
    return shell(name, 'echo "$*" >> trace', name, *words, **transitions)


def fork(name, *paths):
    starts = "".join(f'<path start="{path}"/>' for path in paths)
    return f'<fork name="{name}">{starts}</fork>'


def join(name, to="end"):
    return f'<join name="{name}" to="{to}"/>'


def decision(name, default, **cases):
    body = "".join(f'<case to="{to}">${{{escape(test)}}}</case>' for to, test in cases.items())
    return f'<decision name="{name}"><switch>{body}<default to="{default}"/></switch></decision>'


def sub_workflow(name, path, config=None, **transitions):
    properties = "".join(
        f"<property><name>{key}</name><value>{value}</value></property>"
        for key, value in (config or {}).items()
    )
    settings = f"<configuration>{properties}</configuration>" if properties else ""
    body = f"<sub-workflow><app-path>{path}</app-path>{settings}</sub-workflow>"
    return action(name, body, **transitions)


def event(direction, number, uri, flag="_SUCCESS", instance="current(0)"):
    """A dataset, and the event of its instance."""
    name = f"{direction}{number}"
    return (
        f"""<dataset name="{name}" frequency="1440" initial-instance="2015-03-30T00:00Z"
          timezone="UTC"><uri-template>{uri}</uri-template><done-flag>{flag}</done-flag></dataset>""",
        f"""<data-{direction} name="{name}" dataset="{name}">
          <instance>${{coord:{instance}}}</instance></data-{direction}>""",
    )


def job_with(outputs, inputs=()):
    """The coordinator `c`. Each output and input is the last arguments of `event`."""
    made = [event("out", number, *each) for number, each in enumerate(outputs)]
    read = [event("in", number, *each) for number, each in enumerate(inputs)]

    events = f"<datasets>{''.join(dataset for dataset, _ in made + read)}</datasets>"
    if read:
        events += f"<input-events>{''.join(each for _, each in read)}</input-events>"
    events += f"<output-events>{''.join(each for _, each in made)}</output-events>"
    return coordinator("c").replace("<action>", events + "<action>")


class WorkflowCase(ProjectCase):
    """The run is `c@1`, and `hdfs://nn/data` is mounted at `data/`."""

    def workflow(self, start, *nodes, folder="."):
        self.write(
            f"p/{folder}/workflow.xml",
            f"""<workflow-app xmlns="uri:oozie:workflow:0.5" name="w">
              <start to="{start}"/>
              {"".join(nodes)}
              <kill name="fail"><message>${{wf:lastErrorNode()}} went wrong</message></kill>
              <end name="end"/>
            </workflow-app>""",
        )

    def build_workflow(self, start, *nodes, settings="", dataset="", options=""):
        self.workflow(start, *nodes)
        self.write("p/coordinator.xml", coordinator("c", dataset))
        (self.folder / "data").mkdir(exist_ok=True)
        self.build(settings=f'{settings}\n[mounts]\n"hdfs://nn/data" = "data"', options=options)

    def steps(self):
        return {step["path"]: step["state"] for step in self.rows()["c@1"]["steps"]}

    def failure(self):
        """Runs the workflow, and gives why it failed."""
        self.run_plan(status=1)
        self.assertEqual(self.states(), {"c@1": "failed"})
        return self.rows()["c@1"]["note"]
