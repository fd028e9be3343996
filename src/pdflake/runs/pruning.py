"""Which of the lake's documents a run may remove: only those of sources that it named and could list in full."""

from collections.abc import Collection
from pathlib import PurePath

from pdflake.runs.summary import Gap
from pdflake.settings import Settings
from pdflake.sources.listing import Listing, Scope

# So few files are a large share only of a source too small for its share to mean anything.
ALWAYS_PRUNED = 2


def plan_pruning(listing: Listing, keys: Collection[str], settings: Settings) -> tuple[list[str], list[Gap]]:
    """The `keys` to remove, and a gap for each source from which too many have gone."""
    doomed: dict[str, None] = {}
    refusals: list[Gap] = []
    for scope in listing.scopes if settings.prune or settings.force_prune else ():
        if _is_one_file(scope) or not (gone := scope.gone(keys, trust_empty=settings.force_prune)):
            continue
        held = sum(map(scope.covers, keys))
        if settings.force_prune or len(gone) <= max(ALWAYS_PRUNED, settings.max_prune_share * held):
            doomed |= dict.fromkeys(gone)
        else:
            cause = (
                f"{len(gone):,} of its {held:,} files are gone, above max_prune_share ({settings.max_prune_share:.0%}),"
                " so none was pruned; --force-prune removes them"
            )
            refusals.append({"place": scope.name, "kind": "not_pruned", "cause": cause})
    return list(doomed), refusals


def _is_one_file(scope: Scope) -> bool:
    """It has nothing to prune, and a shell's expansion of *.pdf gives thousands such."""
    return len(scope.files) == 1 and scope.files[0].name == PurePath(scope.name).name
