"""The done-flags that a cleared run takes away, so that no consumer starts on the old data."""

import logging
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pwc_airflow.clients import CLIENTS
from pwc_airflow.data import exists, flag_path, hadoop_literal, local_path, scheme_of
from pwc_airflow.files import dfs, may_be_changed
from pwc_airflow.inputs import Input
from pwc_airflow.processes import Failed, printable, tell
from pwc_airflow.project import Project
from pwc_airflow.schedules import Run
from pwc_airflow.uris import normal_uri, on_name_node

log = logging.getLogger("airflow.task.pwc")


@dataclass
class Output:
    """A `<data-out>` that has a done-flag."""

    uris: Callable[[Run], Sequence[str]]
    done_flag: str


def remove_old_flags(
    run: Run, outputs: Sequence[Output], inputs: Sequence[Input], name_node: str
) -> None:
    project = run.project

    def names_of(flag: str) -> set[str]:
        here = local_path(project, flag)
        return {normal_uri(flag), normal_uri(flag if here is None else os.path.realpath(here))}

    read = {
        name
        for each in inputs
        for uri in [*each.uris(run), *run.facts.get("found_uris", {}).get(each.name, [])]
        for name in names_of(flag_path(on_name_node(uri, name_node), each.done_flag))
    }

    for output in outputs:
        for uri in output.uris(run):
            flag = flag_path(on_name_node(uri, name_node), output.done_flag)

            # A partition is its own flag, and so is data.
            if scheme_of(flag) == "hcat" or not may_be_changed(project, flag):
                log.info("Keeps %s, which is data or on no known file system", printable(flag))
            elif local_path(project, flag) is None and scheme_of(flag) not in CLIENTS:
                log.info("Keeps %s, since no client removes data there", printable(flag))
            elif names_of(flag) & read:
                log.info("Keeps %s, which the action also reads", printable(flag))
            else:
                log.info("Removes %s, which is from before the run was cleared", printable(flag))
                remove_flag(project, flag)


def remove_flag(project: Project, uri: str) -> None:
    """A flag that is a folder holds data, and stays."""
    if (here := local_path(project, uri)) is not None:
        if os.path.islink(here) or os.path.isfile(here):
            os.unlink(here)
        return

    has_probe = scheme_of(uri) in project.probes
    if has_probe and not exists(project, uri):
        return

    # An object store is reached by the client that looks for its data.
    key = normal_uri(uri)
    try:
        if key.startswith("s3:") and not has_probe:
            tell([*project.program("aws"), "s3", "rm", key])
        elif key.startswith("gs:") and not has_probe and not re.search(r"[*?\[\]]", key):
            tell([*project.program("gcloud"), "storage", "rm", key])
        else:
            dfs(project, "-rm", "-f", "-skipTrash", hadoop_literal(uri))
    except Failed as error:
        if "': Is a directory" not in str(error) and "matched no objects" not in str(error):
            raise
