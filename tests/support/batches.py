"""Sound documents built with no PDF, to damage and put through the suites."""

import hashlib
import random
from collections import defaultdict
from decimal import Decimal

import pyarrow as pa

from pdflake.core.settings.checks import CheckSettings
from pdflake.core.types import Block, Box, Cell, Document, Page, Table
from pdflake.expectations.gate import judge
from pdflake.lake.rows import content_tables, from_records
from pdflake.lake.schemas import CONTENT, SCHEMAS

PROSE = {
    "en": [
        "The harbour handled more cargo this year than in any year before.",
        "Two new cranes were ordered in spring, and the first has already arrived.",
        "Pilots reported fog on forty mornings, which delayed a number of ferries.",
        "Dredging of the outer channel will begin when the weather improves.",
        "Income from berths grew quickly, while the cost of fuel fell a little.",
        "Members of the board visited every quay and spoke with the people there.",
    ],
    "ru": [
        "В этом году порт обработал больше грузов, чем когда-либо прежде.",
        "Весной были заказаны два новых крана, и первый уже прибыл.",
        "Лоцманы сообщали о тумане, который задержал несколько паромов.",
        "Углубление внешнего канала начнётся, когда улучшится погода.",
        "Доход от причалов быстро вырос, а расходы на топливо снизились.",
        "Члены совета посетили каждую пристань и поговорили с работниками.",
    ],
    "zh": [
        "今年港口处理的货物比以往任何一年都多，各项业务保持稳定增长。",
        "春季订购了两台新的起重机，第一台已经运到码头并且开始安装。",
        "引航员报告说有四十个早晨出现大雾，部分渡轮因此延误。",
        "天气好转以后，外航道的疏通工程就会正式开始。",
        "泊位收入增长很快，同时燃料成本略有下降，利润明显提高。",
        "董事会成员走访了每一个码头，并同那里的工作人员进行交流。",
    ],
}
LABELS = {"en": ("Grain", "Total"), "ru": ("Зерно", "Итого"), "zh": ("粮食", "合计")}


def paragraph(text, top=100, kind="paragraph", font="Serif", height=60):
    return Block(kind, text, Box(72, top, 520, top + height), font, 10)


def table_block(rows, page=1, header_rows=1, **fields):
    """A ruled table. A cell whose text is a number has its value."""
    cells = [
        Cell(page, r, c, text, Box(72 + 90 * c, 400 + 20 * r, 162 + 90 * c, 420 + 20 * r),
             role="header" if r < header_rows else "body", value=number(text))
        for r, row in enumerate(rows) for c, text in enumerate(row)
    ]  # fmt: skip
    table = Table(cells, **{"method": "ruled", "confidence": 1.0} | fields)
    return Block("table", "\n".join("\t".join(row) for row in rows), Box.around(c.box for c in cells), table=table)


def number(text):
    plain = text.replace(",", "").removesuffix("%")
    return Decimal(plain) if plain.removeprefix("-").replace(".", "", 1).isdigit() else None


def summed_rows(rng, language="en"):
    label, total = LABELS[language]
    width = rng.randint(2, 4)
    figures = [[rng.randint(100, 90_000) for _ in range(width)] for _ in range(rng.randint(4, 9))]
    sums = [sum(column) for column in zip(*figures, strict=True)]
    body = [[name, *(f"{n:,}" for n in row)] for name, row in [*((label, row) for row in figures), (total, sums)]]
    return [[label, *(f"Q{n + 1}" for n in range(width))], *body]


def sound_document(name, language="en", pages=5, seed=0):
    rng = random.Random(f"{name} {seed}")
    document = Document(hashlib.sha256(name.encode()).hexdigest(), pages)
    for n in range(1, pages + 1):
        texts = [" ".join(rng.sample(PROSE[language], 4)) for _ in range(3)]
        fonts = ("Serif", "Serif", "Sans")
        blocks = [paragraph(text, 100 + 80 * i, font=fonts[i]) for i, text in enumerate(texts)]
        document.pages.append(Page(n, 595, 842, blocks=blocks))
    return document


def staged(documents):
    """The tables that `clean` would stage for these documents, given by file name."""
    parts = defaultdict(list)
    for document in documents.values():
        document.tables = [block.table for block in document.blocks if block.table]
        for index, table in enumerate(document.tables):
            table.table_id = f"{document.doc_id[:16]}-{index}"
        for table_name, rows in content_tables(document, "run").items():
            parts[table_name].append(rows)
    records = [
        {"doc_id": d.doc_id, "source": f"/gone/{name}", "file_name": name, "status": "ok", "page_count": d.page_count}
        for name, d in documents.items()
    ]
    tables = {name: pa.concat_tables([SCHEMAS[name].empty_table(), *parts[name]]) for name in (*CONTENT, "checks")}
    return tables | {"documents": from_records(SCHEMAS["documents"], records)}


def faults_by_name(documents, **settings):
    """Each document's failed checks."""
    checks = judge(staged(documents), "run", CheckSettings(**settings)).checks.to_pylist()
    return {
        name: [check for check in checks if check["doc_id"] == document.doc_id] for name, document in documents.items()
    }
