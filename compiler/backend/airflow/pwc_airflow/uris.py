"""URIs as Hadoop reads them."""

import re
from typing import NamedTuple


def scheme_of(uri: str) -> str:
    found = re.match(r"([A-Za-z][A-Za-z0-9+.-]*):/", uri)
    return found[1].lower() if found else ""


def split_uri(uri: str) -> tuple[str, str]:
    """The scheme with the server, and the path."""
    origin = re.match(r"[^/]*:(//[^/]*)?", uri) if scheme_of(uri) else None
    return (origin[0], uri[origin.end() :]) if origin else ("", uri)


def server_of(uri: str) -> str:
    return split_uri(uri)[0].partition("//")[2]


def on_name_node(path: str, name_node: str) -> str:
    """Where an absolute path is that names no server. A bare HOST:PORT is one of HDFS."""
    if not name_node or name_node.startswith("/"):
        return path
    if not scheme_of(name_node):
        name_node = "hdfs://" + name_node

    scheme, rest = scheme_of(name_node), split_uri(path)[1]
    if server_of(path) or scheme_of(path) not in ("", scheme) or not rest.startswith("/"):
        return path
    return f"{scheme}://{server_of(name_node)}{rest}"


def normal_uri(uri: str) -> str:
    """The one spelling of a place, for comparing. A local file's has no scheme."""
    scheme, server = scheme_of(uri), server_of(uri).lower()
    path = _normal_path(("/" if scheme else "") + split_uri(uri)[1])

    if scheme == "" or (scheme == "file" and server in ("", "localhost")):
        return path
    if scheme == "hcat":
        path = _normal_table_path(path)
    if scheme == "hdfs":
        server = server.removesuffix(":8020")

    # Each pair names two clients, or a client with TLS and without, that reach the same objects.
    if scheme in ("s3a", "s3n", "abfss", "wasbs"):
        scheme = scheme[:-1]
    return f"{scheme}://{server}{path}"


def _normal_path(path: str) -> str:
    """A `..` that leads above the root stays, so that the path is taken for no other."""
    parts: list[str] = []
    for part in path.split("/"):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return ("/" if path.startswith("/") else "") + "/".join(parts)


def _normal_table_path(path: str) -> str:
    """Hive ignores the case of names, and the keys of a partition may stand in any order."""
    table, _, partition = path.rpartition("/")
    pairs = [pair.partition("=") for pair in partition.split(";") if pair]
    spelt = sorted(key.lower() + equals + value for key, equals, value in pairs)
    return f"{table.lower()}/{';'.join(spelt)}"


class Place(NamedTuple):
    uri: str
    scheme: str
    server: str

    # The path in one spelling, without its first slash. That is an object's key in its bucket.
    key: str


def place_of(uri: str) -> Place:
    return Place(uri, scheme_of(uri), server_of(uri), normal_uri("/" + split_uri(uri)[1])[1:])
