"""Which of the lake's documents a run may remove: only those of sources that it named and could list in full."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path, PurePath

from pdflake.core.file_types import IMAGE_SUFFIXES, SUFFIXES
from pdflake.core.settings import Settings
from pdflake.runs.summary import Gap
from pdflake.sources.folders import list_folder
from pdflake.sources.listing import Listing, Scope
from pdflake.sources.source import local_path, spelled

# So few files are a large share only of a source too small for its share to mean anything.
ALWAYS_PRUNED = 2


def plan_pruning(
    listing: Listing, keys: Collection[str], stamp_of: Callable[[str], str | None], settings: Settings
) -> tuple[list[str], list[Gap]]:
    """The `keys` to remove, and a gap for each place whose files look lost, and not deleted."""
    if not (settings.prune or settings.force_prune):
        return [], []
    doomed: dict[str, None] = {}
    gaps: dict[str, Gap] = {}
    arrivals: set[tuple[str, str | None]] | None = None
    for scope in listing.scopes:
        if _is_one_file(scope) or not (gone := scope.gone(keys, trust_empty=settings.force_prune)):
            continue
        if not settings.force_prune:
            arrivals = arrivals or {(source.name, source.stamp) for source in listing.files if source.stamp}
            # A file that is listed elsewhere with its name, size and time has been moved.
            lost = [key for key in gone if (PurePath(key).name, stamp_of(key)) not in arrivals]
            emptied = _in_empty_folders(lost, scope, settings)
            for folder, kept in emptied.items():
                cause = f"it had {len(kept):,} of the lake's files and now has none, like an unmounted share"
                gaps[folder] = {"place": folder, "kind": "empty", "cause": f"{cause}; --force-prune removes them"}
            spared = set[str]().union(*emptied.values())
            gone = [key for key in gone if key not in spared]
            if doubt := _too_many(len(gone), sum(map(scope.covers, keys)), settings.max_prune_share):
                cause = f"{doubt}, so none was pruned; --force-prune removes them"
                gaps[scope.name] = {"place": scope.name, "kind": "not_pruned", "cause": cause}
                continue
        doomed |= dict.fromkeys(gone)
    return list(doomed), list(gaps.values())


def _too_many(gone: int, held: int, most_share: float) -> str | None:
    if gone > max(ALWAYS_PRUNED, most_share * held):
        return f"{gone:,} of its {held:,} files are gone, above max_prune_share ({most_share:.0%})"
    return None


def _in_empty_folders(gone: list[str], scope: Scope, settings: Settings) -> dict[str, list[str]]:
    """Those of the files whose nearest remaining folder holds no document at any depth, by that folder."""
    by_folder = defaultdict(list)
    for key in gone:
        if "://" not in key:
            by_folder[next(filter(os.path.lexists, local_path(key).parents))].append(key)
    used = {above for folder in {Path(source.uri).parent for source in scope.files} for above in (folder / "_").parents}
    suffixes = SUFFIXES if settings.images else SUFFIXES - IMAGE_SUFFIXES
    return {
        spelled(str(folder)): keys
        for folder, keys in by_folder.items()
        if folder not in used and not list_folder(str(folder), folder, suffixes).files
    }


def _is_one_file(scope: Scope) -> bool:
    """It has nothing to prune, and a shell's expansion of *.pdf gives thousands such."""
    return len(scope.files) == 1 and scope.files[0].name == PurePath(scope.name).name
