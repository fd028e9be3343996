"""Small scans whose text is known."""

import io

import numpy as np
import pymupdf
from PIL import Image, ImageFilter

import pdflake

WIDTH, HEIGHT = 330, 150
ENGLISH = [
    "The harbour handled more cargo this year",
    "than in any year before, and its profit",
    "rose to 2,583,608 dollars in March.",
]
RUSSIAN = [
    "В этом году порт обработал больше грузов,",
    "чем в любой предыдущий год, а прибыль",
    "выросла до 2583608 рублей в марте.",
]
CHINESE = ["本年度港口货物吞吐量创历史新高，", "营业收入比上年同期明显增长，", "净利润达到2,583,608元。"]


def write(page, lines, left=20, top=40, size=12, **options):
    writer = pymupdf.TextWriter(page.rect)
    for index, line in enumerate(lines):
        font = pymupdf.Font("cjk" if max(line) > "\u2e80" else "helv")
        writer.append((left, top + 1.5 * size * index), line, font=font, fontsize=size)
    writer.write_text(page, **options)


def new_page(width=WIDTH, height=HEIGHT):
    return pymupdf.open().new_page(width=width, height=height)


def typed(lines, **options):
    page = new_page()
    write(page, lines, **options)
    return page


def picture(page, skew=0.0, turn=0):
    """A noisy JPEG of the page at 200 dpi, turned anticlockwise."""
    pixmap = page.get_pixmap(dpi=200, colorspace="gray")
    image = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)
    image = (
        image.rotate(skew, Image.BICUBIC, fillcolor=255).rotate(turn, expand=True).filter(ImageFilter.GaussianBlur(0.5))
    )
    pixels = np.asarray(image) * 0.85 + 20 + np.random.default_rng(0).normal(0, 4, image.size[::-1])
    data = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(data, "JPEG", quality=70)
    return data.getvalue()


def scanned(page, skew=0.0, turn=0):
    """A new page that holds only the scan of this one."""
    size = page.rect.width, page.rect.height
    scan = new_page(*(size[::-1] if turn % 180 else size))
    scan.insert_image(scan.rect, stream=picture(page, skew, turn))
    return scan


def saved(page, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    page.parent.save(path, deflate=True)
    return path


def read(page, folder, **settings):
    """The page as pdflake reads it."""
    return pdflake.extract(saved(page, folder / "page.pdf"), effort="fast", **settings).pages[0]


def squeezed(text):
    return "".join("".join(text).split())
