"""Bringing a lake up to this release: a chain of steps from format to format, then the registry's tables and columns.

A kill may stop any of it, and the next writer goes on from there.
"""

import uuid
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pdflake.core.errors import PdflakeError
from pdflake.lake.parts.commits import Change, PartStep, Writer
from pdflake.lake.parts.format import COLUMNS, FORMAT_VERSION, refuse_newer_columns, write_format
from pdflake.lake.parts.inventory import INVENTORY_FILE, Inventory, Part, inventory_bytes, table_of
from pdflake.lake.rows import conform
from pdflake.lake.schemas import KEPT_TWICE, REFUSED_NAMES, SCHEMAS, TABLES, is_recipe_schema, recipe_table
from pdflake.lake.store import Lake, is_schema_part

COMMIT_MEMORY_BYTES = 96 << 20  # of rows held for one commit of an upgrade


def _record_the_parts(lake: Lake) -> None:
    lake.put_file(INVENTORY_FILE, inventory_bytes(describe_parts(lake, lake.files())))


# The step to each format. The number is raised after the step, so the earlier release must not mind what a step does.
MIGRATIONS: dict[int, Callable[[Lake], None]] = {2: _record_the_parts}


def migrate(lake: Lake) -> dict[str, Any]:
    """Gives the lake's format, which is now this release's. A new lake is an empty one of format 1."""
    found: dict[str, Any] = {"format_version": 1, "id": uuid.uuid4().hex} | lake.format()
    refuse_newer_columns(lake.url, found)
    for version in range(found["format_version"] + 1, FORMAT_VERSION + 1):
        MIGRATIONS[version](lake)
        write_format(lake.storage, found := found | {"format_version": version})
    return found


def describe_parts(lake: Lake, paths: Iterable[str]) -> Inventory:
    """The record of parts that have none. Each is read whole, so damage is found and not recorded as sound."""
    inventory = {}
    for path in paths:
        data = lake.storage.get(path)
        rows = lake.parse_part(path, data)
        known = SCHEMAS.get(table_of(path))
        if known and not is_recipe_schema(rows.schema) and (unknown := set(rows.schema.names) - set(known.names)):
            raise PdflakeError(
                f"{lake.url}: {path} has the column {min(unknown)}, which this pdflake does not know; upgrade it"
            )
        inventory[path] = Part.of(data or b"", rows)
    return inventory


def match_registry(writer: Writer, found: dict[str, Any]) -> None:
    """Give the lake every table of the registry, and every part of a table the same columns."""
    given = found.get("columns", {})
    if given == COLUMNS:
        return
    for name in sorted(TABLES.keys() - REFUSED_NAMES - given.keys()):
        _move_recipe(writer, name)
    for table in SCHEMAS:
        if given.get(name := table.rpartition("/")[2]) != COLUMNS[name]:
            for steps in _in_commits(_conformed(writer, table)):
                writer.commit_parts(steps)
    writer.commit(Change({table: schema.empty_table() for table, schema in SCHEMAS.items()}))
    write_format(writer.lake.storage, found | {"columns": COLUMNS})


def _move_recipe(writer: Writer, name: str) -> None:
    """A recipe had this name before the lake's own table did. Its parts move, in one commit."""
    parts = [part for part in writer.parts(name) if is_recipe_schema(writer.lake.stored_schema(part))]
    moved = [(recipe_table(name) + part.removeprefix(name), writer.read_part(part)) for part in parts]
    writer.commit_parts([*moved, *((part, None) for part in parts)])


def _conformed(writer: Writer, table: str) -> Iterator[PartStep]:
    """Plain readers take the first part's columns for the table's, so that part is widened after all the others."""
    for part in sorted(writer.parts(table), key=is_schema_part):
        # Writing a part is also what makes its spare copy.
        if table in KEPT_TWICE or not writer.lake.stored_schema(part).equals(SCHEMAS[table]):
            yield part, conform(writer.read_part(part), SCHEMAS[table])


def _in_commits(steps: Iterable[PartStep]) -> Iterator[list[PartStep]]:
    group, held = list[PartStep](), 0
    for part, rows in steps:
        group.append((part, rows))
        if (held := held + (0 if rows is None else rows.nbytes)) >= COMMIT_MEMORY_BYTES:
            yield group
            group, held = [], 0
    yield group
