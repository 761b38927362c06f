"""The work of actions on files: here for local and mounted paths, and otherwise by `hdfs dfs`."""

import glob
import logging
import os
import re
import shutil
import stat
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from pwc_airflow.data import exists, hadoop_literal, local_path, scheme_of
from pwc_airflow.hooks import Text
from pwc_airflow.processes import Failed, Runner, printable, tell, to_bytes
from pwc_airflow.project import Project, start_folder
from pwc_airflow.schedules import Run

log = logging.getLogger("airflow.task.pwc")


class Entry(NamedTuple):
    is_folder: bool
    size: int
    block_size: int


def dfs(project: Project, *words: str) -> str:
    return tell([*project.program("hdfs"), "dfs", *words], seconds=None)


def choices_of(pattern: str) -> list[str]:
    """In Hadoop's globs, `{a,b}` is a choice."""
    choice = re.search(r"\{([^{}]*)\}", pattern)
    if choice is None:
        return [pattern]

    head, tail = pattern[: choice.start()], pattern[choice.end() :]
    return [each for arm in choice[1].split(",") for each in choices_of(head + arm + tail)]


def matches_here(project: Project, pattern: str) -> list[str]:
    """As in Hadoop, `*` takes hidden files too."""
    if (choices := choices_of(pattern)) != [pattern]:
        return sorted({path for choice in choices for path in matches_here(project, choice)})

    # The folder of a mount is no pattern.
    wildcard = re.search(r"/[^/]*[*?\[].*", pattern, re.DOTALL)
    if wildcard is None:
        path = local_path(project, pattern)
        return [path] if path is not None and os.path.lexists(path) else []

    folder = local_path(project, pattern[: wildcard.start() + 1])
    if folder is None:
        raise Failed(f"`{pattern}` has a wildcard in the name of its mount")

    below = re.sub(r"\*+", "*", wildcard[0].strip("/").replace("[^", "[!"))
    return sorted(map(str, Path(folder).glob(below)))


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
    is_glob = glob.has_magic(pattern) or "{" in pattern
    return bool(describe(project, pattern)) if is_glob else exists(project, pattern)


def fetch(project: Project, uri: str, target: Path) -> Path:
    here = local_path(project, uri)
    if here is None:
        dfs(project, "-get", hadoop_literal(uri), str(target))
    elif os.path.isdir(here):
        shutil.copytree(here, target)
    else:
        shutil.copy(here, target)
    return target


def split_uri(uri: str) -> tuple[str, str]:
    """The scheme with the server, and the path."""
    origin = re.match(r"[^/]*:(//[^/]*)?", uri) if scheme_of(uri) else None
    return (origin[0], uri[origin.end() :]) if origin else ("", uri)


def check_target(project: Project, pattern: str) -> None:
    """A variable that came out empty must not make an action work on everything."""

    def normal(uri: str) -> tuple[str, str]:
        origin, path = split_uri(uri)
        return origin, os.path.normpath("/" + path.lstrip("/"))

    for uri in choices_of(pattern):
        origin, path = normal(uri)
        if not path.strip("/*?") or not split_uri(uri)[1].startswith("/"):
            raise Failed(f"refuses to work on `{uri}`, which is no absolute path below a root")

        for server, root in map(normal, project.mounts):
            if server == origin and Path(root).is_relative_to(path):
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

    def perform(self, run: Run, runner: Runner) -> None:
        path, argument = self.path(run).strip(), self.argument(run).strip()
        log.info("%s", printable(f"{self.kind} {path} {argument}"))

        if self.kind in ("delete", "move"):
            check_target(run.project, path)
        if self.kind == "move" and argument.startswith("/"):
            argument = split_uri(path)[0] + argument
        if self.kind == "chmod":
            argument = octal_mode(argument)

        here = local_path(run.project, path)
        if here is None:
            self._elsewhere(run.project, path, argument)
        elif self.kind == "mkdir":
            os.makedirs(here, exist_ok=True)
        elif self.kind == "touchz":
            if os.path.isdir(here) or (os.path.exists(here) and os.path.getsize(here) > 0):
                raise Failed(f"{path} is there, and is no empty file")
            os.makedirs(os.path.dirname(here), exist_ok=True)
            Path(here).touch()
        else:
            self._on_matches(run.project, path, argument)

    def _on_matches(self, project: Project, pattern: str, argument: str) -> None:
        paths = matches_here(project, pattern)
        if not paths and self.kind != "delete":
            raise Failed(f"{pattern} does not exist")

        for path in map(Path, paths):
            if self.kind == "delete" and path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            elif self.kind == "delete":
                path.unlink()
            elif self.kind == "move":
                move_here(project, path, argument)
            elif self.kind != "setrep":
                self._change(path, argument)

    def _change(self, path: Path, argument: str) -> None:
        inside = {"itself": (), "children": path.glob("*"), "tree": path.rglob("*")}[self.reach]
        for each in [*(child for child in inside if not child.is_symlink()), path]:
            if self.kind == "chmod":
                each.chmod(int(argument, 8))
            else:
                tell(["chgrp", "--", argument, str(each)])

    def _elsewhere(self, project: Project, path: str, argument: str) -> None:
        if self.kind == "delete":
            dfs(project, "-rm", "-r", "-f", *(["-skipTrash"] if self.skips_trash else []), path)
        elif self.kind == "mkdir":
            dfs(project, "-mkdir", "-p", hadoop_literal(path))
        elif self.kind == "touchz":
            dfs(project, "-mkdir", "-p", hadoop_literal(path.rstrip("/").rpartition("/")[0] + "/"))
            dfs(project, "-touchz", hadoop_literal(path))
        elif self.kind == "move":
            dfs(project, "-mv", path, hadoop_literal(argument))
        else:
            paths = [path]
            if self.reach == "children" and describe(project, path, children=True):
                paths.insert(0, path.rstrip("/") + "/*")
            options = ["-R"] if self.reach == "tree" else []
            dfs(project, f"-{self.kind}", *options, "--", argument, *paths)


def octal_mode(mode: str) -> str:
    if re.fullmatch("[0-7]{3,4}", mode):
        return mode
    if not re.fullmatch("[-d]([-r][-w][-x]){3}", mode):
        raise Failed(f"`{mode}` is neither like 755 nor like -rwxr-xr-x")
    return format(int("".join("0" if mark == "-" else "1" for mark in mode[1:]), 2), "03o")


def move_here(project: Project, path: Path, target_uri: str) -> None:
    here = local_path(project, target_uri)
    if here is None:
        raise Failed(f"cannot move {path} to {target_uri}, which is on another file system")

    target = Path(here, path.name) if os.path.isdir(here) else Path(here)
    if os.path.lexists(target) or not target.parent.is_dir():
        raise Failed(f"cannot move {path} to {target}, which exists or has no parent")
    shutil.move(path, target)


@dataclass
class WorkFile:
    """A file or folder in a program's working folder."""

    kind: Literal["content", "copy", "archive", "library", "result"]
    name: Text

    # The bytes for `content`, and otherwise a URI.
    source: Text

    def lay(self, run: Run, folder: Path) -> None:
        name, source = self.name(run), self.source(run)
        if self.kind == "library":
            lay_library(run.project, source, folder)
            return
        if "/" in name or name in ("", ".", ".."):
            raise Failed(f"its file `{name}` would lie outside its folder")

        target = folder / name
        if self.kind == "content":
            target.write_bytes(to_bytes(source))
            target.chmod(0o700)
        elif self.kind == "copy":
            fetch(run.project, source, target).chmod(0o700)
        elif self.kind == "archive":
            unpack(fetch(run.project, source, folder / f".{name}.packed"), target)

    def collect(self, run: Run, folder: Path) -> None:
        """Once the program has succeeded."""
        if self.kind != "result":
            return

        result, uri = folder / self.name(run), self.source(run)
        here = local_path(run.project, uri)
        if here is None:
            if exists(run.project, uri):
                dfs(run.project, "-rmdir", hadoop_literal(uri))
            dfs(run.project, "-put", str(result), hadoop_literal(uri))
            return

        if os.path.lexists(here):
            os.rmdir(here)
        os.makedirs(os.path.dirname(here), exist_ok=True)
        shutil.move(result, here)


def lay_library(project: Project, uri: str, folder: Path) -> None:
    """Most actions name a library folder, and few have one."""
    if local_path(project, uri) is None and not shutil.which(project.program("hdfs")[0]):
        log.info("Goes without %s, since there is no `hdfs` to fetch it", printable(uri))
    elif exists(project, uri):
        fetched = fetch(project, uri, folder / ".library")
        for file in fetched.iterdir():
            if not (folder / file.name).exists():
                file.rename(folder / file.name)
        shutil.rmtree(fetched)


def unpack(archive: Path, folder: Path) -> None:
    try:
        if zipfile.is_zipfile(archive):
            shutil.unpack_archive(archive, folder, "zip")
        else:
            folder.mkdir()
            tell(["tar", "-xf", str(archive), "-C", str(folder)], seconds=None)
    except zipfile.BadZipFile as error:
        raise Failed(f"cannot unpack {folder.name}: {error}") from None
    archive.unlink()
