"""Finished OCR on disk, so that a run which was cut short does not repeat it. Light to import."""

import contextlib
import dataclasses
import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pdflake.core.types import Box, Drawing, Fill, Rule, Word

KEEP_SECONDS = 7 * 24 * 3600  # a run that is not resumed within a week is not going to be


def folder_for(work_dir: Path, doc_id: str) -> Path:
    return work_dir / "ocr" / doc_id


def forget(work_dir: Path, doc_ids: Iterable[str]) -> None:
    for doc_id in doc_ids:
        shutil.rmtree(folder_for(work_dir, doc_id), ignore_errors=True)


def forget_old(work_dir: Path) -> None:
    for folder in (work_dir / "ocr").glob("*"):
        with contextlib.suppress(FileNotFoundError):  # another batch got there first
            if folder.stat().st_mtime < time.time() - KEEP_SECONDS:
                forget(work_dir, [folder.name])


def entry(folder: Path, number: int, inputs: object) -> Path:
    """The file for one page's reading. `inputs` is everything else that the reading depends on."""
    return folder / f"{number}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:20]}.json"


def store(path: Path, reading: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_text(json.dumps(dataclasses.asdict(reading)), encoding="utf-8")
    partial.replace(path)


def fetch(path: Path) -> dict[str, Any] | None:
    """The fields of a stored reading. A missing or damaged entry is simply read again."""
    try:
        fields = json.loads(path.read_bytes())
        drawing = fields["drawing"]
        fields["drawing"] = Drawing(
            words=[Word(**word | {"box": Box(*word["box"])}) for word in drawing["words"]],
            rules=[Rule(*rule) for rule in drawing["rules"]],
            fills=[Fill(Box(*fill["box"]), fill["color"]) for fill in drawing["fills"]],
            images=[Box(*box) for box in drawing["images"]],
        )
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return dict(fields)
