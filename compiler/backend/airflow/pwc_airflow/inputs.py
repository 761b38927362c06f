"""Whether a coordinator's action has its inputs: done-flags, `latest`, `future` and input logic."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, tee

from pwc_airflow.data import flag_path, look_in_turn
from pwc_airflow.schedules import Run
from pwc_airflow.times import Recurrence, span

# The instances that an input asks for, each with its URI if it is there.
Positions = list[str | None]


@dataclass
class Search:
    """Instances that are picked by counting those that exist."""

    instances: Recurrence

    # Of the instance with an index.
    uri: Callable[[Run, int], str]

    # The nearest and the farthest of those found that are taken, counted from 0.
    taken: Callable[[Run], tuple[int, int]]

    # How many instances `future` looks ahead. None is `latest`, which goes back to the first.
    limit: Callable[[Run], int] | None = None

    def indexes(self, run: Run) -> range:
        if self.limit is None:
            return span(self.instances.index(run.actual_time), 0, -1)

        first = self.instances.index(run.time)
        return span(first, first + self.limit(run)) if first >= 0 else range(0)


@dataclass
class Input:
    """A `<data-in>`. With no done-flag, the URI itself is the sign that the data is there."""

    name: str
    uris: Callable[[Run], Sequence[str]]
    done_flag: str
    searches: Sequence[Search] = ()

    # Where its URIs are, if they leave that out.
    name_node: str = ""

    def flag_path(self, uri: str) -> str:
        if self.name_node:
            uri = self.name_node + re.sub(r"^[^/]*:(//)?", "", uri)
        return flag_path(uri, self.done_flag)


@dataclass
class Inputs:
    """One input, or a `<combine>`: each position is filled by the first input that has it."""

    inputs: Sequence[str]
    name: str = ""

    # So many instances are enough once `wait` minutes have passed.
    minimum: int | None = None
    wait: int = 0


@dataclass
class AllOf:
    operands: Sequence["Condition"]
    name: str = ""


@dataclass
class AnyOf:
    operands: Sequence["Condition"]
    name: str = ""


Condition = Inputs | AllOf | AnyOf


class Survey:
    """One look at the inputs."""

    def __init__(self, run: Run, inputs: Sequence[Input], minutes_waited: int) -> None:
        self.run = run
        self.inputs = inputs
        self.minutes_waited = minutes_waited
        self.missing: list[str] = []

        # By the name of an input, or of a condition.
        self.found: dict[str, list[str]] = {}

    def has_all(self) -> bool:
        fixed = {}
        for each in self.inputs:
            fixed[each.name] = self._look(each, stops_early=True)

            # A search is made only once the fixed inputs are there, so it finds the newest data.
            if self.missing:
                return False

        for each in self.inputs:
            self.found[each.name] = present(self._search(each) + fixed[each.name])
        return not self.missing

    def satisfies(self, logic: Condition) -> bool:
        positions = {each.name: self._search(each) + self._look(each) for each in self.inputs}
        self.found = {name: present(found) for name, found in positions.items()}
        return self._judge(logic, positions) is not None

    def _look(self, wanted: Input, stops_early: bool = False) -> Positions:
        positions: Positions = []
        for uri, is_there in self._sightings(wanted, wanted.uris(self.run)):
            positions.append(uri if is_there else None)
            if not is_there:
                self.missing.append(wanted.flag_path(uri))
                if stops_early:
                    break
        return positions

    def _search(self, wanted: Input) -> Positions:
        positions: Positions = []
        for search in wanted.searches:
            nearest, farthest = search.taken(self.run)
            uris = (search.uri(self.run, index) for index in search.indexes(self.run))
            existing = (uri for uri, is_there in self._sightings(wanted, uris) if is_there)
            found = list(islice(existing, farthest + 1))

            positions += found[nearest:]
            if len(found) <= farthest:
                positions.append(None)
                self.missing.append(f"{farthest + 1} instances of {wanted.name}")
        return positions

    def _sightings(self, wanted: Input, uris: Iterable[str]) -> Iterator[tuple[str, bool]]:
        named, asked = tee(uris)
        return zip(named, look_in_turn(self.run.project, map(wanted.flag_path, asked)), strict=True)

    def _judge(self, condition: Condition, positions: dict[str, Positions]) -> list[str] | None:
        """The URIs that satisfy a condition, if it holds."""
        if isinstance(condition, Inputs):
            verdict = self._judge_inputs(condition, [positions[name] for name in condition.inputs])
        else:
            verdicts = [self._judge(operand, positions) for operand in condition.operands]
            held = [uris for uris in verdicts if uris is not None]

            if isinstance(condition, AnyOf):
                verdict = held[0] if held else None
            else:
                # Oozie lists the operands' URIs from the last operand to the first.
                every = [uri for uris in reversed(held) for uri in uris]
                verdict = every if len(held) == len(verdicts) else None

        if condition.name:
            self.found[condition.name] = verdict or []
        return verdict

    def _judge_inputs(self, condition: Inputs, inputs: list[Positions]) -> list[str] | None:
        filled = list(inputs[0])
        for other in inputs[1:]:
            for index, uri in enumerate(other[: len(filled)]):
                filled[index] = filled[index] or uri

        uris = present(filled)
        is_enough = condition.minimum is not None and len(uris) >= condition.minimum
        has_waited = self.minutes_waited >= condition.wait
        return uris if len(uris) == len(filled) or (is_enough and has_waited) else None


def present(positions: Positions) -> list[str]:
    return [uri for uri in positions if uri is not None]
