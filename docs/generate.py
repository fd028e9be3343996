"""python docs/generate.py: rewrite the parts of the reference that are made from the code.

Each such page is written by hand down to `MARK`. A setting's meaning is the docstring under its field.
"""

import argparse
import ast
import inspect
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from pdflake.cli.main import build_parser
from pdflake.core.settings import Settings
from pdflake.core.settings.base import Section
from pdflake.core.settings.checks import Severities, Thresholds
from pdflake.expectations.suites import BUILT_IN
from pdflake.lake.schemas import DATE, FLAG, INT, LONG, NUMBER, REAL, TABLES, TEXT, TIME

REFERENCE = Path(__file__).parent / "reference"
MARK = "<!-- The rest is written by `python docs/generate.py`. -->\n"
# An option that at least this many commands have is described once.
SHARED_BY = 3
TYPE_NAMES = {
    TEXT: "text", INT: "int32", LONG: "int64", REAL: "double", FLAG: "boolean", TIME: "timestamp", DATE: "date",
    NUMBER: "decimal(38, 12)",
}  # fmt: skip


def columns() -> Iterator[str]:
    for table in TABLES.values():
        about = f"One row for each {table.row}."
        about += f" Key: {_listed(table.key)}." if table.key else ""
        about += " This is [content](lake.md#tables)." if table.content else ""
        rows = [(_listed(names.split()), TYPE_NAMES[kind], meaning) for names, kind, meaning in table.columns]
        yield _section(table.name, about, ("Column", "Type", "Meaning"), rows)


def commands() -> Iterator[str]:
    (choices,) = (action.choices for action in build_parser()._actions if isinstance(action.choices, dict))
    options = {name: list(_options(command)) for name, command in choices.items()}
    users = Counter(option for listed in options.values() for option in listed)
    shared = [option for option, count in users.items() if count >= SHARED_BY]
    yield _section("Shared options", "", ("Option", "Meaning"), shared)
    for name, command in choices.items():
        also = _listed(usage.strip("`").split()[0] for usage, meaning in options[name] if (usage, meaning) in shared)
        about = f"{command.description.strip()}\n\nShared options: {also}." if also else command.description.strip()
        yield _section(name, about, ("Argument", "Meaning"), [row for row in options[name] if row not in shared])


def _options(command: argparse.ArgumentParser) -> Iterator[tuple[str, str]]:
    for action in command._actions:
        if action.dest not in ("help", "verbose"):
            value = action.metavar or "|".join(action.choices or [action.dest.upper()])
            words = [*action.option_strings[-1:], *([value] if action.nargs != 0 else [])]
            yield f"`{' '.join(words)}`", action.help or ""


def settings() -> Iterator[str]:
    for title, section in {"Top level": Settings, **_subsections(Settings)}.items():
        rows = [
            (f"`{field.alias or name}`", _default(field.default), _meanings(section)[name])
            for name, field in section.model_fields.items()
            if name not in _subsections(section)
        ]
        yield _section(title if section is Settings else f"[{title}]", "", ("Key", "Default", "Meaning"), rows)


def _subsections(section: type[Section]) -> dict[str, type[Section]]:
    kinds = {name: field.annotation for name, field in section.model_fields.items()}
    return {name: kind for name, kind in kinds.items() if type(kind) is type(Section) and issubclass(kind, Section)}


def _meanings(section: type[Section]) -> dict[str, str]:
    return {
        field.target.id: " ".join(after.value.value.split()).removesuffix(".")
        for field, after in pairwise(ast.parse(inspect.getsource(section)).body[0].body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def _default(value: object) -> str:
    return f"`{json.dumps(value)}`" if isinstance(value, str | int | float | tuple) and value != () else ""


def checks() -> Iterator[str]:
    suites, measures = defaultdict(list), _meanings(Thresholds)
    for (suite, _), listed in BUILT_IN.items():
        for check in listed:
            limit = Thresholds.model_fields.get(check.name)
            bound = "At least" if check.bound == "min_value" else "At most"
            threshold = f"{bound} {limit.default}" if limit and limit.default is not None else ""
            severity = Severities.model_fields[check.name].default
            name = f"`{check.name}`" + ("" if severity == "warning" else f" ({severity})")
            suites[suite].append((name, measures[check.name] if limit else check.about, threshold))
    for suite, rows in suites.items():
        yield _section(suite.replace("_", " ").capitalize(), "", ("Check", "Measure or rule", "Threshold"), rows)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _section(title: str, about: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    table = "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)]) if rows else ""
    return "\n\n".join(filter(None, [f"## {title}", about, table])) + "\n"


PAGES: dict[Path, Callable[[], Iterable[str]]] = {
    REFERENCE / f"{sections.__name__}.md": sections for sections in (columns, commands, settings, checks)
}


def generated(page: Path) -> str:
    return "\n".join([page.read_text(encoding="utf-8").partition(MARK)[0] + MARK, *PAGES[page]()])


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(generated(path), encoding="utf-8")
