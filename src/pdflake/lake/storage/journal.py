"""Roll-forward commits on a local folder.

New parts are written outside the table folders and synced. Renaming the commit record into place is the commit. The
moves that it lists can be repeated, so after a crash they are simply done again.
"""

import json
import os
import shutil
from pathlib import Path

from pdflake.lake.storage import Step


class Journal:
    def __init__(self, root: Path, private: Path) -> None:
        self._root = root
        self._staging = private / "staging"
        self._record = private / "commit.json"

    @property
    def pending(self) -> bool:
        return self._record.exists()

    def commit(self, steps: list[Step]) -> None:
        """Put each file at its path under the lake, or delete the path for None: in order, and all or nothing."""
        self.replay()  # a commit that an error or Ctrl-C cut short must not lose its record to this one
        self._staging.mkdir(exist_ok=True)
        record = []
        for index, (target, data) in enumerate(steps):
            if data is not None:
                with (self._staging / str(index)).open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
            record.append({"target": target, "staged": None if data is None else str(index)})
        _sync(self._staging)
        write_durably(self._record, json.dumps(record).encode())
        self.replay()

    def replay(self) -> None:
        """Finish the last commit if it was cut short, and drop whatever was staged but not committed."""
        if self.pending:
            steps = json.loads(self._record.read_text(encoding="utf-8"))
            for step in steps:
                target = self._root / step["target"]
                target.parent.mkdir(parents=True, exist_ok=True)
                if step["staged"] is None:
                    target.unlink(missing_ok=True)
                elif (self._staging / step["staged"]).exists():
                    (self._staging / step["staged"]).replace(target)
            for folder in {(self._root / step["target"]).parent for step in steps} | {self._root}:
                _sync(folder)
            self._record.unlink()
            _sync(self._record.parent)
        shutil.rmtree(self._staging, ignore_errors=True)


def write_durably(path: Path, data: bytes) -> None:
    draft = path.with_name(f"{path.name}.draft")
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    _sync(path.parent)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
