"""Stands in for open pages of the console, which would take the worker's cores if they were real."""

import http.client
import random
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass
class Poll:
    """A page asks for the target again so many seconds after each answer."""

    target: str
    pause: float

    etag: str | None = None
    answers: int = 0


def ask(connection: http.client.HTTPConnection, token: str, poll: Poll) -> None:
    headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "gzip"}
    if poll.etag:
        headers["If-None-Match"] = poll.etag

    connection.request("GET", poll.target, headers=headers)
    response = connection.getresponse()
    body = response.read()

    if response.status not in (200, 304):
        raise RuntimeError(f"{poll.target} gives {response.status}: {body[:500]!r}")
    poll.etag = response.headers["ETag"]


@contextmanager
def polling(url: str, token: str, polls: list[Poll]) -> Iterator[None]:
    """The pages have loaded before the block begins, and each polls in a phase of its own."""
    rng = random.Random(1)
    is_over = threading.Event()

    def connect() -> closing[http.client.HTTPConnection]:
        return closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=120))

    def keep_asking(poll: Poll, pause: float) -> None:
        with connect() as connection:
            while not is_over.wait(pause):
                ask(connection, token, poll)
                poll.answers += 1
                pause = poll.pause

                # The console closes a connection that is idle for long.
                if pause > 10:
                    connection.close()

    with connect() as connection:
        for poll in polls:
            poll.etag = None
            ask(connection, token, poll)

    with ThreadPoolExecutor(len(polls)) as threads:
        tasks = [threads.submit(keep_asking, poll, rng.uniform(0, poll.pause)) for poll in polls]
        try:
            yield
        finally:
            is_over.set()

    for task in tasks:
        task.result()
