"""A user's engine, Tesseract's packs, RapidOCR's models, and what the detector is shown."""

import importlib.util
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support.scans import RUSSIAN, new_page, read, scanned, squeezed, typed, write

import pdflake
from pdflake.engine.page.ocr.engines import install_hint
from pdflake.engine.page.ocr.image import detection
from pdflake.engine.page.ocr.readers import networks, rapid, tesseract

EXAMPLE = Path(__file__).parents[4] / "examples" / "ocr_engine.py"


def test_a_users_engine_reads_every_line(tmp_path, with_tesseract):
    page = read(scanned(typed(["2,583,608", "14790.35 772"]), turn=180), tmp_path, ocr_engine=f"{EXAMPLE}:digits")
    assert (page.method, squeezed(page.text), page.confidence) == (
        "ocr:digits",
        "2,583,60814790.35772",
        pytest.approx(0.9),
    )


@pytest.mark.parametrize(
    ("result", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("[]", "0 readings for 1 lines"), ("[[('a', 0, 9, 95)]]", "from 0 to 1")],
)
def test_a_faulty_engine_costs_only_the_file(tmp_path, result, cause):
    (tmp_path / "mine.py").write_text(f"def engine(lines, lang):\n    return {result}\n")
    page = new_page(90, 50)
    write(page, ["Harbour"], top=30)
    with pytest.raises(pdflake.DocumentError, match=f"page.pdf: the OCR engine .*mine.py:engine failed: .*{cause}"):
        read(scanned(page), tmp_path, ocr_engine="mine.py:engine")


@pytest.mark.parametrize("name", ["paddle", "absent.py:engine"])
def test_an_unknown_engine_is_wrong_usage(name):
    with pytest.raises(pdflake.UsageError, match="ocr_engine"):
        pdflake.extract("any.pdf", ocr_engine=name)


def test_a_pack_for_a_script_is_found_and_stands_in(tmp_path, with_tesseract, monkeypatch, request):
    listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    installed, own = Path(re.search('"(.*)"', listing)[1]), tmp_path / "tessdata"
    (own / "script").mkdir(parents=True)
    (own / "script" / "Cyrillic.traineddata").symlink_to(installed / "rus.traineddata")
    monkeypatch.setenv("TESSDATA_PREFIX", str(own))
    tesseract.packs.cache_clear()
    request.addfinalizer(tesseract.packs.cache_clear)
    assert tesseract.languages() == {"cyrillic", "rus"}
    assert squeezed(read(scanned(typed(RUSSIAN[:1])), tmp_path, lang="script/Cyrillic").text) == squeezed(RUSSIAN[:1])
    assert install_hint("cyrillic").endswith("tesseract-ocr-script-cyrl")


def test_another_model_in_rapidocrs_folder_is_not_taken(tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    for name in (rapid.MODELS["rec"], "korean_PP-OCRv5_rec_mobile.onnx", "en_PP-OCRv5_det_mobile.onnx"):
        (tmp_path / "models" / name).touch()
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: SimpleNamespace(origin=tmp_path / "__init__.py"))
    assert rapid._model_path.__wrapped__("rec").name == rapid.MODELS["rec"]
    assert rapid._model_path.__wrapped__("det") is None


def test_the_detector_is_not_shown_empty_paper(monkeypatch):
    shown, text_map = [], rapid.text_map
    monkeypatch.setattr(rapid, "text_map", lambda tile: shown.append(tile.size) or text_map(tile))
    page = new_page(595, 842)
    write(page, ["Harbour dues"], left=60, top=100)
    write(page, ["1,204"], left=480, top=100)
    write(page, ["Page 7"], left=280, top=800)
    pixmap = page.get_pixmap(dpi=144, colorspace="gray")
    strips = detection.find_strips(np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w))
    middles = [edge / 2 for middle in sorted((strip.x, strip.y) for strip in strips) for edge in middle]
    assert middles == pytest.approx([96, 96, 299, 796, 495, 96], abs=6)
    assert sum(shown) < 30_000


def test_the_detector_loses_its_subnormal_weights_and_sees_the_same():
    import onnxruntime

    shipped = rapid._model_path("det").read_bytes()
    mended = networks.detector(str(rapid._model_path("det")))
    assert mended.count(0) > shipped.count(0) + 100_000
    pixmap = typed(["The harbour shipped 1,204 tonnes"]).get_pixmap(colorspace="gray")
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)[:96, :256]
    batch = np.repeat((pixels.astype(np.float32) / 127.5 - 1)[None, None], 3, 1)
    expected = onnxruntime.InferenceSession(shipped).run(None, {"x": batch})[0][0, 0]
    assert expected.max() > 0.9
    assert rapid.text_map(pixels) == pytest.approx(expected, abs=1e-4)


def test_the_recogniser_in_integers_reads_as_the_shipped_one_does():
    import onnxruntime

    pixmap = typed(["Dues of 1,204.50"], top=16, size=14).get_pixmap(dpi=144, colorspace="gray", clip=(14, 0, 134, 24))
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)
    batch = {"x": np.repeat((pixels.astype(np.float32) / 127.5 - 1)[None, None], 3, 1)}
    expected = onnxruntime.InferenceSession(rapid._model_path("rec")).run(None, batch)[0]
    assert (rapid._session("rec").run(None, batch)[0].argmax(2) == expected.argmax(2)).mean() > 0.9
    assert "".join(token.text for token in rapid.read_lines([pixels], "")[0]) == "Dues of 1,204.50"
