"""The settings of pwc.toml that tasks need, and those that come from the environment."""

import datetime as dt
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pwc_airflow.times import Zone


@dataclass(kw_only=True)
class Alerts:
    """Where alerts go. What may hold a secret is a function of the run, as a job's texts are."""

    command: Callable[[Any], Sequence[str]] | None = None
    mail: Sequence[str] = ()
    webhook: Callable[[Any], str] | None = None


@dataclass
class Project:
    zone: Zone

    # The first date for which PBC jobs were compiled.
    compiled_from: str

    # What its Variables are named after.
    name: str = ""

    mounts: Mapping[str, str] = field(default_factory=dict)
    programs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    probes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    external_products: Sequence[str] = ()
    awaited_products: Sequence[str] = ()
    alerts: Alerts = field(default_factory=Alerts)

    def program(self, name: str) -> list[str]:
        return list(self.programs.get(name, [name]))

    def is_external(self, product: str) -> bool:
        return matches_any(self.external_products, product)

    def is_awaited(self, product: str) -> bool:
        return matches_any(self.awaited_products, product)

    def parse_time(self, text: str) -> int:
        """An ISO 8601 date or time, which is in the project's zone unless it says otherwise."""
        time = dt.datetime.fromisoformat(text.replace("Z", "+00:00"))
        return int(time.replace(tzinfo=time.tzinfo or self.zone.rules).timestamp())

    def since(self) -> int | None:
        text = os.environ.get("PWC_SINCE")
        try:
            return self.parse_time(text) if text else None
        except ValueError:
            raise ValueError(f"PWC_SINCE is {text!r}, not a date such as 2027-01-31") from None


def matches_any(patterns: Sequence[str], name: str) -> bool:
    return any(
        re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), name, re.DOTALL)
        for pattern in patterns
    )


def start_folder() -> str:
    """Where commands run, and where relative paths start."""
    return os.path.abspath(os.environ.get("PWC_START_DIR", "."))


def poll_seconds() -> float:
    return float(os.environ.get("PWC_POLL", "60"))
