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

from pdflake.engine.page.ocr.tokens import Token

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from pdflake.engine.pdf.render import Pixels

# By their whole names, since RapidOCR's own front end downloads other models into the same folder.
MODELS = {"det": "PP-OCRv6_det_small.onnx", "rec": "PP-OCRv6_rec_small.onnx"}
LINE_HEIGHT = 48  # pixels, as the recogniser was trained
STEP = 8  # pixels of such a line for each of its outputs
# Shorter lines are padded to this many pixels, since the recogniser never saw one without room after it.
MIN_WIDTH = 96
# The recogniser's memory grows with the square of the width, so a longer line is squeezed to this many pixels.
MAX_WIDTH = 4800
# The recogniser needs this many steps for each letter-sized blot of ink, or it drops doubled and narrow letters.
STEPS_A_BLOT = 2.1
MAX_STRETCH = 1.6
DETECTOR_GRID = 32  # the detector's input is a multiple of this, in pixels


def available() -> bool:
    return bool(_model_path("det") and _model_path("rec") and importlib.util.find_spec("onnxruntime"))


def read_lines(lines: Sequence[Pixels], lang: str) -> list[list[Token]]:
    """It needs no language. A batch costs as much as its lines do alone, and more for the padding."""
    return list(map(_read_line, lines))


def _read_line(line: Pixels) -> list[Token]:
    """The characters of a line, which is stretched as much as its letters need."""
    from pdflake.engine.page.ocr.ink import blots

    steps = line.shape[1] / len(line) * LINE_HEIGHT / STEP
    letters = int((blots((line < 150).view("uint8"))[:, 3] > len(line) / 4).sum())
    return read_chars(line, round(min(max(STEPS_A_BLOT * letters / steps, 1.0), MAX_STRETCH), 1))


def read_chars(line: Pixels, stretch: float = 1.0) -> list[Token]:
    """The characters, spaces too, in the grey picture of one upright line that has a small margin.

    A character's edges are those of the steps that saw it: narrower than its ink, and near its middle. Narrow letters
    need `stretch`, since a step gives one character at most.
    """
    import cv2
    import numpy as np

    width = min(max(round(stretch * line.shape[1] * LINE_HEIGHT / line.shape[0]), STEP), MAX_WIDTH)
    how = cv2.INTER_AREA if line.shape[0] > LINE_HEIGHT else cv2.INTER_CUBIC
    batch = np.zeros((1, 3, LINE_HEIGHT, max(width + -width % STEP, MIN_WIDTH)), np.float32)
    batch[..., :width] = cv2.resize(line, (width, LINE_HEIGHT), interpolation=how) / 127.5 - 1
    odds = _session("rec").run(None, {"x": batch})[0][0]
    best = odds.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    step, alphabet = STEP * line.shape[1] / width, _alphabet()
    return [
        Token(alphabet[best[start]], start * step, end * step, float(odds[start:end, best[start]].max()))
        for start, end in zip(starts, [*starts[1:], len(best)], strict=True)
        if best[start]
    ]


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

    from pdflake.engine.page.ocr.subnormals import without_subnormals

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = task == "rec"  # the detector's would hold its peak for the worker's whole life
    options.log_severity_level = 3
    path = _model_path(task)
    model = without_subnormals(path.read_bytes()) if path and task == "det" else str(path)
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


@functools.cache
def _alphabet() -> list[str]:
    listed = _session("rec").get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.rstrip("\n").split("\n"), " "]
