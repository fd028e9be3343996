"""A document's type, and its plain blocks: headings, paragraphs, lists, captions and notes."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from training.generator.document import Text, marked
from training.generator.measure import MODERN, MONOS, SANS, SERIFS, ems
from training.generator.writer import Writer

if TYPE_CHECKING:
    from training.generator.document import Node

CHINESE_DIGITS = "一二三四五六七八九十"
NUMBERINGS = {
    "en": [("{a}", "{a}.{b}", "{a}.{b}.{c}"), ("{a}.", "{a}.{b}.", "{a}.{b}.{c}."), ("{R}.", "{B}.", "{c})")],
    "ru": [("{a}.", "{a}.{b}.", "{a}.{b}.{c}."), ("{a}", "{a}.{b}", "{a}.{b}.{c}"), ("Глава {a}.", "{a}.{b}.", "")],
    "zh": [("第{Z}节", "{Y}、", "{c}、"), ("{Z}、", "（{Y}）", "{c}."), ("{a}", "{a}.{b}", "{a}.{b}.{c}")],
}
NUMBERINGS["en"] += [("Item {a}.", "", ""), ("Chapter {a}:", "{a}.{b}", ""), ("Note {a} —", "({b})", "")]
ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]


class Theme:
    def __init__(self, writer: Writer, genre: str) -> None:
        dice = self.dice = writer.dice
        self.writer, self.genre = writer, genre
        scholarly, showy = genre in ("paper", "journal"), genre in ("brochure", "slides")
        face = dice.choice(SERIFS if dice.chance(0.8 if scholarly or genre == "filing" else 0.35) else SANS)
        face = MODERN if genre == "paper" and dice.chance(0.5) else face
        size = dice.pick(14, 16, 18, 20) if genre == "slides" else dice.pick(8, 9, 9, 9.5, 10, 10, 10, 10.5, 11, 11, 12)
        leading = dice.pick(1.15, 1.15, 1.2, 1.2, 1.2, 1.3, 1.4, 1.5, dice.uniform(1.2, 2.0))
        indented = dice.chance(0.75 if scholarly or writer.language != "en" else 0.12)
        self.body = Text("", "paragraph", face, size, leading, color=dice.pick(0, 0, 0, 0x231F20))
        self.body.align = "justify" if dice.chance(0.85 if scholarly else 0.35) else "left"
        self.body.first = size * (2 if writer.language == "zh" else dice.uniform(1, 3)) * indented
        self.body.after = 0 if indented and dice.chance(0.65) else size * dice.uniform(0.4, 1.2)
        self.display = dice.choice(SANS) if dice.chance(0.4) else face
        self.mono, self.accent = dice.choice(MONOS), dice.dark() if dice.chance(0.8 if showy else 0.3) else 0
        scale = dice.uniform(1.4, 2.6) if showy else dice.pick(1, 1.1, 1.2, 1.2, 1.4, 1.6, 1.8)
        self.headings = [self._heading_style(1 + (scale - 1) * share, at) for at, share in enumerate((1, 0.4, 0), 1)]
        self.cases = [dice.pick("title", "sentence", "upper"), *[dice.pick("title", "sentence")] * 2]
        numbered = dice.chance(0.1 if showy else 0.5)
        self.numbering = dice.choice(NUMBERINGS[writer.language]) if numbered else ("", "", "")
        self.counts, self.tabbed = [dice.randint(0, 6), 0, 0], dice.chance(0.4)
        self.small = round(size * dice.pick(0.75, 0.8, 0.9, 0.9, 1), 1)
        self.caption_style = dice.pick("plain", "label", "label", "bold", "italic", "stacked")
        self.caption_glue, self.caption_align = (
            dice.pick(". ", ". ", ": ", ": ", " ", " | "),
            dice.pick("left", "center"),
        )

    def _heading_style(self, scale: float, level: int) -> Text:
        dice, size = self.dice, self.body.size
        style = self.text("", "heading", face=self.display, size=round(size * scale, 1), level=level, leading=1.2)
        style.bold = dice.chance(0.7 if scale > 1.15 else 0.8)
        style.italic = dice.chance(0.1) or (not style.bold and scale < 1.1)
        style.color = dice.pick(self.accent, self.accent, self.body.color)
        style.align = "center" if level == 1 and dice.chance(0.18) else "left"
        style.before, style.after = size * dice.uniform(0.5, 1.6), size * dice.pick(0, 0.2, 0.4, 0.6, 1)
        style.underlined = level == 1 and dice.chance(0.1)
        return style

    def text(self, text: str, kind: str = "paragraph", **changes: Any) -> Text:
        """A flush block in the body's type."""
        return replace(self.body, **{"text": text, "kind": kind, "first": 0, "align": "left"} | changes)

    def heading(self, level: int = 0) -> Text:
        level = level or self.dice.pick(1, 1, 2, 2, 2, 3)
        self.counts[level - 1 :] = [self.counts[level - 1] + 1, 0, 0][: 4 - level]
        a, b, c = (max(count, 1) for count in self.counts)
        signs = {"R": ROMAN[a % 10], "B": chr(65 + b % 20), "Z": CHINESE_DIGITS[a % 10], "Y": CHINESE_DIGITS[b % 10]}
        number = self.numbering[level - 1].format(a=a, b=b, c=c, **signs)
        text = self.writer.headline(1, self.dice.pick(4, 6, 8, 14), self.cases[level - 1])
        text += self.dice.weighted({"": 20, "?": 1, self.writer.colon: 1, self.writer.stop: 0.5})
        heading = replace(self.headings[level - 1], text=f"{number} {text}".strip())
        if number and self.tabbed and heading.align == "left":
            hang = heading.size * (ems(number, 1.25) + 0.9)
            return replace(heading, text=text, marker=number, left=hang, first=-hang)
        return heading

    def title(self) -> Text:
        size, align = round(self.body.size * self.dice.uniform(1.4, 3), 1), self.dice.pick("left", "center")
        return replace(
            self.headings[0],
            text=self.writer.headline(2, 12) + self.dice.pick(*[""] * 7, self.writer.stop),
            size=size,
            align=align,
            after=size / 2,
            before=0,
        )

    def paragraph(self, most: int = 7) -> Text:
        dice, writer, text = self.dice, self.writer, self.writer.prose(1, most)
        if dice.chance(0.09):
            text = f"{marked(dice.pick('b', 'b', 'i'), writer.label(1, 5) + dice.pick('.', ':'))} {text}"
        elif dice.chance(0.05):
            text = writer.label(3, 10) + dice.pick(writer.colon, writer.stop)
        paragraph = replace(self.body, text=text)
        if dice.chance(0.04):
            return replace(
                paragraph, italic=dice.chance(0.6), left=2 * paragraph.size, before=paragraph.size / 2, first=0
            )
        return replace(paragraph, bold=True) if dice.chance(0.015) else paragraph

    def items(self, most: int = 8) -> list[Node]:
        dice, writer, size = self.dice, self.writer, self.body.size
        form = dice.pick("•", "•", "•", "•", "–", "-", "✓", "{n}.", "{n}.", "{n})", "({a})", "{a}.", "({n})", "3.{n}")
        write = dice.pick(writer.sentence, writer.sentence, lambda: writer.label(1, 9), lambda: writer.prose(1, 3))
        hang, left = size * dice.uniform(1.0 if len(form) == 1 else 1.8, 3.4), size * dice.pick(0, 0, 1, 2)
        after, hanging, led = size * dice.pick(0, 0, 0.3, 0.7), dice.chance(0.85), dice.chance(0.15)
        items: list[Node] = []
        for at in range(count := dice.few(2, most)):
            nested = at > 0 and dice.chance(0.12)
            marker = dice.pick("–", "o") if nested else form.format(n=at + 1, a=chr(97 + at))
            text = (marked("b", writer.label(1, 3) + writer.colon) + " " if led else "") + write()
            item = self.text(f"{marker} {text}", "list_item", left=left + hang * nested, after=after)
            item.after += size / 2 * (at == count - 1)
            items.append(
                replace(item, text=text, marker=marker, left=item.left + hang, first=-hang) if hanging else item
            )
        return items

    def caption(self, names: list[str]) -> Text:
        dice, writer, style = self.dice, self.writer, self.caption_style
        label = f"{dice.choice(names)} {dice.few(1, 14)}{dice.pick('', '', '', '', '.2', '-1')}"
        text = writer.label(3, 14) + dice.pick("", writer.stop, f"{writer.stop} {writer.prose(1, 3)}")
        glue = "\n" if style == "stacked" else self.caption_glue
        lead = marked("b", label + glue.rstrip()) + glue[-1] if style in ("label", "stacked") else label + glue
        caption = self.text(lead + text, "caption", size=self.small, align=self.caption_align, leading=1.2)
        caption.before, caption.after = self.small * dice.uniform(0.1, 0.8), self.small * dice.uniform(0.1, 0.9)
        return replace(caption, bold=style == "bold", italic=style == "italic")

    def notes(self, size: float) -> list[Node]:
        """What stands under a table or a figure."""
        dice, writer = self.dice, self.writer
        size = round(size * dice.pick(0.8, 0.9, 1), 1)
        glossary = "; ".join(f"{writer.acronym()}, {writer.phrase(dice.few(1, 4))}" for _ in range(dice.few(1, 7)))
        marks = dice.pick([marked("^", mark) for mark in "abc"], ["*", "**", "†"], ["(1)", "(2)", "(3)"])
        texts = [f"{dice.choice(writer.words.notes)} {dice.pick(writer.prose(1, 3), writer.company())}", glossary + "."]
        texts = dice.sample([*texts, "* p < 0.05; ** p < 0.01", writer.sentence(), writer.site()], dice.few(1, 2))
        style = self.text("", "note", size=size, leading=1.2, after=0, before=size * dice.pick(0.1, 0.2, 0.5))
        if dice.chance(0.65):
            return [replace(style, text=text) for text in texts]
        hang = size * dice.pick(1.6, 2.5)
        marks = marks[: dice.randint(1, 3)]
        return [replace(style, text=writer.prose(1, 2), marker=mark, left=hang, first=-hang) for mark in marks]
