"""Charts, diagrams, pictures and displayed formulas: things with aligned text and rules that are not tables."""

import math
from collections.abc import Callable
from itertools import pairwise

from pdflake.core.types import Box
from training.generator.measure import wrapped
from training.generator.overlay import Overlay, Pen
from training.generator.writer import Writer

Painter = Callable[[Writer, Overlay, Box, Pen], None]


def charts(writer: Writer, overlay: Overlay, box: Box, pen: Pen) -> None:
    """One chart, or a grid of panels."""
    dice = writer.dice
    across, down = dice.randint(1, max(1, int(box.width / 150))), dice.randint(1, max(1, int(box.height / 110)))
    width, height, paint = box.width / across, box.height / down, dice.pick(_plot, _plot, _plot, _level_bars)
    if dice.chance(0.15):
        overlay.frame(box)
    for at in range(across * down):
        x, y = box.x0 + at % across * width, box.y0 + at // across * height
        if across * down > 1:
            overlay.write(dice.pick(f"({chr(97 + at)})", chr(65 + at)), x, y, pen._replace(bold=True))
        paint(writer, overlay, Box(x + 4, y + 2, x + width - 6, y + height - 2), pen)


def _plot(writer: Writer, overlay: Overlay, box: Box, pen: Pen) -> None:
    dice, size = writer.dice, pen.size
    area = Box(box.x0 + 4 * size, box.y0 + 2 * size, box.x1 - 2.5 * size, box.y1 - 4 * size)
    ticks = max(2, min(dice.randint(4, 9), int(area.height / size / 1.3)))
    count = max(2, min(dice.randint(3, 12), int(area.width / size / 3)))
    step, form = dice.pick(0.2, 5, 10, 20, 500), dice.pick("{:g}", "{:g}", "{:g}%", "{:,.1f}")
    gridded, twin, year = dice.chance(0.55), dice.chance(0.2), dice.pick(0, 1, writer.year(), None)
    if dice.chance(0.5):
        overlay.frame(area)
    else:
        overlay.line(area.x0, area.y1, area.x1, area.y1)
    for tick in range(ticks + 1):
        y = area.y1 - tick * area.height / ticks
        overlay.write(form.format(tick * step), area.x0 - 4, y - size / 2, pen, 1)
        overlay.line(area.x0 - 2, y, area.x1 if gridded else area.x0, y)
        if twin:
            overlay.write(f"{tick * 5}%", area.x1 + 3, y - size / 2, pen)
    xs = [area.x0 + (at + 0.5) * area.width / count for at in range(count)]
    upright = gridded and dice.chance(0.5)
    for at, x in enumerate(xs):
        overlay.write(writer.label(1, 1)[:6] if year is None else str(year + at), x, area.y1 + 3, pen, 0.5)
        overlay.line(x, area.y0 if upright else area.y1, x, area.y1 + 2)
    dice.pick(_bars, _series)(writer, overlay, area, xs, pen)
    if dice.chance(0.6):
        overlay.write(writer.label(1, 2), box.x0, (area.y0 + area.y1) / 2, pen, 0.5, turned=True)
    if dice.chance(0.45):
        title = pen._replace(size=size * dice.pick(1, 1.2, 1.4), bold=dice.chance(0.5))
        overlay.write(writer.title(1, 4), (area.x0 + area.x1) / 2, box.y0, title, 0.5)
    _legend(writer, overlay, area, pen)


def _bars(writer: Writer, overlay: Overlay, area: Box, xs: list[float], pen: Pen) -> None:
    dice = writer.dice
    half, parts, valued = area.width / len(xs) * dice.uniform(0.2, 0.45), dice.few(1, 4), dice.chance(0.55)
    for x in xs:
        foot = area.y1
        for _ in range(parts):
            top = foot - dice.uniform(0.2, 0.95) * area.height / parts
            overlay.fill(Box(x - half, top, x + half, foot), dice.dark())
            if valued:
                y = top - 1.2 * pen.size if parts == 1 else (top + foot - pen.size) / 2
                overlay.write(f"{dice.uniform(1, 99):.1f}", x, y, pen, 0.5)
            foot = top


def _series(writer: Writer, overlay: Overlay, area: Box, xs: list[float], pen: Pen) -> None:
    for _ in range(writer.dice.few(1, 5)):
        points = [(x, writer.dice.uniform(area.y0, area.y1)) for x in xs]
        for start, end in pairwise(points):
            overlay.line(*start, *end)
        if writer.dice.chance(0.5):
            overlay.drawing.curves += [Box(x - 2, y - 2, x + 2, y + 2) for x, y in points]


def _legend(writer: Writer, overlay: Overlay, area: Box, pen: Pen) -> None:
    dice, size = writer.dice, pen.size
    count, inside = dice.randint(0, 4), dice.chance(0.5)
    x, y = (area.x1 - 9 * size, area.y0 + 4) if inside else (area.x0, area.y1 + 2.4 * size)
    if inside and count and dice.chance(0.6):
        overlay.frame(Box(x - 2, y - 2, area.x1 - 2, y + count * 1.3 * size))
    if inside or not count:
        overlay.write(writer.label(1, 3), (area.x0 + area.x1) / 2, area.y1 + 2 * size, pen, 0.5)
    for _ in range(count if inside else min(count, int(area.width / size / 9))):
        overlay.fill(Box(x, y + 1, x + size, y + size - 1), dice.dark())
        overlay.write(writer.label(1, 1), x + 1.4 * size, y, pen)
        x, y = (x, y + 1.3 * size) if inside else (x + 9 * size, y)


def _level_bars(writer: Writer, overlay: Overlay, box: Box, pen: Pen) -> None:
    dice, axis = writer.dice, box.x0 + box.width * 0.4
    count = max(2, int(box.height / pen.size / dice.uniform(1.5, 3)) - 1)
    pitch = box.height / (count + 1)
    overlay.line(axis, box.y0, axis, box.y1 - pitch)
    for at in range(count):
        y, end = box.y0 + at * pitch, axis + dice.uniform(0.05, 0.45) * box.width
        overlay.write(writer.label(1, 2 if box.width > 250 else 1), axis - 4, y + 2, pen, 1)
        overlay.fill(Box(axis, y + 1, end, y + 0.75 * pitch), dice.dark())
        overlay.write(f"{dice.randint(1, 99)}%", end + 3, y + 2, pen)
    for at in range(5):
        overlay.write(str(20 * at), axis + at * box.width * 0.13, box.y1 - pitch + 3, pen, 0.5)


def pie(writer: Writer, overlay: Overlay, box: Box, pen: Pen) -> None:
    x, y, radius = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2, 0.32 * min(box.width, box.height)
    count = writer.dice.randint(3, 7)
    for at in range(count):
        cos, sin = math.cos(2 * math.pi * at / count + 0.3), math.sin(2 * math.pi * at / count + 0.3)
        overlay.drawing.curves.append(Box.around([(x, y, x, y), (x + radius * cos, y + radius * sin) * 2]))
        label = f"{writer.label(1, 1)}\n{writer.dice.randint(1, 60)}%"
        overlay.write(label, x + 1.15 * radius * cos, y + 1.25 * radius * sin - pen.size, pen, float(cos < 0))


def flow_chart(writer: Writer, overlay: Overlay, box: Box, pen: Pen) -> None:
    dice = writer.dice
    across, down = dice.randint(2, max(2, int(box.width / 90))), dice.randint(2, max(2, int(box.height / 45)))
    width, height, shape = box.width / across, box.height / down, dice.pick("frame", "frame", "fill", "round")
    for at in range(across * down):
        if dice.chance(0.25):
            continue
        x, y = box.x0 + (at % across + 0.5) * width, box.y0 + at // across * height
        node = Box(x - 0.41 * width, y, x + 0.41 * width, y + 0.68 * height)
        if shape == "round":
            overlay.drawing.curves.append(node)
        elif shape == "fill":
            overlay.fill(node, dice.pale())
        else:
            overlay.frame(node)
        text = writer.label(1, 6) + dice.pick("", "", f" (n = {dice.randint(5, 900)})")
        lines = wrapped(text, node.width / pen.size)[: max(1, int(node.height / pen.size / 1.25))]
        overlay.write("\n".join(lines), x, y + (node.height - 1.2 * pen.size * len(lines)) / 2, pen, 0.5)
        if at < across * (down - 1):
            overlay.line(x, node.y1, x, y + height)
            overlay.drawing.curves.append(Box(x - 2, y + height - 4, x + 2, y + height))


def picture(writer: Writer, overlay: Overlay, box: Box, pen: Pen) -> None:
    overlay.drawing.images.append(box)
    for _ in range(writer.dice.pick(0, 0, 0, 0, 0, 2, 6)):
        x, y = writer.dice.uniform(box.x0, box.x1 - 50), writer.dice.uniform(box.y0, box.y1 - pen.size)
        overlay.write(writer.label(1, 2), x, y, pen)


def formulas(writer: Writer, overlay: Overlay, box: Box, pen: Pen) -> None:
    """Numbered equations aligned at their signs, with fractions, or a matrix."""
    dice, size = writer.dice, pen.size
    pen = pen._replace(kind="formula", italic=True, bold=False, font="Math")
    x = box.x0 + box.width * dice.uniform(0.25, 0.4)

    def terms(most: int) -> str:
        symbols = [dice.choice("xyzαβλθ") + dice.pick("", "i", "2", "(t)") for _ in range(dice.randint(1, most))]
        return dice.pick(" + ", " − ", " · ").join(symbols)

    if box.height > 3.5 * size and dice.chance(0.4):
        rows, cols = int(box.height / size / 1.25), dice.randint(2, 4)
        overlay.write("A =", x - size, (box.y0 + box.y1 - size) / 2, pen, 1)
        for row in range(rows):
            entries = [dice.pick("0", "1", terms(1), f"{dice.random():.2f}") for _ in range(cols)]
            for col, entry in enumerate(["⎢", *entries, "⎥"]):
                overlay.write(entry, x + col * 2.4 * size, box.y0 + 1.25 * size * row, pen, 0.5)
        return
    for row in range(max(1, int(box.height / size / 2.4))):
        y, right = box.y0 + (2.4 * row + 0.7) * size, "= " + terms(3)
        overlay.write(terms(2), x - 3, y, pen, 1)
        overlay.write(right, x, y, pen)
        if dice.chance(0.5):
            start = x + overlay.width(right, pen) + 4
            overlay.line(start, y + size / 2, start + 4 * size, y + size / 2)
            for shift in (-0.65, 0.7):
                overlay.write(terms(2), start + 2 * size, y + shift * size, pen, 0.5)
        overlay.write(f"({dice.randint(1, 30)})", box.x1, y, pen._replace(italic=False, font=""), 1)


PAINTERS: dict[Painter, float] = {charts: 5, pie: 0.7, flow_chart: 2, picture: 4}
