#!/usr/bin/env python3
"""Write a chain of daily Oozie coordinators, each waiting for a week of the one before it.

Each has a folder with its properties and its workflow. All include one file of datasets.
"""

import argparse
from pathlib import Path

DATASET = """\
  <dataset name="table{index}" frequency="${{coord:days(1)}}" timezone="UTC"
           initial-instance="2025-01-01T00:00Z">
    <uri-template>${{nameNode}}/data/table{index}/${{YEAR}}/${{MONTH}}/${{DAY}}</uri-template>
  </dataset>
"""

PROPERTIES = """\
nameNode=hdfs://lake
appPath=${{nameNode}}/apps/step{index}
oozie.coord.application.path=${{appPath}}
"""

COORDINATOR = """\
<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="step{index}" timezone="UTC"
    frequency="${{coord:days(1)}}" start="2025-02-01T00:00Z" end="{end}-01-01T00:00Z">
  <datasets><include>../datasets.xml</include></datasets>
  <input-events>
    <data-in name="week" dataset="table{before}">
      <start-instance>${{coord:current(-6)}}</start-instance>
      <end-instance>${{coord:current(0)}}</end-instance>
    </data-in>
  </input-events>
  <output-events>
    <data-out name="day" dataset="table{index}"><instance>${{coord:current(0)}}</instance></data-out>
  </output-events>
  <action>
    <workflow>
      <app-path>${{appPath}}</app-path>
      <configuration>
        <property><name>input</name><value>${{coord:dataIn('week')}}</value></property>
        <property><name>output</name><value>${{coord:dataOut('day')}}</value></property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
"""

WORKFLOW = """\
<workflow-app xmlns="uri:oozie:workflow:1.0" name="step">
  <start to="sum"/>
  <action name="sum">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <exec>true</exec>
      <argument>${input}</argument>
      <argument>${output}</argument>
    </shell>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail"><message>${wf:errorMessage(wf:lastErrorNode())}</message></kill>
  <end name="end"/>
</workflow-app>
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--jobs", type=int, default=1000)
    parser.add_argument("--end", type=int, default=3000, help="the year in which they end")
    args = parser.parse_args()

    for index in range(1, args.jobs + 1):
        folder = args.out / f"step{index}"
        folder.mkdir(parents=True, exist_ok=True)

        coordinator = COORDINATOR.format(index=index, before=index - 1, end=args.end)
        (folder / "coordinator.xml").write_text(coordinator)
        (folder / "job.properties").write_text(PROPERTIES.format(index=index))
        (folder / "workflow.xml").write_text(WORKFLOW)

    datasets = "".join(DATASET.format(index=index) for index in range(args.jobs + 1))
    (args.out / "datasets.xml").write_text(f"<datasets>\n{datasets}</datasets>\n")


if __name__ == "__main__":
    main()
