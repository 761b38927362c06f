"""Looks for data: on this host, or elsewhere through each scheme's client."""

import os
import re
import subprocess
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent import futures
from itertools import islice
from typing import NamedTuple

from airflow.exceptions import AirflowFailException

from pwc_airflow.clients import MIN_KEYS_OF_LISTING, ask_server
from pwc_airflow.clients import Unanswered as Unanswered
from pwc_airflow.clients import hadoop_literal as hadoop_literal
from pwc_airflow.processes import CLIENT_SECONDS
from pwc_airflow.project import Project, start_folder
from pwc_airflow.uris import normal_uri, place_of, split_uri
from pwc_airflow.uris import scheme_of as scheme_of

BATCH_SIZE = 100


def flag_path(uri: str, done_flag: str) -> str:
    """The path whose presence says that an instance is complete."""
    scheme, mark, rest = (f"{uri}/{done_flag}" if done_flag else uri).partition("://")
    return scheme + mark + re.sub("/+", "/", rest) if mark else re.sub("/+", "/", scheme)


def comparable(uri: str) -> str:
    """With one spelling of its server and single slashes. `..` must stay, to be refused."""
    origin, path = split_uri(uri)
    return (split_uri(normal_uri(uri))[0] or origin) + re.sub("/+", "/", path)


class Mount(NamedTuple):
    # This is spelt as `comparable` gives it.
    prefix: str

    folder: str


def mount_over(project: Project, uri: str) -> Mount | None:
    """The mount with the longest prefix counts, and of equal ones the last."""
    normal = comparable(uri)
    folders = {comparable(prefix): folder for prefix, folder in project.mounts.items()}
    prefixes = [
        prefix
        for prefix in folders
        if normal == prefix or normal.startswith(prefix.removesuffix("/") + "/")
    ]
    if not prefixes:
        return None

    prefix = max(prefixes, key=len)
    return Mount(prefix, os.path.normpath(os.path.join(start_folder(), folders[prefix])))


def local_path(project: Project, uri: str) -> str | None:
    """Where the data is on this host, if it is here."""
    if mount := mount_over(project, uri):
        prefix, normal = mount.prefix, comparable(uri)

        # The mount of a whole scheme has a folder for each server, named as the URI has it.
        keeps_server = prefix.endswith("://") and uri.startswith(prefix)
        rest = os.path.normpath((uri if keeps_server else normal)[len(prefix) :].lstrip("/"))
        if rest.split("/")[0] == "..":
            raise AirflowFailException(f"{uri} leads out of the mount {prefix}")
        return os.path.normpath(os.path.join(mount.folder, rest))

    if scheme_of(uri) not in ("", "file"):
        return None
    return os.path.join(start_folder(), re.sub(r"(?i)^file:(//(localhost(?=/))?)?", "", uri))


def exists(project: Project, uri: str) -> bool:
    return next(look_in_turn(project, [uri]))


def look_in_turn(project: Project, uris: Iterable[str]) -> Iterator[bool]:
    """Whether each is there. The caller may stop early, and often does so after the first.

    So that one is looked for alone. Later calls of a client also ask about the URIs to come, and
    about fewer of them each time that this has not paid.
    """
    coming = iter(uris)
    batch = list(islice(coming, 1))
    reach = BATCH_SIZE

    while batch:
        known: dict[str, bool] = {}
        for index, uri in enumerate(batch):
            if uri not in known:
                asked = [each for each in batch[index:] if each not in known][:reach]
                answers = look(project, asked)
                known |= answers

                if len(answers) < min(len(asked), MIN_KEYS_OF_LISTING):
                    reach = max(1, reach // 2)
            yield known[uri]

        batch = list(islice(coming, reach))


def look(project: Project, uris: Sequence[str]) -> dict[str, bool]:
    """Answers for the first URI, and for those of the others that the same call tells of."""
    try:
        if (here := local_path(project, uris[0])) is not None:
            return {uris[0]: exists_here(here)}

        first = place_of(uris[0])
        places = [
            place
            for place in map(place_of, uris)
            if (place.scheme, place.server) == (first.scheme, first.server)
            and local_path(project, place.uri) is None
        ]
        return {place.uri: is_there for place, is_there in ask_server(project, places).items()}
    except FileNotFoundError as error:
        raise AirflowFailException(
            f"cannot look for {uris[0]}: {error}; install it, or give the data a mount"
        ) from None
    except (futures.TimeoutError, subprocess.TimeoutExpired):
        raise Unanswered(f"cannot look for {uris[0]}: there was no answer in time") from None
    except OSError as error:
        raise Unanswered(f"cannot look for {uris[0]}: {error}") from None


def exists_here(path: str) -> bool:
    """A network file system may hang, and the sensor would then keep its worker for ever."""
    answer: futures.Future[bool] = futures.Future()

    def find_out() -> None:
        try:
            os.stat(path)
            answer.set_result(True)
        except (FileNotFoundError, NotADirectoryError):
            answer.set_result(False)
        except (OSError, ValueError) as error:
            answer.set_exception(error)

    threading.Thread(target=find_out, daemon=True).start()
    return answer.result(CLIENT_SECONDS)
