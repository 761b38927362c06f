"""SeaweedFS as an S3 server, on free ports of the loopback address."""

import contextlib
import os
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

from harness import wait_until

PROGRAMS = Path(os.environ["S3_PREFIX"]) / "bin"
KEYS = {"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up-too"}


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.bind(("127.0.0.1", 0))
        return [each.getsockname()[1] for each in sockets]


class Server:
    def __init__(self):
        self.scratch = tempfile.TemporaryDirectory(prefix="pwc-s3-")
        folder = self.scratch.name

        parts = ["s3", "master", "volume", "filer"]
        names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.url = f"http://127.0.0.1:{ports['s3.port']}"

        options = {
            **ports,
            "dir": folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 64,
            "filer.localSocket": f"{folder}/filer.sock",
            "s3.localSocket": f"{folder}/s3.sock",
            "s3.port.iceberg": 0,
        }
        self.process = subprocess.Popen(
            [PROGRAMS / "weed", "server", "-s3", *(f"-{it}={options[it]}" for it in options)],
            cwd=folder,
            env=KEYS,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def wait_until_ready(self):
        wait_until(lambda: self.process.poll() is not None or self._put(["ready"]))
        assert self.process.poll() is None, "the server has ended"

    def stop(self):
        """It takes half a minute to obey SIGTERM."""
        self.process.kill()
        self.process.wait()
        self.scratch.cleanup()

    def fill(self, bucket, keys):
        """Makes the bucket, with an empty object for each key."""
        assert self._put([bucket, *(f"{bucket}/{key}" for key in keys)]), "the server has refused"

    def client_environment(self):
        """Nothing of the user's own settings, and no other address, can reach the client."""
        return {
            **KEYS,
            "AWS_ENDPOINT_URL": self.url,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_MAX_ATTEMPTS": "1",
        }

    def _put(self, paths):
        options = "--silent --fail --fail-early --noproxy * --request PUT --config -".split()
        options += ["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", ":".join(KEYS.values())]
        options += ["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]
        options += ["--header", "Content-Length: 0"]

        urls = "".join(f'url = "{self.url}/{quote(path)}"\n' for path in paths)
        done = subprocess.run(["curl", *options], input=urls.encode(), capture_output=True)
        return done.returncode == 0
