"""List the review queue, look at a document, give a verdict, correct a cell, or grade a random sample.

accept publishes a quarantined document or clears its flags; given a cell, it accepts that number. reject withdraws a
document. correct sets the text of one cell; a flagged table then stays in the queue until it is accepted. undo takes
back a verdict or a correction that history lists. right and wrong grade a page of the sample, from which the accuracy
of unflagged pages is estimated. grade lists tables or numbers to grade for `pdflake calibrate`, or grades one.
"""

import argparse

from pdflake.cli import options

OF_THE_LAKE = ("list", "sample", "rejected")
OF_EITHER = ("history", "grade")
OF_A_DOCUMENT = ("show", "accept", "reject", "right", "wrong", "correct", "undo")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = (*OF_THE_LAKE, *OF_A_DOCUMENT, *OF_EITHER)
    parser.add_argument("action", nargs="?", default="list", type=str.lower, choices=actions, help="list by default")
    parser.add_argument("document", nargs="?", metavar="DOCUMENT", help="a file name, a source, or a doc_id's start")
    options.add_common(parser)
    parser.add_argument("--page", type=int, metavar="N", help="one page, instead of the whole document")
    parser.add_argument("--note", default="", metavar="TEXT", help="kept with the verdict or correction")
    parser.add_argument("--reviewer", default="", metavar="NAME", help="kept with it too (default: your user name)")
    parser.add_argument("--limit", type=int, default=20, metavar="N", help="entries to list or sample (default: 20)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="chooses the sample (default: 0)")
    parser.add_argument("--statements", action="store_true", help="list only the flags on primary statements")
    parser.add_argument("--recipe", default="", metavar="NAME", help="list only those on pages that it harvests")
    parser.add_argument(
        "--run", dest="run_id", default="", metavar="ID", help="list only the documents that this run read"
    )
    parser.add_argument("--numbers", action="store_true", help="list numbers to grade, and not tables")
    parser.add_argument("--table", metavar="ID", help="the table_id of the table to show, correct or grade")
    parser.add_argument("--row", type=int, metavar="R", help="the row of a cell in it, from 0")
    parser.add_argument("--col", type=int, metavar="C", help="its column, from 0")
    parser.add_argument("--text", metavar="TEXT", help="its right text; write --text=-5 for one that starts with -")
    parser.add_argument("--id", default="", metavar="ID", help="what to undo (default: the document's latest action)")
    grade = parser.add_mutually_exclusive_group()
    grade.add_argument("--right", action="store_true", default=None, help="grade it as exactly right")
    grade.add_argument("--wrong", action="store_false", dest="right", help="grade it as wrong")


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.reviewing import Reviewing
    from pdflake.cli.terminal import show, show_json
    from pdflake.core.errors import UsageError

    if args.action in (OF_THE_LAKE if args.document else OF_A_DOCUMENT):
        raise UsageError(f"review {args.action} {'takes no' if args.document else 'needs a'} DOCUMENT")
    if args.limit < 1:
        raise UsageError("--limit should be at least 1")
    value, lines = Reviewing(options.settings_from(args), args).run()
    if args.json:
        show_json(value)
    else:
        show("\n".join(lines))
    return 0
