"""Ticks, boxes and bullets in the picture fonts, which files give only by their place in the font."""

import functools
import re

PRIVATE_USE = 0xF000


def _by_code(codes: str, signs: str) -> dict[int, str]:
    """A file gives such a font's code either as the letter that has it, or moved into the private use area."""
    return {ord(code) + shift: sign for code, sign in zip(codes, signs, strict=True) for shift in (0, PRIVATE_USE)}


# The first pattern that is found in a font's name decides.
_FONTS: list[tuple[str, dict[int, str]]] = [
    (r"wingdings[\W_]*2", _by_code("OPQRSTU£*", "✗✓☒☑☒☒☒☐☐")),
    (r"wingdings[\W_]*3", {}),
    (r"wingdings", _by_code("ûüýþx¨opqrlnuv§Ø", "✗✓☒☑☒☐☐☐☐☐●■◆❖▪➢")),
    (r"webdings", _by_code("arc", "✓✗☐")),
    (r"marlett", _by_code("abr", "✓✓✗")),
    (
        r"zapf.?dingbats|^(?:\w{6}\+)?(?:dingbats|zadb|d050000l)|monotype.?sorts",
        _by_code("345678opqrlnuH", "✓✔✕✖✗✘☐☐☐☐●■◆★"),
    ),
    (r"awesome", dict(zip((0xF00C, 0xF00D, 0xF046, 0xF14A, 0xF096, 0xF058, 0xF057), "✓✗☑☑☐✓✗", strict=True))),
    (r"material.?(?:icons|symbols)", dict(zip((0xE5CA, 0xE876, 0xE5CD, 0xE834, 0xE835), "✓✓✗☑☐", strict=True))),
]


@functools.lru_cache(maxsize=1024)
def signs_of(font: str) -> dict[int, str]:
    """A table for `str.translate`. It is empty for a font of letters."""
    return next((signs for pattern, signs in _FONTS if re.search(pattern, font, re.IGNORECASE)), {})
