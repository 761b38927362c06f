"""Small random projects, each as source files and as a model that lists its runs in Python."""

import calendar
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

FIRST, LAST = date(2015, 1, 1), date(2017, 12, 31)
CUTOVER = date(2016, 5, 11)
STEMS = "abc"


def shifted(day, days):
    return day + timedelta(days)


def month_end(day):
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])


def days_from(first, last):
    return [shifted(first, n) for n in range((last - first).days + 1)]


@dataclass
class Names:
    """One line of a source file, and the names that it gives on a run."""

    source: str
    at: Callable[[datetime], list[str]]
    is_undated: bool = False
    line: int = 0


@dataclass
class Job:
    file: str
    times: Callable[[date, date], Iterator[datetime]]
    id: Names
    needs: list[Names] = field(default_factory=list)
    products: list[Names] = field(default_factory=list)
    text: str = ""


def number_lines(job, lines):
    for number, line in enumerate(lines, 1):
        if isinstance(line, Names):
            line.line = number
    job.text = "".join(f"{getattr(line, 'source', line)}\n" for line in lines)


# Ruby, and the same in Python.
INTERVALS = [("0 0 * * *", lambda day: True)] * 6 + [
    ("0 0 * * 1", lambda day: day.weekday() == 0),
    ("0 0 1 * *", lambda day: day.day == 1),
    ("end_of_every_month", lambda day: day == month_end(day)),
]

CONDITIONS = [("true", lambda day: True)] * 8 + [
    ("Date.parse(_date_).wday == 1", lambda day: day.weekday() == 0),
    ("Date.parse(_date_).wday != 1", lambda day: day.weekday() != 0),
    ("_date_ == to_end_of_month(_date_)", lambda day: day == month_end(day)),
    ("_date_.end_with?('02-29')", lambda day: (day.month, day.day) == (2, 29)),
    (f"_date_ >= '{CUTOVER}'", lambda day: day >= CUTOVER),
    (f"_date_ < '{CUTOVER}'", lambda day: day < CUTOVER),
]

# The Ruby has a date in `d`.
SPELLINGS = {
    "date": ("{stem}_#{{d}}", "{stem}_{d:%Y-%m-%d}"),
    "compact": ("{stem}_#{{d.delete('-')}}", "{stem}_{d:%Y%m%d}"),
    "month": ("{stem}_#{{d[0, 7]}}", "{stem}_{d:%Y-%m}"),
    "week": ("{stem}_#{{Date.parse(d).strftime('%G-W%V')}}", "{stem}_{d:%G-W%V}"),
    "weekday": ("{stem}_#{{Date.parse(d).strftime('%a')}}", "{stem}_{d:%a}"),
    "undated": ("{stem}", "{stem}"),
    "uri": ("hdfs://host/{stem}/#{{d.tr('-', '/')}}", "hdfs://host/{stem}/{d:%Y/%m/%d}"),
}


class Project:
    def __init__(self, seed):
        self.random = random.Random(seed)
        has_coordinators = self.random.random() < 0.35

        kinds = ["uri"] if has_coordinators else ["date"] * 6 + list(SPELLINGS)
        self.spellings = {stem: self.random.choice(kinds) for stem in STEMS}
        self.is_hourly = {stem: self.random.random() < 0.3 for stem in STEMS}

        self.jobs = []
        for number in range(self.random.randint(3, 5)):
            is_coordinator = has_coordinators and self.random.random() < 0.7
            make = self.coordinator if is_coordinator else self.batch
            self.jobs.append(make(number, STEMS[number % len(STEMS)]))

    def files(self):
        return {"pwc.toml": f'[dates]\nfirst = "{FIRST}"\nlast = "{LAST}"\n'} | {
            j.file: j.text for j in self.jobs
        }

    def stems_needed(self):
        return self.random.sample(STEMS, self.random.choice([0, 1, 1, 2]))

    def batch(self, number, stem):
        interval, runs_on = self.random.choice(INTERVALS)
        hours = [0]
        if interval == "0 0 * * *" and self.random.random() < 0.1:
            interval, hours = "0 0,12 * * *", [0, 12]

        def times(first, last):
            for day in filter(runs_on, days_from(first, last)):
                yield from (datetime.combine(day, time(hour)) for hour in hours)

        job = Job(f"job{number}.pbc", times, self.batch_id(number, len(hours) > 1))
        job.products = [self.batch_names("produce", stem, self.days_made())]
        for needed in self.stems_needed():
            job.needs.append(self.batch_names("require", needed, self.days_needed()))

        body = [job.id, *job.needs, *job.products, "  commands 'true'"]
        number_lines(job, [f"#interval {interval}", "sh {", *body, "}"])
        return job

    def batch_id(self, number, is_hourly):
        name = f"job{number if self.random.random() < 0.95 else 0}"
        hour = is_hourly and self.random.random() < 0.7
        suffix, pattern = self.random.choice([("_date_", "%F")] * 30 + [("_month_", "%Y-%m")])

        return Names(
            f"""  name "{name}{"_#{_HH_}" if hour else ""}"; name_suffix {suffix}""",
            lambda now: [f"{name}{now:{'_%H' if hour else ''}_{pattern}}"],
        )

    def days_made(self):
        return self.shift(self.random.choice([0] * 8 + [-1, 1]))

    def days_needed(self):
        kind = self.random.random()
        if kind < 0.75:
            return self.shift(self.random.choice([0, 0, 0, -1, -1, -1, -2, -7, -30, 1]))

        return self.random.choice(
            [
                ("days_of_month_until(_date_)", lambda day: days_from(day.replace(day=1), day)),
                ("[to_end_of_month(_date_)]", lambda day: [month_end(day)]),
                ("[date_sub(_month_ + '-01', 1)]", lambda day: [shifted(day, -day.day)]),
                (
                    "[date_sub(_date_, (Date.parse(_date_).wday + 6) % 7)]",
                    lambda day: [shifted(day, -day.weekday())],
                ),
                (
                    "(1..3).map { |n| date_sub(_date_, n) }",
                    lambda day: days_from(shifted(day, -3), shifted(day, -1)),
                ),
            ]
        )

    @staticmethod
    def shift(days):
        return f"[date_add(_date_, {days})]", lambda day: [shifted(day, days)]

    def batch_names(self, word, stem, days):
        ruby_days, python_days = days
        kind = self.spellings[stem]
        ruby, python = SPELLINGS[kind]

        is_plain = word == "produce" and self.random.random() < 0.7
        condition, holds = CONDITIONS[0] if is_plain else self.random.choice(CONDITIONS)

        def at(now):
            chosen = python_days(now.date()) if holds(now.date()) else []
            return [python.format(stem=stem, d=day) for day in chosen]

        names = f'{ruby_days}.map {{ |d| "{ruby.format(stem=stem)}" }}'
        return Names(f"  {word}({names}) if {condition}", at, kind == "undated")

    def coordinator(self, number, stem):
        start = datetime(2015, 3, 1) + timedelta(self.random.choice([0, 0, 3, 200]))
        start += timedelta(hours=self.random.choice([0, 0, 6]))
        end = datetime(2017, 10, 1) - timedelta(self.random.choice([0, 0, 300]))
        hours = self.random.choice([6, 6, 12] if self.is_hourly[stem] else [24, 24, 24, 48, 168])

        def times(_first, _last):
            step = timedelta(hours=hours)
            return (start + step * n for n in range(-((start - end) // step)))

        frequency = f"days({hours // 24})" if hours >= 24 else f"hours({hours})"
        header = Names(
            f'<coordinator-app name="job{number}" frequency="${{coord:{frequency}}}" '
            f'start="{start:%FT%H:%MZ}" end="{end:%FT%H:%MZ}" timezone="UTC" '
            'xmlns="uri:oozie:coordinator:0.4">',
            lambda now: [f"job{number}@{now}"],
        )

        job = Job(f"job{number}/coordinator.xml", times, header)
        job.products = [self.event("data-out", "out", stem, 0, 0)]
        for needed in self.stems_needed():
            last = self.random.choice([0, 0, -1, -1, -2, 1])
            first = last - self.random.choice([0, 0, 3])
            job.needs.append(self.event("data-in", f"in_{needed}", needed, first, last))

        inputs = ["<input-events>", *job.needs, "</input-events>"] if job.needs else []
        number_lines(
            job,
            [
                header,
                *["<datasets>", *map(self.dataset, STEMS), "</datasets>"],
                *inputs,
                *["<output-events>", *job.products, "</output-events>"],
                "<action><workflow><app-path>hdfs://host/app</app-path></workflow></action>",
                "</coordinator-app>",
            ],
        )
        return job

    def dataset(self, stem):
        frequency, hour = ("hours(6)", "/${HOUR}") if self.is_hourly[stem] else ("days(1)", "")
        return (
            f'<dataset name="{stem}" frequency="${{coord:{frequency}}}" timezone="UTC" '
            f'initial-instance="2014-01-01T00:00Z"><uri-template>hdfs://host/{stem}/'
            f"${{YEAR}}/${{MONTH}}/${{DAY}}{hour}</uri-template></dataset>"
        )

    def event(self, element, name, stem, first, last):
        hours, pattern = (6, "%Y/%m/%d/%H") if self.is_hourly[stem] else (24, "%Y/%m/%d")

        def at(now):
            current = now - timedelta(hours=now.hour % hours)
            instances = (current + timedelta(hours=hours * n) for n in range(first, last + 1))
            return [f"hdfs://host/{stem}/{instance:{pattern}}" for instance in instances]

        instances = f"<instance>${{coord:current({last})}}</instance>"
        if first != last:
            instances = (
                f"<start-instance>${{coord:current({first})}}</start-instance>"
                f"<end-instance>${{coord:current({last})}}</end-instance>"
            )
        return Names(f'<{element} name="{name}" dataset="{stem}">{instances}</{element}>', at)
