"""What `wf:errorCode`, `wf:errorMessage` and `wf:actionExternalStatus` give, by an action's type."""

from pwc_airflow.processes import Failed

# Oozie's code for whatever goes wrong around a program, and not in it.
LAUNCHER_ERROR = "JA018"

# Oozie gives these one code, whatever their programs exit with.
FIXED_CODES = {
    "shell": "1",
    "pig": "2",
    "ssh": "E1111",
    "git": LAUNCHER_ERROR,
    "distcp": LAUNCHER_ERROR,
}


class StepError(Failed):
    """A failure for which Oozie has a code."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def code_of(kind: str, error: Exception) -> str:
    if isinstance(error, StepError):
        return error.code

    status = error.status if isinstance(error, Failed) else 0
    if status == 0 or (kind, status) == ("spark", 1):
        return LAUNCHER_ERROR
    if status < 0:
        status = 128 - status
    return FIXED_CODES.get(kind, "JA019" if status == 255 else str(status))


def message_of(kind: str, code: str, failure: str) -> str:
    if kind == "ssh":
        return failure.replace("exited with status ", "Exit code:")
    return f"{code}: {failure}" if code.startswith(("FS", "SUBWF")) else failure


def external_status_of(kind: str, has_succeeded: bool) -> str:
    if kind in ("fs", "email", "ssh"):
        return "OK" if has_succeeded else "ERROR"
    return "SUCCEEDED" if has_succeeded else "FAILED/KILLED"
