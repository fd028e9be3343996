"""Reading a recipe's fields: one value for each document, found by its label."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from pdflake.core.text.currencies import SHARED, currency_code
from pdflake.core.text.dates import find_dates, fold
from pdflake.core.text.numbers import Mark, parse_number, readings
from pdflake.core.types import Document
from pdflake.engine.facts.currencies import currencies_in
from pdflake.engine.facts.profile import Profile
from pdflake.engine.facts.values import AGREEMENT, Usage
from pdflake.runs.harvest.fields.labels import Candidate, LabelSearch
from pdflake.runs.harvest.outcome import Kind
from pdflake.runs.harvest.pages.reading import Pages
from pdflake.runs.harvest.recipe import Field, Recipe
from pdflake.runs.harvest.values import read_value
from pdflake.runs.harvest.wording import squash

# Scanned pages are searched for a missing field up to this many, since each takes seconds.
MOST_SCANS = 10
# This many pages show how a document writes its numbers, dates and currency.
SAMPLE_PAGES = 5

# The path and the index in a form field's full name, as in form1[0].Page1[0].Total[0].
FORM_PATH = re.compile(r"^.*\.(?=\w)|\[\d+\]")


@dataclass(slots=True)
class FieldValues:
    """`miss` is set if a required field has no value that can be trusted."""

    values: dict[str, Any] = field(default_factory=dict)
    sources: dict[str, Candidate] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # why the other fields that are null are so
    miss: tuple[Kind, str, str] | None = None  # the outcome, the field and the cause


class FieldError(Exception):
    def __init__(self, kind: Kind, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


def read_fields(pages: Pages, recipe: Recipe) -> FieldValues:
    reader, found = FieldReader(pages, recipe), FieldValues(dict.fromkeys(recipe.fields))
    # A field that is `of` another comes after it.
    for name, spec in sorted(recipe.fields.items(), key=lambda item: item[1].of is not None):
        try:
            found.values[name], found.sources[name] = reader.read(name, found.sources.get(spec.of or ""))
        except FieldError as error:
            if spec.required and not found.miss:
                found.miss = error.kind, name, f"{name} {error}"
            else:
                found.notes.append(f"{name} {error}" if spec.required else f"the optional {name} {error}")
    if found.miss and found.miss[0] == "column_missing" and not (found.sources or recipe.columns):
        found.miss = ("section_not_found", *found.miss[1:])
    return found


class FieldReader:
    def __init__(self, pages: Pages, recipe: Recipe) -> None:
        self._pages, self._recipe = pages, recipe

    def read(self, name: str, partner: Candidate | None) -> tuple[Any, Candidate]:
        """The value and where it was found. Raises `FieldError`."""
        spec = self._recipe.fields[name]
        candidates = self._candidates(name)
        if not candidates and spec.type == "currency" and partner:
            candidates = self._currencies_near(partner)
        if not candidates and spec.required:
            candidates = self._candidates_in_scans(name)
        if not candidates:
            raise FieldError("column_missing", f"is not found: no label has a {spec.type} value beside or under it")
        values = [self._typed(candidate, spec) for candidate in candidates]
        for value, candidate in zip(values, candidates, strict=True):
            if _comparable(value) != _comparable(values[0]):
                raise FieldError("bad_value", f"could be {_cited(candidates[0])} or {_cited(candidate)}")
        return values[0], candidates[0]

    def _candidates(self, name: str) -> list[Candidate]:
        """From the field's labels, or else its fallback labels. A labelled value wins over a table's column."""
        spec = self._recipe.fields[name]
        others = [other.labels for key, other in self._recipe.fields.items() if key != name]
        for labels in (spec.labels, spec.fallback_labels):
            search = LabelSearch(spec, labels, others, is_fallback=labels is not spec.labels)
            found = [*self._in_form(search), *self._on_pages(search)] if labels else []
            if found:
                return [each for each in found if not each.is_under_header] or found
        return []

    def _candidates_in_scans(self, name: str) -> list[Candidate]:
        reach = self._recipe.fields[name].pages or self._pages.count
        if unread := [number for number in self._pages.illegible() if number <= reach][:MOST_SCANS]:
            self._pages.load(unread)
        return self._candidates(name) if unread else []

    def _in_form(self, search: LabelSearch) -> Iterator[Candidate]:
        for each in self._pages.form_fields():
            name = squash(FORM_PATH.sub("", each.name).replace("_", ""))
            if search.labels.names(name) and not search.field.exclude.occurs_in(name) and each.value.strip():
                yield Candidate(search.value_in(each.value, whole=True) or each.value, each.name, each.page or 1)

    def _on_pages(self, search: LabelSearch) -> Iterator[Candidate]:
        for number in range(1, min(search.field.pages or self._pages.count, self._pages.count) + 1):
            if self._pages.lines(number).mentions(search.labels):
                yield from search.on_page(number, self._pages.phrases(number))

    def _currencies_near(self, amount: Candidate) -> list[Candidate]:
        """The one printed with the amount, or else those of its page."""
        named = currencies_in(fold(f"{amount.label} {amount.text}"))
        named = named or currencies_in(fold(" ".join(self._pages.lines(amount.page).raw)))
        return [Candidate(sign, amount.label, amount.page) for sign in dict.fromkeys(named)]

    def _typed(self, candidate: Candidate, spec: Field) -> Any:
        text = candidate.text
        try:
            if spec.type == "currency" and text in SHARED:
                text = Profile(self._sample).declared_for(text) or currency_code(text) or text
            if spec.type == "date" and not spec.formats and (day := self._date(text)):
                return day
            number = parse_number(text, self._mark) if spec.type in ("integer", "decimal") else None
            return read_value(text, number, spec, self._recipe)
        except ValueError as error:
            raise FieldError("bad_value", f"{_cited(candidate)} {error}") from None

    def _date(self, text: str) -> date | None:
        """01/02/2024 is read as the document's other dates are. Languages with a decimal comma put the day first."""
        printed = find_dates(fold(text))
        if not printed or printed[0].certain:
            return None
        dates = find_dates(fold(self._sample_text))
        orders = {each.month_first is None for each in dates if not (each.day_first and each.month_first)}
        if orders == {False}:
            return printed[0].month_first
        return printed[0].day_first if orders == {True} or (not orders and self._mark == ",") else None

    @cached_property
    def _sample(self) -> Document:
        return Document("", self._pages.count, pages=self._pages.sketches(range(1, SAMPLE_PAGES + 1)))

    @cached_property
    def _sample_text(self) -> str:
        return " ".join(block.text for block in self._sample.blocks)

    @cached_property
    def _mark(self) -> Mark | None:
        votes = Counter(mark for word in self._sample_text.split() if (mark := readings(word).mark))
        agreed = [mark for mark, count in votes.items() if count > 1 and count >= AGREEMENT * votes.total()]
        return agreed[0] if agreed else Usage(self._sample).mark


def _comparable(value: Any) -> Any:
    return squash(value) if isinstance(value, str) else value


def _cited(candidate: Candidate) -> str:
    return f'"{candidate.text}" (page {candidate.page}, "{candidate.label.strip(" :：")}")'
