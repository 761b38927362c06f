"""An Airflow of the suite's own, in a scratch folder. Import this before Airflow."""

import atexit
import contextlib
import functools
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECTS = Path(__file__).resolve().parent / "projects"
EXAMPLE = ROOT / "examples" / "pipelines"
PWC = ROOT / "build" / "bin" / "pwc"
PWC_RUN = ROOT / "build" / "bin" / "pwc-run"

SCRATCH = Path(tempfile.mkdtemp(prefix="pwc-airflow-"))
DAGS = SCRATCH / "home" / "dags"
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)

for name in [name for name in os.environ if name.startswith(("AIRFLOW_", "PWC_"))]:
    del os.environ[name]

os.environ.update(
    AIRFLOW_HOME=str(SCRATCH / "home"),
    AIRFLOW__CORE__LOAD_EXAMPLES="False",
    AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT="600",
    AIRFLOW__CORE__MIN_SERIALIZED_DAG_UPDATE_INTERVAL="0",
    AIRFLOW__API__HOST="127.0.0.1",
    AIRFLOW__LOGGING__LOGGING_LEVEL=os.environ.get("LOG_LEVEL", "CRITICAL"),
    SCARF_ANALYTICS="false",
    PWC_POLL="2",
)
sys.path.append(str(ROOT / "tests" / "compiler" / "backend"))


def call(*words, cwd=None, env=None):
    done = subprocess.run(list(map(str, words)), cwd=cwd, env=env, capture_output=True)
    if done.returncode != 0:
        raise AssertionError(f"{words} exits {done.returncode}:\n{done.stderr.decode()[-3000:]}")
    return done.stdout


def build(sources, output, *options):
    call(PWC, "build", sources, "--target", "airflow", "-o", output, *options)
    return output


def expand(folder, dates):
    lines = call(PWC, "expand", dates, ".", "--format", "jsonl", cwd=folder).splitlines()
    return [json.loads(line) for line in lines]


def load(folder):
    """The DAGs of a folder, by id."""
    from airflow.models.dagbag import DagBag

    with warnings.catch_warnings(action="ignore"):
        bag = DagBag(folder, include_examples=False)
    assert not bag.import_errors, bag.import_errors
    assert len(bag.dags) == len(list(folder.glob("*.dag.py")))
    return bag.dags


@functools.cache
def empty_database():
    """Makes Airflow's database, and gives a copy of it as it then is."""
    call("airflow", "db", "migrate")
    copy = SCRATCH / "empty.db"
    with contextlib.closing(sqlite3.connect(SCRATCH / "home" / "airflow.db")) as database:
        database.execute("VACUUM INTO ?", [str(copy)])
    return copy


def new_folder(name):
    (SCRATCH / name).mkdir()
    return SCRATCH / name


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def run_by_pwc(sources, dates, name, *options):
    """The folder in which pwc-run has run these dates."""
    folder = new_folder(name)
    call(PWC, "build", sources, "-o", folder / "plan", *options)
    call(PWC_RUN, "run", "plan", dates, cwd=folder)
    return folder
