"""Reviewers' actions that are saved but not yet committed.

A run can hold the lake all night, so an action is first a file of its own, which needs no lock. Whoever holds the lake
commits it, and deletes the file in the same commit. Carrying one out twice changes nothing.
"""

import json
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pdflake.lake.storage import PRIVATE
from pdflake.lake.store import Lake

log = logging.getLogger(__name__)

FOLDER = f"{PRIVATE}/pending"


@dataclass(frozen=True)
class Action:
    """`record` is a row of `reviews`, `corrections` or `grades`; of an undo, what changes in a correction's row."""

    kind: Literal["verdict", "correction", "undo", "grade"]
    action_id: str
    at: datetime
    record: dict[str, Any]

    @property
    def doc_id(self) -> str:
        return str(self.record["doc_id"])

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.doc_id}-{self.action_id}.json"


def save(lake: Lake, action: Action) -> None:
    lake.storage.put(action.path, json.dumps(vars(action), default=datetime.isoformat).encode())


def read_pending(lake: Lake) -> list[Action]:
    """Oldest first. Read these before the tables, so that an action committed in between is not missed."""
    actions = []
    for path in lake.storage.listing(FOLDER):
        if path.endswith(".json") and (saved := lake.storage.get(path)):
            try:
                actions.append(Action(**json.loads(saved, object_hook=_with_times)))
            except (ValueError, TypeError) as error:
                log.warning("%s/%s is not a reviewer's action, and is left alone: %s", lake.url, path, error)
    return sorted(actions, key=lambda action: action.at)


def of_kind(actions: Iterable[Action], kind: str) -> list[dict[str, Any]]:
    return [action.record for action in actions if action.kind == kind]


def _with_times(values: dict[str, Any]) -> dict[str, Any]:
    times = {key: datetime.fromisoformat(at) for key, at in values.items() if key.split("_")[-1] == "at" and at}
    return values | times
