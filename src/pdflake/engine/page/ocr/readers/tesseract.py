"""Tesseract, as a reader of single lines."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pdflake.core.errors import DocumentError
from pdflake.engine.page.ocr.readers.tokens import Token

if TYPE_CHECKING:
    from pdflake.engine.pdf.render import Pixels

# Each picture is one line, dark on light; a second try in reverse would only cost time.
OPTIONS = "--psm 7 --dpi 300 -c tessedit_do_invert=0"
SCRIPT_CONFIDENCE = 2.0  # on Tesseract's own scale; below it, the script is a guess
# The pack for a whole script serves for that script's commonest language.
STAND_INS = {"rus": "cyrillic", "eng": "latin", "chi_sim": "hans", "ara": "arabic", "heb": "hebrew", "kor": "hangul"}


@functools.cache
def packs() -> dict[str, str]:
    """Tesseract's name for each installed pack, by its name in the settings: `script/Cyrillic` is `cyrillic`."""
    if not shutil.which("tesseract"):
        return {}
    # pytesseract's own list leaves out every name that has a capital, a digit or a folder.
    listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=False).stdout
    names = sorted(set(listed.splitlines()[1:]) - {"osd", "equ", "snum"}, key=str.islower)
    found = {name.removeprefix("script/").lower(): name for name in names}
    return {lang: found[script] for lang, script in STAND_INS.items() if script in found} | found


def languages() -> frozenset[str]:
    """The installed languages; none on a machine with no Tesseract."""
    return frozenset(packs())


def version() -> str | None:
    if not shutil.which("tesseract"):
        return None
    import pytesseract

    return str(pytesseract.get_tesseract_version())


def script_of(pixels: Pixels) -> tuple[str, bool] | None:
    """The script of a level page by Tesseract's own test, and whether the page is upside down."""
    if not languages():
        return None
    import pytesseract

    try:
        found = pytesseract.image_to_osd(pixels, config="--dpi 300", output_type=pytesseract.Output.DICT)
    except pytesseract.TesseractError:  # too few letters, or no osd.traineddata
        return None
    return (found["script"], found["rotate"] == 180) if found["script_conf"] >= SCRIPT_CONFIDENCE else None


def read_lines(lines: Sequence[Pixels], lang: str) -> list[list[Token]]:
    """The words of lines cut from a scan, which Tesseract wants more room above and below."""
    import numpy as np

    return read_words([np.pad(line, ((len(line) // 6,) * 2, (0, 0)), constant_values=255) for line in lines], lang)


def read_words(lines: Sequence[Pixels], lang: str) -> list[list[Token]]:
    """The words in each grey picture of one upright line. Starting Tesseract is slow, so give it many at once."""
    if not lines:
        return []
    import pytesseract
    from PIL import Image

    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    names = "+".join(packs().get(code, code) for code in lang.split("+"))
    first, *rest = map(Image.fromarray, lines)
    with tempfile.TemporaryDirectory(prefix="pdflake-ocr-") as folder:
        path = Path(folder) / "lines.tif"
        first.save(path, save_all=True, append_images=rest)
        try:
            table = pytesseract.image_to_data(str(path), lang=names, config=OPTIONS)
        except pytesseract.TesseractError as error:
            raise DocumentError(f"Tesseract failed with status {error.status}: {error.message}", "retry") from None
    words: list[list[Token]] = [[] for _ in lines]
    for row in table.split("\n")[1:]:
        if len(fields := row.split("\t")) == 12 and (text := fields[11].strip()):
            left = int(fields[6])
            words[int(fields[1]) - 1].append(Token(text, left, left + int(fields[8]), float(fields[10]) / 100))
    return words
