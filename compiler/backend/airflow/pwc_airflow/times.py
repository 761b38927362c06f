"""Time arithmetic on integers.

A day counts from 1970-01-01, an instant is seconds since 1970-01-01T00:00Z, and a wall time is
what a clock shows, as seconds since it showed 1970-01-01 00:00.
"""

import calendar
import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeVar
from zoneinfo import ZoneInfo

T = TypeVar("T")

DAY = 86400
EPOCH = dt.datetime(1970, 1, 1)
WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")


def civil(day: int) -> dt.date:
    return dt.date.fromordinal(EPOCH.toordinal() + day)


def day_number(text: str) -> int:
    return dt.date.fromisoformat(text).toordinal() - EPOCH.toordinal()


def instant(text: str) -> int:
    return int(dt.datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp())


def in_utc(time: int) -> dt.datetime:
    return dt.datetime.fromtimestamp(time, dt.timezone.utc)


def date(day: int, pattern: str = "%Y-%m-%d") -> str:
    return civil(day).strftime(pattern)


def clock(wall: int, pattern: str) -> str:
    return (EPOCH + dt.timedelta(seconds=wall)).strftime(pattern)


def weekday(day: int) -> int:
    """0 is Sunday."""
    return (day + 4) % 7


def day_of_year(day: int) -> int:
    return civil(day).timetuple().tm_yday


def month_start(day: int) -> int:
    return day - civil(day).day + 1


def first_of_month(year: int, month: int) -> int:
    """A month outside 1 to 12 carries into the year."""
    years, months = divmod(month - 1, 12)
    return dt.date(year + years, months + 1, 1).toordinal() - EPOCH.toordinal()


def add_months(day: int, months: int) -> int:
    """The 31st plus one month is the last day of a shorter month."""
    start = civil(day)
    first = first_of_month(start.year, start.month + months)
    return min(first + start.day, first_of_month(start.year, start.month + months + 1)) - 1


def divide(dividend: int, divisor: int) -> int:
    return dividend // divisor if divisor else 0


def modulo(dividend: int, divisor: int) -> int:
    return dividend % divisor if divisor else 0


def span(first: int, last: int, step: int = 1) -> range:
    """Both ends are included."""
    return range(first, last + (1 if step > 0 else -1), step)


def pick(index: int, options: Sequence[T]) -> T:
    """An index outside the options gets the nearest."""
    return options[max(0, min(index, len(options) - 1))]


@dataclass
class Table:
    """A function from `first` to `last` that has no closed form. Its values repeat."""

    first: int
    last: int
    values: Sequence[int]

    def __getitem__(self, argument: int) -> int:
        place = max(self.first, min(argument, self.last)) - self.first
        return self.values[place % len(self.values)]


class Zone:
    def __init__(self, name: str | int) -> None:
        """Takes a name from the tz database, or seconds east of UTC."""
        self.name = name
        self.rules: dt.tzinfo = (
            ZoneInfo(name) if isinstance(name, str) else dt.timezone(dt.timedelta(seconds=name))
        )

    def local(self, time: int) -> dt.datetime:
        return dt.datetime.fromtimestamp(time, self.rules)

    def to_wall(self, time: int) -> int:
        return calendar.timegm(self.local(time).timetuple())

    def day_at(self, time: int) -> int:
        return self.to_wall(time) // DAY

    def to_instant(self, wall: int, fold: int = 0) -> int:
        """A time that the clocks skip moves forward, and one that they repeat is the first."""
        shown = EPOCH + dt.timedelta(seconds=wall)
        return int(shown.replace(tzinfo=self.rules, fold=fold).timestamp())

    def at(self, day: int, time_of_day: str) -> int:
        shown = dt.time.fromisoformat(time_of_day)
        return self.to_instant(day * DAY + shown.hour * 3600 + shown.minute * 60 + shown.second)

    def to_later_instant(self, wall: int) -> int:
        """The same, but a repeated time is the second. Airflow reads a cron line this way."""
        return max(self.to_instant(wall), self.to_instant(wall, fold=1))


class Recurrence:
    """Times at a fixed frequency from an origin, which has index 0, as Oozie counts them."""

    def __init__(
        self, origin: str, zone: Zone, *, minutes: int = 0, days: int = 0, months: int = 0
    ) -> None:
        self.origin = instant(origin)
        self.zone = zone
        self.minutes = minutes
        self.days = days
        self.months = months

    def at(self, index: int) -> int:
        if self.minutes or index == 0:
            return self.origin + index * self.minutes * 60

        day, time_of_day = divmod(self.zone.to_wall(self.origin), DAY)
        if self.months:
            day = add_months(day, index * self.months)
            return self.zone.to_later_instant(day * DAY + time_of_day)

        # 24 hours a day, corrected by the change of offset unless that lands on another date.
        day += index * self.days
        elapsed = self.origin + index * self.days * DAY
        corrected = elapsed + day * DAY + time_of_day - self.zone.to_wall(elapsed)
        return corrected if self.zone.day_at(corrected) == day else elapsed

    def index(self, time: int) -> int:
        """Of the last time at or before `time`."""
        mean_step = self.minutes * 60 + self.days * DAY + self.months * 2_629_746
        estimate = (time - self.origin) // mean_step
        if self.at(estimate) > time:
            return estimate - 1
        return estimate + 1 if self.at(estimate + 1) <= time else estimate


class Days:
    """A calendar. As in cron, a day counts if `days` picks it or `weekdays` does."""

    def __init__(
        self,
        first: str,
        last: str,
        *,
        months: Collection[int] = (),
        days: Collection[int] = (),
        off_weekend: bool = False,
        weekdays: Collection[str] = (),
        week: int = 0,
        but: Collection[str] = (),
        only: Collection[str] = (),
    ) -> None:
        """-1 is a month's last day, or its last week. `off_weekend` is cron's W."""
        self.first = day_number(first)
        self.last = day_number(last)
        self.months = months
        self.days = days
        self.off_weekend = off_weekend
        self.weekdays = weekdays
        self.week = week
        self.but = but
        self.only = only

    def __contains__(self, day: int) -> bool:
        if not self.first <= day <= self.last:
            return False

        today = civil(day)
        if today.isoformat() in self.but or (self.only and today.isoformat() not in self.only):
            return False
        if self.months and today.month not in self.months:
            return False
        if not self.days and not self.weekdays:
            return True

        length = calendar.monthrange(today.year, today.month)[1]
        if WEEKDAYS[weekday(day)] in self.weekdays:
            is_last = today.day + 7 > length
            if self.week in (0, (today.day + 6) // 7) or (self.week == -1 and is_last):
                return True

        picked = [number if number > 0 else length + 1 + number for number in self.days]
        return any(
            self._moved(number, day - today.day, length) == today.day
            for number in picked
            if 1 <= number <= length
        )

    def _moved(self, number: int, day_before_month: int, length: int) -> int:
        name = WEEKDAYS[weekday(day_before_month + number)] if self.off_weekend else ""
        if name == "SAT":
            return number + 2 if number == 1 else number - 1
        if name == "SUN":
            return number - 2 if number == length else number + 1
        return number
