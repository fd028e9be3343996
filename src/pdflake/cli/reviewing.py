"""The actions of `pdflake review`, and what each prints."""

import argparse
from dataclasses import asdict
from functools import cached_property
from typing import Any

from pdflake.cli.terminal import say
from pdflake.core.errors import PdflakeError, UsageError
from pdflake.core.settings import Settings
from pdflake.core.types import Table
from pdflake.engine.document.corrections.applying import page_of
from pdflake.engine.document.corrections.drafting import Edit
from pdflake.lake.part_cache import PartCache
from pdflake.lake.review_queue import ReviewQueue
from pdflake.lake.reviews import Row
from pdflake.lake.store import Lake
from pdflake.runs.review.actions import Request, ReviewActions, user_name
from pdflake.runs.review.case import lake_history
from pdflake.runs.review.committing import commit_actions_if_free
from pdflake.runs.review.grades import Grading

Result = tuple[Any, list[str]]  # for --json, and for a person

WAITING = "A run holds the lake. This is saved, and reaches the tables when the run publishes its next batch."


class Reviewing:
    def __init__(self, settings: Settings, args: argparse.Namespace) -> None:
        self._settings, self._args = settings, args
        self._lake = Lake.open(settings.lake_url())
        self._cache = PartCache(self._lake)
        self._actions = ReviewActions(self._cache)
        self._queue = self._cache.between_commits(lambda: ReviewQueue(self._lake, self._cache))

    def run(self) -> Result:
        actions = {
            "list": self._list,
            "sample": self._sample,
            "rejected": self._rejected,
            "history": self._history,
            "show": self._show,
            "correct": self._correct,
            "undo": self._undo,
            "grade": self._grade if self._args.document else self._to_grade,
        }
        return actions.get(self._args.action, self._decide)()

    @cached_property
    def _document(self) -> Row:
        return self._queue.find(self._args.document)

    @cached_property
    def _request(self) -> Request:
        return Request(self._document["doc_id"], self._args.reviewer or user_name(), self._args.note)

    def _list(self) -> Result:
        waiting, limit = self._queue.waiting(), self._args.limit
        lines = [f"Documents waiting for review{', worst first' if waiting else ''}: {len(waiting):,}"]
        for entry in waiting[:limit]:
            worst = min(entry["flags"], key=lambda flag: flag["severity"] != "critical")
            more = f" (and {len(entry['flags']) - 1:,} more)" if len(entry["flags"]) > 1 else ""
            lines.append(f"{entry['doc_id'][:8]}  {entry['status']:<11}  {entry['file_name']}: {_reason(worst)}{more}")
        return {"waiting": len(waiting), "queue": waiting[:limit]}, lines

    def _sample(self) -> Result:
        pages, found = self._queue.sample(self._args.limit, self._args.seed), self._queue.estimate()
        lines = [
            f"{p['doc_id'][:8]}  {p['verdict'] or 'ungraded':<8}  {p['file_name']}, page {p['page']}" for p in pages
        ]
        if found:
            lines.append(
                f"Unflagged pages are {found.accuracy:.0%} right "
                f"(95% interval {found.low:.0%} to {found.high:.0%}, from {found.graded:,} graded)"
            )
        else:
            lines.append("Grade pages with: pdflake review right|wrong DOCUMENT --page N")
        return {"sample": pages, "estimate": found and asdict(found)}, lines

    def _rejected(self) -> Result:
        rejected = self._queue.rejected()
        listed = rejected[: self._args.limit]
        lines = [f"{e['doc_id'][:8]}  {e['file_name']}: by {e['reviewer'] or 'someone'}{_note(e)}" for e in listed]
        return {"rejected": len(rejected), "documents": listed}, [f"Rejected documents: {len(rejected):,}", *lines]

    def _history(self) -> Result:
        entries = (
            self._actions.case(self._document["doc_id"]).history() if self._args.document else lake_history(self._cache)
        )
        entries, lines = entries[: self._args.limit], []
        for entry in entries:
            name = self._queue.documents.get(entry["doc_id"], {}).get("file_name", entry["doc_id"][:8])
            state = "" if entry["state"] == "applied" else f" [{entry['state']}]"
            deed = f"{entry['reviewer'] or 'someone'} {entry['what']}{state}{_note(entry)}"
            lines.append(f"{entry['id'][:8]}  {entry['at']:%Y-%m-%d %H:%M}  {name}: {deed}")
        return {"history": entries}, lines or ["Nothing has been reviewed yet."]

    def _show(self) -> Result:
        page, table_id, document = self._args.page, self._args.table, self._document
        case = self._actions.case(document["doc_id"], reading=page is not None or bool(table_id))
        flags = [f for f in case.flags if page in (None, f["page"]) and table_id in (None, f["table_id"])]
        lines = [f"{document['source']}: {case.status}", *(f"  {f['severity']:<8}  {_reason(f)}" for f in flags)]
        text, tables = None, []
        if table_id:
            tables = [table for table in case.reading[0].tables if table.table_id == table_id]
            if not tables:
                raise UsageError(f"{document['file_name']}: there is no table {table_id}")
            lines += ["", text := _numbered(tables[0])]
        elif page is not None:
            if not 1 <= page <= (document["page_count"] or 0):
                raise UsageError(f"{document['file_name']}: there is no page {page}")
            found = page_of(case.reading[0], page)
            tables = [block.table for block in found.blocks if block.table]
            lines += [*(f"  table     {table.table_id}" for table in tables), "", text := found.text]
        return document | {"flags": flags, "text": text, "tables": [table.table_id for table in tables]}, lines

    def _decide(self) -> Result:
        self._actions.give_verdict(self._request, self._args.action, self._args.page)
        return self._settled({"verdict": self._args.action})

    def _correct(self) -> Result:
        args = self._args
        if missing := [f"--{name}" for name in ("table", "row", "col", "text") if getattr(args, name) is None]:
            raise UsageError(f"review correct needs {', '.join(missing)}")
        self._actions.correct(self._request, Edit.of_cell(args.table, args.row, args.col, args.text))
        made = self._actions.case(self._request.doc_id).corrections[-1]
        shown = {key: made[key] for key in ("correction_id", "page", "before", "after")}
        return self._settled(shown, f"Page {made['page']}: '{made['before']}' is corrected to '{made['after']}'.")

    def _undo(self) -> Result:
        entry = self._actions.undo(self._request, self._args.id)
        assert entry
        return self._settled({"undone": entry}, f"Undone: {entry['reviewer'] or 'someone'} {entry['what']}.")

    def _to_grade(self) -> Result:
        grading = self._cache.between_commits(lambda: Grading(self._cache))
        tables = [table for table in grading.sample(self._args.limit) if table["doc_id"] in self._queue.documents]
        tables = [table | {"file_name": self._queue.documents[table["doc_id"]]["file_name"]} for table in tables]
        lines = [f"{t['doc_id'][:8]}  {t['table_id']}  {t['file_name']}, page {t['page_start']}" for t in tables]
        lines += [
            f"Tables graded so far: {len(grading.grades):,}",
            "See one with: pdflake review show DOCUMENT --table ID",
            "Grade it with: pdflake review grade DOCUMENT --table ID --right|--wrong",
        ]
        return {"sample": tables, "graded": len(grading.grades), "bands": grading.bands()}, lines

    def _grade(self) -> Result:
        table_id, right = self._args.table, self._args.right
        if table_id is None or right is None:
            raise UsageError("review grade DOCUMENT needs --table ID, and --right or --wrong")
        grading = self._cache.between_commits(lambda: Grading(self._cache))
        self._actions.grade(self._request, grading.find(self._request.doc_id, table_id), right)
        return self._settled({"table_id": table_id, "right": right}, f"Graded {'right' if right else 'wrong'}.")

    def _settled(self, result: Row, *lines: str) -> Result:
        try:
            commit_actions_if_free(self._lake, self._settings)
        except PdflakeError as error:
            if self._actions.case(self._request.doc_id).pending:
                raise
            say(f"pdflake: {error}")  # about another document
        case = self._actions.case(self._request.doc_id)
        result = self._document | result | {"status": case.status, "committed": not case.pending}
        return result, [*lines, f"{result['file_name']} is now {case.status}", *([WAITING] if case.pending else [])]


def _reason(flag: Row) -> str:
    return (f"page {flag['page']}: " if flag["page"] else "") + f"{flag['message']} [{flag['check']}]"


def _note(entry: Row) -> str:
    return f" ({entry['note']})" if entry["note"] else ""


def _numbered(table: Table) -> str:
    """The table with tabs between its cells, and with the numbers that `correct` takes."""
    rows = [[str(row), *[""] * table.n_cols] for row in range(table.n_rows)]
    for cell in table.cells:
        rows[cell.row][cell.col + 1] = cell.text
    return "\n".join("\t".join(row) for row in [["", *map(str, range(table.n_cols))], *rows])
