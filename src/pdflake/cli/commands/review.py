"""List the review queue or a random sample of pages, look at a document, or give a verdict.

accept publishes a quarantined document or clears its flags, and reject withdraws it. right and wrong grade a page of
the sample, from which the accuracy of unflagged pages is estimated.
"""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from pdflake.cli import options

if TYPE_CHECKING:
    from pdflake.lake.review_queue import ReviewQueue
    from pdflake.lake.store import Lake

ACTIONS = ("list", "sample", "show", "accept", "reject", "right", "wrong")
Result = tuple[Any, list[str]]  # for --json, and for a person


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default="list", type=str.lower, choices=ACTIONS)
    parser.add_argument("document", nargs="?", metavar="DOCUMENT", help="a file name, a source, or a doc_id's start")
    options.add_common(parser)
    parser.add_argument("--page", type=int, metavar="N", help="one page, instead of the whole document")
    parser.add_argument("--note", default="", metavar="TEXT", help="kept with the verdict")
    parser.add_argument("--reviewer", default="", metavar="NAME", help="kept with the verdict")
    parser.add_argument("--limit", type=int, default=20, metavar="N", help="entries to list or sample (default: 20)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="chooses the sample (default: 0)")


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import show, show_json
    from pdflake.errors import UsageError
    from pdflake.lake.review_queue import ReviewQueue
    from pdflake.lake.store import Lake

    if bool(args.document) == (args.action in ("list", "sample")):
        raise UsageError(f"review {args.action} {'takes no' if args.document else 'needs a'} DOCUMENT")
    if args.limit < 1:
        raise UsageError("--limit should be at least 1")
    lake = Lake.open(options.settings_from(args).lake_url())
    action = {"list": _list, "sample": _sample, "show": _show}.get(args.action, _decide)
    value, lines = action(lake, ReviewQueue(lake), args)
    if args.json:
        show_json(value)
    else:
        show("\n".join(lines))
    return 0


def _list(lake: "Lake", queue: "ReviewQueue", args: argparse.Namespace) -> Result:
    waiting = queue.waiting()
    lines = [f"Documents waiting for review{', worst first' if waiting else ''}: {len(waiting):,}"]
    for entry in waiting[: args.limit]:
        worst = min(entry["flags"], key=lambda flag: flag["severity"] != "critical")
        more = f" (and {len(entry['flags']) - 1:,} more)" if len(entry["flags"]) > 1 else ""
        lines.append(f"{entry['doc_id'][:8]}  {entry['status']:<11}  {entry['file_name']}: {_reason(worst)}{more}")
    return {"waiting": len(waiting), "queue": waiting[: args.limit]}, lines


def _sample(lake: "Lake", queue: "ReviewQueue", args: argparse.Namespace) -> Result:
    pages, found = queue.sample(args.limit, args.seed), queue.estimate()
    lines = [f"{p['doc_id'][:8]}  {p['verdict'] or 'ungraded':<8}  {p['file_name']}, page {p['page']}" for p in pages]
    if found:
        lines.append(
            f"Unflagged pages are {found.accuracy:.0%} right "
            f"(95% interval {found.low:.0%} to {found.high:.0%}, from {found.graded:,} graded)"
        )
    else:
        lines.append("Grade pages with: pdflake review right|wrong DOCUMENT --page N")
    return {"sample": pages, "estimate": found and asdict(found)}, lines


def _show(lake: "Lake", queue: "ReviewQueue", args: argparse.Namespace) -> Result:
    from pdflake.errors import UsageError
    from pdflake.lake.lookup import Lookup
    from pdflake.lake.schemas import quarantined

    document = queue.find(args.document)
    flags = [flag for flag in queue.flags.get(document["doc_id"], []) if args.page in (None, flag["page"])]
    lines = [f"{document['source']}: {document['status']}", *(f"  {f['severity']:<8}  {_reason(f)}" for f in flags)]
    text = None
    if args.page is not None:
        table = quarantined("pages") if document["status"] == "quarantined" else "pages"
        pages = Lookup(lake).rows(table, [document["doc_id"]]).to_pylist()
        if (text := next((page["text"] for page in pages if page["page"] == args.page), None)) is None:
            raise UsageError(f"{document['file_name']}: there is no page {args.page}")
        lines += ["", text]
    return document | {"flags": flags, "text": text}, lines


def _decide(lake: "Lake", queue: "ReviewQueue", args: argparse.Namespace) -> Result:
    from pdflake.lake.reviews import record_verdict

    document = queue.find(args.document)
    status = record_verdict(lake.url, document["doc_id"], args.action, args.page, args.note, args.reviewer)
    return document | {"verdict": args.action, "status": status}, [f"{document['file_name']} is now {status}"]


def _reason(flag: dict[str, Any]) -> str:
    return (f"page {flag['page']}: " if flag["page"] else "") + f"{flag['message']} [{flag['check']}]"
