"""Errors whose message is meant for the user, each with the exit status that it causes."""

from pathlib import Path


class PdflakeError(Exception):
    """The run itself broke."""

    exit_status = 1


class UsageError(PdflakeError):
    """A setting, source or recipe is wrong. Nothing was done."""

    exit_status = 2


class TransientError(PdflakeError):
    """The run broke for a cause that may pass, such as a busy lake or a server that does not answer."""


class DocumentError(PdflakeError):
    """One file cannot be read. In a run, it costs only that file.

    `needs` names what would let a later run succeed: "password", "permission", or "retry" for a passing fault.
    """

    exit_status = 3

    def __init__(self, message: str, needs: str | None = None) -> None:
        super().__init__(message)
        self.needs = needs


class UnreachableError(DocumentError):
    """The file could not be reached. That says nothing of the document, so what an earlier run read from it stays."""

    cached: Path | None = None  # the copy that an earlier run downloaded

    def __init__(self, message: str, needs: str | None = "retry") -> None:
        super().__init__(message, needs)
