"""URIs as Hadoop reads them."""

import posixpath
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
    path = posixpath.normpath("/" + split_uri(uri)[1].lstrip("/"))

    if scheme == "" or (scheme == "file" and server in ("", "localhost")):
        return path
    if scheme == "hdfs":
        server = server.removesuffix(":8020")

    # Each pair names two clients, or a client with TLS and without, that reach the same objects.
    if scheme in ("s3a", "s3n", "abfss", "wasbs"):
        scheme = scheme[:-1]
    return f"{scheme}://{server}{path}"


class Place(NamedTuple):
    uri: str
    scheme: str
    server: str

    # The path in one spelling, without its first slash. That is an object's key in its bucket.
    key: str


def place_of(uri: str) -> Place:
    return Place(uri, scheme_of(uri), server_of(uri), normal_uri("/" + split_uri(uri)[1])[1:])
