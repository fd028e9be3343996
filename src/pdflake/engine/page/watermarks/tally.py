"""Gathering a file's elements into candidates."""

from collections.abc import Hashable, Iterable

from pdflake.engine.page.watermarks.elements import Element
from pdflake.engine.page.watermarks.report import Candidate, Findings
from pdflake.engine.page.watermarks.scoring import DOUBTFUL


class Tally:
    def __init__(self) -> None:
        self._found: dict[bool, dict[Hashable, Candidate]] = {True: {}, False: {}}
        self._keys: dict[int, Hashable] = {}

    def add(self, elements: Iterable[Element]) -> None:
        for s in sorted(elements, key=lambda s: s.context.number):
            odd = s.slanted or s.faint or not s.is_text
            if s.label and (s.is_mark or s.score > DOUBTFUL or (s.score == DOUBTFUL and odd)):
                kind = s.whole.kind if s.whole.annotation is None else "annotation"
                key: Hashable = kind, s.wording if s.is_text else s.style
                # An image may be one object at several sizes, or a separate object of one size on each page.
                key = self._keys.setdefault(s.whole.image, key) if s.whole.image else key
                candidate = self._found[s.is_mark].setdefault(key, Candidate(kind, s.label, []))
                candidate.evidence = max(candidate.evidence, s.evidence, key=len)
                candidate.copies += 1
                if candidate.pages[-1:] != [s.context.number]:
                    candidate.pages.append(s.context.number)

    def findings(self) -> Findings:
        return Findings(list(self._found[True].values()), list(self._found[False].values()))
