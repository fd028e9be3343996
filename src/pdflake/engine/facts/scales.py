"""Finding the words that give a scale, such as "in millions", "RMB'0,000", "lakh crore" and 十万元."""

import re
from functools import cache, lru_cache
from math import prod
from typing import NamedTuple

from pdflake.engine.facts.currencies import currencies_in, mask_currencies
from pdflake.engine.facts.vocabulary import CURRENCY_MASK, languages, meanings, words

# What a scale's words give when they cannot be understood. It is as good as no scale, and hides any further out.
UNREADABLE = -1
# No table is in larger units.
LARGEST = 10**13

# A power of ten in digits, as in "RMB 10,000", and the zeros alone that stand for one, as in "RMB'0,000".
POWER = r"(?<![\d.,])1(?:0+|0{0,2}(?:[, ]000)+)(?![.,]?\d)"
ZEROS = r"(?<![\d.,])(?<!\d[' ])(?:0{1,2},)?000(?:,000)*(?:'?s\b)?(?![.,]?\d)"
CLAUSE_START, CLAUSE_END = re.compile(r".*[(:;]"), re.compile(r"[);]|, |$")


class Scale(NamedTuple):
    start: int
    end: int
    factor: int


@lru_cache(maxsize=2048)
def find_scales(folded: str, currency: str | None = None) -> list[Scale]:
    """From the left. `currency` is the document's: M$ is thousands in Chile, and unclear elsewhere."""
    if not words("scale_root").search(folded):
        return []
    masked = mask_currencies(folded)
    found = [scale for run in _runs().finditer(masked) if (scale := _read_run(run, folded))]
    for match in words("abbreviated_scale").finditer(masked):
        if not any(each.start < match.end() and match.start() < each.end for each in found):
            printed = folded[match.start() : match.end()]
            found.append(Scale(*match.span(), _abbreviation(match, printed, currency)))
    return sorted(found)


def leading_scale(folded: str) -> tuple[int | None, str]:
    """The scale with which a text begins, as what follows the digits of "3.5 lakh crore" does, and the rest."""
    run = _runs().match(folded)
    return (_product(run[0]), folded[run.end() :].strip()) if run and not run["power"] else (None, folded)


def _read_run(run: re.Match[str], folded: str) -> Scale | None:
    """Several words multiply. After other digits they are a sum of money, and no scale."""
    masked, start, end = run.string, *run.span()
    before, after = masked[max(start - 24, 0) : start], masked[end:]
    if run["power"]:
        is_scale = _stands_alone(masked, folded, start, end)
    elif words("numeral_before").search(before):
        return Scale(start, end, UNREADABLE) if _stands_alone(masked, folded, start, end, is_odd=True) else None
    elif run[0][0] >= "\u4e00":
        is_scale = words("chinese_after_scale").match(after) is not None
    else:
        is_scale = bool(words("before_scale").search(before) or words("after_scale").match(after))
        is_scale = is_scale or not (before or after.strip("."))
    factor = _product(run[0])
    if not is_scale or (factor < (100 if run["power"] else 1000) and run[0][0] < "\u4e00"):
        return None
    return Scale(start, end, factor if factor <= LARGEST else UNREADABLE)


def _stands_alone(masked: str, folded: str, start: int, end: int, *, is_odd: bool = False) -> bool:
    """Whether digits are all that a unit statement says beside its currency. "($100 million)" is just a sum."""
    opening = found.end() if (found := CLAUSE_START.match(masked, 0, start)) else 0
    closing = CLAUSE_END.search(masked, end)
    assert closing
    rest = masked[opening:start] + " " + masked[end : closing.start()]
    is_labelled = bool(words("unit_label").search(masked, 0, start))
    if is_odd:
        return is_labelled
    is_spelled = any(char.isalpha() and mask == CURRENCY_MASK for char, mask in zip(folded, masked, strict=True))
    is_bare = not words("filler").sub("", words("measure").sub("", rest)).strip(f" .'{CURRENCY_MASK}")
    return is_bare and (is_labelled or is_spelled or rest.startswith("in "))


def _product(run: str) -> int:
    factors = [10 ** digits.count("0") for digits in re.findall(r"\d[\d, ]*", run)]
    while run := run.lstrip("0123456789,' -").removeprefix("s ").removeprefix("of "):
        found = next(
            ((key, match) for key, each in meanings("multipliers").items() if (match := each.match(run))), None
        )
        if not found:
            break
        factors.append(int(found[0]))
        run = run[found[1].end() :]
    return prod(factors)


def _abbreviation(match: re.Match[str], printed: str, currency: str | None) -> int:
    """Letters beside a currency, as in £m and TEUR. Some mean another scale in some countries."""
    for code in (*currencies_in(printed), currency):
        for pattern, factor in _local().get(code or "", {}).items():
            if re.fullmatch(pattern, printed):
                return factor
    if words("unclear_scale").fullmatch(printed):
        return UNREADABLE
    letters = match[0].strip(f" '{CURRENCY_MASK}")
    return next(int(key) for key, pattern in meanings("abbreviations").items() if pattern.fullmatch(letters))


@cache
def _local() -> dict[str, dict[str, int]]:
    return {code: each for language in languages() for code, each in language.get("local_scales", {}).items()}


@cache
def _runs() -> re.Pattern[str]:
    word = f"(?:{'|'.join(pattern.pattern for pattern in meanings('multipliers').values())})"
    return re.compile(rf"(?:(?P<power>{POWER})|{ZEROS}|{word})(?:(?: of |[ -])?{word})*")
