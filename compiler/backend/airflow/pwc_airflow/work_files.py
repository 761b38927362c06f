"""The files that a program finds in its working folder, and those that it leaves there."""

import logging
import os
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pwc_airflow.data import exists, hadoop_literal, local_path
from pwc_airflow.files import dfs, fetch, local_uri, require_changeable
from pwc_airflow.hooks import Text
from pwc_airflow.processes import Failed, printable, tell, to_bytes
from pwc_airflow.project import Project
from pwc_airflow.schedules import Run

log = logging.getLogger("airflow.task.pwc")


@dataclass
class WorkFile:
    """A file or folder in a program's working folder."""

    kind: Literal["content", "copy", "archive", "library", "result", "input"]
    name: Text

    # The bytes for `content` and `input`, and otherwise a URI.
    source: Text

    def lay(self, run: Run, folder: Path) -> None:
        name, source = self.name(run), self.source(run)
        if self.kind == "library":
            lay_library(run.project, source, folder)
            return
        if "/" in name or name in ("", ".", ".."):
            raise Failed(f"its file `{name}` would lie outside its folder")

        target = folder / name
        if self.kind in ("content", "input"):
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
        require_changeable(run.project, uri)

        if (here := local_path(run.project, uri)) is not None:
            os.makedirs(here, exist_ok=True)
            copy_over(result, Path(here))
        else:
            # Given the folder itself, `-put` would place it within a target that exists.
            entries = map(local_uri, sorted(result.iterdir()))
            dfs(run.project, "-mkdir", "-p", hadoop_literal(uri))
            dfs(run.project, "-put", "-f", *entries, hadoop_literal(uri))


def copy_over(source: Path, target: Path) -> None:
    """A link in the target is replaced, and never written through."""
    for entry in source.iterdir():
        place = target / entry.name
        if place.is_symlink() or place.is_file():
            place.unlink()

        if entry.is_dir() and not entry.is_symlink():
            place.mkdir(exist_ok=True)
            copy_over(entry, place)
        elif place.exists():
            raise Failed(f"cannot put a file in the place of the folder {place}")
        else:
            shutil.copy(entry, place, follow_symlinks=False)


def lay_library(project: Project, uri: str, folder: Path) -> None:
    """Most actions name a library folder, and few have one."""
    if local_path(project, uri) is None and not shutil.which(project.program("hdfs")[0]):
        log.info("Goes without %s, since there is no `hdfs` to fetch it", printable(uri))
    elif exists(project, uri):
        spare = folder / ".library"
        spare.mkdir()

        # It may also be a single jar.
        fetched = fetch(project, uri, spare / (Path(uri).name or "files"))
        for file in fetched.iterdir() if fetched.is_dir() else [fetched]:
            if not (folder / file.name).exists():
                file.rename(folder / file.name)
        shutil.rmtree(spare)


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
