"""The benchmark's part on pwc-console. docs/performance.md gives the method."""

import json
import secrets
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import Any

from make_estate import FILES_PER_SERVICE, JOBS_PER_FILE
from measuring import HERE, Cost, Row, generate, ratio_row, run
from open_pages import Poll, polling
from stores import add_history, forget_date

TOKEN = secrets.token_hex(16)
STORES = DAY_STORE, YEAR_STORE = "console-day.db", "console-year.db"
PLAN = "console.plan"

# The console looks at the present, so these runs are of real dates. None misses its deadline.
TODAY = datetime.now(UTC).date()
YESTERDAY = TODAY - timedelta(1)
SETTINGS = '[deadlines]\n"sh_*" = "48h"\n'

# A view is usable once such an element has been painted.
TIMED_VIEWS = {
    "the first view": ("/", 'main a[href^="/runs/"]'),
    "the grid": ("/grid", '[role="gridcell"] svg'),
}

# Pages show these views in turn. Each page that is about a run or a job has one of its own.
PAGES = 50
SOME_JOB = "sh_svc0_area0_load_web2"
OPEN_VIEWS = [
    "/",
    "/grid",
    f"/runs/{SOME_JOB}_{TODAY}",
    "/",
    "/timeline",
    "/grid",
    f"/jobs/{SOME_JOB}",
    "/workers",
    f"/graph?run={SOME_JOB}_{TODAY}",
    "/activity",
]


class Browser:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def ask(self, name: str, **question: object) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"name": name, "token": TOKEN, **question}), file=self.process.stdin)
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline() or sys.exit("the browser has failed"))


@contextmanager
def browser() -> Iterator[Browser]:
    esbuild = HERE.parents[1] / "node_modules" / ".bin" / "esbuild"
    options = ["--bundle", "--format=esm", "--platform=node", "--packages=external"]
    script = subprocess.check_output([esbuild, *options, HERE / "browser.ts"], text=True)

    command = ["node", "--input-type=module", "--eval", script]
    with subprocess.Popen(
        command, cwd=HERE, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        yield Browser(process)


@contextmanager
def serving(store: str) -> Iterator[str]:
    """Gives the address of a console on the store."""
    command = ["pwc-console", "--store", store, "--listen", "127.0.0.1:0", "--token-file", "token"]

    with (
        open("console.log", "w") as messages,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages, text=True) as process,
    ):
        try:
            assert process.stdout
            url = process.stdout.readline().strip().rstrip("/")
            yield url or sys.exit(f"pwc-console failed:\n{Path('console.log').read_text()}")
        finally:
            process.terminate()


def register_today(store: str) -> None:
    forget_date(store, str(TODAY))
    run(["pwc-run", "register", PLAN, str(TODAY), "--store", store])


def make_stores(jobs: int, days: int) -> None:
    """In both, yesterday has run, and today's runs all wait but for a few that have failed."""
    generate("make_estate.py", "console", "--jobs", str(jobs))
    Path("console/pbc/pwc.toml").write_text(SETTINGS)
    run(["pwc", "build", "console/pbc", "-o", PLAN])

    run(["pwc-run", "tick", PLAN, "--since", str(YESTERDAY), "--store", DAY_STORE])
    shutil.copy(DAY_STORE, YEAR_STORE)
    add_history(YEAR_STORE, str(YESTERDAY), days)

    failures = ["--dates", str(TODAY), "--filter", "^sh_svc.?0_area0_load_web1_"]
    for store in STORES:
        register_today(store)
        run(["pwc-run", "mark", "failed", *failures, "--store", store])


def opening(chromium: Browser, day_url: str, year_url: str) -> Iterator[Row]:
    for view, (path, selector) in TIMED_VIEWS.items():
        rounds = [
            [
                chromium.ask("secondsUntilUsable", url=day_url + path, selector=selector),
                chromium.ask("secondsUntilUsable", url=year_url + path, selector=selector),
                run(["ninja", "-n", "-C", "console"]).seconds,
            ]
            for _ in range(9)
        ]
        day, year, ninja = (Cost(statistics.median(one), 0) for one in zip(*rounds, strict=True))

        measure = f"{view} usable in Chromium, with"
        yield ratio_row(f"{measure} a day of history", (day, ninja), "`ninja -n`", 5)
        yield ratio_row(f"{measure} a year of history", (year, ninja), "`ninja -n`", 5)
        yield ratio_row("the same", (year, day), "a day of history", 1.5)


def polls_of(chromium: Browser, url: str) -> list[Poll]:
    """A poll is what the real page asks for again and again."""
    requests: dict[str, list[float]] = chromium.ask("requestsOf", url=url)
    polls = [
        Poll(target, statistics.median(later - earlier for earlier, later in pairwise(times)))
        for target, times in requests.items()
        if times[-1] - times[0] >= 10
    ]
    return polls or sys.exit(f"{url} does not poll")


def polls_of_pages(polls_by_view: dict[str, list[Poll]], jobs: int) -> list[Poll]:
    services = jobs // (FILES_PER_SERVICE * JOBS_PER_FILE)

    return [
        Poll(poll.target.replace("svc0_", f"svc{page % services}_"), poll.pause)
        for page, view in enumerate(islice(cycle(OPEN_VIEWS), PAGES))
        for poll in polls_by_view[view]
    ]


@contextmanager
def open_pages(polls: list[Poll]) -> Iterator[None]:
    with serving(YEAR_STORE) as url, polling(url, TOKEN, polls):
        yield


def working(polls: list[Poll]) -> Iterator[Row]:
    def work(is_watched: bool) -> float:
        shutil.rmtree(f"{YEAR_STORE}.files/logs", ignore_errors=True)
        register_today(YEAR_STORE)

        with open_pages(polls) if is_watched else nullcontext():
            return run(["pwc-run", "worker", "--until-idle", "-j2", "--store", YEAR_STORE]).seconds

    rounds = [(work(is_watched=True), work(is_watched=False)) for _ in range(5)]
    watched, alone = (Cost(statistics.median(one), 0) for one in zip(*rounds, strict=True))

    rate = alone.seconds / watched.seconds
    pace = sum(poll.answers for poll in polls) / sum(seconds for seconds, _ in rounds)
    result = (
        f"{rate:.2f} x its jobs a second with no console ({watched} to {alone}), "
        f"at {pace:.0f} polls a second"
    )
    yield Row(f"`worker -j2` with {PAGES} open pages", result, "above 0.9 x", rate > 0.9)


def console(scale: float) -> Iterator[Row]:
    jobs = max(FILES_PER_SERVICE * JOBS_PER_FILE, round(13_000 * scale))
    make_stores(jobs, days=max(1, round(365 * scale)))

    Path("token").touch(0o600)
    Path("token").write_text(f"{TOKEN}\n")

    with browser() as chromium, serving(DAY_STORE) as day_url, serving(YEAR_STORE) as year_url:
        yield from opening(chromium, day_url, year_url)
        polls = {view: polls_of(chromium, day_url + view) for view in dict.fromkeys(OPEN_VIEWS)}

    yield from working(polls_of_pages(polls, jobs))
