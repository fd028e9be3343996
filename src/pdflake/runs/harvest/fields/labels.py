"""Finding a field's label among a page's phrases, and the text that it points to."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from itertools import accumulate, takewhile

from pdflake.core.text.currencies import CURRENCY
from pdflake.core.text.dates import find_dates, fold
from pdflake.core.text.lines import is_cjk
from pdflake.core.text.numbers import currency_sign, is_number, parse_number
from pdflake.core.types import Box
from pdflake.runs.harvest.pages.phrases import Phrase, below, on_one_line, to_the_right
from pdflake.runs.harvest.recipe import Field
from pdflake.runs.harvest.wording import Wordings, squash

# In line heights: how far under its label a value may stand.
REACH_BELOW = 2.2
# A label among this many phrases on a line may be a column's header.
HEADER_ROW = 3
# A number with its sign, currency and spaced thousands is at most this many words.
NUMBER_WORDS = 7
# Wide spaces part a label into at most this many phrases.
LABEL_PHRASES = 5

# A label starts a phrase, or follows another label's value. "Net total" and "Due date" are not "total" and "date".
LABEL_MAY_FOLLOW = re.compile(r"(?:^\W*|\d\S*\s+|[,;|•，；。]\s*|[(（]|\s/\s*|\w{3}\.\s+)$")
# What may stand between a label and its value: a remark in brackets, a currency, a colon, leaders, or a number sign.
REMARK = r"[(（](?:[^\d()（）]+[)）]|[^()（）]*[^\W\d_]{2}[^()（）]*[)）](?=.))"
BETWEEN = re.compile(
    rf"[)）]?(?:\s*{REMARK}|\s*(?:in )?{CURRENCY}(?=\s*(?:[:：]|$)))*"
    r"(?:\s[-–—](?=\s))?(?:[\s:：#№*…_]|\.(?!\d)|(?<=\.)\.)*"
)
IN_WORD = re.compile(r"[^\W\d_]_?[^\W\d_]")
NEXT_LABEL = re.compile(r"\s+[^\W\d_][\w.-]*(?: [^\W\dA-Z_][\w.]*)? ?[:：](?:\s|$)|\s+[\u4e00-\u9fff]{2,8}：")
ANY_CURRENCY = re.compile(rf"(?<![A-Za-z]){CURRENCY}(?![A-Za-z])")


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str  # the value as printed
    label: str  # as printed, with any remark
    page: int
    is_under_header: bool = False


@dataclass(frozen=True, slots=True)
class LabelSearch:
    """`labels` are the field's own or, if `is_fallback`, its fallback labels."""

    field: Field
    labels: Wordings
    others: list[Wordings]  # the labels of the recipe's other fields, which are no one's value
    is_fallback: bool = False

    def on_page(self, number: int, phrases: list[Phrase]) -> list[Candidate]:
        return list(self._among(number, phrases)) or list(self._among(number, self._with_labels_whole(phrases)))

    def _with_labels_whole(self, phrases: list[Phrase]) -> list[Phrase]:
        """In a typewriter font, two spaces part a label such as "Rechnung  (380)  Nr." into several phrases."""
        whole: list[Phrase] = []
        start = 0
        while start < len(phrases):
            first = phrases[start]
            line = list(takewhile(partial(on_one_line, first), phrases[start : start + LABEL_PHRASES]))
            ends = list(accumulate(len(squash(each.text)) for each in line))
            spans = self.labels.spans(squash("".join(each.text for each in line)))
            parts = line[: bisect_left(ends, spans[0][1]) + 1] if spans and not spans[0][0] else [first]
            text, box = " ".join(each.text for each in parts), Box.around(each.box for each in parts)
            whole.append(replace(first, text=text, box=box))
            start += len(parts)
        return whole

    def _among(self, number: int, phrases: list[Phrase]) -> Iterator[Candidate]:
        for phrase in phrases:
            for label, rest in self._labels_in(phrase.text):
                if rest:
                    is_marked = label.rstrip().endswith((":", "：")) or self.field.pattern or self.field.type != "text"
                    texts = [text for text in [self.value_in(rest)] if text and is_marked]
                    yield from (Candidate(text, label, number) for text in texts)
                elif texts := self._to_the_right(phrase, phrases):
                    yield from (Candidate(text, label, number) for text in texts)
                else:
                    yield from self._below(phrase, phrases, label, number)

    def value_in(self, text: str, *, whole: bool = False) -> str | None:
        """The start of the text, if that is of the field's type. With `whole`, nothing may follow it."""
        field = self.field
        text = field.remove.removed_from(text).strip() if field.remove else text.strip()
        if field.pattern:
            found = field.pattern.fullmatch(text) if whole else field.pattern.match(text)
            return (found[1] if found.re.groups else found[0]) if found else None
        if field.type in ("integer", "decimal"):
            return _leading_number(text, whole=whole)
        if field.type == "date" and not field.formats:
            dates = find_dates(folded := fold(text).replace(" ,", ",").lstrip('«"'))
            return folded[: dates[0].end] if dates and not dates[0].start else None
        if field.type == "currency":
            return sign[0] if (sign := ANY_CURRENCY.search(text)) and len(text.split()) <= NUMBER_WORDS else None
        text = NEXT_LABEL.split(text)[0]
        is_label = text.endswith((":", "：")) or any(labels.names(squash(text)) for labels in self.others)
        return None if is_label else text or None

    def _labels_in(self, text: str) -> Iterator[tuple[str, str]]:
        """Each label as printed, and what follows it in the phrase."""
        if not self.labels.occurs_in(squash(text)):
            return
        taken = 0
        for start, end in self.labels.printed_spans(text):
            is_cut = IN_WORD.match(text, end - 1) and not is_cjk(text[end - 1])
            if (
                start >= taken
                and not is_cut
                and LABEL_MAY_FOLLOW.search(text[max(start - 24, 0) : start] if start else "")
            ):
                between = BETWEEN.match(text, end)
                taken = between.end() if between else end
                if not self.field.exclude.occurs_in(squash(text[start:taken])):
                    yield text[start:taken], text[taken:]

    def _to_the_right(self, phrase: Phrase, phrases: list[Phrase]) -> list[str]:
        line = to_the_right(phrase, phrases) if self.field.where != "below" else []
        texts = [text for each in line if (text := each.text.lstrip(":：#№. "))]
        if not texts or self._is_header_row(phrase, line[0], phrases):
            return []
        if self.field.type not in ("integer", "decimal"):
            return [text for text in [self.value_in(texts[0], whole=self.is_fallback)] if text]
        signed = _with_signs(texts)
        return _of_several([text for text in takewhile(bool, map(self.value_in, signed)) if text])

    def _is_header_row(self, label: Phrase, beside: Phrase, phrases: list[Phrase]) -> bool:
        """Any words would pass for text, so there the style decides: two labels look alike, and a value differs."""
        if self.field.type != "text" or self.field.pattern or self.field.where == "right":
            return False
        under = below(label, phrases)[:1]
        return bool(under) and _is_near(label, under[0]) and beside.style == label.style != under[0].style

    def _below(self, phrase: Phrase, phrases: list[Phrase], label: str, number: int) -> Iterator[Candidate]:
        """A column of values belongs to a table's rows and not to the document, unless it ends in their sum."""
        column = below(phrase, phrases) if self.field.where != "right" else []
        if not column or not _is_near(phrase, column[0]):
            return
        texts = (self.value_in(each.text.lstrip(":：#№ "), whole=bool(self.field.pattern)) for each in column)
        is_numeric = self.field.type in ("integer", "decimal")
        values = [text for text in takewhile(bool, texts) if text][: None if self.field.type != "text" else 1]
        is_header = sum(on_one_line(phrase, other) for other in phrases) >= HEADER_ROW
        if is_numeric and self.is_fallback and is_header:
            return
        if len(values) == 1 or (is_numeric and not self.is_fallback and _ends_in_sum(values)):
            yield Candidate(values[-1], label, number, is_header)


def _is_near(label: Phrase, value: Phrase) -> bool:
    return value.box.y0 - label.box.y1 < REACH_BELOW * label.box.height


def _leading_number(text: str, *, whole: bool) -> str | None:
    """In "Total 3 items" there is none: a number that words follow must look like an amount."""
    words = text.split()
    for count in range(min(len(words), NUMBER_WORDS), 0, -1):
        start = " ".join(words[:count])
        start = start.rstrip(".,;") if not is_number(start) else start
        if is_number(start) or start.isdecimal():
            rest = " ".join(words[count:])
            is_amount = currency_sign(start) or re.search(r"\d[.,]\d\d$", start) or NEXT_LABEL.match(f" {rest}")
            return start if not rest or (is_amount and not whole and not rest[0].isdigit()) else None
    return None


def _with_signs(texts: list[str]) -> list[str]:
    """A currency sign that is a phrase by itself goes with the number before it."""
    joined: list[str] = []
    for text in texts:
        if joined and ANY_CURRENCY.fullmatch(text):
            joined[-1] += f" {text}"
        else:
            joined.append(text)
    return joined


def _of_several(texts: list[str]) -> list[str]:
    """Of a quantity and a price, the price; of net, tax and their sum, the sum."""
    priced = [text for text in texts if currency_sign(text)]
    if len(priced) == 1:
        return priced
    return texts[-1:] if _ends_in_sum(texts) or _ends_in_sum(texts[1:]) else texts


def _ends_in_sum(texts: list[str]) -> bool:
    readings = ([parse_number(text, mark) or Decimal(0) for text in texts] for mark in (".", ","))
    return len(texts) > 2 and any(values[-1] and sum(values[:-1]) == values[-1] for values in readings)
