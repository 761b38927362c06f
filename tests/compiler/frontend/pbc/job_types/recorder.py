"""Stands in for a vendor's client: notes how it was called, and answers as a test has arranged.

recorder.py PROGRAM ARGUMENT...
"""

import json
import os
import sys
from pathlib import Path

program, *arguments = sys.argv[1:]
folder = Path(os.environ["RECORDS"])

# The scripts remove their scratch files, so those are read now.
named = [argument.split("=", 1)[-1] for argument in arguments]
named += [os.environ.get(name, "") for name in ("PGSERVICEFILE", "AWS_CONFIG_FILE")]

call = {
    "words": [program, *arguments],
    "input": sys.stdin.read(),
    "environment": dict(os.environ),
    "files": {Path(path).name: Path(path).read_text() for path in named if os.path.isfile(path)},
}
with (folder / "calls.jsonl").open("a") as log:
    print(json.dumps(call), file=log)

print("result")
failure = folder / f"{program}.failure"
if failure.exists() and "auth" not in arguments:
    print(failure.read_text(), file=sys.stderr)
    sys.exit(7)
