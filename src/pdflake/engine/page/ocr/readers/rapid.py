"""RapidOCR's two networks: one finds lines of text, the other reads Chinese, Japanese, Latin and Greek.

They are run straight from the files in its wheel. Its own front end fetches any model that it misses, and gives
neither the place nor the confidence of single characters.
"""

from __future__ import annotations

import functools
import importlib.util
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdflake.engine.page.ocr.readers.tokens import Token

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from pdflake.engine.page.ocr.readers.odds import Odds
    from pdflake.engine.pdf.render import Pixels

# By their whole names, since RapidOCR's own front end downloads other models into the same folder.
MODELS = {"det": "PP-OCRv6_det_small.onnx", "rec": "PP-OCRv6_rec_small.onnx"}
LINE_HEIGHT, QUICK_HEIGHT = 48, 32  # pixels; the recogniser was trained on both, and is best at the first
STEP = 8  # pixels of such a line for each of its outputs
# Shorter lines are padded to this many pixels, since the recogniser never saw one without room after it.
MIN_WIDTH = 48
# The recogniser's memory grows with the square of the width, so a longer line is squeezed to this many pixels.
MAX_WIDTH = 4800
# Steps for each blot of ink, and for the margins. With fewer the recogniser drops doubled and narrow letters.
QUICK_STEPS, CLOSE_STEPS, END_STEPS = 2.05, 2.5, 1.5
# A line's least and most width, as shares of its own. Letters that touch are one blot, and broken ones several.
QUICK_SQUEEZE, MAX_STRETCH = 0.68, 1.6
DETECTOR_GRID = 32  # the detector's input is a multiple of this, in pixels


def available() -> bool:
    return bool(
        _model_path("det") and _model_path("rec") and all(map(importlib.util.find_spec, ("onnxruntime", "onnx")))
    )


def read_lines(lines: Sequence[Pixels], lang: str) -> list[list[Token]]:
    """The quick reading. It needs no language. A batch costs as much as its lines do alone, and more for padding."""
    return [_read(line, QUICK_HEIGHT, _steps(line, QUICK_STEPS, QUICK_SQUEEZE)).tokens() for line in lines]


def read_closely(line: Pixels) -> Odds:
    return _read(line, LINE_HEIGHT, _steps(line, CLOSE_STEPS, 1.0))


def read_chars(line: Pixels) -> list[Token]:
    """The characters, spaces too, in the grey picture of one upright line that has a small margin."""
    return _read(line, LINE_HEIGHT, line.shape[1] / len(line) * LINE_HEIGHT / STEP).tokens()


def _steps(line: Pixels, each: float, least: float) -> float:
    """As many as the line's letters need, at `each` for a blot, but at `least` this share of what its shape gives."""
    from pdflake.engine.page.ocr.image.ink import blots

    own = line.shape[1] / len(line) * LINE_HEIGHT / STEP
    found = blots((line < 150).view("uint8"))
    count = int(((found[:, 3] > len(line) / 4) | (found[:, 1] > len(line) / 2)).sum())  # letters, stops and commas
    return min(max(each * count + END_STEPS, least * own), MAX_STRETCH * own)


def _read(line: Pixels, height: int, steps: float) -> Odds:
    import cv2
    import numpy as np

    from pdflake.engine.page.ocr.readers.odds import NO_ODDS, Odds

    width = min(max(round(steps * STEP), STEP), MAX_WIDTH)
    how = cv2.INTER_AREA if line.shape[0] > height else cv2.INTER_CUBIC
    batch = np.zeros((1, 3, height, max(width + -width % STEP, MIN_WIDTH)), np.float32)
    batch[..., :width] = cv2.resize(line, (width, height), interpolation=how) / 127.5 - 1
    table = _session("rec").run(None, {"x": batch})[0][0]
    seen = table.max(0) > 10 * NO_ODDS
    seen[[0, -1]] = True
    columns, alphabet = np.flatnonzero(seen), _alphabet()
    return Odds([alphabet[column] for column in columns.tolist()], table[:, columns], STEP * line.shape[1] / width)


def text_map(pixels: Pixels) -> NDArray[Any]:
    """For each pixel of a grey picture, the chance that it lies in the core of a line of text."""
    import numpy as np

    height, width = pixels.shape
    padded = np.pad(pixels, ((0, -height % DETECTOR_GRID), (0, -width % DETECTOR_GRID)), "edge")
    batch = np.repeat((padded.astype(np.float32) / 127.5 - 1)[None, None], 3, 1)
    return _session("det").run(None, {"x": batch})[0][0, 0, :height, :width]


@functools.cache
def _model_path(task: str) -> Path | None:
    spec = importlib.util.find_spec("rapidocr")
    path = Path(spec.origin).parent / "models" / MODELS[task] if spec and spec.origin else None
    return path if path and path.is_file() else None


@functools.cache
def _session(task: str) -> Any:
    import onnxruntime

    from pdflake.engine.page.ocr.readers import networks

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = task == "rec"  # the detector's would hold its peak for the worker's whole life
    options.log_severity_level = 3
    model = (networks.detector if task == "det" else networks.recogniser)(str(_model_path(task)))
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


@functools.cache
def _alphabet() -> list[str]:
    listed = _session("rec").get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.rstrip("\n").split("\n"), " "]
