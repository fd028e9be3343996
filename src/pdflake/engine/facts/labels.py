"""What a row's label, a column's header or a title says that its figures are."""

import re
from functools import lru_cache

from pdflake.core.text.dates import fold
from pdflake.engine.facts.units import BRACKETS, Units, read_units
from pdflake.engine.facts.vocabulary import meaning, words

# A price named in a label, as in "Dividends, $0.40 per share", says nothing of the row's own figures.
QUOTED_PRICE = re.compile(r"(?:[$€£¥] ?[\d.,]+|\d[\d.,]*(?: cents|p)?|par value) (?:par value )?per (?:\w+ )?share")
STATED = re.compile(r"[(（]|[,，] ?(?:in |в |тыс|мл|\W|\S+$)")
REMARK = re.compile(r"\([^()]*\)|[:*†]|^[\d(]+[.)、] ?|^.、")


@lru_cache(maxsize=8192)
def kind_of_label(label: str) -> str | None:
    """A key of [kinds]. A unit in brackets counts, but other remarks do not."""
    folded = QUOTED_PRICE.sub("", fold(label))
    for remark in BRACKETS.findall(folded) if "(" in folded else ():
        if (kind := meaning("kinds", remark[1:-1])) in ("percent", "per_share") and len(remark) < 30:
            return kind if not words("exception").search(remark) else None
    bare = words("exception").split(REMARK.sub("", folded))[0].strip()
    return meaning("kinds", bare) if bare else None


@lru_cache(maxsize=4096)
def kind_of_column(path: tuple[str, ...]) -> str | None:
    """A header's words may be cut into several rows."""
    kind = next(filter(None, map(kind_of_label, (*reversed(path), " ".join(path[-2:])))), None)
    return None if kind in ("money", "numerator", "variant") else kind


@lru_cache(maxsize=8192)
def nature_of(text: str) -> str | None:
    """A key of [natures]."""
    return meaning("natures", fold(text))


def units_of_label(label: str, currency: str | None) -> Units | None:
    """A row may be named for a currency, as in a list of holdings, so only a bracket or a closing phrase counts."""
    found = STATED.search(label)
    return read_units(label[found.start() :], currency) if found else None
