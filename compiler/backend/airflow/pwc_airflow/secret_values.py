"""The values of secrets: where they come from, and how they stay out of logs and XComs.

Each task has a process of its own, so what is revealed here is what that one task has been given.
"""

import functools
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote_plus

from airflow.sdk.log import mask_secret

from pwc_airflow.escapes import properties_value, quotes_escaped, url_encode, xml_text

PREFIX = "PWC_SECRET_"
FOLDER_VARIABLE = "PWC_SECRETS_DIR"

# The store's password, and every variable of a plan of format 1, ends with one of these.
ENDINGS = "PASSWORD|PASSWD|PASSPHRASE|SECRET|SECRET(ACCESS)?KEY|APIKEY|(ACCESS|API|AUTH)TOKEN"

revealed: dict[str, str] = {}

# What expressions have made of those.
changed: set[str] = set()


class MissingSecret(ValueError):
    """The worker has no usable value for a variable."""


def is_secret_variable(name: str) -> bool:
    if name.startswith((PREFIX, "PWC_SLACK_URL_")) or name == FOLDER_VARIABLE:
        return True

    letters = re.sub("[^A-Za-z]", "", name)
    return name.startswith("PWC_") and re.search(f"({ENDINGS})$", letters) is not None


def ordinary_environment() -> dict[str, str]:
    """What a program inherits."""
    return {name: value for name, value in os.environ.items() if not is_secret_variable(name)}


def reveal(variable: str) -> str:
    value = os.environ.get(variable)
    if value is None:
        value = _read_file(variable)

    if value:
        revealed[variable] = value
        mask_secret(value)
    return value


def follows_secrets(change: Callable[..., str]) -> Callable[..., str]:
    """For a function of a text. A secret that it has changed is a secret still."""

    @functools.wraps(change)
    def following(text: str, *arguments: str) -> str:
        result = change(text, *arguments)

        for secret in {*revealed.values(), *changed}:
            if secret in text:
                # The secret alone may be too short for a substring of the text.
                with suppress(Exception):
                    if (made := change(secret, *arguments)) and made in result:
                        changed.add(made)
        return result

    return following


def redact(text: str) -> str:
    """Airflow's own masking passes over short values, and over those that have been escaped."""
    names = dict.fromkeys(changed, "***")
    names |= {value: f"${variable}" for variable, value in revealed.items()}
    marks = {
        spelling: name
        for value, name in names.items()
        for spelling in _spellings(value)
        if spelling.strip()
    }
    return _replace_all(text, marks)


def sealed(facts: Any) -> Any:
    """What a workflow has learnt, as an XCom holds it. `unsealed` undoes this."""
    seals = {value: f"${{sealed {variable}}}" for variable, value in revealed.items()}
    return _with_texts_changed(facts, lambda text: _replace_all(text, seals))


def unsealed(facts: Any) -> Any:
    seal = re.compile(rf"\$\{{sealed ({PREFIX}\w+)\}}")
    return _with_texts_changed(facts, lambda text: seal.sub(lambda mark: reveal(mark[1]), text))


def _with_texts_changed(facts: Any, change: Callable[[str], str]) -> Any:
    if isinstance(facts, dict):
        return {key: _with_texts_changed(value, change) for key, value in facts.items()}
    if isinstance(facts, list):
        return [_with_texts_changed(item, change) for item in facts]
    return change(facts) if isinstance(facts, str) else facts


def _spellings(value: str) -> list[str]:
    escaped = [change(value) for change in (properties_value, quotes_escaped, url_encode, xml_text)]

    # These are how Python's own libraries write it.
    escaped += [quote_plus(value, errors="surrogateescape"), value.replace("'", "'\"'\"'")]

    # The log is written line by line.
    return [value, value.replace("\\", "\\\\"), *escaped, *value.splitlines()]


def _replace_all(text: str, marks: dict[str, str]) -> str:
    if not marks:
        return text

    pattern = "|".join(map(re.escape, sorted(marks, key=len, reverse=True)))
    return re.sub(pattern, lambda match: marks[match[0]], text)


def _read_file(variable: str) -> str:
    """A final line end and a byte-order mark are no part of the value."""
    for source in (FOLDER_VARIABLE, "CREDENTIALS_DIRECTORY"):
        if not (folder := os.environ.get(source)):
            continue

        try:
            text = Path(folder, variable).read_bytes().decode("utf-8-sig", "surrogateescape")
        except FileNotFoundError:
            continue
        except OSError as error:
            raise MissingSecret(f"cannot read the secret in {error.filename}") from None

        if "\0" in text:
            raise MissingSecret(f"the secret in {folder}/{variable} holds a NUL byte")
        return re.sub(r"\r?\n\Z", "", text)

    raise MissingSecret(
        f"a DAG holds no secret, so {variable} has to be a variable of the environment, "
        f"or a file in ${FOLDER_VARIABLE}"
    )
