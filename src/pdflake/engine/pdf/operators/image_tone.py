"""How translucent and how pale an image is."""

from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.operators.paint import Tone

# Images are judged at about this many pixels a side.
THUMBNAIL = 128
# A pixel with less alpha than this, of 255, is not part of the picture.
CLEAR = 8


def image_tone(pdf: Pdf, xref: int) -> Tone:
    try:
        grey, mask = _thumbnail(pdf, xref), pdf.raw.xref_get_key(xref, "SMask")
        alpha = _thumbnail(pdf, int(mask[1].split()[0])) if mask[0] == "xref" else np.full_like(grey, 255)
    except (RuntimeError, ValueError, mupdf.FzErrorBase):
        return Tone()
    painted = (alpha >= CLEAR) & (grey <= 255 - CLEAR)
    if not painted.any():
        return Tone(0.0, 1.0, 0.0)
    solid, dark = np.percentile(alpha[painted], 95), np.percentile(grey[painted], 5)
    return Tone(float(solid) / 255, float(dark) / 255, float(painted.mean()))


def _thumbnail(pdf: Pdf, xref: int) -> Any:
    """Sampled, not averaged, so that thin dark strokes stay dark."""
    pixmap = pymupdf.Pixmap(pdf.raw, xref)
    pixmap = pymupdf.Pixmap(pymupdf.csGRAY, pixmap) if pixmap.colorspace else pixmap
    samples = np.frombuffer(pixmap.samples_mv, np.uint8).reshape(pixmap.height, pixmap.width, pixmap.n)[..., 0]
    rows, columns = (np.linspace(0, side - 1, THUMBNAIL).astype(int) for side in samples.shape)
    return samples[np.ix_(rows, columns)] if pixmap.colorspace else 255 - samples[np.ix_(rows, columns)]  # a stencil
