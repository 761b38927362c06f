"""Gives a SQLite store the past that it would take too long to run."""

import random
import sqlite3
from contextlib import closing
from datetime import date, timedelta

SECONDS_PER_DAY = 86_400


def add_history(store: str, real_day: str, days: int) -> None:
    """Makes a store that has run one day into what it would be had it run so many days up to that.

    Each date gets the real day's rows, moved in time, with ids and revisions that rise by date.
    The logs are left out, since no command that is measured opens them.
    """
    moved = {
        "run": "NULL",
        "slot": "slot - :seconds",
        "name": "replace(name, :real_day, :day)",
        "date": "date - :back",
        "revision": "revision + :earlier_days * :revisions",
        "entered": "entered - 1000 * :seconds",
        "started": "started - 1000 * :seconds",
        "finished": "finished - 1000 * :seconds",
    }

    with closing(sqlite3.connect(store)) as database:
        database.executescript(
            """PRAGMA journal_mode = OFF;
            CREATE TEMPORARY TABLE real_day AS SELECT * FROM pwc_runs ORDER BY run;
            DELETE FROM pwc_runs;"""
        )
        (revisions,) = database.execute("SELECT max(revision) FROM real_day").fetchone()
        columns = [column[0] for column in database.execute("SELECT * FROM real_day").description]
        values = ", ".join(moved.get(column, column) for column in columns)

        for back in reversed(range(days)):
            database.execute(
                f"INSERT INTO pwc_runs SELECT {values} FROM real_day",
                {
                    "back": back,
                    "seconds": back * SECONDS_PER_DAY,
                    "real_day": real_day,
                    "day": str(date.fromisoformat(real_day) - timedelta(back)),
                    "earlier_days": days - 1 - back,
                    "revisions": revisions,
                },
            )

        database.execute(
            "UPDATE pwc_projects SET first_date = first_date - :back,"
            " since_date = since_date - :back",
            {"back": days - 1},
        )
        database.execute("UPDATE pwc_jobs SET first_date = first_date - :back", {"back": days - 1})
        database.commit()
        database.execute("PRAGMA journal_mode = WAL")


def add_timings(store: str) -> None:
    """Gives each job a full history, so that no two runs of a forecast end at the same moment."""
    rng = random.Random(1)

    def durations() -> str:
        usual = rng.uniform(10_000, 300_000)
        return " ".join(str(round(usual * rng.lognormvariate(0, 0.25))) for _ in range(15))

    with closing(sqlite3.connect(store)) as database, database:
        jobs = database.execute("SELECT job FROM pwc_timings").fetchall()
        database.executemany(
            "UPDATE pwc_timings SET durations = ? WHERE job = ?",
            [(durations(), job) for (job,) in jobs],
        )


def forget_date(store: str, day: str) -> None:
    number = (date.fromisoformat(day) - date(1970, 1, 1)).days
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("DELETE FROM pwc_runs WHERE date = ?", [number])
