"""When a job has runs, and which logical date stands for each.

Only Airflow's own timetables are used, so no plugin is needed. Where a cron line cannot say a
calendar it fires more often, and the logical dates in between stand for no run.
"""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pendulum
from airflow.timetables.trigger import CronTriggerTimetable, DeltaTriggerTimetable

from pwc_airflow.project import Project
from pwc_airflow.times import DAY, Days, Recurrence, Zone, in_utc, instant, span


@dataclass
class Run:
    """What the texts of a job are functions of."""

    schedule: "Schedule"

    # In the project's zone.
    day: int

    # A PBC job's target time, or an action's nominal time.
    time: int

    # When the DAG run began.
    actual_time: int = 0

    # What a workflow has learnt so far. It travels from task to task as an XCom.
    facts: dict[str, Any] = field(default_factory=dict)

    reveals_secrets: bool = False

    @property
    def project(self) -> Project:
        return self.schedule.project

    @cached_property
    def number(self) -> int:
        """The k of `name@k`."""
        return self.schedule.number_of(self)


class Schedule(ABC):
    def __init__(self, project: Project, first: int, last: int) -> None:
        self.project = project

        # Days that hold every run.
        self.first = first
        self.last = last

    @abstractmethod
    def runs_on(self, day: int) -> list[Run]:
        """Oldest first."""

    @abstractmethod
    def run_at(self, logical_date: int) -> Run | None:
        """The run that a DAG run stands for."""

    def logical_dates(self, run: Run) -> list[int]:
        """The one that the scheduler gives the run, then any that people would give it."""
        return [run.time]

    def due_time(self, run: Run) -> int:
        """When the scheduler begins its DAG run."""
        return self.logical_dates(run)[0]

    def number_of(self, run: Run) -> int:
        return 0


def cron_trigger(
    cron: str, zone: Zone, start: int | None, end: int, lag: int = 0
) -> dict[str, Any]:
    """Arguments of a DAG. With no start, it begins at a run that fell due within a day."""
    name = zone.name if isinstance(zone.name, str) else pendulum.FixedTimezone(zone.name)
    return {
        "schedule": CronTriggerTimetable(
            cron,
            timezone=name,
            interval=dt.timedelta(seconds=lag),
            run_immediately=dt.timedelta(days=1),
        ),
        # DAG() refuses catch-up without a start date, unless the key is here.
        "default_args": {"start_date": None},
        "start_date": None if start is None else in_utc(start),
        "end_date": in_utc(end),
    }


class Daily(Schedule):
    """A PBC job. The logical date is the start of its date, and the DAG run begins `lag` later."""

    def __init__(self, project: Project, days: Days, *, lag: int, time_of_day: int = 0) -> None:
        super().__init__(project, days.first, days.last)
        self.days = days
        self.lag = lag
        self.time_of_day = time_of_day

    def run_on(self, day: int) -> Run:
        return Run(self, day, self.project.zone.to_instant(day * DAY + self.time_of_day))

    def runs_on(self, day: int) -> list[Run]:
        return [self.run_on(day)] if day in self.days else []

    def run_at(self, logical_date: int) -> Run | None:
        shown = self.project.zone.day_at(logical_date)
        day = shown + 1 if self._logical_date(shown + 1) == logical_date else shown
        return next(iter(self.runs_on(day)), None)

    def logical_dates(self, run: Run) -> list[int]:
        midnight = self.project.zone.to_instant(run.day * DAY)
        return list(dict.fromkeys([self._logical_date(run.day), midnight]))

    def due_time(self, run: Run) -> int:
        return self._logical_date(run.day) + self.lag

    def trigger(self, cron: str) -> dict[str, Any]:
        start = self.project.since()
        if start is not None:
            start = self._logical_date(max(self.first, self.project.zone.day_at(start)))

        end = self._logical_date(self.last) + self.lag
        return cron_trigger(cron, self.project.zone, start, end, self.lag)

    # Airflow takes the lag off in elapsed time, so this is off midnight when the clocks change.
    def _logical_date(self, day: int) -> int:
        return self.project.zone.to_later_instant(day * DAY + self.lag) - self.lag


class Nominal(Schedule):
    """A coordinator. The logical date is the nominal time."""

    def __init__(self, project: Project, start: int, end: int) -> None:
        super().__init__(project, project.zone.day_at(start), project.zone.day_at(end - 1))
        self.start = start
        self.end = end

    @abstractmethod
    def times_between(self, begin: int, until: int) -> Sequence[int]:
        """Up to but not including `until`, whatever the start and end are."""

    def runs_between(self, begin: int, until: int) -> list[Run]:
        times = self.times_between(max(begin, self.start), min(until, self.end))
        return [Run(self, self.project.zone.day_at(time), time) for time in times]

    def runs_on(self, day: int) -> list[Run]:
        zone = self.project.zone
        return self.runs_between(zone.to_instant(day * DAY), zone.to_instant((day + 1) * DAY))

    def run_at(self, logical_date: int) -> Run | None:
        return next(iter(self.runs_between(logical_date, logical_date + 1)), None)

    def neighbours(self, run: Run, count: int) -> list[Run]:
        """The next `count` runs, or for a negative count those before. The nearest is first."""
        reach = 3600
        while True:
            if count > 0:
                runs = self.runs_between(run.time + 1, run.time + reach)
            else:
                runs = self.runs_between(run.time - reach, run.time)[::-1]

            if len(runs) >= abs(count) or reach > self.end - self.start:
                return runs[: abs(count)]
            reach *= 2

    def _start_date(self) -> int | None:
        since = self.project.since()
        return None if since is None else max(since, self.start)


class Periodic(Nominal):
    def __init__(self, project: Project, recurrence: Recurrence, *, end: str) -> None:
        super().__init__(project, recurrence.origin, instant(end))
        self.recurrence = recurrence

    def times_between(self, begin: int, until: int) -> Sequence[int]:
        indexes = span(self.recurrence.index(begin - 1) + 1, self.recurrence.index(until - 1))
        return [self.recurrence.at(index) for index in indexes]

    def number_of(self, run: Run) -> int:
        return self.recurrence.index(run.time) + 1

    # Oozie and Airflow put a time that the clocks skip or repeat at different instants.
    def logical_dates(self, run: Run) -> list[int]:
        if self.recurrence.minutes:
            return [run.time]

        zone = self.recurrence.zone
        wall = zone.day_at(run.time) * DAY + zone.to_wall(self.start) % DAY
        return list(dict.fromkeys([zone.to_later_instant(wall), run.time]))

    def run_at(self, logical_date: int) -> Run | None:
        near = self.runs_between(logical_date - 3 * 3600, logical_date + 3 * 3600)
        return next((run for run in near if logical_date in self.logical_dates(run)), None)

    def trigger(self, cron: str | None = None) -> dict[str, Any]:
        """Without a cron line, the runs are counted from a start date, which has to be one."""
        last = self.recurrence.at(self.recurrence.index(self.end - 1))
        end = self.logical_dates(Run(self, 0, last))[0]

        if cron is not None:
            zone = Zone("UTC") if self.recurrence.minutes else self.recurrence.zone
            return cron_trigger(cron, zone, self._start_date(), end)

        first = self.recurrence.index((self._start_date() or self.start) - 1) + 1
        return {
            "schedule": DeltaTriggerTimetable(dt.timedelta(minutes=self.recurrence.minutes)),
            "start_date": in_utc(self.recurrence.at(first)),
            "end_date": in_utc(end),
        }


class Cron(Nominal):
    """The days, hours and minutes are read on a clock `offset` seconds east of UTC."""

    def __init__(
        self,
        project: Project,
        days: Days,
        *,
        hours: Sequence[int],
        minutes: Sequence[int],
        start: str,
        end: str,
        offset: int = 0,
    ) -> None:
        super().__init__(project, instant(start), instant(end))
        self.days = days
        self.offset = offset
        self.times = [hour * 3600 + minute * 60 - offset for hour in hours for minute in minutes]

    def times_between(self, begin: int, until: int) -> Sequence[int]:
        days = span((begin + self.offset) // DAY, (until + self.offset) // DAY)
        times = (day * DAY + time for day in days if day in self.days for time in self.times)
        return [time for time in times if begin <= time < until]

    def number_of(self, run: Run) -> int:
        return len(self.times_between(self.start, run.time)) + 1

    def trigger(self, cron: str) -> dict[str, Any]:
        return cron_trigger(cron, Zone(self.offset or "UTC"), self._start_date(), self.end - 1)


class Unscheduled(Nominal):
    """A workflow with no coordinator. It has a run whenever somebody triggers its DAG."""

    def __init__(self, project: Project) -> None:
        super().__init__(project, 0, 1)

    def times_between(self, begin: int, until: int) -> Sequence[int]:
        return []

    def run_at(self, logical_date: int) -> Run | None:
        return Run(self, self.project.zone.day_at(logical_date), logical_date)

    def number_of(self, run: Run) -> int:
        return 1

    def trigger(self) -> dict[str, Any]:
        return {"schedule": None}
