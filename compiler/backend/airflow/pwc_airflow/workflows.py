"""The nodes of an Oozie workflow. It starts at the first, and transitions lead to later ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pwc_airflow.files import FileOperation
from pwc_airflow.hooks import Text
from pwc_airflow.operations import Operation
from pwc_airflow.schedules import Run


@dataclass
class SubWorkflow:
    workflow: "Workflow"
    arguments: Callable[[Run], Mapping[str, str]]

    # The call is beyond the limit of nesting, and the workflow only fails with that reason.
    is_too_deep: bool = False


@dataclass(kw_only=True)
class Action:
    """Its operations run in turn, then its sub-workflow. The first failure takes it to `error`."""

    name: str

    # Its element, such as `hive`, on which its error codes depend.
    kind: str

    operations: Sequence[Operation] = ()
    calls: SubWorkflow | None = None
    retries: int = 0
    retry_seconds: int = 0
    backs_off: bool = False

    ok: str
    error: str

    def is_only_on_files(self) -> bool:
        return all(isinstance(operation, FileOperation) for operation in self.operations)


@dataclass(kw_only=True)
class Decision:
    """The first case whose condition is `true` is taken."""

    name: str
    cases: Sequence[tuple[Text, str]]
    otherwise: str


@dataclass(kw_only=True)
class Fork:
    name: str
    paths: Sequence[str]

    # Where they are meant to meet. An error path may lead to the join of another fork.
    join: str | None = None


@dataclass(kw_only=True)
class Join:
    name: str
    to: str


@dataclass(kw_only=True)
class Kill:
    name: str
    message: Text


@dataclass(kw_only=True)
class End:
    name: str


Node = Action | Decision | Fork | Join | Kill | End
Workflow = Sequence[Node]


def transitions_of(node: Node) -> list[tuple[str, str]]:
    """Each with its label."""
    match node:
        case Action():
            return [(node.ok, "ok"), (node.error, "error")]
        case Decision():
            return [(target, "case") for _, target in node.cases] + [(node.otherwise, "default")]
        case Fork():
            return [(path, "") for path in node.paths]
        case Join():
            return [(node.to, "")]
    return []
