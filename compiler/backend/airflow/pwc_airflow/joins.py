"""Which paths of which forks have come to a join."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Branch(NamedTuple):
    """One path of a fork. As an XCom it is a list."""

    fork: str

    # Where the fork's paths are meant to meet.
    join: str | None

    paths: int
    number: int


# The branches that a path is in, from the outermost.
Position = tuple[Branch, ...]


def position_past(join: str, arrivals: Iterable[Sequence[Branch]]) -> Position | None:
    """Where the one path is that goes on, if all the paths of the join's fork have come."""
    positions = {tuple(Branch(*branch) for branch in arrival) for arrival in arrivals}

    for depth in range(max(map(len, positions), default=0), 0, -1):
        by_fork: dict[tuple[Position, str], list[Branch]] = defaultdict(list)
        for position in positions:
            if len(position) == depth:
                by_fork[position[:-1], position[-1].fork].append(position[-1])

        for (outer, _), branches in by_fork.items():
            if len(branches) < branches[0].paths:
                continue

            # The join of an outer fork has other paths to wait for.
            if all(branch.join != join for branch in outer):
                return outer
            positions.add(outer)
    return None
