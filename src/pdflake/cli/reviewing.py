"""The actions of `pdflake review`, and what each prints."""

import argparse
from dataclasses import asdict
from functools import cached_property
from typing import Any

from pdflake.cli.terminal import say
from pdflake.core.errors import PdflakeError, UsageError
from pdflake.core.settings import Settings
from pdflake.core.types import Table
from pdflake.engine.document.corrections.accepting import meaning_of
from pdflake.engine.document.corrections.edit import Edit, page_of
from pdflake.lake.harm import Narrowing
from pdflake.lake.part_cache import PartCache
from pdflake.lake.review_queue import ReviewQueue
from pdflake.lake.reviews import Row
from pdflake.lake.store import Lake
from pdflake.runs.review.actions import Request, ReviewActions, user_name
from pdflake.runs.review.case import lake_history
from pdflake.runs.review.committing import commit_actions_if_free
from pdflake.runs.review.flagged_cells import with_cells, with_stored_cells
from pdflake.runs.review.grades import Graded, Grading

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

    @cached_property
    def _cell(self) -> Row:
        """The row and the column that were given, if any."""
        args = self._args
        if (args.row, args.col) != (None, None) and None in (args.table, args.row, args.col):
            raise UsageError("a cell is named by all of --table, --row and --col")
        return {} if args.row is None else {"row": args.row, "col": args.col}

    def _list(self) -> Result:
        args, queue = self._args, self._queue

        def read() -> tuple[list[Row], list[Row]]:
            if args.recipe and not self._lake.read("harvests", ["recipe"], recipe=[args.recipe]).num_rows:
                raise UsageError(f"--recipe {args.recipe}: no recipe of that name has been harvested into this lake")
            if args.run_id and not self._lake.read("runs", ["run_id"], run_id=[args.run_id]).num_rows:
                raise UsageError(f"--run {args.run_id}: the lake has no run with that id")
            waiting = queue.waiting(Narrowing(statements=args.statements, recipe=args.recipe, run=args.run_id))
            worst = [entry["flags"][0] for entry in waiting[: args.limit]]
            return waiting, with_stored_cells(self._cache, worst, queue.documents)

        waiting, worst = self._cache.between_commits(read)
        listed = [entry | {"flags": [flag, *entry["flags"][1:]]} for entry, flag in zip(waiting, worst, strict=False)]
        lines = [f"Documents waiting for review{', worst first' if waiting else ''}: {len(waiting):,}"]
        for entry in listed:
            more = f" (and {len(entry['flags']) - 1:,} more)" if len(entry["flags"]) > 1 else ""
            reason = f"{entry['why']}; {_reason(entry['flags'][0])}{more}"
            lines.append(f"{entry['doc_id'][:8]}  {entry['status']:<11}  {entry['file_name']}: {reason}")
        return {"waiting": len(waiting), "queue": listed}, lines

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
        case = self._actions.case(document["doc_id"], reading=True)
        flags = [f for f in case.flags if page in (None, f["page"]) and table_id in (None, f["table_id"])]
        flags = with_cells(flags, case.reading[0].tables)
        lines = [f"{document['source']}: {case.status}", *(f"  {f['severity']:<8}  {_reason(f)}" for f in flags)]
        text, tables = None, []
        if table_id:
            tables = [table for table in case.reading[0].tables if table.table_id == table_id]
            if not tables:
                raise UsageError(f"{document['file_name']}: there is no table {table_id}")
            lines += ["", text := _numbered(tables[0])]
            for fact in tables[0].facts:
                if self._cell == {"row": fact.row, "col": fact.col}:
                    lines += ["", f"{fact.row_label or ''} / {fact.column_path or ''}: {meaning_of(fact)}"]
        elif page is not None:
            if not 1 <= page <= (document["page_count"] or 0):
                raise UsageError(f"{document['file_name']}: there is no page {page}")
            found = page_of(case.reading[0], page)
            tables = [block.table for block in found.blocks if block.table]
            lines += [*(f"  table     {table.table_id}" for table in tables), "", text := found.text]
        return document | {"flags": flags, "text": text, "tables": [table.table_id for table in tables]}, lines

    def _decide(self) -> Result:
        if self._args.action == "accept" and self._cell:
            self._actions.correct(self._request, Edit(kind="accept_number", table_id=self._args.table, **self._cell))
            made = self._actions.case(self._request.doc_id).corrections[-1]
            return self._committed({"correction_id": made["correction_id"]}, f"Accepted: {made['after']}.")
        if self._args.table:
            raise UsageError(
                "a verdict is on a document or a page; only accept takes a number's --table, --row and --col"
            )
        self._actions.give_verdict(self._request, self._args.action, self._args.page)
        return self._committed({"verdict": self._args.action})

    def _correct(self) -> Result:
        args = self._args
        if missing := [f"--{name}" for name in ("table", "row", "col", "text") if getattr(args, name) is None]:
            raise UsageError(f"review correct needs {', '.join(missing)}")
        self._actions.correct(self._request, Edit.of_cell(args.table, args.row, args.col, args.text))
        made = self._actions.case(self._request.doc_id).corrections[-1]
        shown = {key: made[key] for key in ("correction_id", "page", "before", "after")}
        return self._committed(shown, f"Page {made['page']}: '{made['before']}' is corrected to '{made['after']}'.")

    def _undo(self) -> Result:
        entry = self._actions.undo(self._request, self._args.id)
        assert entry
        return self._committed({"undone": entry}, f"Undone: {entry['reviewer'] or 'someone'} {entry['what']}.")

    def _to_grade(self) -> Result:
        graded: Graded = "numbers" if self._args.numbers else "tables"
        grading, documents = self._cache.between_commits(lambda: Grading(self._cache, graded)), self._queue.documents
        drawn = [row for row in grading.sample(self._args.limit) if row["doc_id"] in documents]
        drawn = [row | {"file_name": documents[row["doc_id"]]["file_name"]} for row in drawn]
        cell = " --row R --col C" if self._args.numbers else ""
        lines = [f"{row['doc_id'][:8]}  {row['table_id']}  {row['file_name']}, {_place(row)}" for row in drawn]
        lines += [
            f"{graded.capitalize()} graded so far: {len(grading.grades):,}",
            f"See one with: pdflake review show DOCUMENT --table ID{cell}",
            f"Grade it with: pdflake review grade DOCUMENT --table ID{cell} --right|--wrong",
        ]
        return {"sample": drawn, "graded": len(grading.grades), "bands": grading.bands()}, lines

    def _grade(self) -> Result:
        table_id, right, cell = self._args.table, self._args.right, self._cell
        if table_id is None or right is None:
            raise UsageError("review grade DOCUMENT needs --table ID, and --right or --wrong")
        graded = self._cache.between_commits(
            lambda: Grading(self._cache, "numbers" if cell else "tables").find(self._request.doc_id, table_id, **cell)
        )
        self._actions.grade(self._request, graded, right)
        return self._committed(
            {"table_id": table_id, "right": right} | cell, f"Graded {'right' if right else 'wrong'}."
        )

    def _committed(self, result: Row, *lines: str) -> Result:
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
    place = ", ".join(filter(None, [flag["page"] and f"page {flag['page']}", flag["cell"] and flag["cell"]["name"]]))
    return f"{place}{': ' if place else ''}{flag['message']} [{flag['check']}]"


def _place(drawn: Row) -> str:
    if "row" in drawn:
        return f"page {drawn['page']}, row {drawn['row']}, column {drawn['col']}"
    return f"page {drawn['page_start']}"


def _note(entry: Row) -> str:
    return f" ({entry['note']})" if entry["note"] else ""


def _numbered(table: Table) -> str:
    """The table with tabs between its cells, and with the numbers that `correct` takes."""
    rows = [[str(row), *[""] * table.n_cols] for row in range(table.n_rows)]
    for cell in table.cells:
        rows[cell.row][cell.col + 1] = cell.text
    return "\n".join("\t".join(row) for row in [["", *map(str, range(table.n_cols))], *rows])
