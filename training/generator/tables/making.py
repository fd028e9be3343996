"""One random table of a family, ready to set."""

from training.generator.document import Face
from training.generator.tables import content, financial
from training.generator.tables.fitting import fit
from training.generator.tables.model import Table
from training.generator.tables.styles import dress
from training.generator.writer import Writer

MAKERS = {
    "statement": financial.statement,
    "invoice": financial.invoice,
    "ledger": financial.ledger,
    "stack": content.stack_table,
    "passages": content.passages_table,
    "key-value": content.key_value_table,
}
ATTEMPTS = 8


def make_table(writer: Writer, family: str, face: Face, size: float, width: float, height: float) -> Table | None:
    """None if no table of the family could be made to fit."""
    for _ in range(ATTEMPTS):
        room = width / size
        table = MAKERS[family](writer, room) if family in MAKERS else content.data_table(writer, family, room)
        table.face, table.size = face, size
        dress(writer.dice, table)
        if fit(writer.dice, table, width, height):
            return table
    return None
