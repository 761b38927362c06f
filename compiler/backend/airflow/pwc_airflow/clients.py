"""Asks the clients of outside file systems whether data is there, as pwc-run asks them.

Each `ask_` function is given places on one server. It answers for the first or raises, and also
for those of the others that the same call tells of.
"""

import json
import os
import re
import subprocess
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from airflow.exceptions import AirflowFailException

from pwc_airflow.processes import ask
from pwc_airflow.project import Project
from pwc_airflow.uris import Place, place_of, split_uri

# `http` and `https` are left out, since Hadoop takes every such path to exist.
HADOOP_SCHEMES = """hdfs webhdfs swebhdfs hftp hsftp viewfs har maprfs o3fs ofs alluxio dbfs abfs
    abfss adl wasb wasbs oss cosn obs swift ftp sftp"""

# Fewer keys than this are looked for one by one, which lists nothing that lies between them.
MIN_KEYS_OF_LISTING = 5
MAX_LISTED_OBJECTS = 1000

NO_SUCH_PROGRAM = 127

Answers = dict[Place, bool]


class Unanswered(Exception):
    """A client could not say whether a path is there. It may next time."""


def run_client(project: Project, name: str, *words: str) -> "subprocess.CompletedProcess[str]":
    """Java garbles what is not ASCII in the C locale, and a warning would look like an error."""
    done = ask(["env", "LC_ALL=C.UTF-8", "PYTHONWARNINGS=ignore", *project.program(name), *words])
    if done.returncode == NO_SUCH_PROGRAM:
        raise FileNotFoundError(done.stderr.strip())
    return done


def unanswered(place: Place, done: "subprocess.CompletedProcess[str]") -> Unanswered:
    return Unanswered(f"cannot look for {place.uri}: {done.stderr.strip()}")


def hadoop_literal(path: str) -> str:
    """Hadoop's shell takes every path for a pattern."""
    return re.sub(r"([\\*?\[\]{}])", r"\\\1", path)


def ask_hadoop(project: Project, places: Sequence[Place]) -> Answers:
    # A colon in a name makes the shell give up on every path of the call.
    places = [place for place in places if (":" in place.key) == (":" in places[0].key)]
    paths = [hadoop_literal(f"{place.scheme}://{place.server}/{place.key}") for place in places]
    done = run_client(project, "hdfs", "dfs", "-ls", "-d", *paths)

    if done.returncode == 0 and not re.search("^-?ls: ", done.stderr, re.MULTILINE):
        return dict.fromkeys(places, True)

    # The shell spells all but the path in its own way.
    def keys(pattern: str, text: str) -> set[str]:
        return {place_of(uri).key for uri in re.findall(pattern, text, re.MULTILINE)}

    listed = keys(r"^.*? ((?:[A-Za-z][\w+.-]*:)?/.*)\n", done.stdout)
    missing = keys(r"^ls: `(.*)': No such file or directory$", done.stderr)

    answers = {place: place.key in listed for place in places if place.key in listed | missing}
    if places[0] not in answers:
        raise unanswered(places[0], done)
    return answers


def holds_key(objects: Collection[str], key: str) -> bool:
    """As in Hadoop, a key is there if it names an object, or a folder that holds one."""
    return key in objects or any(name.startswith(key + "/") for name in objects)


def bucket_of(place: Place) -> str:
    """Hadoop once took a key and its secret before the bucket's name. `aws` has its own."""
    return place.server.rpartition("@")[2]


def ask_s3(project: Project, places: Sequence[Place]) -> Answers:
    first = places[0]

    # Only `aws s3` knows where the name of an access point ends, and where its key begins.
    listable = [place for place in places if place.key and not place.server.startswith("arn:")]
    answers = list_s3_page(project, listable) if len(listable) >= MIN_KEYS_OF_LISTING else {}
    if first in answers:
        return answers

    # `aws s3 ls` lists whatever starts with the key, as `DATE TIME SIZE NAME` or `PRE NAME/`.
    done = run_client(project, "aws", "s3", "ls", f"s3://{bucket_of(first)}/{first.key}")
    if done.returncode != 0 and (done.returncode != 1 or done.stderr.strip()):
        raise unanswered(first, done)

    name = re.escape(first.key.rpartition("/")[2])
    line = re.search(rf"^(\S+ \S+ +\d+ {name}| *PRE {name}/)$", done.stdout, re.MULTILINE)
    return {**answers, first: line is not None or (not first.key and done.returncode == 0)}


def list_s3_page(project: Project, places: Sequence[Place]) -> Answers:
    """S3 lists keys in order, so one page from just before the first tells of all up to its end."""
    keys = [place.key for place in places]
    prefix = os.path.commonprefix(keys)
    words = ["s3api", "list-objects-v2", f"--bucket={bucket_of(places[0])}", f"--prefix={prefix}"]
    words += [f"--max-keys={MAX_LISTED_OBJECTS}", "--no-paginate", "--output=json"]

    stem, last = min(keys)[:-1], min(keys)[-1]
    start = stem + chr(ord(last) - 1) + "~" if "!" <= last <= "~" else stem
    done = run_client(project, "aws", *words, *[f"--start-after={start}"] * (start > prefix))

    try:
        page = json.loads(done.stdout if done.returncode == 0 else "")
        objects = {entry["Key"] for entry in page.get("Contents", [])}
        is_last = not page["IsTruncated"]
    except (ValueError, KeyError):
        return {}

    end = max(objects, default="")
    answers = {place: holds_key(objects, place.key) for place in places}
    return {
        place: is_there
        for place, is_there in answers.items()
        if is_there or is_last or end > place.key + "/"
    }


def gs_address(place: Place) -> str:
    return f"gs://{place.server}/{place.key}"


def is_special_to_gcloud(place: Place) -> bool:
    """gcloud has no way to quote a wildcard, or the `#1` that picks a version."""
    return re.search(r"[*?\[\]]|#[0-9]+$", place.key) is not None


def ask_gs(project: Project, places: Sequence[Place]) -> Answers:
    first = places[0]
    if is_special_to_gcloud(first):
        raise AirflowFailException(
            f"gcloud would take {first.uri} for a pattern or a version; "
            "give `gs` a command under [probes] in pwc.toml"
        )

    listable = [place for place in places if place.key and not is_special_to_gcloud(place)]
    answers = list_gs_objects(project, listable) if len(listable) >= MIN_KEYS_OF_LISTING else {}
    if first in answers:
        return answers

    done = run_client(project, "gcloud", "storage", "ls", gs_address(first))
    if done.returncode != 0 and "matched no objects" not in done.stderr:
        raise unanswered(first, done)
    return {**answers, first: done.returncode == 0}


def list_gs_objects(project: Project, places: Sequence[Place]) -> Answers:
    """Unlike `storage ls`, this goes on after a URI that is missing."""
    options = ["--format=json(name,noncurrent_time)", f"--limit={MAX_LISTED_OBJECTS}"]
    patterns = [gs_address(place) + below for place in places for below in ("", "/**")]
    done = run_client(project, "gcloud", "storage", "objects", "list", *options, *patterns)

    # A bucket that keeps versions also lists what has been deleted.
    try:
        listing = json.loads(done.stdout if done.returncode == 0 else "")
        objects = {entry["name"] for entry in listing if "noncurrent_time" not in entry}
    except (ValueError, KeyError):
        return {}

    is_whole = len(listing) < MAX_LISTED_OBJECTS
    answers = {place: holds_key(objects, place.key) for place in places}
    return {place: is_there for place, is_there in answers.items() if is_there or is_whole}


class TableUri(NamedTuple):
    metastores: str
    database: str
    table: str
    partition: dict[str, str]


def parse_partition(text: str, separator: str) -> dict[str, str] | None:
    """A URI has `;` between its pairs, and Hive prints `/`. It keeps names in lower case."""
    pairs = [re.fullmatch(r"(\w+)=([^=]+)", pair, re.A) for pair in text.split(separator) if pair]
    values = {pair[1].lower(): unquote(pair[2]) for pair in pairs if pair}
    return values if all(pairs) else None


def parse_table_uri(uri: str) -> TableUri | None:
    """A URI may start with several servers, as in `hcat://one,hcat://two/database/table`."""
    place = place_of(re.sub(",hcat://?", ",", uri))
    parts = re.fullmatch(r"/+(\w+)/+(\w+)(?:/+([^/]+))?/*", split_uri(place.uri)[1], re.ASCII)
    partition = parse_partition(parts[3] or "", ";") if parts else None

    if parts is None or partition is None or not place.server:
        return None
    metastores = ",".join(f"thrift://{server}" for server in place.server.split(","))
    return TableUri(metastores, parts[1].lower(), parts[2].lower(), partition)


def hive_string(value: str) -> str:
    """The client splits its text at each `;`, and Hive replaces each `${NAME}`, within quotes too."""
    return "'" + re.sub(r"[\0-\x1f\x7f'\\;$]", lambda it: f"\\{ord(it[0]):03o}", value) + "'"


def partition_clause(uri: TableUri) -> str:
    pairs = [f"`{key}`={hive_string(value)}" for key, value in sorted(uri.partition.items())]
    return f"PARTITION ({', '.join(pairs)})"


def statement_for(uri: TableUri) -> str:
    if not uri.partition:
        return f"SHOW TABLES LIKE {hive_string(uri.table)}"

    return f"SHOW PARTITIONS `{uri.table}` {partition_clause(uri)}"


def shows(line: str, uri: TableUri) -> bool:
    """Hive may take a value for a pattern, and answers a question about the number 05 with 5."""
    if not uri.partition:
        return line == uri.table

    listed = parse_partition(line, "/") or {}
    return all(
        listed.get(key) in (value, re.sub("^0+(?=[0-9]+$)", "", value))
        for key, value in uri.partition.items()
    )


def ask_hcat(project: Project, places: Sequence[Place]) -> Answers:
    first = parse_table_uri(places[0].uri)
    if first is None:
        raise AirflowFailException(
            f"{places[0].uri} is not `hcat://server/database/table/key=value;key=value`"
        )

    # The client stops at the first statement that fails, and its lines do not name their table.
    alike = {
        place: uri
        for place in places
        if (uri := parse_table_uri(place.uri))
        and (uri.metastores, uri.database, uri.table) == first[:3]
        and uri.partition.keys() == first.partition.keys()
    }
    script = "; ".join([f"USE `{first.database}`", *map(statement_for, alike.values())])
    done = run_client(project, "hcat", f"-Dhive.metastore.uris={first.metastores}", "-e", script)

    # To Oozie too, it is an error to ask for a partition of a table that is not there.
    if done.returncode != 0 and (first.partition or "Database does not exist" not in done.stderr):
        raise unanswered(places[0], done)

    lines = done.stdout.split("\n")
    return {place: any(shows(line, uri) for line in lines) for place, uri in alike.items()}


CLIENTS: dict[str, Callable[[Project, Sequence[Place]], Answers]] = {
    **dict.fromkeys(HADOOP_SCHEMES.split(), ask_hadoop),
    **dict.fromkeys(["s3", "s3a", "s3n"], ask_s3),
    "gs": ask_gs,
    "hcat": ask_hcat,
}


def ask_server(project: Project, places: Sequence[Place]) -> Answers:
    """Through the project's probe for the scheme, or else the usual client."""
    first = places[0]

    if first.scheme in project.probes:
        done = ask([*project.probes[first.scheme], first.uri])
        if done.returncode not in (0, 1):
            raise unanswered(first, done)
        return {first: done.returncode == 0}

    showable = [place for place in places if not re.search(r"[\0-\x1f\x7f]", place.uri)]
    if first.scheme not in CLIENTS or first not in showable:
        raise AirflowFailException(
            f"nothing looks for {first.uri}; give it a mount, or a command under [probes] in pwc.toml"
        )
    return CLIENTS[first.scheme](project, showable)
