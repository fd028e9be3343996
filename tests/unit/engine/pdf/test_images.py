import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.arrivals import image

from pdflake.core.errors import DocumentError
from pdflake.core.settings import parse_settings
from pdflake.engine.pipeline import open_pdf


def sheet(mode="L", size=(400, 600)):
    """White, with a black top left quarter."""
    picture = Image.new("L", size, 255)
    picture.paste(0, (0, 0, size[0] // 2, size[1] // 2))
    return picture.convert(mode)


def pages(content, **limits):
    """Each page's size in points, and which of its quarters are dark."""
    Path("scan").write_bytes(content)
    found = []
    with open_pdf("scan", parse_settings({"limits": limits})) as pdf:
        for number in range(1, pdf.page_count + 1):
            page = pdf.page(number)
            shown = Image.open(io.BytesIO(page.get_pixmap(dpi=18).tobytes())).convert("L").resize((2, 2))
            dark = np.flatnonzero(np.asarray(shown) < 128).tolist()
            found.append((round(page.rect.width), round(page.rect.height), dark))
    return found


@pytest.mark.parametrize(
    ("kind", "picture", "options"),
    [
        *(("PNG", sheet(mode), {}) for mode in ("1", "L", "P", "RGB")),
        *(("JPEG", sheet(mode), {}) for mode in ("L", "RGB", "CMYK")),
        ("PNG", Image.merge("LA", [Image.new("L", (400, 600)), sheet().point(lambda level: 255 - level)]), {}),
        ("PNG", Image.fromarray(np.asarray(sheet()).astype(np.uint16) * 200 + 3000), {}),
        ("TIFF", sheet("1"), {"compression": "group4"}),
        ("TIFF", sheet("RGB"), {"compression": "jpeg"}),
        ("TIFF", sheet("CMYK"), {"compression": "tiff_lzw", "big_tiff": True}),
    ],
)
def test_an_image_is_a_page_that_looks_like_it(kind, picture, options):
    assert pages(image(picture, kind=kind, dpi=(200, 200), **options)) == [(144, 216, [0])]


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_a_photograph_is_turned_as_its_camera_says(kind):
    exif = Image.Exif()
    exif[0x112] = 6
    assert pages(image(sheet().rotate(90, expand=True), kind=kind, exif=exif)) == [(300, 450, [0])]


@pytest.mark.parametrize(
    ("size", "dpi", "points"), [((1728, 1078), (204, 98), (610, 792)), ((2480, 3508), (72, 72), (595, 842))]
)
def test_a_fax_and_a_picture_with_no_real_resolution_get_the_size_of_paper(size, dpi, points):
    assert pages(image(sheet("1", size), kind="TIFF", dpi=dpi)) == [(*points, [0])]


def test_a_tiff_has_many_pages_within_the_limits():
    content = image(sheet("1"), sheet().rotate(180), sheet("RGB", (600, 400)), kind="TIFF", compression="tiff_lzw")
    assert pages(content) == [(300, 450, [0]), (300, 450, [3]), (450, 300, [0])]
    for limit, most in (("pages", 2), ("image_pixels", 1000)):
        with pytest.raises(DocumentError, match=f"limits.{limit}"):
            pages(content, **{limit: most})


@pytest.mark.parametrize("share", [0.05, 0.34, 0.5, 0.67, 0.9])
@pytest.mark.parametrize(("kind", "count"), [("PNG", 1), ("JPEG", 1), ("TIFF", 3)])
def test_a_half_copied_image_is_refused(kind, count, share):
    content = image(*[sheet()] * count, kind=kind, compression="tiff_lzw")
    with pytest.raises(DocumentError, match="damaged or cut short"):
        pages(content[: int(share * len(content))])
