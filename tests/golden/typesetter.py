"""Sets prose and tables down the pages of a document, with the margins and furniture of a real one."""

import math
from functools import cache

import pymupdf

MARGIN, TOP, FOOT = 64, 84, 76
FACES = {"serif": "tiro", "italic": "tiit", "sans": "helv", "bold": "hebo", "mono": "cour"}


@cache
def _font(name):
    return pymupdf.Font(name)


def font_for(text, face):
    return _font("cjk" if max(text) > "\u2e80" else FACES[face])


def length(text, size, face="serif"):
    return font_for(text, face).text_length(text, size)


def wrap(text, width, size, face="serif"):
    """Lines that fit `width`. A "|" in the text is a line break, and Chinese breaks anywhere."""
    lines = []
    for part in text.split("|"):
        font, line, used = font_for(text, face), "", 0
        for piece in part if max(text) > "\u2e80" else (word + " " for word in part.split(" ")):
            step = font.text_length(piece, size)
            if line and used + step > width + size / 4 and piece not in "，。、；":
                lines.append(line.strip())
                line, used = "", 0
            line, used = line + piece, used + step
        lines.append(line.strip())
    return lines


class Typesetter:
    """Each method sets something at the cursor and returns the typesetter. A full column goes on in the next."""

    def __init__(self, header=None, footer=None, size=(595, 842)):
        self.document, self.header, self.footer, self.size = pymupdf.open(), header, footer, size
        self._writer, self._outline, self._count = None, [], 1
        self.new_page()

    def new_page(self):
        self._flush()
        self.page = self.document.new_page(width=self.size[0], height=self.size[1])
        self._writer, self.y = pymupdf.TextWriter(self.page.rect), TOP
        if self.header:
            self.put(MARGIN, 46, self.header, 8, "sans")
            self.line(MARGIN, 52, self.size[0] - MARGIN, 52)
        if self.footer:
            self.put(self.size[0] / 2, self.size[1] - 38, self.footer.format(len(self.document)), 8, "sans", 0.5)
        return self.columns(self._count)

    def columns(self, count, gutter=22):
        self._count, self._top, self._gutter = count, self.y, gutter
        self.left, self.width = MARGIN, (self.size[0] - 2 * MARGIN - gutter * (count - 1)) / count
        return self

    def next_column(self):
        if self.left + 1.5 * self.width > self.size[0] - MARGIN:
            return self.new_page()
        self.left, self.y = self.left + self.width + self._gutter, self._top
        return self

    def at(self, y):
        self.y = y
        return self

    def put(self, x, y, text, size=10.5, face="serif", align=0.0):
        """Text on the baseline `y`. `align` is 0 for left, 0.5 for centre and 1 for right."""
        if text:
            self._writer.append((x - align * length(text, size, face), y), text, font_for(text, face), size)
        return self

    def slanted(self, x, y, text, size, angle, face="sans", **ink):
        writer = pymupdf.TextWriter(self.page.rect, **ink)
        writer.append((x, y), text, font_for(text, face), size)
        writer.write_text(self.page, morph=(pymupdf.Point(x, y), pymupdf.Matrix(angle)))
        return self

    def line(self, x0, y0, x1, y1, width=0.5):
        self.page.draw_line((x0, y0), (x1, y1), width=width)
        return self

    def shade(self, box, color=(0.86, 0.9, 0.96)):
        self.page.draw_rect(box, color=None, fill=color, overlay=False)
        return self

    def text(self, *paragraphs, size=10.5, face="serif", indent=0, after=8, align=0.0, justify=False, marker=""):
        for paragraph in paragraphs:
            lines = wrap(paragraph, self.width - indent, size, face)
            for number, line in enumerate(lines):
                self._make_room(1.3 * size)
                self.y += 1.3 * size
                self.put(self.left + indent - 16, self.y, "" if number else marker, size, face)
                if justify and number < len(lines) - 1:
                    self._justified(line, size, face)
                else:
                    self.put(self.left + indent + align * (self.width - indent), self.y, line, size, face, align)
            self.y += after
        return self

    def heading(self, text, size=14, align=0.0, bookmark=0):
        self._make_room(6 * size)
        self._outline += [[bookmark, text, len(self.document)]] * bool(bookmark)
        return self.at(self.y + 0.5 * size).text(text, size=size, face="bold", after=5, align=align)

    def items(self, markers, texts, indent=24):
        for marker, text in zip(markers, texts, strict=False):
            self.text(text, indent=indent, after=3, marker=marker)
        return self.at(self.y + 5)

    def bar_chart(self, values, height=120):
        left, base, step = self.left + 40, self.y + height + 10, (self.width - 80) / len(values)
        self.line(left, base - height, left, base).line(left, base, left + step * len(values), base)
        for tick in range(0, 101, 25):
            self.put(left - 5, base - height * tick / 100 + 3, str(tick), 7, "sans", 1)
        for index, (label, value) in enumerate(values.items()):
            x = left + step * index
            self.shade((x + 0.2 * step, base - height * value / 100, x + 0.8 * step, base), (0.2, 0.4, 0.7))
            self.put(x + step / 2, base + 11, label, 7, "sans", 0.5)
        return self.at(base + 22)

    def table(self, rows, shares, style="grid", head=1, repeat=True, size=9, labels=1):
        """`shares` are the columns' widths. A cell "<" joins the one to its left, and "^" the one above.

        The styles are grid, booktabs, rows (a rule under each), zebra and plain. The first `labels` columns are set
        left, and the others right.
        """
        edges = [self.width * sum(shares[:col]) / sum(shares) for col in range(len(shares) + 1)]
        for number, row in enumerate(rows):
            cells = self._cells(row, edges, size)
            height = 1.2 * size * max(len(lines) for _, _, lines in cells) + (8 if style == "grid" else 5)
            if self._make_room(height) and repeat and number >= head:
                self.table(rows[:head], shares, style, head, size=size, labels=labels).at(self.y - 12)
            self._decorate(style, cells, edges, height, number, head, last=number == len(rows) - 1)
            for start, end, lines in cells:
                align = 0.5 if end - start > 1 and number < head else float(start >= labels)
                x = self.left + edges[start] + 4 + align * (edges[end] - edges[start] - 8)
                for index, line in enumerate(lines if lines != ["^"] else []):
                    face = "bold" if number < head else "sans"
                    self.put(x, self.y + size + 2.5 + 1.2 * size * index, line, size, face, align)
            self.y += height
        return self.at(self.y + 12)

    def finish(self):
        self._flush()
        self.document.set_toc(self._outline)
        return self.document

    @staticmethod
    def _cells(row, edges, size):
        starts = [col for col, text in enumerate(row) if text != "<"]
        spans = zip(starts, [*starts[1:], len(row)], strict=True)
        return [(a, b, wrap(row[a], edges[b] - edges[a] - 8, size, "bold") if row[a] else [""]) for a, b in spans]

    def _decorate(self, style, cells, edges, height, number, head, last):
        left, right, top, bottom = self.left, self.left + self.width, self.y, self.y + height
        if style == "zebra" and number % 2 == 0:
            self.shade((left, top, right, bottom))
        shape = self.page.new_shape()
        for start, end, lines in cells:
            x0, x1 = left + edges[start], left + edges[end]
            if style == "grid":
                shape.draw_line((x0, top), (x0, bottom))
                shape.draw_line((x1, top), (x1, bottom))
                if lines != ["^"]:
                    shape.draw_line((x0, top), (x1, top))
            elif style == "booktabs" and number < head - 1 and end - start > 1:
                shape.draw_line((x0 + 6, bottom), (x1 - 2, bottom))
        closes = last or (style == "grid" and bottom + height > self.size[1] - FOOT)
        if style == "rows" or (style in ("grid", "booktabs") and closes) or (style, number) == ("booktabs", head - 1):
            shape.draw_line((left, bottom), (right, bottom))
        if style == "booktabs" and not number:
            shape.draw_line((left, top), (right, top))
        shape.finish(width=0.5, closePath=False)
        shape.commit()

    def _justified(self, line, size, face):
        words = line.split()
        gap = (self.width - math.fsum(length(word, size, face) for word in words)) / max(len(words) - 1, 1)
        x = self.left
        for word in words:
            self.put(x, self.y, word, size, face)
            x += length(word, size, face) + gap

    def _make_room(self, height):
        return self.y + height > self.size[1] - FOOT and self.next_column()

    def _flush(self):
        if self._writer:
            self._writer.write_text(self.page)
