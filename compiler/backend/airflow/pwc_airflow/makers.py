"""Which tasks make a product: now, as the build says, and earlier, as they said when they ran."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from airflow.sdk import BaseOperator, Context, Variable

from pwc_airflow.project import Project

# The XCom with the keys of what a task was making when it ran.
MADE = "pwc_products"

# The ids of a DAG and of its task.
Address = tuple[str, str]


class Makers:
    def __init__(self, project: Project, task: BaseOperator) -> None:
        self.project = project
        self.path = Path(task.dag.fileloc).with_name("makers.json")

        # A job's sensor speaks for the job.
        self.own: Address = (task.dag_id, task.task_id.removesuffix(".wait"))

    def record(self, context: Context) -> None:
        """Leaves word of what this task makes, for when it has another name."""
        products = self._entry(self.own).get("products", [])
        if products:
            context["ti"].xcom_push(MADE, products)

        # Of two tasks that write at once, the loser is added by its next run.
        for product in products:
            if self.own not in (known := self._ever(product)):
                Variable.set(
                    self._key(product),
                    json.dumps([*known, self.own]),
                    description="The tasks that have made one product.",
                )

    def former(self, product: str) -> list[Address]:
        return [
            maker
            for maker in self._ever(product)
            if product not in self._entry(maker).get("products", [])
        ]

    def is_on_own_loop(self, maker: Address) -> bool:
        """Whether its needs lead to this task, and this task's to it."""
        loop = self._entry(maker).get("loop")
        return loop is not None and loop == self._entry(self.own).get("loop")

    def _ever(self, product: str) -> list[Address]:
        text = Variable.get(self._key(product), default=None)
        return [(dag_id, task_id) for dag_id, task_id in json.loads(text or "[]")]

    def _key(self, product: str) -> str:
        return f"pwc.makers.{self.project.name}.{product}"

    def _entry(self, maker: Address) -> dict[str, Any]:
        dag_id, task_id = maker
        return self._dags.get(dag_id, {}).get(task_id, {})

    @cached_property
    def _dags(self) -> dict[str, dict[str, dict[str, Any]]]:
        dags: dict[str, dict[str, dict[str, Any]]] = json.loads(self.path.read_bytes())
        return dags
