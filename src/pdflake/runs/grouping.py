"""Documents in groups of about so many pages, to bound memory."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc


def by_pages(page_counts: dict[str, int], most: int) -> Iterator[list[str]]:
    group, pages = list[str](), 0
    for doc_id, count in page_counts.items():
        group.append(doc_id)
        if (pages := pages + count) >= most:
            yield group
            group, pages = [], 0
    if group:
        yield group


def of_documents(table: pa.Table, doc_ids: list[str]) -> pa.Table:
    return table.filter(pc.is_in(table["doc_id"], pa.array(doc_ids, pa.string())))
