#!/usr/bin/env python3
"""A MariaDB server of the tests' own, on loopback.

mariadb.py COMMAND...    runs the command with a store's address in PWC_TEST_MYSQL
"""

import getpass
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PATIENCE_SECONDS = 120


def program(name):
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    if path is None:
        raise RuntimeError(f"{name} is not installed; scripts/packages.txt names its package")
    return path


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class MariaDB:
    """It has the database `pwc`, which the user `pwc` may use with no password."""

    def __init__(self):
        self.scratch = tempfile.TemporaryDirectory(prefix="pwc-db-")
        self.folder = Path(self.scratch.name)
        self.socket = self.folder / "socket"
        self.port = free_port()
        self.address = f"mysql://pwc@127.0.0.1:{self.port}/pwc"
        self.process = None

        self.options = [
            "--no-defaults",
            f"--user={getpass.getuser()}",
            f"--datadir={self.folder}/data",
            # A server that starts removes the temporary tables in this folder, whoever made them.
            f"--tmpdir={self.folder}",
            "--skip-name-resolve",
        ]
        subprocess.run(
            [program("mariadb-install-db"), *self.options, "--skip-test-db"],
            capture_output=True,
            check=True,
        )

        self.start()
        self.sql("CREATE DATABASE pwc; CREATE USER pwc@'%'; GRANT ALL ON pwc.* TO pwc@'%'")

    def start(self):
        listening = [f"--socket={self.socket}", "--bind-address=127.0.0.1", f"--port={self.port}"]
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(
                [program("mariadbd"), *self.options, *listening], stdout=log, stderr=log
            )

        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.call("SELECT 1").returncode != 0:
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError("MariaDB does not start:\n" + (self.folder / "log").read_text())
            time.sleep(0.05)

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def crash(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.crash()
        self.scratch.cleanup()

    def empty(self):
        if self.process.poll() is not None:
            self.start()
        self.sql("DROP DATABASE pwc; CREATE DATABASE pwc")

    def call(self, statements):
        client = [program("mariadb"), "--no-defaults", f"--socket={self.socket}", "-N", "-B"]
        return subprocess.run([*client, "-e", statements], capture_output=True, text=True)

    def sql(self, statements):
        result = self.call(statements)
        if result.returncode != 0:
            raise RuntimeError(result.stderr)
        return result.stdout.splitlines()


def main():
    server = MariaDB()
    try:
        return subprocess.call(sys.argv[1:], env=os.environ | {"PWC_TEST_MYSQL": server.address})
    finally:
        server.close()


if __name__ == "__main__":
    sys.exit(main())
