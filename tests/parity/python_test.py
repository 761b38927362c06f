"""Runs the cases through the package that generated DAGs import. It needs no Airflow."""

import calendar
import contextlib
import datetime as dt
import os
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path
from unittest import mock

HERE = Path(__file__).resolve().parent


class AirflowFailException(Exception):
    pass


# The package names these as it is imported. No rule here calls on them, but to raise or to mask.
for name in ("airflow", "airflow.sdk.log", "airflow.timetables.trigger", "pendulum"):
    sys.modules[name] = mock.Mock()
sys.modules["airflow.exceptions"] = mock.Mock(AirflowFailException=AirflowFailException)
sys.modules["airflow.sdk"] = mock.Mock(BaseOperator=object, BaseSensorOperator=object)
sys.path.append(str(HERE.parents[1] / "compiler" / "backend" / "airflow"))

from pwc_airflow import (  # noqa: E402
    clients,
    data,
    el,
    error_codes,
    files,
    hooks,
    inputs,
    needs,
    operations,
    schedules,
    secret_values,
    times,
    uris,
)
from pwc_airflow.processes import Failed  # noqa: E402
from pwc_airflow.project import Project  # noqa: E402

UTC = times.Zone("UTC")
REFUSALS = (AirflowFailException, Failed, el.EvaluationError, secret_values.MissingSecret)

# The C++ shows that these never reach Airflow.
NOT_EXPORTED = {"regexes.replace_all_but_on_airflow"}


def project(**settings):
    return Project(UTC, "1970-01-01", **settings)


def run_on(day, **facts):
    days = times.Days("1970-01-01", "1970-12-31")
    return schedules.Run(schedules.Daily(project(), days, lag=0), day, day * times.DAY, **facts)


def lay_out(names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


def client_of(scheme):
    return scheme in clients.CLIENTS and clients.CLIENTS[scheme].__name__.removeprefix("ask_")


def table_uri(text):
    uri = clients.parse_table_uri(text)
    return uri and [uri.metastores, uri.database, uri.table, clients.partition_clause(uri)]


def refusal_to_change(mounts, uri):
    try:
        files.require_changeable(project(mounts=dict(mounts)), uri)
    except error_codes.StepError as error:
        return error.code
    return ""


def may_delete(mounts, uri):
    try:
        files.require_safe(project(mounts=dict(mounts)), "delete", uri)
    except Failed:
        return False
    return True


def matching_files(names, pattern):
    lay_out(names)
    paths = files.matches_here(project(mounts={"hdfs://nn": "."}), "hdfs://nn/" + pattern)
    return [os.path.relpath(path) for path in paths]


def recurrence(zone, origin, frequency):
    return times.Recurrence(times.in_utc(origin).isoformat(), times.Zone(zone), **frequency)


def cron(fields, first, until):
    clock = {"hours": [0], "minutes": [0], "offset": 0}
    days = {name: value for name, value in fields.items() if name not in clock}
    days["weekdays"] = [times.WEEKDAYS[weekday] for weekday in fields.get("weekdays", [])]

    schedule = schedules.Cron(
        project(),
        times.Days("1970-01-01", "2999-12-31", **days),
        start="1970-01-01T00:00Z",
        end="3000-01-01T00:00Z",
        **{name: fields.get(name, default) for name, default in clock.items()},
    )
    return schedule.times_between(first * times.DAY, until * times.DAY)


def input_of(written):
    name = written["name"]
    if "range" in written:
        indexes = times.span(*written["range"], -1)
        return inputs.Input(name, lambda _: [f"{name}/{index}" for index in indexes], "")

    search = inputs.Search(
        recurrence("UTC", 0, {"days": 1}),
        uri=lambda _, index: f"{name}/{index}",
        taken=lambda _: written.get("latest") or written["future"],
        limit=(lambda _: 3) if "future" in written else None,
    )
    return inputs.Input(name, lambda _: [], "", [search])


def condition_of(written):
    if "inputs" in written:
        return inputs.Inputs(**written)

    word, kind = ("and", inputs.AllOf) if "and" in written else ("or", inputs.AnyOf)
    return kind([condition_of(operand) for operand in written[word]], written.get("name", ""))


def readiness(wanted, logic, existing, minutes_waited):
    lay_out(existing)
    run = run_on(10, actual_time=12 * times.DAY)
    survey = inputs.Survey(run, [input_of(each) for each in wanted], minutes_waited)

    is_ready = survey.satisfies(condition_of(logic)) if logic else survey.has_all()
    return is_ready and survey.found


def maker_of(position, job):
    def names(run):
        return [job.get("name") or f"p{run.day // job['per']}"]

    days = times.Days("1970-01-01", "1970-12-31", only=[times.date(day) for day in job["days"]])
    schedule = schedules.Daily(project(), days, lag=0)
    return needs.Maker("dag", [position], schedule, "key", names, is_undated="name" in job)


def producers(jobs, name, day):
    need = needs.Products(lambda _: [name], [maker_of(*each) for each in enumerate(jobs)])
    return sorted([run.day, *maker.task_ids] for maker, run in need.makings(run_on(day))[name])


def secret_in_file(content):
    Path("PWC_SECRET_A").write_bytes(content.encode())
    os.environ["PWC_SECRETS_DIR"] = "."
    return secret_values.reveal("PWC_SECRET_A")


def redact(value, text):
    os.environ["PWC_SECRET_A"] = value
    secret_values.reveal("PWC_SECRET_A")
    return secret_values.redact(text)


RULES = {
    "actions.action_data": lambda pairs, form: el.all_action_data(
        run_on(0, facts={"data": {"node": pairs}}), "node", form
    ),
    "actions.error_code": lambda kind, status: error_codes.code_of(kind, Failed("", status)),
    "actions.error_message": error_codes.message_of,
    "actions.external_status": error_codes.external_status_of,
    "dates.add_months": times.add_months,
    "dates.day_of_month": lambda day: times.civil(day).day,
    "dates.day_of_year": times.day_of_year,
    "dates.divide": times.divide,
    "dates.first_of_month": times.first_of_month,
    "dates.modulo": times.modulo,
    "dates.month": lambda day: times.civil(day).month,
    "dates.month_start": times.month_start,
    "dates.weekday": times.weekday,
    "dates.year": lambda day: times.civil(day).year,
    "files.expand_braces": lambda pattern: sorted(set(files.choices_of(pattern))),
    "files.glob_escaped": clients.hadoop_literal,
    "files.matching_files": matching_files,
    "files.mode": lambda text: int(files.octal_mode(text), 8),
    "files.properties": operations.read_properties,
    "inputs.producers": producers,
    "inputs.readiness": readiness,
    "mounts.local_path": lambda mounts, uri: data.local_path(project(mounts=dict(mounts)), uri),
    "mounts.may_delete": may_delete,
    "mounts.refusal_to_change": refusal_to_change,
    "regexes.append_all": el.append_all,
    "regexes.replace_all": el.replace_all,
    "schedules.cron": cron,
    "schedules.instance_at": lambda *given: recurrence(*given[:3]).at(given[3]),
    "schedules.instance_index": lambda *given: recurrence(*given[:3]).index(given[3]),
    "schedules.to_instant": lambda zone, wall: times.Zone(zone).to_instant(wall),
    "schedules.to_wall": lambda zone, instant: times.Zone(zone).to_wall(instant),
    "secrets.is_secret_variable": secret_values.is_secret_variable,
    "secrets.redact": redact,
    "secrets.secret_in_file": secret_in_file,
    "secrets.slack_variable": hooks.slack_variable,
    "uris.client_of": client_of,
    "uris.flag_path": data.flag_path,
    "uris.is_external": lambda pattern, name: project(external_products=[pattern]).is_external(
        name
    ),
    "uris.normal_uri": uris.normal_uri,
    "uris.on_name_node": uris.on_name_node,
    "uris.scheme_of": uris.scheme_of,
    "uris.table_uri": table_uri,
}


def plain(value):
    """A date becomes its day, and a time its seconds."""
    if isinstance(value, dt.datetime):
        return calendar.timegm(value.utctimetuple())
    if isinstance(value, dt.date):
        return times.day_number(value.isoformat())
    return [plain(item) for item in value] if isinstance(value, list) else value


def result_of(rule, arguments):
    """Each case starts in an empty folder, and with no secret."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        mock.patch.dict(os.environ, clear=True),
        mock.patch.dict(secret_values.revealed),
    ):
        try:
            result = rule(*arguments)
        except REFUSALS:
            return {"fails": True}
        return False if result is None else result


class Parity(unittest.TestCase):
    def test_every_case(self):
        tables = {
            f"{path.stem}.{name}": plain(cases)
            for path in sorted((HERE / "cases").glob("*.toml"))
            for name, cases in tomllib.loads(path.read_text("utf-8")).items()
        }
        self.assertLessEqual(RULES.keys(), tables.keys())

        for name in sorted(tables.keys() - NOT_EXPORTED):
            rule = getattr(el, name.removeprefix("el.")) if name.startswith("el.") else RULES[name]
            for *arguments, expected in tables[name]:
                with self.subTest(name, arguments=arguments):
                    self.assertEqual(result_of(rule, arguments), expected)


if __name__ == "__main__":
    unittest.main()
