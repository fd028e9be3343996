"""Merging a table's small parts, so that months of small runs leave few files."""

from collections.abc import Iterator

import pyarrow as pa

from pdflake.lake.parts.commits import Writer, new_part_name
from pdflake.lake.store import is_schema_part

SMALL_BYTES = 2 << 20  # a larger part is worth its own file, and is never rewritten for its size
MOST_SMALL_PARTS = 16  # of one table; merging less often would slow readers, and more often would rewrite more
# Replacing one document rewrites its part, in memory, so merged parts stay modest.
MERGED_BYTES = 8 << 20
MERGED_MEMORY_BYTES = 24 << 20


def compact(writer: Writer) -> None:
    """Each merge is a commit of its own, in which the old parts go first, so that no reader sees a row twice."""
    for table in writer.tables():
        sizes = {part: writer.inventory[part].size for part in writer.parts(table) if not is_schema_part(part)}
        small = {part: size for part, size in sizes.items() if size < SMALL_BYTES}
        if len(small) > MOST_SMALL_PARTS:
            for group in _groups(writer, small):
                if len(group) > 1:
                    rows = pa.concat_tables(group.values(), promote_options="default")
                    writer.commit_parts([*((part, None) for part in group), (f"{table}/{new_part_name()}", rows)])


def _groups(writer: Writer, sizes: dict[str, int]) -> Iterator[dict[str, pa.Table]]:
    group: dict[str, pa.Table] = {}
    stored = held = 0
    for part in sorted(sizes, key=sizes.__getitem__):
        group[part] = writer.read_part(part)
        stored, held = stored + sizes[part], held + group[part].nbytes
        if stored >= MERGED_BYTES or held >= MERGED_MEMORY_BYTES:
            yield group
            group, stored, held = {}, 0, 0
    yield group
