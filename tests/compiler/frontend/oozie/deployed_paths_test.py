#!/usr/bin/env python3
"""In many layouts of a project, each job gets its own files, or a finding, and never another's.

    deployed_paths_test.py PWC

Each layout is also tried with its URIs spelt in other ways, with its names in the reverse order,
and in a checkout of another name. None of that may change the result.
"""

import json
import re
import string
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass, field
from pathlib import Path

PWC = sys.argv.pop(1)
ABOUT_PATHS = {"ambiguous-path", "missing-file", "remote-application", "unknown-application"}


def starts(kind, path, *lines):
    return "\n".join([f"oozie.{kind}.application.path={path}", "job=[HERE]", *lines])


def bundle(*paths):
    entries = "".join(
        f'<coordinator name="c{index}"><app-path>{path}</app-path></coordinator>'
        for index, path in enumerate(paths)
    )
    return f'<bundle-app xmlns="uri:oozie:bundle:0.2" name="b">{entries}</bundle-app>'


def coordinator(path, include=None):
    datasets = f"<datasets><include>{include}</include></datasets>" if include else ""
    return f"""<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="c" timezone="UTC"
      frequency="${{coord:days(1)}}" start="2025-01-06T00:00Z" end="2025-01-07T00:00Z">
      <parameters><property><name>job</name><value>-</value></property></parameters>{datasets}
      <action><workflow><app-path>{path}</app-path><configuration>
        <property><name>timer</name><value>[HERE]</value></property>
      </configuration></workflow></action></coordinator-app>"""


def workflow(*calls, script=None):
    """It prints its job, its coordinator and itself."""
    file = f"<file>{script}</file>" if script else ""
    actions = [
        f"""<shell xmlns="uri:oozie:shell-action:1.0"><exec>echo</exec>
        <argument>ran:${{job}}:${{wf:conf('timer')}}:[HERE]:</argument>{file}</shell>"""
    ]
    actions += [
        f"<sub-workflow><app-path>{path}</app-path><propagate-configuration/></sub-workflow>"
        for path in calls
    ]
    nodes = "".join(
        f'<action name="a{index}">{action}<ok to="a{index + 1}"/><error to="fail"/></action>'
        for index, action in enumerate(actions)
    )
    return f"""<workflow-app xmlns="uri:oozie:workflow:1.0" name="w"><start to="a0"/>{nodes}
      <kill name="fail"><message>failed</message></kill><end name="a{len(actions)}"/>
      </workflow-app>"""


DATASETS = """<datasets><dataset name="d" frequency="60" initial-instance="2025-01-01T00:00Z"
  timezone="UTC"><uri-template>/d/${YEAR}${MONTH}${DAY}${HOUR}</uri-template></dataset></datasets>"""


def job(folder, path, *calls):
    """The usual three files. Paths in brackets are those that the variations change."""
    return {
        f"{folder}/job.properties": starts("coord", path),
        f"{folder}/coordinator.xml": coordinator(path),
        f"{folder}/workflow.xml": workflow(*calls),
    }


def starts_beside(folder, path, flow):
    """A job with no workflow of its own."""
    return {
        f"{folder}/job.properties": starts("coord", path),
        f"{folder}/coordinator.xml": coordinator(flow),
    }


def ran(folder, *workflows):
    """What such a job prints."""
    files = [f"{folder}/workflow.xml", *workflows]
    return [f"{folder}/job.properties {folder}/coordinator.xml {file}" for file in files]


@dataclass
class Layout:
    files: dict

    # "PROPERTIES COORDINATOR WORKFLOW" for each workflow that runs. An error leaves none.
    runs: list = field(default_factory=list)

    # "RULE FILE".
    findings: list = field(default_factory=list)


LAYOUTS = {
    "a tree is deployed as it is": Layout(
        job("etl/sales", "[/live/now/sales]", "[/live/now/util/mail]")
        | job("etl/users", "[/live/now/users]")
        | {"etl/util/mail/workflow.xml": workflow()},
        ran("etl/sales", "etl/util/mail/workflow.xml") + ran("etl/users"),
    ),
    "a sub-workflow is under a prefix that only another job shows": Layout(
        job("sales", "[/live/now/sales]")
        | job("users", ".", "[/live/now/mail]")
        | {"mail/workflow.xml": workflow()},
        ran("sales") + ran("users", "mail/workflow.xml"),
    ),
    "a folder is deployed under another name": Layout(
        job("sales", "[/apps/turnover]", "[/apps/turnover/mail]")
        | {"sales/mail/workflow.xml": workflow()},
        ran("sales", "sales/mail/workflow.xml"),
    ),
    "the renamed folder lies amid the others": Layout(
        job("sales", "[/live/now/sales]") | job("users", "[/live/now/people]"),
        ran("sales") + ran("users"),
    ),
    "the only coordinator is in a renamed folder, away from its properties": Layout(
        {
            "conf/job.properties": starts("coord", "[/apps/turnover]"),
            "sales/coordinator.xml": coordinator("[/apps/turnover]"),
            "sales/workflow.xml": workflow(),
        },
        ["conf/job.properties sales/coordinator.xml sales/workflow.xml"],
    ),
    "the other coordinators have their jobs": Layout(
        job("users", "[/apps/users]")
        | {
            "conf/job.properties": starts("coord", "[/apps/turnover]"),
            "sales/coordinator.xml": coordinator("."),
            "sales/workflow.xml": workflow(),
        },
        ran("users") + ["conf/job.properties sales/coordinator.xml sales/workflow.xml"],
    ),
    "two coordinators fit a renamed folder": Layout(
        {
            "conf/job.properties": starts("coord", "[/apps/turnover]"),
            "sales/coordinator.xml": coordinator("."),
            "sales/workflow.xml": workflow(),
            "users/coordinator.xml": coordinator("."),
            "users/workflow.xml": workflow(),
        },
        findings=["ambiguous-path conf/job.properties"],
    ),
    "the settings say which of the two it is": Layout(
        {
            "pwc.toml": '[sources]\n"[/apps/turnover]" = "[sales]"',
            "conf/job.properties": starts("coord", "[/apps/turnover]"),
            "sales/coordinator.xml": coordinator("."),
            "sales/workflow.xml": workflow(),
            "users/coordinator.xml": coordinator("."),
            "users/workflow.xml": workflow(),
        },
        [
            "conf/job.properties sales/coordinator.xml sales/workflow.xml",
            "- users/coordinator.xml users/workflow.xml",
        ],
    ),
    "one coordinator fits two renamed folders": Layout(
        {
            "conf/one.properties": starts("coord", "[/apps/turnover]"),
            "conf/two.properties": starts("coord", "[/apps/people]"),
            "sales/coordinator.xml": coordinator("."),
            "sales/workflow.xml": workflow(),
        },
        findings=["ambiguous-path conf/one.properties", "ambiguous-path conf/two.properties"],
    ),
    "two files have the same tail": Layout(
        {
            "timers/coordinator.xml": coordinator("[/apps/purge]"),
            "sales/purge/workflow.xml": workflow(),
            "users/purge/workflow.xml": workflow(),
        },
        findings=["ambiguous-path timers/coordinator.xml"],
    ),
    "one of the two is in the job's own folder": Layout(
        {
            "sales/coordinator.xml": coordinator("[/apps/purge]"),
            "sales/purge/workflow.xml": workflow(),
            "users/purge/workflow.xml": workflow(),
        },
        ["- sales/coordinator.xml sales/purge/workflow.xml"],
    ),
    "one fits by its tail and one lies beside": Layout(
        {
            "sales/coordinator.xml": coordinator("[/apps/purge]"),
            "sales/workflow.xml": workflow(),
            "purge/workflow.xml": workflow(),
        },
        findings=["ambiguous-path sales/coordinator.xml"],
    ),
    "files are gathered in a folder for each kind": Layout(
        {
            "conf/sales.properties": starts("coord", "[/live/etl/timers/sales-timer.xml]"),
            "conf/users.properties": starts("coord", "[/live/etl/timers/users-timer.xml]"),
            "sales/sales-timer.xml": coordinator("[/live/etl/flows/sales-flow.xml]"),
            "sales/sales-flow.xml": workflow("[/live/etl/flows/users-flow.xml]"),
            "users/users-timer.xml": coordinator("[/live/etl/flows/users-flow.xml]"),
            "users/users-flow.xml": workflow(),
        },
        [
            "conf/sales.properties sales/sales-timer.xml sales/sales-flow.xml",
            "conf/sales.properties sales/sales-timer.xml users/users-flow.xml",
            "conf/users.properties users/users-timer.xml users/users-flow.xml",
        ],
    ),
    "files of all kinds are gathered in one folder": Layout(
        {
            "conf/sales.properties": starts("coord", "[/live/etl/sales-timer.xml]"),
            "timers/sales-timer.xml": coordinator("[/live/etl/sales-flow.xml]"),
            "flows/sales-flow.xml": workflow("[/live/etl/mail.xml]"),
            "flows/mail.xml": workflow(),
        },
        [
            "conf/sales.properties timers/sales-timer.xml flows/sales-flow.xml",
            "conf/sales.properties timers/sales-timer.xml flows/mail.xml",
        ],
    ),
    "coordinators and workflows are deployed to different trees": Layout(
        {
            "sales/job.properties": starts("coord", "[/live/timers/sales]"),
            "sales/coordinator.xml": coordinator("[/live/flows/sales]"),
            "sales/workflow.xml": workflow(),
        },
        ran("sales"),
    ),
    "a workflow is missing, and another team's has its tail": Layout(
        {
            "sales/job.properties": starts("coord", "[/apps/sales]"),
            "sales/coordinator.xml": coordinator("[/apps/sales/purge]"),
            "users/purge/workflow.xml": workflow(),
        },
        findings=["missing-file sales/coordinator.xml"],
    ),
    "the same, with no properties to say where the folder is": Layout(
        {
            "sales/coordinator.xml": coordinator("[/apps/sales/purge]"),
            "users/purge/workflow.xml": workflow(),
        },
        findings=["missing-file sales/coordinator.xml"],
    ),
    "the same, with another workflow beside": Layout(
        {
            "sales/job.properties": starts("coord", "[/apps/sales]"),
            "sales/coordinator.xml": coordinator("[/apps/sales/purge]"),
            "sales/workflow.xml": workflow(),
        },
        findings=["missing-file sales/coordinator.xml"],
    ),
    "the same, in the coordinator's own folder": Layout(
        {
            "sales/purge/job.properties": starts("coord", "[/apps/sales/purge]"),
            "sales/purge/coordinator.xml": coordinator("[/apps/sales/purge]"),
            "users/purge/workflow.xml": workflow(),
        },
        findings=["missing-file sales/purge/coordinator.xml"],
    ),
    "a coordinator is missing, and another team's has its tail": Layout(
        job("users/daily", "[/live/now/users/daily]")
        | {"conf/job.properties": starts("coord", "[/live/now/sales/daily]")},
        findings=["missing-file conf/job.properties"],
    ),
    "a path as good as the others goes through a folder that is gone": Layout(
        {
            "conf/one.properties": starts("coord", "[/live/now/load]"),
            "conf/two.properties": starts("coord", "[/live/now/sales/purge]"),
            "load/coordinator.xml": coordinator("."),
            "load/workflow.xml": workflow(),
            "users/purge/coordinator.xml": coordinator("."),
            "users/purge/workflow.xml": workflow(),
        },
        findings=["missing-file conf/two.properties"],
    ),
    "another job has a better claim by its tail": Layout(
        {
            "timers/one.xml": coordinator("[/apps/users/purge]"),
            "timers/two.xml": coordinator("[/theirs/ads/purge]"),
            "users/purge/workflow.xml": workflow(),
        },
        ["- timers/one.xml users/purge/workflow.xml"],
        ["remote-application timers/two.xml"],
    ),
    "another job names the file by a relative path": Layout(
        job("purge", ".") | {"sales/coordinator.xml": coordinator("[/theirs/purge]")},
        ran("purge"),
        ["remote-application sales/coordinator.xml"],
    ),
    "the file is a sub-workflow in another job's folder": Layout(
        job("users", ".", "[purge]")
        | {
            "users/purge/workflow.xml": workflow(),
            "sales/coordinator.xml": coordinator("[/theirs/purge]"),
        },
        ran("users", "users/purge/workflow.xml"),
        ["remote-application sales/coordinator.xml"],
    ),
    "the file is known to be deployed at another path": Layout(
        job("users", "[/live/now/users]")
        | {
            "util/purge/workflow.xml": workflow(),
            "sales/coordinator.xml": coordinator("[/theirs/now/util/purge]"),
        },
        ran("users"),
        ["remote-application sales/coordinator.xml"],
    ),
    "the workflow beside belongs to another coordinator": Layout(
        job("sales", "[/apps/sales]") | {"sales/compact.xml": coordinator("[/theirs/compact]")},
        ran("sales"),
        ["remote-application sales/compact.xml"],
    ),
    "two coordinators would take the workflow beside them": Layout(
        {
            "sales/one.xml": coordinator("[/apps/turnover]"),
            "sales/two.xml": coordinator("[/theirs/compact]"),
            "sales/workflow.xml": workflow(),
        },
        findings=["ambiguous-path sales/one.xml", "ambiguous-path sales/two.xml"],
    ),
    "a spare workflow is not taken for a remote one": Layout(
        {
            "sales/coordinator.xml": coordinator("[/theirs/compact]"),
            "mail/workflow.xml": workflow(),
        },
        findings=["remote-application sales/coordinator.xml"],
    ),
    "a retired coordinator is not taken for a bundle's remote one": Layout(
        {
            "job.properties": starts("bundle", "[/live/shop]"),
            "bundle.xml": bundle("[/live/shop/sales]", "[/theirs/compact]"),
            "sales/coordinator.xml": coordinator("[/live/shop/sales]"),
            "sales/workflow.xml": workflow(),
            "old/coordinator.xml": coordinator("."),
            "old/workflow.xml": workflow(),
        },
        [
            "job.properties sales/coordinator.xml sales/workflow.xml",
            "- old/coordinator.xml old/workflow.xml",
        ],
        ["remote-application bundle.xml"],
    ),
    "a bundle's entry is misspelt": Layout(
        {
            "job.properties": starts("bundle", "[/live/shop]"),
            "bundle.xml": bundle("[/live/shop/slaes]"),
            "sales/coordinator.xml": coordinator("."),
            "sales/workflow.xml": workflow(),
        },
        findings=["missing-file bundle.xml"],
    ),
    "a folder is misspelt under a prefix that teams share": Layout(
        job("sales", "[/apps/sales]") | {"sales/coordinator.xml": coordinator("[/apps/slaes]")},
        findings=["missing-file sales/coordinator.xml"],
    ),
    "a job's own folder is misspelt amid the others": Layout(
        job("users", "[/live/now/users]")
        | job("sales", ".")
        | {"sales/job.properties": starts("coord", "[/live/now/slaes]")},
        findings=["missing-file sales/job.properties"],
    ),
    "an extension is misspelt, with no properties": Layout(
        {
            "sales/coordinator.xml": coordinator("[/apps/turnover/workflow.xlm]"),
            "sales/workflow.xml": workflow(),
        },
        findings=["missing-file sales/coordinator.xml"],
    ),
    "a relative path is misspelt": Layout(
        {"sales/coordinator.xml": coordinator("workflow.xmlh"), "sales/workflow.xml": workflow()},
        findings=["missing-file sales/coordinator.xml"],
    ),
    "a job starts the coordinator of its neighbour, and not the one beside it": Layout(
        job("add", "[/apps/add]")
        | job("drop", ".")
        | {"drop/job.properties": starts("coord", "[/apps/add]")},
        # What nothing starts is a job of its own, with the properties beside it.
        ran("add") + ran("drop") + ["drop/job.properties add/coordinator.xml add/workflow.xml"],
    ),
    "one folder is deployed twice": Layout(
        {
            "conf/live.properties": starts("coord", "${home}", "home=[/live/sales]"),
            "conf/test.properties": starts("coord", "${home}", "home=[/tmp/try/sales]"),
            "sales/coordinator.xml": coordinator("${home}"),
            "sales/workflow.xml": workflow(),
        },
        [
            "conf/live.properties sales/coordinator.xml sales/workflow.xml",
            "conf/test.properties sales/coordinator.xml sales/workflow.xml",
        ],
    ),
    "two copies of a tree keep to themselves": Layout(
        job("old/sales", "[/live/now/sales]", "[/live/now/mail]")
        | job("new/sales", "[/live/now/sales]", "[/live/now/mail]")
        | {"old/mail/workflow.xml": workflow(), "new/mail/workflow.xml": workflow()},
        ran("old/sales", "old/mail/workflow.xml") + ran("new/sales", "new/mail/workflow.xml"),
    ),
    "one copy does not make up for what the other lacks": Layout(
        job("old/sales", "[/live/now/sales]", "[/live/now/mail]")
        | job("new/sales", "[/live/now/sales]", "[/live/now/mail]")
        | {"old/mail/workflow.xml": workflow()},
        findings=["missing-file new/sales/workflow.xml"],
    ),
    "a third job cannot choose between the copies": Layout(
        job("old/sales", "[/live/now/sales]")
        | job("new/sales", "[/live/now/sales]")
        | job("users", ".", "[/live/now/sales]"),
        findings=["ambiguous-path users/workflow.xml"],
    ),
    "two teams deploy into one prefix": Layout(
        job("east/sales", "[/apps/sales]", "[/apps/mail]", "[/apps/compact]")
        | job("west/users", "[/apps/users]")
        | {"west/mail/workflow.xml": workflow()},
        ran("east/sales", "west/mail/workflow.xml") + ran("west/users"),
        ["remote-application east/sales/workflow.xml"],
    ),
    "a sub-workflow goes through a folder that is gone": Layout(
        job("sales", "[/live/now/sales]", "[/live/now/parts/mail]")
        | {"common/mail/workflow.xml": workflow()},
        findings=["missing-file sales/workflow.xml"],
    ),
    "the settings say that it is remote": Layout(
        job("sales", "[/live/now/sales]", "[/live/now/parts/mail]")
        | {
            "common/mail/workflow.xml": workflow(),
            "pwc.toml": '[sources]\n"[/live/now/parts]" = false',
        },
        ran("sales"),
        ["remote-application sales/workflow.xml"],
    ),
    "a sub-workflow is never found by likeness": Layout(
        job("sales", "[/apps/sales]", "[/theirs/util/mail]", "[/theirs/sales]")
        | {"util/mail/workflow.xml": workflow()},
        ran("sales"),
        ["remote-application sales/workflow.xml"] * 2,
    ),
    "a sub-workflow on another cluster is another one": Layout(
        job("sales", "[/apps/sales]", "hdfs://far/[apps/mail]") | {"mail/workflow.xml": workflow()},
        ran("sales"),
        ["remote-application sales/workflow.xml"],
    ),
    "one remote workflow gets one note": Layout(
        job("sales", "[/apps/sales]", "[/theirs/mail]", "[/theirs/mail/workflow.xml]"),
        ran("sales"),
        ["remote-application sales/workflow.xml"],
    ),
    "an include is found by prefix": Layout(
        job("sales", "[/live/now/sales]")
        | {
            "sales/coordinator.xml": coordinator(".", "[/live/now/defs/sets.xml]"),
            "defs/sets.xml": DATASETS,
        },
        ran("sales"),
    ),
    "an include is never found by likeness": Layout(
        job("sales", "[/live/now/sales]")
        | {
            "sales/coordinator.xml": coordinator(".", "[/theirs/now/defs/sets.xml]"),
            "defs/sets.xml": DATASETS,
        },
        findings=["missing-file sales/coordinator.xml"],
    ),
    "a declared prefix leaves nothing to likeness": Layout(
        job("sales", "[/apps/sales]")
        | {"pwc.toml": '[sources]\n"[/apps]" = "[users]"', "users/workflow.xml": workflow()},
        findings=["missing-file sales/job.properties", "missing-file sales/coordinator.xml"],
    ),
    "the user's name is not given": Layout(
        {
            "sales/job.properties": starts(
                "coord", "/user/${user.name}/${release}/[sales]", "release=now"
            ),
            "sales/coordinator.xml": coordinator("."),
            "sales/workflow.xml": workflow("/user/${wf:user()}/${release}/[mail]"),
            "mail/workflow.xml": workflow(),
        },
        ran("sales", "mail/workflow.xml"),
    ),
    "a workflow is missing under a coordinator with a name of its own": Layout(
        {
            "conf/job.properties": starts("coord", "[/apps/turnover/timer.xml]"),
            "sales/timer.xml": coordinator("[/apps/turnover/purge]"),
            "users/purge/workflow.xml": workflow(),
        },
        findings=["missing-file sales/timer.xml"],
    ),
    "gathered files come from folders that no job has": Layout(
        {
            "sales/job.properties": starts("coord", "[/live/etl/timer.xml]"),
            "sales/timer.xml": coordinator("[/live/etl/flow.xml]"),
            "flows/flow.xml": workflow(),
        },
        ["sales/job.properties sales/timer.xml flows/flow.xml"],
    ),
    "a gathered file is misspelt": Layout(
        {
            "sales/job.properties": starts("coord", "[/live/etl/timer.xml]"),
            "sales/timer.xml": coordinator("[/live/etl/flwo.xml]"),
            "sales/flow.xml": workflow(),
        },
        findings=["missing-file sales/timer.xml"],
    ),
    "another team's workflow lies a folder deeper": Layout(
        starts_beside("sales", "[/timers/sales]", "[/apps/sales/purge]")
        | {"flows/users/purge/workflow.xml": workflow()},
        findings=["ambiguous-path sales/coordinator.xml"],
    ),
    "another team's workflow is in a tree of workflows": Layout(
        {
            "timers/sales.xml": coordinator("[/apps/wf/sales/daily]"),
            "flows/users/daily/workflow.xml": workflow(),
        },
        findings=["ambiguous-path timers/sales.xml"],
    ),
    "a job has a folder in each of two trees": Layout(
        starts_beside("timers/sales", ".", "[/live/now/sales]")
        | {"defs/sales/workflow.xml": workflow()},
        ["timers/sales/job.properties timers/sales/coordinator.xml defs/sales/workflow.xml"],
    ),
    "the path names a third team": Layout(
        starts_beside("sales", "[/apps/sales]", "[/apps/finance/purge]")
        | {"users/purge/workflow.xml": workflow()},
        findings=["ambiguous-path sales/coordinator.xml"],
    ),
    "the settings say that the third team's is remote": Layout(
        starts_beside("sales", "[/apps/sales]", "[/apps/finance/purge]")
        | {
            "users/purge/workflow.xml": workflow(),
            "pwc.toml": '[sources]\n"[/apps/finance/purge]" = false',
        },
        findings=["remote-application sales/coordinator.xml"],
    ),
    "shared properties name a third team": Layout(
        job("sales", "[/apps/sales]")
        | {
            "conf/job.properties": starts("coord", "[/apps/finance/purge]"),
            "users/purge/coordinator.xml": coordinator("."),
            "users/purge/workflow.xml": workflow(),
        },
        findings=["ambiguous-path conf/job.properties"],
    ),
    "another team's file has the name": Layout(
        starts_beside("sales", "[/apps/sales]", "[/etl/sales/load.xml]")
        | {"users/flows/load.xml": workflow()},
        findings=["ambiguous-path sales/coordinator.xml"],
    ),
    "the only workflow is another team's": Layout(
        {
            "sales/job.properties": starts("wf", "[/apps/sales/export]"),
            "users/purge/workflow.xml": workflow(),
        },
        findings=["ambiguous-path sales/job.properties"],
    ),
    "the only coordinator is another team's": Layout(
        {
            "sales/job.properties": starts("coord", "[/apps/finance]"),
            "users/coordinator.xml": coordinator("[/apps/users]"),
            "users/workflow.xml": workflow(),
        },
        findings=["ambiguous-path sales/job.properties"],
    ),
    "a job has properties for each of its copies": Layout(
        {
            "sales/conf/dev.properties": starts("coord", "${home}", "home=[/apps/sales-dev]"),
            "sales/conf/live.properties": starts("coord", "${home}", "home=[/apps/sales-live]"),
            "sales/coordinator.xml": coordinator("${home}"),
            "sales/workflow.xml": workflow(),
        },
        [
            "sales/conf/dev.properties sales/coordinator.xml sales/workflow.xml",
            "sales/conf/live.properties sales/coordinator.xml sales/workflow.xml",
        ],
    ),
    "the workflow joins its coordinator when it is deployed": Layout(
        starts_beside("sales", "[/apps/sales]", "[/apps/sales]")
        | {
            "sales/app/workflow.xml": workflow("[/apps/sales/mail]"),
            "sales/mail/workflow.xml": workflow(),
        },
        [
            "sales/job.properties sales/coordinator.xml sales/app/workflow.xml",
            "sales/job.properties sales/coordinator.xml sales/mail/workflow.xml",
        ],
    ),
    "what is copied to the cluster has a folder of its own": Layout(
        starts_beside("sales", "[/apps/sales]", "[/apps/sales]")
        | {"sales/hdfs/workflow.xml": workflow()},
        ["sales/job.properties sales/coordinator.xml sales/hdfs/workflow.xml"],
    ),
    "a part of a job is not taken for its workflow": Layout(
        starts_beside("sales", "[/apps/sales]", "[/apps/sales]")
        | {"sales/mail/workflow.xml": workflow()},
        findings=["remote-application sales/coordinator.xml"],
    ),
    "the job's workflow does not stand in for a part that is missing": Layout(
        starts_beside("sales", "[/apps/sales]", "[/apps/sales/purge]")
        | {"sales/app/workflow.xml": workflow()},
        findings=["missing-file sales/coordinator.xml"],
    ),
    "each job has a folder for each kind": Layout(
        starts_beside("sales/coord", "[/live/timers/sales]", "[/live/flows/sales]")
        | starts_beside("users/coord", "[/live/timers/users]", "[/live/flows/users]")
        | {"sales/wf/workflow.xml": workflow(), "users/wf/workflow.xml": workflow()},
        [
            "sales/coord/job.properties sales/coord/coordinator.xml sales/wf/workflow.xml",
            "users/coord/job.properties users/coord/coordinator.xml users/wf/workflow.xml",
        ],
    ),
    "a project holds only its coordinators": Layout(
        {
            "sales/job.properties": starts("coord", "[/live/now/sales]"),
            "sales/coordinator.xml": coordinator("[/live/now/sales]"),
        },
        findings=["remote-application sales/coordinator.xml"],
    ),
    "a workflow gets a folder of its kind when it is deployed": Layout(
        job("sales", "[/apps/sales]") | {"sales/coordinator.xml": coordinator("[/apps/sales/app]")},
        ran("sales"),
    ),
    "files lose the folders of their kinds when they are deployed": Layout(
        {
            "sales/job.properties": starts("bundle", "[/apps/sales]"),
            "sales/bundle.xml": bundle("[/apps/sales/daily.xml]"),
            "sales/timers/daily.xml": coordinator("[/apps/sales/load.xml]"),
            "sales/flows/load.xml": workflow(),
        },
        ["sales/job.properties sales/timers/daily.xml sales/flows/load.xml"],
    ),
    "a copy of a folder is deployed under the name of the original": Layout(
        job("users", "[/live/now/users]")
        | job("daily_sales_eu", "[/live/now/daily_sales]")
        | job("stock_v1", "[/live/now/stock_v2]"),
        ran("users") + ran("daily_sales_eu") + ran("stock_v1"),
    ),
    "a prefix is fed by a folder of its name and by another": Layout(
        starts_beside("live/sales", "[/shop/live/sales]", "[/shop/live/load]")
        | job("samples/users", "[/shop/live/users]")
        | {"live/load/workflow.xml": workflow()},
        ["live/sales/job.properties live/sales/coordinator.xml live/load/workflow.xml"]
        + ran("samples/users"),
    ),
    "two jobs name a workflow that nothing in the project is like": Layout(
        starts_beside("sales", "[/live/now/sales]", "[/live/now/compact]")
        | starts_beside("sales/more", "[/live/now/sales/more]", "[/live/now/compact]")
        | {"mail/workflow.xml": workflow()},
        findings=["unknown-application sales/coordinator.xml"],
    ),
}

SPELLINGS = {
    "whole": lambda path: f"hdfs://lake:8020{path}",
    "no port": lambda path: f"HDFS://Lake{path}",
    "one slash": lambda path: f"hdfs:{path}",
    "three slashes": lambda path: f"hdfs://{path}/",
    "no scheme": lambda path: path.replace("/", "//")[1:],
    "detour": lambda path: f"hdfs://lake/x/..{path}/.",
}

REVERSED_LETTERS = str.maketrans(string.ascii_lowercase, string.ascii_lowercase[::-1])
OOZIES_WORDS = {
    "job",
    "properties",
    "bundle",
    "coordinator",
    "workflow",
    "xml",
    "xlm",
    "pwc",
    "toml",
}
WORDS_FOR_KINDS = {"app", "apps", "conf", "coord", "etl", "flows", "hdfs", "timers", "wf"}


def reverse_order(path):
    """Renames all that says whose a file is, so that it sorts the other way round."""

    def rename(word):
        is_kept = word[0] in OOZIES_WORDS | WORDS_FOR_KINDS
        return word[0] if is_kept else word[0].translate(REVERSED_LETTERS)

    return re.sub("[a-z]+", rename, path)


def keep(path):
    return path


def lay_out(files, folder, spellings=("whole",), rename=keep):
    count = 0

    def respell(match):
        nonlocal count
        count += 1
        path = rename(match[1])
        return SPELLINGS[spellings[count % len(spellings)]](path) if path[0] == "/" else path

    for name, text in files.items():
        text = re.sub(r"\[(?!sources)([^]]+)\]", respell, text.replace("[HERE]", f"[{name}]"))
        if name.endswith(".properties"):
            text += "\nnameNode=hdfs://lake:8020"

        file = folder / rename(name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text + "\n")


def pwc(folder, *arguments):
    return subprocess.run(
        [PWC, *arguments], cwd=folder, capture_output=True, text=True, check=False
    )


def runs_of(folder, *paths):
    printed = pwc(folder, "expand", "2025-01-06", *paths).stdout
    return sorted(" ".join(run) for run in re.findall("ran:(.*?):(.*?):(.*?):", printed))


def findings_of(folder):
    found = json.loads(pwc(folder, "check", ".", "--format", "json").stdout)
    return sorted(
        f"{finding['rule']} {finding['file']}"
        for finding in found
        if finding["rule"] in ABOUT_PATHS or finding["severity"] != "note"
    )


class Layouts(unittest.TestCase):
    def check_all(self, checkout="checkout", rename=keep, spellings=("whole",)):
        for name, layout in LAYOUTS.items():
            with self.subTest(name), tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch, checkout)
                lay_out(layout.files, folder, spellings, rename)

                findings = [finding.split() for finding in layout.findings]
                expected = sorted(f"{rule} {rename(file)}" for rule, file in findings)
                self.assertEqual(findings_of(folder), expected)
                self.assertEqual(runs_of(folder, "."), sorted(map(rename, layout.runs)))

    def test_as_written(self):
        self.check_all()

    def test_in_other_spellings(self):
        self.check_all(spellings=list(SPELLINGS))

    def test_in_the_reverse_order(self):
        self.check_all(rename=reverse_order)

    def test_in_a_checkout_that_is_named_like_the_deployed_folders(self):
        self.check_all(checkout="live/now/apps/turnover")

    def test_a_job_alone_has_the_files_that_it_has_with_the_others(self):
        for name, layout in LAYOUTS.items():
            firsts = {run.replace("- ", "").split()[0] for run in layout.runs}
            with self.subTest(name), tempfile.TemporaryDirectory() as scratch:
                lay_out({"pwc.toml": ""} | layout.files, Path(scratch))

                for first in sorted(firsts):
                    own = {run for run in layout.runs if run.replace("- ", "").startswith(first)}
                    alone = set(runs_of(scratch, first))
                    self.assertTrue(alone and alone <= own, f"{first} runs {alone}")

    def test_a_script_is_taken_by_prefix_and_never_by_likeness(self):
        for path, is_taken in [("/live/now/bin/run.sh", True), ("/theirs/now/bin/run.sh", False)]:
            with self.subTest(path), tempfile.TemporaryDirectory() as scratch:
                files = job("sales", "[/live/now/sales]") | {
                    "sales/workflow.xml": workflow(script=f"[{path}]"),
                    "bin/run.sh": "echo ours",
                }
                lay_out(files, Path(scratch, "jobs"))

                self.assertEqual(pwc(scratch, "build", "jobs", "-o", "a.plan").returncode, 0)
                Path(scratch, "jobs/bin/run.sh").write_text("echo changed\n")
                changes = pwc(scratch, "diff", "a.plan", "jobs").stdout
                self.assertEqual("run.sh" in changes, is_taken, changes)


if __name__ == "__main__":
    unittest.main()
