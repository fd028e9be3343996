"""Which of the lake's documents a run may remove: only those of sources that it named and could list in full."""

from collections.abc import Collection
from pathlib import PurePath

from pdflake.core.settings import Settings
from pdflake.runs.summary import Gap
from pdflake.sources.folders import is_mounted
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
        if settings.force_prune or not (doubt := _doubt(gone, sum(map(scope.covers, keys)), settings)):
            doomed |= dict.fromkeys(gone)
        else:
            cause = f"{doubt}, so none was pruned; --force-prune removes them"
            refusals.append({"place": scope.name, "kind": "not_pruned", "cause": cause})
    return list(doomed), refusals


def _doubt(gone: list[str], held: int, settings: Settings) -> str | None:
    """Why these files of a source look lost, and not deleted."""
    if len(gone) > max(ALWAYS_PRUNED, settings.max_prune_share * held):
        return f"{len(gone):,} of its {held:,} files are gone, above max_prune_share ({settings.max_prune_share:.0%})"
    unmounted = [key for key in gone if "://" not in key and not is_mounted(key)]
    if len(unmounted) > ALWAYS_PRUNED:
        return f"{len(unmounted):,} files, such as {unmounted[0]}, have left a folder as empty as an unmounted share"
    return None


def _is_one_file(scope: Scope) -> bool:
    """It has nothing to prune, and a shell's expansion of *.pdf gives thousands such."""
    return len(scope.files) == 1 and scope.files[0].name == PurePath(scope.name).name
