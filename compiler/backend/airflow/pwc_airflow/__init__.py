"""What the DAG files that pwc writes have in common. It needs only Airflow 3."""

from pwc_airflow import el
from pwc_airflow.coordinators import Coordinator, Execution
from pwc_airflow.deadlines import Deadline, Term
from pwc_airflow.files import FileOperation
from pwc_airflow.hooks import MailHook, PostHook, SlackHook
from pwc_airflow.inputs import AllOf, AnyOf, Input, Inputs, Search
from pwc_airflow.jobs import Hold, Job, Wait, by_day
from pwc_airflow.needs import Maker, Products, Runs
from pwc_airflow.operations import Mail, Program
from pwc_airflow.outputs import Output
from pwc_airflow.project import Alerts, Project
from pwc_airflow.schedules import Cron, Daily, Periodic, Unscheduled
from pwc_airflow.times import (
    Days,
    Recurrence,
    Table,
    Zone,
    add_months,
    civil,
    clock,
    date,
    day_number,
    day_of_year,
    divide,
    first_of_month,
    modulo,
    month_start,
    pick,
    span,
    weekday,
)
from pwc_airflow.work_files import WorkFile
from pwc_airflow.workflows import Action, Decision, End, Fork, Join, Kill, SubWorkflow

__all__ = [
    "Action",
    "Alerts",
    "AllOf",
    "AnyOf",
    "Coordinator",
    "Cron",
    "Daily",
    "Days",
    "Deadline",
    "Decision",
    "End",
    "Execution",
    "FileOperation",
    "Fork",
    "Hold",
    "Input",
    "Inputs",
    "Job",
    "Join",
    "Kill",
    "Mail",
    "MailHook",
    "Maker",
    "Output",
    "Periodic",
    "PostHook",
    "Products",
    "Program",
    "Project",
    "Recurrence",
    "Runs",
    "Search",
    "SlackHook",
    "SubWorkflow",
    "Table",
    "Term",
    "Unscheduled",
    "Wait",
    "WorkFile",
    "Zone",
    "add_months",
    "by_day",
    "civil",
    "clock",
    "date",
    "day_number",
    "day_of_year",
    "divide",
    "el",
    "first_of_month",
    "modulo",
    "month_start",
    "pick",
    "span",
    "weekday",
]
