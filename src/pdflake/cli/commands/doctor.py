"""Show which OCR engines, languages and optional parts this machine has, and how to install the rest."""

import argparse
import importlib.metadata
from dataclasses import asdict, dataclass

import pdflake
from pdflake.cli import options

# Each extra, with the distribution that it brings and what it is for.
EXTRAS = {
    "dashboard": ("starlette", "pdflake dashboard"),
    "dask": ("prefect-dask", "--dask"),
    "postgres": ("adbc-driver-postgresql", "pdflake load into PostgreSQL"),
}


@dataclass(frozen=True)
class Part:
    name: str
    found: str | None  # its version, or "yes"
    purpose: str
    install: str
    required: bool = False


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser, lake=False)
    parser.add_argument("--lang", metavar="CODES", help="OCR languages to check for, as Tesseract names them")


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import show, show_json
    from pdflake.engine.page.ocr.engines import RAPIDOCR_HINT, RAPIDOCR_LANGUAGES, install_hint, is_custom
    from pdflake.engine.page.ocr.readers import rapid, tesseract

    settings = options.settings_from(args)
    asked = set() if settings.lang == "auto" else set(settings.lang.split("+"))
    by_tesseract = settings.ocr_engine == "tesseract" or not (
        asked <= RAPIDOCR_LANGUAGES or is_custom(settings.ocr_engine)
    )
    needed = (asked or {"eng"}) if by_tesseract else set()
    have = tesseract.languages()
    rapidocr = _version("rapidocr") if rapid.available() else None
    parts = [
        Part("pdflake", pdflake.__version__, "", ""),
        Part("PyMuPDF", _version("pymupdf"), "reading PDFs", "pip install pymupdf", True),
        Part("RapidOCR", rapidocr, "OCR of Chinese, Japanese and Latin letters", RAPIDOCR_HINT, True),
        Part("Tesseract", tesseract.version(), "OCR of Cyrillic and other scripts", install_hint("rus"), bool(needed)),
    ]
    for code in sorted({"eng", "rus"} | needed | have):
        parts.append(Part(f"  {code}", "yes" if code in have else None, "", install_hint(code), code in needed))
    for extra, (package, purpose) in EXTRAS.items():
        parts.append(Part(extra, _version(package), purpose, f'pip install "pdflake[{extra}]"'))

    ready = all(part.found for part in parts if part.required)
    if args.json:
        show_json({"ready": ready, "parts": [asdict(part) | {"name": part.name.strip()} for part in parts]})
    else:
        for part in parts:
            remark = part.purpose if part.found else "; ".join(filter(None, (part.purpose, f"run: {part.install}")))
            show(f"{part.name:<12}{part.found or 'missing':<10}{remark}".rstrip())
    return 0 if ready else 1


def _version(package: str) -> str | None:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return None
