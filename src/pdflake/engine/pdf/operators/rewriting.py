"""Taking single operators and annotations out of a file, and leaving the rest of it as it is."""

from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path
from typing import Any

import pikepdf

from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.operators.interpreter import PAINTS_PATH, SHOWS, parse
from pdflake.engine.pdf.operators.objects import ObjectId, dig, members, open_objects, page_object
from pdflake.engine.pdf.operators.paint import Paint, Place

# pdfTeX writes kerning to three places; one more keeps a long line within a thousandth of a point.
ADVANCE_PLACES = 4


class Edits:
    """What to take out. It is only a list until `write`."""

    def __init__(self) -> None:
        self.pages: dict[int, list[Paint]] = {}
        self._advances: defaultdict[ObjectId, dict[int, float]] = defaultdict(dict)

    def add(self, number: int, paints: list[Paint], within: Counter[tuple[Place, ...]]) -> None:
        """Where nothing would be left of a form, the operator that draws it goes, since others may draw it too."""
        self.pages[number] = paints
        drawn = [paint for paint in paints if paint.annotation is None]
        going = Counter(paint.callers[:depth] for paint in drawn for depth in range(1, len(paint.callers) + 1))
        for paint in drawn:
            uses = [paint.callers[:depth] for depth in range(1, len(paint.callers) + 1) if not paint.in_pattern]
            place = next((use[-1] for use in uses if going[use] == within[use]), paint.place)
            assert place
            self._advances[place.owner][place.position] = paint.advance
            if paint.actual_text and place == paint.place:
                self._advances[paint.actual_text.owner][paint.actual_text.position] = 0.0

    def write(self, pdf: Pdf, target: Path) -> None:
        with open_objects(pdf) as objects:
            pages = {number: page_object(pdf, objects, number) for number in self.pages}
            owners = {page.objgen: page for page in pages.values()}
            for key, advances in self._advances.items():
                _rewrite(objects, owners[key] if key in owners else objects.get_object(key), advances)
            for number, page in pages.items():
                _drop_annotations(objects, page, {paint.annotation for paint in self.pages[number]} - {None})
                if any(paint.kind == "image" or paint.callers for paint in self.pages[number]):
                    pikepdf.Page(page).remove_unreferenced_resources()
            objects.save(
                target, encryption=objects.is_encrypted, fix_metadata_version=False, linearize=objects.is_linearized
            )


def is_signed(pdf: Pdf) -> bool:
    with open_objects(pdf) as objects:
        fields, seen = members(dig(objects.Root, "/AcroForm", "/Fields")), set()
        for field in fields:
            if dig(field, "/V", "/ByteRange") is not None:
                return True
            if isinstance(field, pikepdf.Dictionary) and not (field.is_indirect and field.objgen in seen):
                seen.add(field.objgen)
                fields += members(field.get("/Kids"))
        return "/Perms" in objects.Root


def _rewrite(objects: Any, owner: Any, advances: dict[int, float]) -> None:
    kept = []
    for position, instruction in enumerate(parse(owner)):
        kept += _stand_in(instruction, advances[position]) if position in advances else [instruction]
    data = pikepdf.unparse_content_stream(kept)
    if isinstance(owner, pikepdf.Stream):
        owner.write(data)
    else:
        owner.Contents = objects.make_stream(data)  # a new stream, since pages may share the old ones


def _stand_in(instruction: Any, advance: float) -> list[Any]:
    """Operators that paint nothing, and leave the state as the instruction would have."""
    name, steps = str(instruction.operator), list[tuple[list[Any], str]]()
    if name in PAINTS_PATH:
        steps = [([], "n")]  # ends the path, which may also be a clip
    elif name == "BDC":
        steps = [([instruction.operands[0]], "BMC")]  # without the text that it gives in place of the watermark's
    elif name in SHOWS:
        if name == '"':
            steps = [([instruction.operands[0]], "Tw"), ([instruction.operands[1]], "Tc")]
        if name in "'\"":
            steps.append(([], "T*"))
        steps.append(([pikepdf.Array([Decimal(f"{advance:.{ADVANCE_PLACES}f}")])], "TJ"))
    return [pikepdf.ContentStreamInstruction(operands, pikepdf.Operator(step)) for operands, step in steps]


def _drop_annotations(objects: Any, page: Any, positions: set[Any]) -> None:
    if not positions:
        return
    annotations = members(page.get("/Annots"))
    gone = [annotations[position] for position in positions]
    gone += [popup for annotation in gone if isinstance(popup := annotation.get("/Popup"), pikepdf.Dictionary)]
    page.Annots = _without([each for index, each in enumerate(annotations) if index not in positions], gone)
    for field in [annotation for annotation in gone if annotation.get("/Subtype") == "/Widget"]:
        # A field whose last widget goes is dropped from its own parent in turn.
        while isinstance(parent := field.get("/Parent"), pikepdf.Dictionary) and len(members(parent.get("/Kids"))):
            parent.Kids = _without(members(parent.Kids), [field])
            if len(parent.Kids):
                break
            field = parent
        else:
            if isinstance(form := objects.Root.get("/AcroForm"), pikepdf.Dictionary):
                form.Fields = _without(members(form.get("/Fields")), [field])


def _without(values: list[Any], gone: list[Any]) -> Any:
    ids = {each.objgen for each in gone if each.is_indirect}
    return pikepdf.Array([each for each in values if getattr(each, "objgen", None) not in ids])
