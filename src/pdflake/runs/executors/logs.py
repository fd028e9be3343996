"""Log records that say which document and stage they are about."""

import contextlib
import logging
import re
import sys
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from types import MappingProxyType

ROOT = logging.getLogger("pdflake")
FIELDS = ("stage", "document")
# Text from a PDF must not drive the terminal.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

_subject: ContextVar[Mapping[str, str]] = ContextVar("subject", default=MappingProxyType({}))


@contextlib.contextmanager
def about(**fields: str) -> Iterator[None]:
    """Name the `stage` or the `document` of every record that is logged inside."""
    token = _subject.set({**_subject.get(), **fields})
    try:
        yield
    finally:
        _subject.reset(token)


def get_logger(name: str) -> logging.Logger:
    """A logger whose records have `stage` and `document`, whichever handler gets them."""
    logger = logging.getLogger(name)
    logger.addFilter(_label)
    return logger


class Formatter(logging.Formatter):
    """`extract: report.pdf: the message`, after a prefix in the style of `logging`."""

    def __init__(self, prefix: str = "") -> None:
        super().__init__(f"{prefix}%(subject)s%(message)s", "%H:%M:%S")

    def format(self, record: logging.LogRecord) -> str:
        _label(record)
        record.subject = "".join(f"{value}: " for field in FIELDS if (value := getattr(record, field)))
        return CONTROL.sub("\ufffd", super().format(record))


class _Terminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)  # looked up each time, since the progress bar replaces it


@contextlib.contextmanager
def to_terminal(*, verbose: bool) -> Iterator[None]:
    """Warnings, or with `verbose` every record, on standard error."""
    handler = _Terminal(logging.DEBUG if verbose else logging.WARNING)
    handler.setFormatter(Formatter("%(asctime)s %(levelname)-7s " if verbose else "pdflake: "))
    level, propagate = ROOT.level, ROOT.propagate
    ROOT.addHandler(handler)
    ROOT.setLevel(logging.DEBUG if verbose else logging.INFO)  # Prefect's run log takes INFO
    ROOT.propagate = False  # Prefect gives the root logger a terminal of its own
    try:
        yield
    finally:
        ROOT.removeHandler(handler)
        ROOT.setLevel(level)
        ROOT.propagate = propagate


def _label(record: logging.LogRecord) -> bool:
    for field in FIELDS:
        vars(record).setdefault(field, _subject.get().get(field))
    return True
