"""Telling, font by font, whether text decodes."""

import re
from collections import defaultdict

from pdflake.model import Page
from pdflake.pdf.document import Pdf
from pdflake.settings import Settings

UNDECODED = re.compile("[\ufffd\x00-\x08\x0e-\x1f]")
# A font with more than this share of undecoded characters is broken, not just short of a symbol or two.
BROKEN_SHARE = 0.3
MIN_CHARS = 5


def judge_fonts(pdf: Pdf, pages: list[Page], settings: Settings) -> dict[str, str]:
    """The health of each font on these pages that does not decode, by the name that its runs carry."""
    texts = defaultdict(list)
    for page in pages:
        for run in page.drawing.runs:
            texts[run.font].append(run.text)
    joined = {font: "".join(parts) for font, parts in texts.items()}
    return {
        font: "missing_map"
        for font, text in joined.items()
        if len(text) >= MIN_CHARS and len(UNDECODED.findall(text)) > BROKEN_SHARE * len(text)
    }
