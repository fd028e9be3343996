"""Following the graphics and text state through a content stream, to say what each operator paints."""

import math
import warnings
from collections import Counter
from copy import copy
from dataclasses import dataclass
from typing import Any

import pikepdf

from pdflake.core.errors import DocumentError
from pdflake.core.types import Box
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.operators.declarations import WATERMARK_NAME
from pdflake.engine.pdf.operators.matrices import IDENTITY, Matrix, angle_of, bounds, matrix_of, moved_to, multiply
from pdflake.engine.pdf.operators.objects import ObjectId, dig, members
from pdflake.engine.pdf.operators.paint import Paint, Place
from pdflake.engine.pdf.operators.resources import ColorSpace, Typeface

Color = tuple[Any, Any]  # the space, and the operands that chose the colour in it

# A detailed map has about a million. Forms that each draw the next one twice would never end.
MAX_OPERATORS = 5_000_000
MAX_DEPTH = 48
# A glyph reaches about this far above and below its baseline, in font sizes.
ASCENT, DESCENT = 0.9, -0.25
# A step this long in a TJ array, in thousandths of the font size, stands for a space.
WORD_GAP = 200

DEVICE = {"g": pikepdf.Name.DeviceGray, "rg": pikepdf.Name.DeviceRGB, "k": pikepdf.Name.DeviceCMYK}
BLACK: Color = (DEVICE["g"], (0,))
SHOWS = frozenset({"Tj", "TJ", "'", '"'})
BUILDS_PATH = frozenset({"m", "l", "c", "v", "y", "re"})
PAINTS_PATH = frozenset({"f", "F", "f*", "B", "B*", "b", "b*", "S", "s"})
TEXT_NUMBERS = {"Tc": "char_space", "Tw": "word_space", "Tz": "stretch", "TL": "leading", "Ts": "rise", "Tr": "mode"}
STROKED_MODES, UNPAINTED_MODES = (1, 5), (3, 7)


@dataclass(slots=True)
class State:
    ctm: Matrix
    fill: Color = BLACK
    stroke: Color = BLACK
    fill_alpha: float = 1.0
    stroke_alpha: float = 1.0
    group_alpha: float = 1.0  # of the transparency groups around it
    font: Any = None
    size: float = 0.0
    char_space: float = 0.0
    word_space: float = 0.0
    stretch: float = 100.0
    leading: float = 0.0
    rise: float = 0.0
    mode: float = 0
    declared: str = ""
    layer: str = ""
    in_pattern: bool = False
    callers: tuple[Place, ...] = ()


class Resources:
    """A file's fonts and colour spaces, each loaded once."""

    def __init__(self, pdf: Pdf) -> None:
        self._pdf = pdf
        self._fonts: dict[bytes, Typeface] = {}
        self._spaces: dict[bytes, ColorSpace] = {}

    def typeface(self, font: Any) -> Typeface:
        font = font if isinstance(font, pikepdf.Dictionary) else None
        key = b"" if font is None else font.unparse()
        return self._fonts.get(key) or self._fonts.setdefault(key, Typeface(self._pdf, font))

    def rgb(self, color: Color) -> int:
        space, values = color
        if any(isinstance(value, pikepdf.Name) for value in values):  # a pattern
            return 0
        key = space.unparse()
        loaded = self._spaces.get(key) or self._spaces.setdefault(key, ColorSpace(self._pdf, space))
        return loaded.rgb([float(value) for value in values])

    def close(self) -> None:
        while self._fonts:
            self._fonts.popitem()[1].close()


class Interpreter:
    """Reads one page, or one annotation."""

    def __init__(self, resources: Resources) -> None:
        self.loaded = resources
        self.paints: list[Paint] = []
        self.within: Counter[tuple[Place, ...]] = Counter()
        self.patterns: set[ObjectId] = set()
        self._parsed: dict[ObjectId, list[Any]] = {}
        self._operators = 0

    def run(self, owner: Any, resources: Any, state: State) -> None:
        key = owner.objgen
        if len(state.callers) > MAX_DEPTH or any(caller.owner == key for caller in state.callers):
            return
        if key not in self._parsed:
            self._parsed[key] = parse(owner)
        self._operators += len(self._parsed[key]) + 1
        if self._operators > MAX_OPERATORS:
            raise DocumentError(f"a page has more than {MAX_OPERATORS:,} operators")
        stream, outer, first = _Stream(self, key, resources, state), state.declared, len(self.paints)
        for stream.position, instruction in enumerate(self._parsed[key]):
            try:
                stream.step(str(instruction.operator), instruction)
            except (TypeError, ValueError, IndexError, OverflowError):
                continue  # as in any viewer, an operator with the wrong operands does nothing
        if stream.state.declared != outer:  # a label that is never closed says nothing of what it ran over
            for paint in self.paints[first:]:
                paint.declared = outer

    def run_form(self, form: Any, resources: Any, state: State) -> None:
        """`state` is the form's own copy."""
        state.ctm = multiply(matrix_of(form.get("/Matrix")), state.ctm)
        if dig(form, "/Group", "/S") == "/Transparency":
            state.group_alpha *= state.fill_alpha
            state.fill_alpha = state.stroke_alpha = 1.0
        if dig(form, "/PieceInfo", "/ADBE_CompoundType", "/Private") == "/Watermark":
            state.declared = state.declared or "a watermark form"
        self.enter_layer(state, form.get("/OC"))
        self.run(form, form.get("/Resources", resources), state)

    @staticmethod
    def enter_layer(state: State, content: Any) -> None:
        for group in members(dig(content, "/OCGs")) or members(content):
            state.layer = str(dig(group, "/Name") or "unnamed")
            if WATERMARK_NAME.search(state.layer) or dig(group, "/Usage", "/Print", "/Subtype") == "/Watermark":
                state.declared = state.declared or "a watermark layer"


class _Stream:
    """The state that lasts for one content stream."""

    def __init__(self, interpreter: Interpreter, owner: ObjectId, resources: Any, state: State) -> None:
        self.interpreter, self.owner, self.resources, self.state = interpreter, owner, resources, state
        self.position = 0
        self.base = state.ctm
        self.saved: list[State] = []
        self.marked: list[tuple[str, str, Place | None]] = []
        self.actual_text: Place | None = None
        self.path: list[Any] = []
        self.text = self.line = IDENTITY

    def step(self, name: str, instruction: Any) -> None:
        state = self.state
        if name in BUILDS_PATH:
            self.path.append(instruction)
        elif name == "q":
            self.saved.append(copy(state))
        elif name == "Q":
            self.state = self.saved.pop()
            self.state.declared, self.state.layer = state.declared, state.layer  # marked content nests on its own
        elif name == "n":
            self.path = []
        elif name in PAINTS_PATH:
            self._paint_path(name)
        elif name == "BT":
            self.text = self.line = IDENTITY
        elif name == "EMC":
            state.declared, state.layer, self.actual_text = self.marked.pop()
        elif name in SHOWS:
            self._show(name, instruction.operands)
        elif name[0] == "T":
            self._set_text(name, instruction.operands)
        elif name == "INLINE IMAGE":
            self._paint_image("BI", state)
        else:
            self._set_graphics(name, instruction.operands)

    def _set_text(self, name: str, operands: Any) -> None:
        state = self.state
        if name == "Tf":
            state.size = float(operands[1])
            state.font = self.interpreter.loaded.typeface(dig(self.resources, "/Font", operands[0]))
        elif name == "Tm":
            self.text = self.line = matrix_of(operands)
        elif name in ("Td", "TD"):
            self._next_line(float(operands[0]), float(operands[1]))
            state.leading = -float(operands[1]) if name == "TD" else state.leading
        elif name == "T*":
            self._next_line(0, -state.leading)
        elif name in TEXT_NUMBERS:
            setattr(state, TEXT_NUMBERS[name], float(operands[0]))

    def _set_graphics(self, name: str, operands: Any) -> None:
        state, lower = self.state, name.lower()
        side = "fill" if name == lower else "stroke"
        if lower in DEVICE:
            setattr(state, side, (DEVICE[lower], operands))
        elif name == "cm":
            state.ctm = multiply(matrix_of(operands), state.ctm)
        elif lower == "cs":
            space = dig(self.resources, "/ColorSpace", operands[0])
            setattr(state, side, (space if isinstance(space, pikepdf.Object) else pikepdf.Name(operands[0]), ()))
        elif lower in ("sc", "scn"):
            setattr(state, side, (getattr(state, side)[0], operands))
        elif name == "gs" and isinstance(given := dig(self.resources, "/ExtGState", operands[0]), pikepdf.Dictionary):
            state.fill_alpha = float(given.get("/ca", state.fill_alpha))
            state.stroke_alpha = float(given.get("/CA", state.stroke_alpha))
            if font := members(given.get("/Font")):
                state.font, state.size = self.interpreter.loaded.typeface(font[0]), float(font[1])
        elif name in ("BMC", "BDC"):
            self._mark(operands)
        elif name == "Do":
            self._draw(dig(self.resources, "/XObject", operands[0]))
        elif name == "sh":
            self._count()

    def _mark(self, operands: Any) -> None:
        state = self.state
        self.marked.append((state.declared, state.layer, self.actual_text))
        tag, about = operands[0], operands[len(operands) - 1]
        about = dig(self.resources, "/Properties", about) if isinstance(about, pikepdf.Name) else about
        if dig(about, "/ActualText") is not None:
            self.actual_text = Place(self.owner, self.position)
        if tag == "/OC":
            self.interpreter.enter_layer(state, about)
        elif tag == "/Watermark" or (tag == "/Artifact" and dig(about, "/Subtype") == "/Watermark"):
            state.declared = "a watermark artifact"

    def _next_line(self, across: float, up: float) -> None:
        self.text = self.line = multiply((1, 0, 0, 1, across, up), self.line)

    def _show(self, name: str, operands: Any) -> None:
        state, shown = self.state, operands[len(operands) - 1]
        if name == '"':
            state.word_space, state.char_space = float(operands[0]), float(operands[1])
        if name in "'\"":
            self._next_line(0, -state.leading)
        font = state.font or self.interpreter.loaded.typeface(None)
        raw, text, moved, reached = b"", [], 0.0, []
        for part in members(shown):
            if isinstance(part, pikepdf.String):
                reached.append(moved)
                raw += bytes(part)
                for glyph in font.glyphs(bytes(part)):
                    text.append(glyph.text)
                    moved += glyph.advance * state.size + state.char_space + glyph.is_space * state.word_space
                reached.append(moved)
            else:
                moved -= float(part) * state.size / 1000
                text += [" "] * (-float(part) >= WORD_GAP and bool(text) and text[-1] != " ")

        stretch, size, rise = state.stretch / 100, state.size, state.rise
        matrix = multiply(self.text, state.ctm)
        first, *_, last = sorted(reached or [0.0, 0.0], reverse=(size < 0) != font.vertical)  # kerning may go backwards
        if font.vertical:
            start, stop, step = (0.0, first), (0.0, last), (0.0, moved)
            extent = (-size / 2, first, size / 2, last)
        else:
            start, stop, step = (first * stretch, rise), (last * stretch, rise), (moved * stretch, 0.0)
            extent = (start[0], rise + DESCENT * size, stop[0], rise + ASCENT * size)
        self.text = multiply((1, 0, 0, 1, *step), self.text)

        hollow = state.mode in STROKED_MODES
        paint = self._paint("text", name, bounds(extent, matrix), state, stroked=hollow)
        paint.text, paint.raw, paint.font, paint.hollow = "".join(text), raw, font.name, hollow
        paint.origin, paint.end = moved_to(start, matrix), moved_to(stop, matrix)
        paint.size = abs(size) * math.sqrt(abs((matrix[0] * matrix[3] - matrix[1] * matrix[2]) * stretch))
        paint.angle = angle_of(matrix, size * stretch)
        paint.advance = -1000 * moved / size if size else 0.0
        paint.actual_text = self.actual_text
        paint.opacity *= state.mode not in UNPAINTED_MODES

    def _draw(self, drawn: Any) -> None:
        if not isinstance(drawn, pikepdf.Stream):
            return
        inner = copy(self.state)
        if drawn.get("/Subtype") == "/Image":
            self.interpreter.enter_layer(inner, drawn.get("/OC"))
            paint = self._paint_image("Do", inner)
            paint.image, paint.masked = drawn.objgen[0], "/SMask" in drawn
        else:
            inner.callers += (Place(self.owner, self.position),)
            self.interpreter.run_form(drawn, self.resources, inner)

    def _paint_image(self, name: str, state: State) -> Paint:
        paint = self._paint("image", name, bounds((0, 0, 1, 1), state.ctm), state)
        paint.angle, paint.color = angle_of(state.ctm, 1), 0
        return paint

    def _paint_path(self, name: str) -> None:
        state, path, self.path, stroked = self.state, self.path, [], name in "Ss"
        alpha = state.group_alpha * (state.stroke_alpha if stroked else state.fill_alpha)
        if not stroked and len(state.fill[1]) and isinstance(pattern := state.fill[1][0], pikepdf.Name):
            self._tile(dig(self.resources, "/Pattern", pattern), alpha)
        if not path or not (state.declared or alpha < 1):
            self._count()
            return
        points: list[tuple[float, float]] = []
        for piece in path:
            values = [float(value) for value in piece.operands]
            if str(piece.operator) == "re":
                values[2:] = values[0] + values[2], values[1] + values[3]
            points += zip(values[::2], values[1::2], strict=True)
        box = bounds(Box.around([point * 2 for point in points]), state.ctm)
        self._paint("path", name, box, state, stroked=stroked)

    def _tile(self, pattern: Any, alpha: float) -> None:
        """The first cell of a tiling pattern stands for them all."""
        if isinstance(pattern, pikepdf.Stream) and pattern.objgen not in self.interpreter.patterns:
            self.interpreter.patterns.add(pattern.objgen)
            inner = State(self.base, group_alpha=alpha, declared=self.state.declared, in_pattern=True)
            inner.callers = (*self.state.callers, Place(self.owner, self.position))
            self.interpreter.run_form(pattern, self.resources, inner)

    def _paint(self, kind: Any, name: str, box: Box, state: State, *, stroked: bool = False) -> Paint:
        color, alpha = (state.stroke, state.stroke_alpha) if stroked else (state.fill, state.fill_alpha)
        paint = Paint(kind, box, self.interpreter.loaded.rgb(color), alpha * state.group_alpha, operator=name)
        paint.place, paint.callers = Place(self.owner, self.position), state.callers
        paint.declared, paint.layer, paint.in_pattern = state.declared, state.layer, state.in_pattern
        self.interpreter.paints.append(paint)
        self._count()
        return paint

    def _count(self) -> None:
        callers = self.state.callers
        self.interpreter.within.update(callers[: depth + 1] for depth in range(len(callers)))


def parse(owner: Any) -> list[Any]:
    """The instructions of a page (its streams joined), a form or a pattern."""
    with warnings.catch_warnings(action="ignore"):  # of operands left over at the end
        try:
            return list(pikepdf.parse_content_stream(owner))
        except (TypeError, ValueError) as error:
            raise DocumentError(f"a content stream is too damaged for its operators to be read: {error}") from None
