"""Looks for data: on this host, or elsewhere through each scheme's client."""

import os
import re
import subprocess

from airflow.exceptions import AirflowFailException

from pwc_airflow.processes import ask
from pwc_airflow.project import Project, start_folder


class Unanswered(Exception):
    """A client could not say whether a path is there. It may next time."""


def scheme_of(uri: str) -> str:
    found = re.match(r"([A-Za-z][A-Za-z0-9+.-]*):/", uri)
    return found[1].lower() if found else ""


def flag_path(uri: str, done_flag: str) -> str:
    """The path whose presence says that an instance is complete."""
    scheme, mark, rest = (f"{uri}/{done_flag}" if done_flag else uri).partition("://")
    return scheme + mark + re.sub("/+", "/", rest) if mark else re.sub("/+", "/", scheme)


def local_path(project: Project, uri: str) -> str | None:
    """Where the data is on this host, if it is here."""
    prefixes = [
        prefix
        for prefix in project.mounts
        if uri == prefix or uri.startswith(prefix.removesuffix("/") + "/")
    ]
    if prefixes:
        prefix = max(prefixes, key=len)
        rest = os.path.normpath(uri[len(prefix) :].lstrip("/"))
        if rest.split("/")[0] == "..":
            raise AirflowFailException(f"{uri} leads out of the mount {prefix}")
        return os.path.normpath(os.path.join(start_folder(), project.mounts[prefix], rest))

    if scheme_of(uri) not in ("", "file"):
        return None
    return os.path.join(start_folder(), re.sub(r"(?i)^file:(//(localhost(?=/))?)?", "", uri))


def hadoop_literal(path: str) -> str:
    """Hadoop's shell takes every path for a pattern."""
    return re.sub(r"([\\*?\[\]{}])", r"\\\1", path)


def exists(project: Project, uri: str) -> bool:
    try:
        here = local_path(project, uri)
        return exists_here(here) if here is not None else exists_elsewhere(project, uri)
    except FileNotFoundError as error:
        raise AirflowFailException(
            f"cannot look for {uri}: {error}; install it, or give the data a mount"
        ) from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unanswered(f"cannot look for {uri}: {error}") from None


def exists_here(path: str) -> bool:
    try:
        os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def exists_elsewhere(project: Project, uri: str) -> bool:
    scheme = scheme_of(uri)

    if scheme in project.probes:
        done = ask([*project.probes[scheme], uri])
        is_missing = done.returncode == 1
    elif scheme.endswith("hdfs") or scheme in ("hftp", "viewfs"):
        done = ask([*project.program("hdfs"), "dfs", "-ls", "-d", hadoop_literal(uri)])
        is_missing = "': No such file or directory" in done.stderr
    elif scheme in ("s3", "s3a", "s3n"):
        key = "s3" + uri[len(scheme) :].rstrip("/")
        done = ask([*project.program("aws"), "s3", "ls", key])
        if done.returncode == 0:
            return is_listed(key, done.stdout)
        is_missing = done.returncode == 1 and not done.stderr.strip()
    elif scheme == "gs" and not re.search(r"[*?\[\]]", uri):
        done = ask([*project.program("gcloud"), "storage", "ls", uri])
        is_missing = "matched no objects" in done.stderr
    else:
        raise AirflowFailException(
            f"nothing looks for {uri}; give it a mount, or a command under [probes] in pwc.toml"
        )

    if done.returncode != 0 and not is_missing:
        raise Unanswered(f"cannot look for {uri}: {done.stderr.strip()}")
    return done.returncode == 0


def is_listed(key: str, listing: str) -> bool:
    """`aws s3 ls` lists whatever starts with the key, as `DATE TIME SIZE NAME` or `PRE NAME/`."""
    name = re.escape(key.rpartition("/")[2])
    line = rf"^(\S+ \S+ +\d+ {name}| *PRE {name}/)$"
    return key.count("/") == 2 or re.search(line, listing, re.MULTILINE) is not None
