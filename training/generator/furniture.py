"""Running headers and footers, page numbers, footnotes and page decoration."""

from typing import NamedTuple

from pdflake.core.types import Box
from training.generator.dice import Dice
from training.generator.document import Document
from training.generator.measure import ems, wrapped
from training.generator.overlay import Overlay, Pen
from training.generator.writer import Writer

ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]


class Strip(NamedTuple):
    """A header or a footer."""

    parts: dict[float, str]  # templates, by their place across the page: 0, 0.5 or 1
    pen: Pen
    edge: float  # points from the page's edge
    height: float
    decoration: str
    first_line: float = 1.0  # its size, against the others'


class Furniture:
    """Settles a document's margins, and then draws them on each page."""

    def __init__(self, writer: Writer, document: Document, size: float, *, varied: bool = False) -> None:
        """A `varied` document has the rarer kinds more often, for the model of furniture to learn from."""
        dice = self.dice = writer.dice
        self.writer, self.document, self.size = writer, document, size
        self.first, self.mirrored, self.roman = dice.pick(1, 1, dice.few(2, 300)), dice.chance(0.25), dice.chance(0.04)
        numbered = dice.weighted({"footer": 6.5, "header": 2.2, "": 1.3})
        self.header = self._strip("header", numbered == "header", dice.chance(0.6))
        self.footer = self._strip("footer", numbered == "footer", dice.chance(0.5))
        if document.genre in ("filing", "report", "invoice") and dice.chance(0.3):
            self.header = self._letterhead()
        if document.genre == "filing" and dice.chance(0.25):
            self._link_back()
        self.note_room = dice.uniform(2, 6) * size if dice.chance(0.22) and document.genre != "slides" else 0.0
        self.follows_text = document.genre == "filing" and dice.chance(0.55)
        if varied:
            self.header = self._masthead() if dice.chance(0.18) and document.genre != "slides" else self.header
            self.follows_text |= dice.chance(0.1)
        self.side = self._words() if dice.chance(0.06) else ""
        self.backdrop = dice.weighted({"": 10, "frame": 0.4, "fill": 0.3, "image": 0.2})
        if document.genre in ("slides", "brochure"):
            self.backdrop = dice.pick("", "", "fill", "image")
        document.top, document.bottom = self._margin(self.header), self._margin(self.footer) + self.note_room
        document.furnish = self.draw

    def _margin(self, strip: Strip | None) -> float:
        if strip is None:
            return self.dice.pick(self.dice.uniform(24, 60), *[self.dice.uniform(52, 105)] * 6)
        return (
            strip.edge
            + strip.height
            + self.size * self.dice.pick(0.9 if strip.first_line < 1.4 else 0.2, 1.4, 2, 2.5, 3, 4)
        )

    def _words(self) -> str:
        dice, writer, year = self.dice, self.writer, self.writer.year()
        options = [writer.title(2, 9), writer.title(2, 6), writer.company(), writer.date(), writer.site(), "{section}"]
        options += [f"{writer.title(2, 4)} {year}", f"{writer.company()} {year} {writer.title(2, 3)}", "{section}"]
        options += [
            f"© {year} {writer.company()}" + dice.pick("", ". All rights reserved."),
            writer.title(1, 2, "upper"),
        ]
        options += [
            f"{writer.name()} et al.",
            f"{writer.title(2, 4)} ({year}) {dice.randint(1, 40)}:{dice.randint(1, 999)}",
        ]
        options += [f"{writer.identifier()} Rev. {dice.randint(1, 9)}", f"{writer.title(1, 4)} | {writer.site()}"]
        options += [f"https://doi.org/10.{dice.randint(1000, 9999)}/{writer.acronym().lower()}.{year}", writer.phone()]
        options += [
            f"{writer.title(2, 4)} | {writer.date()} | {writer.title(1, 2)}",
            f"{writer.date()} 10:{year % 50 + 10}",
        ]
        yearly = f"{dice.choice(writer.words.reports)} {year}"
        options += [yearly, yearly.upper(), f"{writer.company()} {yearly}", f"{writer.company()} {yearly}"]
        options += [writer.company().upper(), dice.choice(writer.words.links_back), writer.title(2, 5, "title")]
        return dice.choice(options)

    def _strip(self, kind: str, numbered: bool, worded: bool) -> Strip | None:
        dice, writer = self.dice, self.writer
        if not numbered and not worded:
            return None
        size = min(self.size, 12) * dice.pick(0.65, 0.75, 0.8, 0.85, 0.9, 1, 1, 1.1)
        color, font = dice.pick(0, 0, 0, 0x777777, dice.dark()), dice.pick("", "", "Margin")
        pen = Pen(kind, round(size, 1), dice.chance(0.16), dice.chance(0.12), color, font)
        if worded and dice.chance(0.14):
            size = min(self.size, 12) * dice.pick(dice.uniform(1.05, 1.4), dice.uniform(1.05, 1.9))
            pen = pen._replace(size=round(size, 1), bold=dice.chance(0.6))
        room = (self.document.width - 2 * self.document.side) / size
        places = dice.sample([0.0, 0.5, 1.0], dice.pick(1, 1, 1, 2, 2, 3)) if worded else []
        stacked = dice.pick(1, 1, 1, 1, 2, 2, 3, 3)
        share = room / (3 if 0.5 in places and len(places) > 1 else len(places) or 1) - 2
        parts = {
            place: "\n".join(wrapped(self._words(), share)[0] for _ in range(dice.randint(1, stacked)))
            for place in places
        }
        if worded and kind == "footer" and dice.chance(0.12):
            small_print = dice.pick(writer.prose(1, 3), dice.pick(" | ", " • ", ", ").join(writer.address()))
            parts = {dice.pick(0.0, 0.5): "\n".join(wrapped(small_print, 0.8 * room)[:3])}
        elif worded and kind == "footer" and dice.chance(0.16):
            parts[dice.choice(places)] = "\n".join(wrapped(writer.sentence(), share)[:2])
        elif (
            worded and self.document.genre in ("brochure", "report") and dice.chance(0.3 if kind == "header" else 0.08)
        ):
            parts, pen = self._tabs(room), pen._replace(size=min(pen.size, self.size))
        if numbered:
            self._add_number(parts)
        height = 1.2 * size * (1 + max(part.count("\n") for part in parts.values()))
        decoration = dice.weighted({"": 6, "rule": 3 if worded else 0.5, "band": 0.6, "logo": 0.8})
        return Strip(
            parts, pen, dice.pick(dice.uniform(10, 30), dice.uniform(25, 50), dice.uniform(30, 75)), height, decoration
        )

    def _letterhead(self) -> Strip:
        """A company's name, often large, and perhaps lines under it that say which report this is."""
        dice, writer = self.dice, self.writer
        lines = [dice.pick(writer.company(), writer.company().upper())]
        lines += dice.sample([writer.title(3, 6), f"{writer.label(2, 4)} {writer.date(0)}"], dice.pick(0, 0, 0, 1, 2))
        size = round(
            self.size * (dice.pick(1, dice.uniform(0.9, 1.5), dice.uniform(1.3, 2.4)) if len(lines) == 1 else 1), 1
        )
        pen = Pen("header", size, dice.chance(0.65), color=dice.pick(0, 0, dice.dark()), font=dice.pick("", "Margin"))
        parts = {dice.pick(0.0, 0.0, 0.5, 0.5, 1.0): "\n".join(lines)}
        return Strip(parts, pen, dice.uniform(15, 100), 1.2 * size * len(lines), dice.pick("", "rule", "logo"))

    def _masthead(self) -> Strip:
        """A name in large type, and perhaps small lines under it, with a logo beside them or a rule below."""
        dice, writer = self.dice, self.writer
        name = dice.pick(writer.company(), f"{writer.name()} {writer.title(1, 2, 'title')} Limited", writer.title(1, 6))
        yearly = f"{dice.choice(writer.words.reports)} {writer.year()}"
        small = [yearly, writer.label(2, 5), writer.date(), f"{writer.label(1, 2)}: {writer.person()}", self._words()]
        lines = [dice.pick(name, name.upper()), *dice.sample(small, dice.pick(0, 0, 0, 1, 1, 2))]
        room = (self.document.width - 2 * self.document.side) / self.size
        scale = min(dice.uniform(1, 2.4), room / ems(lines[0], 1.1) if lines[0] else 1)
        pen = Pen("header", self.size, dice.chance(0.5), color=dice.pick(0, dice.dark()), font=dice.pick("", "Margin"))
        parts = {dice.pick(0.0, 0.5, 1.0, 1.0): "\n".join(lines)}
        edge = dice.uniform(12, 120 if "Limited" in name and len(lines) == 1 else 75 if yearly in lines else 45)
        height = 1.2 * self.size * (scale + len(lines) - 1)
        return Strip(parts, pen, edge, height, dice.pick("", "rule", "rule", "logo"), scale)

    def _link_back(self) -> None:
        """A web page saved as PDF has a link to its contents above each page, and at times below."""
        dice = self.dice
        text = dice.pick("{}", "{}", "({})").format(dice.choice(self.writer.words.links_back[:2]))
        pen = Pen(
            "header", round(self.size * dice.uniform(0.85, 1.1), 1), dice.chance(0.2), color=dice.pick(0, 0x1010FF)
        )
        self.header = Strip({0.0: text}, pen, dice.uniform(15, 60), 1.2 * pen.size, "")
        if dice.chance(0.25):
            parts = {0.0: text, 0.5: "\n\n{n}"} if dice.chance(0.5) else {0.0: f"\n\n{text}", 0.5: "{n}"}
            self.footer = Strip(parts, pen._replace(kind="footer"), dice.uniform(20, 90), 3.6 * pen.size, "")

    def _tabs(self, room: float) -> dict[float, str]:
        """A row of links to the document's chapters."""
        count, case = self.dice.randint(3, 9), self.dice.pick("title", "sentence", "upper")
        start, reach = self.dice.pick((0, 0.85), (0.3, 0.55), (0.02, 0.5))
        width, lines = max(room * reach / count - 2.5, 4), self.dice.pick(1, 1, 2, 3)
        titles = [wrapped(self.writer.title(1, 4, case), width, 1.1)[:lines] for _ in range(count)]
        return {start + reach * at / count: "\n".join(title) for at, title in enumerate(titles)}

    def _add_number(self, parts: dict[float, str]) -> None:
        dice, pages = self.dice, self.writer.words.pages
        form = dice.pick(*["{n}"] * 6, "- {n} -", "{n} / {m}", "{n}/{m}", "F-{n}", "[{n}]", *dice.choices(pages, k=3))
        place = dice.pick(0.5, 0.5, 1.0, 1.0, 1.0, 0.0)
        if place in parts and dice.chance(0.7):
            glue = dice.pick("   ", " | ", "      ", " • ", "\n", " – ")
            form = glue.join([form, parts[place]] if place == 0 else [parts[place], form])
        parts[place] = form

    def draw(self, overlay: Overlay, number: int, count: int) -> None:
        document, words = self.document, overlay.drawing.words
        foot = max((word.box.y1 for word in words), default=document.top)
        foot = max([foot, *(box.y1 for box in overlay.drawing.images)])
        if self.note_room and foot < document.height - document.bottom + 3 and self.dice.chance(0.75):
            self._footnotes(overlay)
        shown = self.first + number
        fields = {"n": ROMAN[shown % 12] if self.roman else shown, "m": self.first + count + 3}
        fields["section"] = self.writer.title(1, 3)
        if self.header and (number or self.dice.chance(0.8)):
            overlay.order = -1
            self._write(overlay, self.header, self.header.edge, fields, shown)
        if self.footer:
            overlay.order = 10**9
            top = document.height - self.footer.edge - self.footer.height
            if self.follows_text and not self.note_room:
                top = min(top, foot + self.size * self.dice.uniform(1.5, 5))
            if top > foot:
                self._write(overlay, self.footer, top, fields, shown)
        if self.side and document.side > 30:
            pen = Pen("header", 0.8 * self.size, color=0x777777, font="Margin")
            overlay.write(self.side.format(**fields), 10, document.height / 2, pen, 0.5, turned=True)
        self._backdrop(overlay)

    def _write(self, overlay: Overlay, strip: Strip, top: float, fields: dict[str, object], shown: int) -> None:
        left, right, pen = self.document.side, self.document.width - self.document.side, strip.pen
        if strip.decoration == "rule":
            y = top + strip.height + 2 if pen.kind == "header" else top - 4
            overlay.line(left, y, right, y)
        elif strip.decoration == "band":
            overlay.fill(Box(0, top - 5, self.document.width, top + strip.height + 4), 0x1F3864)
            pen = pen._replace(color=0xFFFFFF)
        elif strip.decoration == "logo" and 0 not in strip.parts:
            overlay.drawing.images.append(Box(left, top - 8, left + 70, top + strip.height))
        for place, template in strip.parts.items():
            at = 1 - place if self.mirrored and shown % 2 == 0 else place
            # The parts of one strip often differ in weight, in size and a little in height.
            dice = Dice(strip.edge + place)
            own = pen._replace(bold=not pen.bold) if dice.chance(0.15) else pen
            own = own._replace(size=round(own.size * dice.uniform(0.8, 1.15), 1)) if dice.chance(0.2) else own
            y = top + (dice.uniform(-0.6, 0.4) * pen.size if dice.chance(0.2) else 0)
            text, x = template.format(**fields), left + at * (right - left)
            if strip.first_line != 1:
                name, _, text = text.partition("\n")
                overlay.write(name, x, y, own._replace(size=round(own.size * strip.first_line, 1)), at)
                y += 1.2 * own.size * strip.first_line
            overlay.write(text, x, y, own, at)

    def _footnotes(self, overlay: Overlay) -> None:
        dice, document = self.dice, self.document
        pen, left = Pen("footnote", round(self.size * dice.pick(0.7, 0.8, 0.8, 0.9), 1)), document.side
        top, width = document.height - document.bottom + self.size, document.width - 2 * left
        end, number, raised = top + self.note_room - self.size / 2, dice.few(1, 40), dice.chance(0.6)
        form = "{}" if raised else dice.pick("{}", "{}.", "*", "({})", "[{}]")
        if dice.chance(0.7):
            overlay.line(left, top - 4, left + dice.pick(72, 144, 144, width), top - 4)
        overlay.order = 10**8
        while (room := int((end - top) / pen.size / 1.2)) > 0:
            text = dice.pick(self.writer.prose(1, 3), self.writer.sentence(), self.writer.site())
            lines = wrapped(f"{form.format(number)} {text}", width / pen.size, 0.98)[:room]
            first = len(overlay.drawing.words)
            overlay.write("\n".join(lines), left, top, pen)
            if raised:
                mark = overlay.drawing.words[first]
                mark.size, mark.box = 0.7 * pen.size, mark.box._replace(y0=top - 1, y1=top - 1 + 0.7 * pen.size)
            top, number = top + 1.2 * pen.size * len(lines) + 1, number + 1

    def _backdrop(self, overlay: Overlay) -> None:
        sheet = Box(0, 0, self.document.width, self.document.height)
        if self.backdrop == "frame":
            inset = self.document.side / 2
            overlay.frame(Box(inset, 9, sheet.x1 - inset, sheet.y1 - 9))
        elif self.backdrop == "fill":
            overlay.fill(sheet, 0xF8F8F8)
        elif self.backdrop == "image":
            overlay.drawing.images.append(sheet)
