"""Which rows stand under which, from their indents, their weight and the totals that close them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile, zip_longest

from pdflake.core.text.dates import fold
from pdflake.engine.facts.lines import Line, wording
from pdflake.engine.facts.vocabulary import words

# In font sizes: labels that start closer together than this are at one level.
SAME_LEVEL = 0.45
# In font sizes: a title that starts this far right of the next row is centred, not indented.
CENTRED = 4
# Where more than this share of the labelled rows have no figures, the table is a form, and such rows are just blank.
BLANK_SHARE = 0.3
# No table nests deeper, and the limit keeps the work linear.
DEEPEST = 8

WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\d_]{3,}")


@dataclass(slots=True)
class Section:
    label: str
    indent: float
    rank: int  # how much it stands out
    is_indented: bool | None = None  # whether its rows are set in; None until it has one


def find_parts(lines: list[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """Set `parent` on the "of which" rows, and give each row that has indented rows under it with those rows."""
    for index, line in enumerate(lines[:-1]):
        following = lines[index + 1]
        says_so = wording(following.label).is_part and not wording(line.label).is_part
        if not (says_so or following.indent > line.indent + SAME_LEVEL) or _depth(line) >= DEEPEST:
            continue
        below = (lines[at] for at in range(index + 1 + says_so, len(lines)))
        under = [*([following] if says_so else []), *takewhile(partial(_is_under, above=line), below)]
        for part in under if says_so else ():
            part.parent = line
        if line.figures and (parts := [each for each in under if each.figures]):
            yield line, _outermost(parts)


def _is_under(line: Line, above: Line) -> bool:
    says = wording(line.label)
    return not says.is_total and (line.indent > above.indent + SAME_LEVEL or (says.is_part and not above.parent))


def _outermost(parts: list[Line]) -> list[Line]:
    """Rows after "of which:" line up with the words that follow it, so the first row's indent is no guide."""
    others = [line.indent for line in parts if not wording(line.label).is_part]
    level = min(others, default=parts[0].indent) + SAME_LEVEL
    return [parts[0], *(line for line in parts[1:] if line.indent <= level and not wording(line.label).is_part)]


def _depth(line: Line) -> int:
    return 1 + _depth(line.parent) if line.parent else 0


def set_sections(lines: list[Line]) -> None:
    """Give each line the labels of the rows that it stands under. Totals and parts must be marked already."""
    labelled = [line for line in lines if line.label or line.figures]
    is_form = sum(_is_blank(line) for line in labelled) > BLANK_SHARE * len(labelled)
    sections: list[Section] = []
    terms = 0  # rows of figures since the last section began
    for line, following in zip_longest(labelled, labelled[1:]):
        if _is_blank(line) and following and _heads(line, following, is_form):
            _open(sections, line, following)
            terms = 0
            continue
        says = wording(line.label)
        line.is_total = line.is_total or says.is_total or (says.is_result and terms > 1)
        terms += bool(line.figures)
        _leave(sections, line)
        line.sections = (*(section.label for section in sections), *line.groups, *_parents(line))
        if line.is_total and sections and _closes(line, sections[-1]):
            sections.pop()
            if sections and _is_named_for(line, sections[-1]):
                sections.pop()


def _is_blank(line: Line) -> bool:
    return not line.figures and sum(bool(cell.text) for cell in line.cells) == 1


def _heads(line: Line, following: Line, is_form: bool) -> bool:
    says = wording(line.label)
    if line.parent or says.is_total or says.is_part:
        return False
    is_over = following.indent > line.indent + SAME_LEVEL and not (following.parent or following.is_total)
    return is_over or _rank(line) > 0 or not is_form


def _rank(line: Line) -> int:
    label = line.label
    is_numbered = words("outline_number").match(fold(label)) is not None
    return 2 * (line.bold or is_numbered) + 2 * label.isupper() + label.endswith((":", "："))


def _open(sections: list[Section], line: Line, following: Line) -> None:
    rank = _rank(line)
    is_centred = rank > 1 and line.indent > following.indent + CENTRED
    new = Section(line.label.rstrip(":： "), -1.0 if is_centred else line.indent, rank)
    while sections and (not _holds(sections[-1], new) or len(sections) >= DEEPEST):
        sections.pop()
    if sections and sections[-1].is_indented is None:
        sections[-1].is_indented = sections[-1].indent >= 0 and new.indent > sections[-1].indent + SAME_LEVEL
    sections.append(new)


def _holds(outer: Section, inner: Section) -> bool:
    if abs(outer.indent - inner.indent) > SAME_LEVEL:
        return outer.indent < inner.indent
    if outer.is_indented is None:
        return outer.rank >= max(inner.rank, 1)
    return not outer.is_indented and outer.rank // 2 > inner.rank // 2


def _leave(sections: list[Section], line: Line) -> None:
    """Close the sections that this line stands outside of. A section's own total may be set as far out as its title."""
    if sections and sections[-1].is_indented is None:
        sections[-1].is_indented = sections[-1].indent >= 0 and line.indent > sections[-1].indent + SAME_LEVEL
    while sections and line.label:
        last = sections[-1]
        edge = last.indent + (SAME_LEVEL if last.is_indented and not wording(line.label).is_total else -SAME_LEVEL)
        if line.indent > edge:
            break
        sections.pop()


def _closes(total: Line, section: Section) -> bool:
    says = wording(total.label)
    own, title = set(WORD.findall(total.label.lower())), set(WORD.findall(section.label.lower()))
    is_named = says.is_total and title <= own and len(own - title) <= 2
    if section.is_indented:
        return is_named or (total.indent <= section.indent + SAME_LEVEL and len(own - title) <= 3)
    return is_named or says.is_bare_total or (section.rank < 2 and says.is_total) or 2 * len(title & own) > len(title)


def _is_named_for(total: Line, section: Section) -> bool:
    """As "Total equity" is for "Equity", even where a section within that one is still open."""
    own, title = WORD.findall(total.label.lower()), WORD.findall(section.label.lower())
    return wording(total.label).is_total and own[1:] == title


def _parents(line: Line) -> tuple[str, ...]:
    return (*_parents(line.parent), line.parent.label) if line.parent else ()
