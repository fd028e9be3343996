"""What a person is told about a file's watermarks."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(slots=True)
class Candidate:
    """One watermark with all its copies. `text` is that of the first copy, or a name such as "image 12"."""

    kind: str
    text: str
    evidence: list[str]
    pages: list[int] = field(default_factory=list)
    copies: int = 0


@dataclass(slots=True)
class Findings:
    watermarks: list[Candidate] = field(default_factory=list)
    left_alone: list[Candidate] = field(default_factory=list)  # came close, or were named by --keep
    warnings: list[str] = field(default_factory=list)


@dataclass(slots=True)
class FileResult(Findings):
    """In a dry run the status is what it would have been, and there is no `output`."""

    source: str = ""
    output: str | None = None
    status: Literal["cleaned", "unchanged", "failed"] = "unchanged"
    error: str | None = None


@dataclass(slots=True)
class UnwatermarkSummary:
    dry_run: bool
    files: list[FileResult] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        return 3 if any(file.status == "failed" for file in self.files) else 0
