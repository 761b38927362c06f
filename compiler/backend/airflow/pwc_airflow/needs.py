"""The needs that cannot be edges: on other DAGs, on other dates, and on outside data."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from airflow.exceptions import AirflowFailException
from airflow.sdk import Variable

from pwc_airflow.data import look_in_turn, scheme_of
from pwc_airflow.history import History, Upstream
from pwc_airflow.processes import to_bytes
from pwc_airflow.project import Project
from pwc_airflow.schedules import Daily, Run, Schedule
from pwc_airflow.times import Days, day_number, span

Names = Callable[[Run], Iterable[str]]

TEN_YEARS = 3653


@dataclass
class Runs:
    """The runs of some tasks on certain days."""

    dag_id: str
    task_ids: Sequence[str]
    schedule: Daily

    # The key of what they make.
    product: str
    days: Callable[[Run], Iterable[int]]

    # The days on which the job has this need, if not on all.
    on: Days | None = None

    def upstream(self, run: Run) -> list[Upstream]:
        runs = [made for day in sorted(set(self.days(run))) for made in self.schedule.runs_on(day)]
        return [Upstream(self.dag_id, task_id, self.product, runs) for task_id in self.task_ids]

    def blocker(self, run: Run, history: History) -> str | None:
        return next(filter(None, (history.blocker(each) for each in self.upstream(run))), None)


@dataclass
class Maker:
    """Tasks that may make a product."""

    dag_id: str
    task_ids: Sequence[str]
    schedule: Schedule

    # The key of what they make, and the names that it has.
    product: str
    products: Names

    # A name with no date in it means only the latest date on which it is made.
    is_undated: bool = False

    # How many days from the consumer's date it can be made, at the least and at the most.
    within: tuple[int, int] | None = None

    def days(self, consumer: Run) -> range:
        first, last = self.schedule.first, self.schedule.last
        if self.within is None:
            return span(first, last)

        least, most = self.within
        return span(max(first, consumer.day + least), min(last, consumer.day + most))


class Making(NamedTuple):
    maker: Maker
    run: Run


@dataclass
class Products:
    """Products whose makers are found by name, since no simple shift leads to them."""

    names: Names
    made_by: Sequence[Maker] = ()
    on: Days | None = None

    # A coordinator looks for the data itself, and waits only for runs that Airflow has.
    is_input: bool = False

    # The names as they are written, where that is not as they are compared.
    paths: Names | None = None

    # The DAG and task of the consumer, if it may make the same data.
    own_task: tuple[str, str] | None = None

    def makings(self, run: Run) -> dict[str, list[Making]]:
        """All runs that give each name up to this date, or failing those, on the first later."""
        found: dict[str, list[Making]] = {name: [] for name in self.names(run)}

        for maker in self.made_by:
            days = maker.days(run)
            search(maker, range(min(run.day, days.stop - 1), days.start - 1, -1), found)

        for name, makings in found.items():
            latest = max((each.run.day for each in makings if each.maker.is_undated), default=0)
            found[name] = [
                each for each in makings if not each.maker.is_undated or each.run.day == latest
            ]

        later: dict[str, list[Making]] = {name: [] for name in found if not found[name]}
        for maker in self.made_by if later else ():
            days = maker.days(run)
            search(maker, range(max(run.day + 1, days.start), days.stop), later)

        for name, makings in later.items():
            first = min((each.run.day for each in makings), default=0)
            found[name] = [each for each in makings if each.run.day == first]
        return {name: self._without_own(run, makings) for name, makings in found.items()}

    def _without_own(self, run: Run, makings: list[Making]) -> list[Making]:
        """A run that makes the data too waits for its job's earlier runs, but never for itself."""

        def is_own(making: Making) -> bool:
            maker = making.maker
            return any((maker.dag_id, task_id) == self.own_task for task_id in maker.task_ids)

        is_rewritten = any(is_own(each) and each.run.time == run.time for each in makings)
        if not is_rewritten and not self.is_input:
            return makings

        others = []
        for each in makings:
            if is_own(each) and each.run.time >= run.time and self.own_task:
                task_ids = [name for name in each.maker.task_ids if name != self.own_task[1]]
                others += (
                    [Making(replace(each.maker, task_ids=task_ids), each.run)] if task_ids else []
                )
            else:
                others.append(each)
        return others

    def blocker(self, run: Run, history: History) -> str | None:
        makings = self.makings(run)
        check = history.registered_blocker if self.is_input else history.blocker

        blocker = next(filter(None, (check(each) for each in by_task(makings))), None)
        if blocker or self.is_input:
            return blocker

        written = zip(self.names(run), (self.paths or self.names)(run), strict=True)
        unmade = [path for name, path in written if not makings[name]]
        for name in filter(run.project.is_awaited, unmade):
            if Variable.get(key := provision_key(run.project, name), default=None) is None:
                return f"{name}. Once it is there, run `airflow variables set {key} yes`."

        unmade = [name for name in unmade if not run.project.is_awaited(name)]
        uris = list(filter(is_uri, unmade))
        for name, is_there in zip(uris, look_in_turn(run.project, uris), strict=True):
            if not is_there:
                return f"{name}, which is missing"

        unmade = [name for name in unmade if not is_uri(name) and not run.project.is_external(name)]
        if unmade and (never := set(unmade) - self._made_before_compiled_dates(run)):
            raise AirflowFailException(f"nothing produces {min(never)}")
        return None

    def _made_before_compiled_dates(self, run: Run) -> set[str]:
        first = day_number(run.project.compiled_from)
        return {
            name
            for maker in self.made_by
            if isinstance(maker.schedule, Daily)
            for day in range(first - TEN_YEARS, first)
            for name in maker.products(maker.schedule.run_on(day))
        }


Need = Runs | Products


def search(maker: Maker, days: range, found: dict[str, list[Making]]) -> None:
    """Adds the maker's runs on these days to the names that they give."""
    for day in days:
        made = [(name, run) for run in maker.schedule.runs_on(day) for name in maker.products(run)]
        for name, run in made:
            if name in found:
                found[name].append(Making(maker, run))

        if maker.is_undated and made:
            return


def by_task(makings: dict[str, list[Making]]) -> list[Upstream]:
    runs: dict[tuple[str, str, str], dict[int, Run]] = {}
    for maker, run in (each for of_name in makings.values() for each in of_name):
        for task_id in maker.task_ids:
            runs.setdefault((maker.dag_id, task_id, maker.product), {})[run.time] = run

    return [
        Upstream(*task, [found[time] for time in sorted(found)]) for task, found in runs.items()
    ]


def provision_key(project: Project, product: str) -> str:
    """The Variable that says that an awaited product is there. It goes in a URL and a command."""
    plain = re.sub("[^A-Za-z0-9_.-]+", "_", product)[:100]
    if plain != product:
        plain += "_" + hashlib.sha256(to_bytes(product)).hexdigest()[:12]
    return f"pwc.provided.{project.name}.{plain}"


def is_uri(name: str) -> bool:
    return scheme_of(name) != ""


def needs_of(run: Run, needs: Sequence[Need]) -> list[Need]:
    return [need for need in needs if need.on is None or run.day in need.on]


def first_blocker(run: Run, needs: Sequence[Need], history: History) -> str | None:
    return next(filter(None, (need.blocker(run, history) for need in needs_of(run, needs))), None)
