"""What `inspect` asks of a worker. The PDF libraries are imported only there, so that the command starts at once."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pdflake.core.errors import UsageError
from pdflake.core.settings import Settings


@dataclass(frozen=True, slots=True)
class Request:
    """The views that are wanted. With none, the overview is."""

    structure: bool = False
    revisions: bool = False
    object: int | None = None
    operators: int | None = None
    draw: int | None = None


def read_views(path: Path, request: Request, settings: Settings) -> dict[str, Any]:
    """Plain values, by the name of their view. The overview's are at the top level."""
    from pdflake.engine import pipeline
    from pdflake.engine.pdf.file.structure import read_object
    from pdflake.runs.inspection import views
    from pdflake.runs.inspection.overview import overview

    found: dict[str, Any] = {}
    with pipeline.open_pdf(path, settings, salvage=True) as pdf:
        pipeline.check_size(path, settings)
        if request.structure:
            found["structure"] = views.structure(pdf)
        if request.revisions:
            found["history"] = views.revisions(pdf)
        if request.object is not None:
            found["object"] = asdict(read_object(pdf, request.object))
        if request.operators is not None:
            found |= views.operators(pdf, request.operators)
        if request.draw is not None:
            found["picture"] = views.drawing(pdf, request.draw, settings)
        return found or overview(pdf, settings)


def extract_revision(path: Path, number: int, target: Path, settings: Settings) -> None:
    from pdflake.engine import pipeline
    from pdflake.engine.pdf.file.revisions import copy_revision, read_revisions
    from pdflake.engine.pdf.file.xref import read_chain

    with pipeline.open_pdf(path, settings, salvage=True) as pdf:
        revisions = read_revisions(pdf, read_chain(pdf))
    if not 1 <= number <= len(revisions):
        raise UsageError(f"there is no revision {number}: the file's revisions are numbered 1 to {len(revisions)}")
    copy_revision(path, revisions[number - 1], target)


def sample_file(path: Path, settings: Settings) -> dict[str, Any]:
    from pdflake.engine import pipeline
    from pdflake.runs.inspection.overview import sample

    with pipeline.open_pdf(path, settings) as pdf:
        pipeline.check_size(path, settings)
        return sample(pdf, settings)
