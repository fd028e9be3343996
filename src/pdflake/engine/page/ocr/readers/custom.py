"""A user's own OCR engine, which is named in the settings as a layout strategy is."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from pdflake.core.errors import DocumentError
from pdflake.core.settings.functions import load_function
from pdflake.engine.page.ocr.readers.tokens import Token

if TYPE_CHECKING:
    from pdflake.engine.pdf.render import Pixels


def read_lines(name: str, lines: Sequence[Pixels], lang: str) -> list[list[Token]]:
    """The words that the engine reads in each line, once they are checked."""
    engine = load_function(name)
    try:
        readings = list(engine([line.copy() for line in lines], lang)) if lines else []
        if len(readings) != len(lines):
            raise ValueError(f"it gave {len(readings)} readings for {len(lines)} lines")
        return [
            sorted((word for entry in entries for word in _words(entry, line.shape[1])), key=lambda word: word.x0)
            for line, entries in zip(lines, readings, strict=True)
        ]
    except Exception as error:
        raise DocumentError(f"the OCR engine {name} failed: {type(error).__name__}: {error}", "retry") from error


def _words(entry: Any, width: int) -> Iterator[Token]:
    """An entry may hold several words, or a whole line. They share its width by their lengths."""
    if not isinstance(entry, tuple | list) or len(entry) != 4 or not isinstance(entry[0], str):
        raise TypeError(f"a line's reading must be a list of (text, x0, x1, confidence), and it holds {entry!r:.80}")
    text, (x0, x1, confidence) = entry[0], map(float, entry[1:])
    if not (0 <= confidence <= 1 and math.isfinite(x0 + x1)):
        raise ValueError(f"a word needs finite edges and a confidence from 0 to 1, unlike {entry!r:.80}")
    x0, x1 = (min(max(edge, 0), width) for edge in (x0, x1))
    for word in re.finditer(r"\S+", text):
        left, right = (x0 + (x1 - x0) * at / len(text) for at in word.span())
        yield Token(word[0], left, right, confidence)
