"""The work of actions on files: here for local and mounted paths, and otherwise by `hdfs dfs`."""

import logging
import os
import posixpath
import re
import shutil
import stat
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote

from pwc_airflow.clients import parse_table_uri, partition_clause
from pwc_airflow.data import exists, hadoop_literal, local_path, mount_over, scheme_of
from pwc_airflow.error_codes import StepError
from pwc_airflow.hooks import Text
from pwc_airflow.processes import Failed, Runner, printable, tell, to_bytes
from pwc_airflow.project import Project, start_folder
from pwc_airflow.schedules import Run
from pwc_airflow.secret_values import redact
from pwc_airflow.uris import normal_uri, on_name_node, server_of, split_uri

log = logging.getLogger("airflow.task.pwc")


# Where Oozie has no code, it gives the name of the exception's class.
FAILURE_CODES = {"delete": "FS005", "mkdir": "FS004", "move": "FS008", "touchz": "Exception"}


class Entry(NamedTuple):
    is_folder: bool
    size: int
    block_size: int


@dataclass
class ConfiguredProject(Project):
    """The project as one action sees it, with the options that it gives Hadoop's shell."""

    options: Sequence[str] = ()


def dfs(project: Project, *words: str) -> str:
    options = project.options if isinstance(project, ConfiguredProject) else ()

    # In a locale that is not UTF-8, Java reads each byte beyond ASCII as `?`, which is a wildcard.
    client = ["env", "LC_ALL=C.UTF-8", *project.program("hdfs")]
    return tell([*client, "dfs", *options, *words], seconds=None)


def local_uri(path: Path) -> str:
    """Hadoop's shell reads a local path as a URI."""
    return quote(to_bytes(str(path)))


def choices_of(pattern: str) -> list[str]:
    """In Hadoop's globs, `{a,b}` is a choice, and a backslash makes the next character plain."""
    marks = first_brace_group(pattern)
    if not marks:
        return [pattern]

    head, tail = pattern[: marks[0]], pattern[marks[-1] + 1 :]
    arms = [pattern[start + 1 : end] for start, end in pairwise(marks)]
    return [each for arm in arms for each in choices_of(head + arm + tail)]


def first_brace_group(pattern: str) -> list[int]:
    """The result holds the positions of the first `{`, of its commas and of its `}`."""
    marks, depth = [], 0
    for token in re.finditer(r"\\.|[{,}]", pattern, re.DOTALL):
        depth += token[0] == "{"
        if depth == 1 and token[0] in ("{", ",", "}"):
            marks.append(token.start())

        if token[0] == "}" and depth == 1:
            return marks
        if token[0] == "}" and depth > 1:
            depth -= 1
    return []


def matches_here(project: Project, pattern: str) -> list[str]:
    """As in Hadoop, `*` takes hidden files too."""
    if (choices := choices_of(pattern)) != [pattern]:
        return sorted({path for choice in choices for path in matches_here(project, choice)})

    # The folder of a mount is no pattern.
    wildcard = re.search(r"/[^/]*[*?\[\\].*", pattern, re.DOTALL)
    if wildcard is None:
        path = local_path(project, pattern)
        return [path] if path is not None and os.path.lexists(path) else []

    folder = local_path(project, pattern[: wildcard.start() + 1])
    if folder is None:
        raise Failed(f"`{pattern}` has a wildcard in the name of its mount")

    paths = [folder]
    for part in Path(wildcard[0].lstrip("/")).parts:
        paths = [path for parent in paths for path in matches_in(parent, part)]
    return sorted(paths)


def matches_in(folder: str, part: str) -> list[str]:
    if not re.search(r"[*?\[\\]", part):
        path = os.path.join(folder, part)
        return [path] if os.path.lexists(path) else []

    regex = re.sub(r"(?s)\[([!^]?)((?:\\.|.)(?:\\.|[^\]])*)\]|\*+|\\?.", glob_token_regex, part)
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if re.fullmatch(regex, name, re.DOTALL)]


def glob_token_regex(token: re.Match[str]) -> str:
    if token[2] is None:
        return {"*": ".*", "?": "."}.get(token[0][0], re.escape(token[0][-1]))

    # A range that ends before it starts holds nothing.
    ranges = re.findall(r"\\?(.)(?:-\\?(.))?", token[2], re.DOTALL)
    members = [
        f"[{re.escape(first)}-{re.escape(last or first)}]"
        for first, last in ranges
        if first <= (last or first)
    ]
    return f"(?{'!' if token[1] else '='}{'|'.join(members) or '(?!)'})."


def describe(project: Project, pattern: str, children: bool = False) -> list[Entry]:
    pattern = pattern.rstrip("/") + "/*" if children else pattern
    if local_path(project, pattern) is not None:
        found = [os.stat(path) for path in matches_here(project, pattern)]
        return [Entry(stat.S_ISDIR(it.st_mode), it.st_size, it.st_blksize) for it in found]

    try:
        rows = [line.split(":") for line in dfs(project, "-stat", "%F:%b:%o", pattern).splitlines()]
    except Failed as error:
        if "': No such file or directory" in str(error):
            return []
        raise
    return [Entry(kind == "directory", int(size), int(block)) for kind, size, block in rows]


def matches_any(project: Project, pattern: str) -> bool:
    is_glob = hadoop_literal(pattern) != pattern
    return bool(describe(project, pattern)) if is_glob else exists(project, pattern)


def fetch(project: Project, uri: str, target: Path) -> Path:
    here = local_path(project, uri)
    if here is None:
        dfs(project, "-get", hadoop_literal(uri), local_uri(target))
    elif os.path.isdir(here):
        shutil.copytree(here, target)
    else:
        shutil.copy(here, target)
    return target


def mount_of(project: Project, uri: str) -> Path | None:
    """The folder of the innermost mount that the URI is under."""
    mount = mount_over(project, uri)
    return Path(mount.folder) if mount else None


def may_be_changed(project: Project, uri: str) -> bool:
    """Whether it says where it is. Any other path was meant for a name node, not for this host."""
    if not split_uri(uri)[1].startswith("/"):
        return False
    if local_path(project, uri) is None or mount_of(project, uri) is not None:
        return True
    return scheme_of(uri) == "file" and server_of(uri) in ("", "localhost")


def require_changeable(project: Project, uri: str) -> None:
    if not uri:
        raise StepError("IllegalArgumentException", "refuses to work on an empty path")
    if not split_uri(uri)[1].startswith("/"):
        raise StepError("FS011", f"refuses to work on `{uri}`, which is no absolute path")
    if not may_be_changed(project, uri):
        raise StepError(
            "FS001",
            f"refuses to work on `{uri}`, which is on no name node; set `nameNode` and build "
            "again, or for a path on this host put `file://` before it or give it a mount",
        )


def require_safe(project: Project, kind: str, pattern: str) -> None:
    for choice in [pattern, *choices_of(pattern)]:
        require_changeable(project, choice)

    if kind in ("delete", "move"):
        check_target(project, pattern)


def check_target(project: Project, pattern: str) -> None:
    """A variable that came out empty must not make an action work on everything."""
    for uri in choices_of(pattern):
        # To a file system, the parent of its root is the root.
        origin, path = split_uri(uri)
        place = normal_uri(origin + posixpath.normpath("/" + path.lstrip("/")))
        if not split_uri(place)[1].strip("/*?"):
            raise Failed(f"refuses to work on `{uri}`, which is no absolute path below a root")
        if any((normal_uri(prefix) + "/").startswith(place + "/") for prefix in project.mounts):
            raise Failed(f"refuses to work on `{uri}`, which is a mount or holds one")

    kept = [Path(start_folder(), folder).resolve() for folder in (".", *project.mounts.values())]
    for match in matches_here(project, pattern) if local_path(project, pattern) else ():
        if not os.path.islink(match) and any(
            it.is_relative_to(Path(match).resolve()) for it in kept
        ):
            raise Failed(f"refuses to work on {match}, which holds a mount or the start folder")


@dataclass
class FileOperation:
    """A command of an `fs` action or of a `<prepare>`."""

    kind: Literal["delete", "mkdir", "move", "chmod", "chgrp", "touchz", "setrep"]
    path: Text

    # The target, mode, group or factor.
    argument: Text = lambda _: ""

    # What a change of mode or group applies to, if the path is a folder.
    reach: Literal["itself", "children", "tree"] = "itself"

    skips_trash: bool = True

    # Hadoop's properties, for a path that is not on this host.
    settings: Callable[[Run], Mapping[str, str]] = lambda _: {}

    def perform(self, run: Run, runner: Runner) -> None:
        run = replace(run, reveals_secrets=True)
        path, argument = self.path(run).strip(), self.argument(run).strip()
        log.info("%s", printable(redact(f"{self.kind} {path} {argument}")))

        try:
            self._perform(with_settings(run, self.settings), path, argument)
        except StepError:
            raise
        except (Failed, OSError) as error:
            is_denied = isinstance(error, PermissionError) or "Permission denied" in str(error)
            code = "FS014" if is_denied else FAILURE_CODES.get(self.kind, "IOException")
            raise StepError(code, redact(str(error))) from None

    def _perform(self, project: Project, path: str, argument: str) -> None:
        require_safe(project, self.kind, path)

        if self.kind == "move":
            argument = move_target(project, path, argument)
        if self.kind == "chmod":
            argument = octal_mode(argument)

        here = local_path(project, path)
        if here is None:
            self._elsewhere(project, path, argument)
        elif self.kind == "mkdir" and not os.path.exists(here):
            os.makedirs(here, exist_ok=True)
        elif self.kind == "touchz":
            if os.path.isdir(here) or (os.path.exists(here) and os.path.getsize(here) > 0):
                raise Failed(f"{path} is there, and is no empty file")
            os.makedirs(os.path.dirname(here), exist_ok=True)
            Path(here).touch()
        elif self.kind not in ("mkdir", "setrep"):
            self._on_matches(project, path, argument)

    def _on_matches(self, project: Project, pattern: str, argument: str) -> None:
        paths = matches_here(project, pattern)
        self._check_matches(project, pattern, argument, len(paths))

        for path in map(Path, paths):
            if self.kind == "delete" and self.skips_trash:
                delete_here(path)
            elif self.kind == "delete":
                move_to_trash(path, mount_of(project, pattern))
            elif self.kind == "move":
                move_here(project, path, argument)
            else:
                self._change(path, argument)

    def _check_matches(self, project: Project, pattern: str, argument: str, count: int) -> None:
        if count == 0 and self.kind != "delete":
            code = "FS006" if self.kind == "move" else "FS009"
            raise StepError(code, f"{pattern} does not exist")

        if count > 1 and self.kind == "move" and not is_folder(project, argument):
            raise StepError("FS012", f"cannot move several files to {argument}: it is no folder")

    def _change(self, path: Path, argument: str) -> None:
        inside = {"itself": (), "children": path.glob("*"), "tree": path.rglob("*")}[self.reach]
        for each in [*(child for child in inside if not child.is_symlink()), path]:
            if self.kind == "chmod":
                each.chmod(int(argument, 8))
            else:
                tell(["chgrp", "--", argument, str(each)])

    def _elsewhere(self, project: Project, path: str, argument: str) -> None:
        literal = hadoop_literal(path)

        if self.kind == "delete" and scheme_of(path) == "hcat":
            drop_table(project, path)
        elif self.kind == "delete" and self.skips_trash:
            dfs(project, "-rm", "-r", "-f", "-skipTrash", path)
        elif self.kind == "delete":
            # Where the trash is switched off, `-rm` would delete for good.
            dfs(project, "-Dfs.trash.interval=1440", "-rm", "-r", "-f", path)
        elif self.kind == "mkdir":
            make_folder_elsewhere(project, literal)
        elif self.kind == "touchz":
            dfs(project, "-mkdir", "-p", literal.rstrip("/").rpartition("/")[0] + "/")
            dfs(project, "-touchz", literal)
        elif self.kind == "setrep":
            # Oozie passes over all but a file, and the shell would go through a whole folder.
            if any(not entry.is_folder for entry in describe(project, literal)):
                dfs(project, "-setrep", "--", argument, literal)
        else:
            try:
                self._on_pattern_elsewhere(project, path, argument)
            except Failed:
                self._check_matches(project, path, argument, len(describe(project, path)))
                raise

    def _on_pattern_elsewhere(self, project: Project, path: str, argument: str) -> None:
        if self.kind == "move":
            dfs(project, "-mv", path, hadoop_literal(argument))
            return

        paths = [path]
        if self.reach == "children" and describe(project, path, children=True):
            paths.insert(0, path.rstrip("/") + "/*")
        options = ["-R"] if self.reach == "tree" else []
        dfs(project, f"-{self.kind}", *options, "--", argument, *paths)


def with_settings(run: Run, settings: Callable[[Run], Mapping[str, str]]) -> Project:
    """Hadoop reads a secret from the task's own environment."""
    options = []
    real = settings(replace(run, reveals_secrets=True))

    for number, (name, shown) in enumerate(settings(run).items(), 1):
        if real[name] == shown:
            options.append(f"-D{name}={shown}")
        else:
            os.environ[f"PWC_SETTING_{number}"] = real[name]
            options.append(f"-D{name}=${{env.PWC_SETTING_{number}}}")

    return ConfiguredProject(**vars(run.project), options=options)


def is_folder(project: Project, uri: str) -> bool:
    here = local_path(project, uri)
    if here is not None:
        return os.path.isdir(here)
    return any(entry.is_folder for entry in describe(project, hadoop_literal(uri)))


def make_folder_elsewhere(project: Project, literal: str) -> None:
    """Oozie's `mkdir` is content with anything that is there, even a file."""
    try:
        dfs(project, "-mkdir", "-p", literal)
    except Failed as error:
        if "': Is not a directory" not in str(error) or not describe(project, literal):
            raise


def drop_table(project: Project, uri: str) -> None:
    """`hcat://server/database/table/key=value;key=value`, or without the keys the table."""
    table = parse_table_uri(uri)

    # `TABLE/${partition}` with an empty variable must not drop the table.
    if table is None or not (
        table.partition or uri.lower().endswith(f"{table.database}/{table.table}")
    ):
        raise Failed(f"`{uri}` does not plainly name a table or a partition")

    statement = f"DROP TABLE IF EXISTS `{table.table}`"
    if table.partition:
        statement = f"ALTER TABLE `{table.table}` DROP IF EXISTS {partition_clause(table)}"

    words = [f"-Dhive.metastore.uris={table.metastores}", "-e"]
    tell([*project.program("hcat"), *words, f"USE `{table.database}`; {statement}"], seconds=None)


def delete_here(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()


def move_to_trash(path: Path, mount: Path | None) -> None:
    """As in Hadoop, the path is kept below `.Trash/Current`, and what is there already goes."""
    trash = (mount or Path.home()) / ".Trash"

    # A pattern for all that is in a mount was not written with the trash in mind.
    if path == trash:
        return
    if path.is_relative_to(trash):
        delete_here(path)
        return

    target = first_choice = trash / "Current" / path.relative_to(mount or "/")
    number = 1
    while os.path.lexists(target):
        number += 1
        target = Path(f"{first_choice}.{number}")

    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, target)


def move_target(project: Project, source: str, written: str) -> str:
    """One with no server is on the source's."""
    origin = split_uri(source)[0] + "/"
    target = re.sub(r"(?<=[^/:])/+$", "", on_name_node(written, origin))
    require_changeable(project, target)

    if normal_uri(split_uri(target)[0] + "/") != normal_uri(origin):
        raise StepError("FS007", f"cannot move {source} to {target}, on another file system")
    return target


def octal_mode(mode: str) -> str:
    if re.fullmatch("[0-7]{3}", mode):
        return mode
    if not re.fullmatch(".[-rwxtT]{9}", mode):
        raise StepError("FS010", f"`{mode}` is neither like 755 nor like -rwxr-xr-x")

    bits = [mode[-1] in "tT", *(mark not in "-T" for mark in mode[1:])]
    return format(int("".join(str(int(bit)) for bit in bits), 2), "03o")


def move_here(project: Project, path: Path, target_uri: str) -> None:
    here = local_path(project, target_uri)
    if here is None:
        raise Failed(f"cannot move {path} to {target_uri}, which is on another file system")

    target = Path(here, path.name) if os.path.isdir(here) else Path(here)
    if os.path.lexists(target) or not target.parent.is_dir():
        raise Failed(f"cannot move {path} to {target}, which exists or has no parent")
    shutil.move(path, target)
