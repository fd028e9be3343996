"""Sharing a page's text between a new grid and what was there, so that no word is lost and none is there twice."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from pdflake.core.errors import UsageError
from pdflake.core.text.lines import is_cjk, join_lines
from pdflake.core.types import Block, Box, Cell
from pdflake.engine.document.corrections.correction import LONGEST_QUOTE, Correction
from pdflake.engine.document.corrections.finding import wording

# Stands for a character that the new grid has taken. No stored text has it.
TAKEN = "\0"
# In points: two readings of one page put an edge this far apart.
EDGE_SLACK = 1.0

# A word, or one character of a script that is written without spaces.
_CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_TOKEN = re.compile(f"[{_CJK}]|[^\\s{_CJK}]+")


class Remainder:
    """The text of a cell or a block, less what a new grid has taken of it."""

    def __init__(self, holder: Cell | Block) -> None:
        self.holder, self._left = holder, holder.text

    @property
    def taken(self) -> int:
        return self._left.count(TAKEN)

    @property
    def text(self) -> str:
        return _joined(self._left) if self.taken else self._left

    def sides(self) -> tuple[str, str]:
        """What is left before the first word that was taken, and after it."""
        before, _, after = self._left.partition(TAKEN)
        return _joined(before), _joined(after)

    def take(self, text: str, *, whole_words: bool) -> bool:
        """Of several occurrences, the nearest to what has been taken already."""
        pattern = r"\s*".join(map(re.escape, text.split()))
        found = re.finditer(rf"(?<![^\s\0]){pattern}(?![^\s\0])" if whole_words else pattern, self._left)
        if not (spans := [match.span() for match in found]):
            return False
        marks = [at for run in re.finditer(f"{TAKEN}+", self._left) for at in run.span()] or [0]
        start, end = min(spans, key=lambda span: min(abs(at - edge) for at in marks for edge in span))
        self._left = self._left[:start] + TAKEN * (end - start) + self._left[end:]
        return True

    def take_piece(self, word: str) -> list[str]:
        """Take the longest piece of a word that the two readings cut differently. Gives the rest of the word."""
        start, _, size = SequenceMatcher(None, word, self._left, autojunk=False).find_longest_match()
        if not size or not self.take(word[start : start + size], whole_words=False):
            return [word]
        return [rest for side in (word[:start], word[start + size :]) if side for rest in self.take_piece(side)]

    def restore_broken_words(self) -> None:
        """Letters that were taken from the middle of a word belonged to it after all."""
        for word in re.finditer(r"\S+", self.holder.text):
            left = self._left[word.start() : word.end()]
            if TAKEN in left and any(char.isalnum() and not is_cjk(char) for char in left):
                self._left = self._left[: word.start()] + word[0] + self._left[word.end() :]


_Sought = tuple[str, list[Remainder]]  # a word of the new grid, and what stood under its cell


def cover(cells: Sequence[Cell], remainders: Sequence[Remainder], corrections: Iterable[Correction]) -> None:
    """Give a grid, as the engine reads it, people's changes of its text; then take that text from what was there."""
    box, edits = Box.around(cell.box for cell in cells), _text_edits(corrections, cells[0].page)
    misfits = []
    for edit in edits:
        under = [cell for cell in cells if cell.box.grown(-EDGE_SLACK / 2).overlap(edit.box)]
        if under and not _redo(edit, under) and box.grown(EDGE_SLACK).holds(edit.box):
            misfits.append(edit)
    added = _share_text(cells, remainders)
    misfits += [edit for edit in edits if box.overlap(edit.box) and not added.isdisjoint(edit.before.split())]
    if misfits:
        before, after = (text[:LONGEST_QUOTE] for text in (misfits[0].before, misfits[0].after))
        raise UsageError(f"that grid has no place for the correction of '{before}' to '{after}'; undo that first")


def _share_text(cells: Sequence[Cell], remainders: Sequence[Remainder]) -> set[str]:
    """Each cell takes its text all at once, or else word by word, or in pieces. Gives the words not found whole."""
    box = Box.around(cell.box for cell in cells)
    near = [each for each in remainders if each.holder.text and each.holder.box.grown(EDGE_SLACK).overlap(box)]
    wanted = []
    for cell in sorted((cell for cell in cells if cell.text), key=lambda cell: -len(cell.text)):
        shares = [(_shared(cell.box, each.holder.box.grown(EDGE_SLACK)), each) for each in near]
        under = [each for share, each in sorted(shares, key=lambda pair: -pair[0]) if share]
        if under and not under[0].taken and wording(under[0].text) == wording(cell.text):
            cell.text = under[0].text
        if not any(each.take(cell.text, whole_words=True) for each in under[:1]):
            wanted += [(word, under) for word in cell.text.split()]
    # A word that stands in several places may have been taken from the wrong one, so the others are tried too.
    covered = [each for each in near if each.holder.box.grown(-EDGE_SLACK).overlap(box)]
    wanted = _not_taken(_not_taken(wanted, [], whole_words=True), covered, whole_words=True)
    added = {word for word, _ in wanted}
    for word, under in _not_taken(wanted, [], whole_words=False):
        pieces = [word]
        for each in under:
            pieces = [rest for piece in pieces for rest in each.take_piece(piece)]
    for each in near:
        each.restore_broken_words()
    return added


def _not_taken(wanted: list[_Sought], others: list[Remainder], *, whole_words: bool) -> list[_Sought]:
    return [
        (word, under)
        for word, under in wanted
        if not any(each.take(word, whole_words=whole_words) for each in (*under, *others))
    ]


@dataclass(frozen=True)
class _TextEdit:
    box: Box
    before: str
    after: str


def _text_edits(corrections: Iterable[Correction], page: int) -> list[_TextEdit]:
    """Oldest first, and one for each place."""
    edits: dict[Box, _TextEdit] = {}
    for each in corrections:
        made = []
        if each.state == "applied" and each.kind in ("cell", "block") and each.page == page and each.patch.box:
            made = [_TextEdit(each.patch.box, each.before, each.after)]
        elif each.state == "applied" and each.kind in ("clear_cells", "delete_rows"):
            old, new = (
                [(cell.box, cell.text) for cell in side.tables[0].cells if cell.page == page]
                for side in (each.patch.old, each.patch.new)
            )
            made = [_TextEdit(box, text, "") for box, text in old if (box, text) not in new]
        for edit in made:
            first = edits.get(edit.box)
            edits[edit.box] = replace(first, after=edit.after) if first and first.after == edit.before else edit
    return [edit for edit in edits.values() if edit.before != edit.after]


def _redo(edit: _TextEdit, cells: list[Cell]) -> bool:
    """Gives whether the cells now read as the reviewer wanted."""
    printed = [(cell, token) for cell in cells for token in _TOKEN.finditer(cell.text)]
    texts, before = [token[0] for _, token in printed], _TOKEN.findall(edit.before)
    after = list(_TOKEN.finditer(edit.after))
    if not before:
        cell = max(cells, key=lambda cell: cell.box.overlap(edit.box))
        cell.text = cell.text or edit.after
        return cell.text == edit.after
    blocks = SequenceMatcher(None, before, texts, autojunk=False).get_matching_blocks()
    places = {ours + at: printed[theirs + at] for ours, theirs, size in blocks for at in range(size)}
    changes = SequenceMatcher(None, before, [token[0] for token in after], autojunk=False).get_opcodes()
    for change, start, end, new_start, new_end in reversed(changes):  # from the end, so that spans stay true
        typed = edit.after[after[new_start].start() : after[new_end - 1].end()] if new_start < new_end else ""
        if change == "equal":
            continue
        beside = max(start - 1, 0)
        if typed and not places.keys() >= set(range(start, end) or [beside]):
            if {token[0] for token in after[new_start:new_end]} <= set(texts):
                continue
            return False
        if change == "insert":
            cell, token = places[beside]
            _splice(cell, *token.span(), f"{token[0]} {typed}" if start else f"{typed} {token[0]}")
        # As many words as were replaced go one to each, and any other number to the place of the first.
        news = typed.split() if len(typed.split()) == end - start else [typed] + [""] * (end - start - 1)
        for at in sorted(places.keys() & range(start, end), reverse=True):
            _splice(places[at][0], *places[at][1].span(), news[at - start])
    for cell in cells:
        cell.text = " ".join(cell.text.split())
    return True


def _splice(cell: Cell, start: int, end: int, text: str) -> None:
    cell.text = cell.text[:start] + text + cell.text[end:]


def _shared(one: Box, other: Box) -> float:
    """The share of the smaller box that lies in the larger."""
    overlap = one.overlap(other)
    return overlap and overlap / min(one.area, other.area)


def _joined(text: str) -> str:
    return join_lines(" ".join(piece.split()) for piece in text.split(TAKEN))
