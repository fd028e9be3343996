"""A TIFF, JPEG or PNG as a PDF in memory, with one scanned page for each picture."""

import contextlib
import io
import itertools
import math
import warnings
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pikepdf
from PIL import Image, ImageOps

from pdflake.core.errors import DocumentError
from pdflake.core.settings.limits import LimitSettings

# Cameras and editors write 72 or 96 dpi whatever the picture shows. No scanner is set so low.
LEAST_REAL_DPI = 100
SCREEN_DPI = 96
A4_SQUARE_INCHES = 96.7
LONGEST_INCHES = 200  # of a PDF's page
# For pictures that were JPEGs already; stored without loss, they would grow tenfold.
JPEG_QUALITY = 95
ORIENTATION, SUBFILE_TYPE = 0x112, 0xFE  # TIFF and Exif tags
THUMBNAIL_OR_MASK = 0b101
QUARTER_TURNS = (5, 6, 7, 8)


def image_as_pdf(path: Path, limits: LimitSettings) -> bytes:
    stat = path.stat()
    return _converted(path, limits, (stat.st_ino, stat.st_size, stat.st_ctime_ns))


@lru_cache(1)  # a worker opens the file again for each page that it is given
def _converted(path: Path, limits: LimitSettings, _version: tuple[int, ...]) -> bytes:
    with _explained(), path.open("rb") as file, Image.open(file) as image, pikepdf.new() as pdf:
        for frame in _page_frames(image, limits):
            image.seek(frame)
            _add_page(pdf, image, path)
        pdf.save(out := io.BytesIO(), stream_decode_level=pikepdf.StreamDecodeLevel.none, static_id=True)
    return out.getvalue()


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    """`limits.image_pixels` takes the place of Pillow's limit, which an A0 sheet would pass."""
    theirs, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (DocumentError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise every kind
        detail = "its header is not valid" if isinstance(error, Image.UnidentifiedImageError) else error
        raise DocumentError(f"the image is damaged or cut short: {detail}") from None
    finally:
        Image.MAX_IMAGE_PIXELS = theirs


def _page_frames(image: Any, limits: LimitSettings) -> list[int]:
    """The frames that are pages, checked against the limits before any is decoded."""
    frames = []
    for frame in itertools.count() if image.format == "TIFF" else [0]:
        try:
            with warnings.catch_warnings(action="ignore"):
                # All that Pillow says of a TIFF whose list of pages leads past its end.
                warnings.filterwarnings("error", "Corrupt EXIF data|Truncated File Read")
                image.seek(frame)
        except EOFError:
            break
        if frame >= limits.pages:
            raise DocumentError(f"the file has over {limits.pages:,} pages, past limits.pages")
        if (pixels := image.width * image.height) > limits.image_pixels:
            raise DocumentError(f"the image has {pixels:,} pixels, past limits.image_pixels ({limits.image_pixels:,})")
        if image.format != "TIFF" or not image.tag_v2.get(SUBFILE_TYPE, 0) & THUMBNAIL_OR_MASK:
            frames.append(frame)
    return frames or [0]


def _add_page(pdf: Any, image: Any, path: Path) -> None:
    orientation = image.getexif().get(ORIENTATION, 1)
    picture = _on_paper(ImageOps.exif_transpose(image))
    if image.format == "JPEG" and orientation == 1 and picture.mode == image.mode:
        data, coding = path.read_bytes(), "/DCTDecode"
    elif image.format in ("JPEG", "MPO") or "jpeg" in str(image.info.get("compression")):
        picture.save(out := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
        data, coding = out.getvalue(), "/DCTDecode"
    else:
        data, coding = zlib.compress(picture.tobytes(), 1), "/FlateDecode"
    scan = pdf.make_stream(
        data,
        Subtype=pikepdf.Name.Image,
        Filter=pikepdf.Name(coding),
        Width=picture.width,
        Height=picture.height,
        BitsPerComponent=1 if picture.mode == "1" else 8,
        ColorSpace=pikepdf.Name.DeviceRGB if picture.mode == "RGB" else pikepdf.Name.DeviceGray,
    )
    dpi = [float(each) for each in image.info.get("dpi", (0, 0))]
    width, height = _page_size(picture.size, *(dpi[::-1] if orientation in QUARTER_TURNS else dpi))
    page = pdf.add_blank_page()
    page.MediaBox = [0, 0, width, height]
    page.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(Scan=scan))
    page.Contents = pdf.make_stream(f"{width} 0 0 {height} 0 0 cm /Scan Do".encode())


def _on_paper(picture: Any) -> Any:
    """In black and white, 8-bit grey or RGB, with white where it was transparent."""
    if picture.mode.startswith(("I", "F")):
        levels = np.asarray(picture, np.float32)
        return Image.fromarray((levels.clip(0) * (255 / (levels.max() or 1))).astype(np.uint8))
    if picture.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")).convert("RGB")
    return picture if picture.mode in ("1", "L", "RGB") else picture.convert("RGB")


def _page_size(pixels: tuple[int, int], across: float, down: float) -> tuple[float, float]:
    """In points. A picture with no credible resolution is taken for an A4 sheet, or if it is small, a screenshot."""
    width, height = pixels
    # A fax has half as many dots down as across.
    if not (max(across, down) >= LEAST_REAL_DPI and min(across, down) >= max(across, down) / 4):
        across = down = max(SCREEN_DPI, math.sqrt(width * height / A4_SQUARE_INCHES))
    points = 72 / max(1, width / across / LONGEST_INCHES, height / down / LONGEST_INCHES)
    return max(1, round(width / across * points, 3)), max(1, round(height / down * points, 3))
