"""Changing a lake: one writer at a time, and only to a lake that is sound and of this release's format."""

import contextlib
from collections.abc import Iterator

import pyarrow as pa

from pdflake.lake.parts.commits import Change, Writer
from pdflake.lake.parts.inventory import INVENTORY_FILE, inventory_bytes, read_inventory, still_kept
from pdflake.lake.parts.migrations import describe_parts, match_registry, migrate
from pdflake.lake.pending import FOLDER as PENDING_FOLDER
from pdflake.lake.store import Lake

__all__ = ["Change", "Writer", "checked_writer", "writing"]

# Long enough for a reader to finish a replay.
LOCK_WAIT_SECONDS = 2
# While reviewers' actions wait, the lake may be held only for their commit, which must not cost a night's run.
REVIEW_WAIT_SECONDS = 120


@contextlib.contextmanager
def writing(url: str, *, for_reviews: bool = False) -> Iterator[Writer]:
    """The lake's one writer. The lake is created, recovered or upgraded, as needed. A damaged one is refused."""
    lake = Lake(url)
    lake.format()  # a newer release's journal must not be replayed
    is_patient = not for_reviews and lake.storage.listing(PENDING_FOLDER)
    with lake.held(REVIEW_WAIT_SECONDS if is_patient else LOCK_WAIT_SECONDS):
        writer = checked_writer(lake)
        try:
            yield writer
        except (pa.ArrowInvalid, OSError) as error:
            if not getattr(error, "errno", None):  # Arrow's own: a part may have rotted and kept its size
                for part in writer.inventory:
                    writer.read_part(part)
            raise


def checked_writer(lake: Lake, *, in_repair: bool = False) -> Writer:
    """The lock must be held."""
    found = migrate(lake)
    recorded, files = read_inventory(lake.storage), lake.files()
    if not in_repair:
        lake.refuse_damage(recorded, files)
    # All that can differ now is a whole table of a recipe, which a person has dropped or has put back.
    inventory = still_kept(recorded, files) | describe_parts(lake, files.keys() - recorded.keys())
    if inventory != recorded:
        lake.put_file(INVENTORY_FILE, inventory_bytes(inventory))
    writer = Writer(lake, inventory)
    match_registry(writer, found)
    return writer
