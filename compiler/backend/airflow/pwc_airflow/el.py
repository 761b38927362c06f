"""The part of Oozie's expression language that only a run in progress can evaluate.

Arguments and results are texts: `true` or `false`, numbers as Java writes them, and the empty text
for null.
"""

import getpass
import math
import operator
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate
from typing import Any

from pwc_airflow import files, java_regex
from pwc_airflow.escapes import json_string
from pwc_airflow.escapes import properties_value as properties_value
from pwc_airflow.escapes import shell_word as shell_word
from pwc_airflow.escapes import url_encode as url_encode
from pwc_airflow.escapes import xml_text as xml_text
from pwc_airflow.schedules import Run
from pwc_airflow.secret_values import MissingSecret, follows_secrets, reveal
from pwc_airflow.times import clock
from pwc_airflow.uris import on_name_node as on_name_node


class EvaluationError(Exception):
    """Oozie would fail to evaluate the expression, which fails the workflow."""


def truth(holds: bool) -> str:
    return "true" if holds else "false"


# What the workflow has learnt.


def _fact(run: Run, kind: str, key: str, default: Any = "") -> Any:
    return run.facts.get(kind, {}).get(key, default)


def found_uris(run: Run, name: str) -> str:
    return ",".join(_fact(run, "found_uris", name, []))


def last_error_node(run: Run) -> str:
    return str(run.facts.get("last_error_node", ""))


def error_code(run: Run, node: str) -> str:
    return str(_fact(run, "failures", node, {}).get("code", ""))


def error_message(run: Run, node: str) -> str:
    return str(_fact(run, "failures", node, {}).get("message", ""))


def action_data(run: Run, node: str, key: str) -> str:
    return str(_fact(run, "data", node, {}).get(key, ""))


def all_action_data(run: Run, node: str, form: str) -> str:
    pairs = sorted(_fact(run, "data", node, {}).items())
    if form == "json":
        members = (f"{json_string(key)}:{json_string(text)}" for key, text in pairs)
        return "{" + ",".join(members) + "}"
    if form == "properties":
        return "".join(f"{properties_value(key)}={properties_value(text)}\n" for key, text in pairs)

    entry = "<property><name>{}</name><value>{}</value></property>"
    entries = "".join(entry.format(xml_text(key), xml_text(text)) for key, text in pairs)
    return f"<configuration>{entries}</configuration>"


def transition(run: Run, node: str) -> str:
    return str(_fact(run, "transitions", node))


def external_status(run: Run, node: str) -> str:
    return str(_fact(run, "statuses", node))


def argument(run: Run, name: str) -> str:
    return str(_fact(run, "arguments", name))


def workflow_id(run: Run) -> str:
    return str(run.facts.get("id", ""))


def reruns(run: Run) -> str:
    return str(run.facts.get("reruns", 0))


# The worker, and the file systems.


def timestamp(_run: Run) -> str:
    return clock(int(time.time()), "%Y-%m-%dT%H:%MZ")


def user(_run: Run) -> str:
    return getpass.getuser()


def variable(_run: Run, name: str) -> str:
    return os.environ.get(name, "")


def secret(run: Run, name: str) -> str:
    if not run.reveals_secrets:
        return f"${name}"

    try:
        return reveal(name)
    except MissingSecret as error:
        raise EvaluationError(str(error)) from None


def exists(run: Run, path: str) -> str:
    return truth(files.matches_any(run.project, path))


def is_folder(run: Run, path: str) -> str:
    return truth(files.is_folder(run.project, path))


def folder_size(run: Run, path: str) -> str:
    if is_folder(run, path) == "false":
        return "-1"
    inside = files.describe(run.project, path, children=True)
    return str(sum(found.size for found in inside if not found.is_folder))


def file_size(run: Run, path: str) -> str:
    found = files.describe(run.project, path)
    return str((0 if found[0].is_folder else found[0].size) if found else -1)


def block_size(run: Run, path: str) -> str:
    found = files.describe(run.project, path)
    return str((0 if found[0].is_folder else found[0].block_size) if found else -1)


# Of `hcat://server/database/table/key=value;key=value`, with commas between several.


def _partitions(uris: str) -> list[dict[str, str]]:
    paths = [uri.split("/") for uri in uris.split(",hcat:")]
    lists = [[*parts, ""][5].split(";") for parts in paths if len(parts) >= 5]
    return [dict(pair.partition("=")[::2] for pair in pairs if pair) for pairs in lists]


def _write_partitions(uris: str, whole: str, pair: str, separator: str) -> str:
    return " OR ".join(
        whole.format(separator.join(pair.format(*item) for item in partition.items()))
        for partition in _partitions(uris)
    )


def partition_filter(uris: str, language: str) -> str:
    pair = "{}=='{}'" if language.lower() == "pig" else "{}='{}'"
    return _write_partitions(uris, "({})", pair, " AND ")


def partition_minimum(uris: str, key: str) -> str:
    return min((each[key] for each in _partitions(uris) if key in each), default="")


def partition_maximum(uris: str, key: str) -> str:
    return max((each[key] for each in _partitions(uris) if key in each), default="")


def partition_list(uri: str) -> str:
    return _write_partitions(uri, "'{}'", "{}={}", ",")


def partition_export(uri: str) -> str:
    return _write_partitions(uri, "{}", "{}='{}'", ",")


# Operators.


def _number(text: str, is_real: bool) -> float:
    """Python alone would also take `1_000`, blanks, other scripts' digits and any size."""
    if not re.search(r"[^!-~]|_", text):
        with suppress(ValueError):
            if is_real:
                return float(text or 0)
            if -(2**63) <= (number := int(text or 0)) < 2**63:
                return number
    raise EvaluationError(f"`{text}` is not a number")


def _java_double(value: float) -> str:
    if not math.isfinite(value):
        return {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}[repr(value)]
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)

    digits, _, exponent = f"{Decimal(repr(value)).normalize():e}".partition("e")
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"


def _calculate(operation: Callable[[Any, Any], Any], left: str, right: str) -> str:
    is_real = re.search("[.eE]", left + right) is not None
    result = operation(_number(left, is_real), _number(right, is_real))

    if isinstance(result, bool):
        return truth(result)
    return _java_double(result) if is_real else str((result + 2**63) % 2**64 - 2**63)


def _java_remainder(left: float, right: float) -> float:
    if isinstance(left, float):
        return math.fmod(left, right) if right and math.isfinite(left) else math.nan
    if right == 0:
        raise EvaluationError("an expression divides by zero")
    return abs(left) % abs(right) * (1 if left >= 0 else -1)


def number_equal(left: str, right: str) -> str:
    return _calculate(operator.eq, left, right)


def number_less(left: str, right: str) -> str:
    return _calculate(operator.lt, left, right)


def add(left: str, right: str) -> str:
    return _calculate(operator.add, left, right)


def subtract(left: str, right: str) -> str:
    return _calculate(operator.sub, left, right)


def multiply(left: str, right: str) -> str:
    return _calculate(operator.mul, left, right)


def divide(left: str, right: str) -> str:
    dividend, divisor = _number(left, True), _number(right, True)
    return _java_double(
        dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor)
    )


def remainder(left: str, right: str) -> str:
    return _calculate(_java_remainder, left, right)


def is_true(text: str) -> str:
    return truth(text.lower() == "true")


def negation(condition: str) -> str:
    return truth(condition != "true")


def text_equal(left: str, right: str) -> str:
    return truth(left == right)


def text_less(left: str, right: str) -> str:
    return truth(left < right)


# Of texts, as in Java.


@follows_secrets
def trim(text: str) -> str:
    return text.strip("".join(map(chr, range(33))))


@follows_secrets
def upper_case(text: str) -> str:
    return text.upper()


@follows_secrets
def lower_case(text: str) -> str:
    return text.lower()


def length(text: str) -> str:
    return str(len(text.encode("utf-16-le", "surrogatepass")) // 2)


@follows_secrets
def substring(text: str, begin: str, end: str) -> str:
    first, last = int(_number(begin, False)), int(_number(end or length(text), False))
    if not 0 <= first <= last <= int(length(text)):
        raise EvaluationError(f"`{text}` has no substring from {first} to {last}")

    # A character of two units goes with the second.
    ends = accumulate(int(length(character)) for character in text)
    return "".join(each for each, unit in zip(text, ends, strict=True) if first < unit <= last)


def contains(text: str, part: str) -> str:
    return truth(part in text)


def starts_with(text: str, part: str) -> str:
    return truth(text.startswith(part))


def ends_with(text: str, part: str) -> str:
    return truth(text.endswith(part))


@follows_secrets
def replace(text: str, part: str, replacement: str) -> str:
    return text.replace(part, replacement) if part else text


@follows_secrets
def replace_all(text: str, pattern: str, replacement: str) -> str:
    try:
        return java_regex.replace_all(text, pattern, replacement)
    except re.error as error:
        raise EvaluationError(f"cannot replace `{pattern}`: {error.msg}") from None


@follows_secrets
def append_all(text: str, suffix: str, delimiter: str) -> str:
    try:
        return delimiter.join(item + suffix for item in java_regex.split(text, delimiter))
    except re.error as error:
        raise EvaluationError(f"cannot split at `{delimiter}`: {error.msg}") from None


# For what is written for a client.


def resolve_path(path: str, folder: str) -> str:
    """An empty path stays empty, so that it is refused and does not come to mean the folder."""
    if not path or not folder or re.match("[^/]*:/", path):
        return path
    if not path.startswith("/"):
        return f"{folder.removesuffix('/')}/{path}"

    server = re.match(r"[^/]*://[^/]*", folder)
    return server[0] + path if server else path
