"""Text that is a stencil for other paint: render mode 7, or a fill that is a gradient or a pattern."""

from typing import Any

from pymupdf import mupdf

from pdflake.core.types import Box, TextRun


def show_painted(page: Any, runs: list[TextRun]) -> None:
    """Make visible those of these clipping runs through which something is painted. The rest leave no mark."""
    device = _Clips()
    mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    for run in runs:
        box = run.box
        if any(painted.holds(box) for painted in device.painted):
            run.opacity, run.color = 1.0, 0


class _Clips(mupdf.FzDevice2):
    """Follows the stack of clips. `painted` gets the bounds of each clipping text that is in force during a fill."""

    def __init__(self) -> None:
        super().__init__()
        self.painted: set[Box] = set()
        self._stack: list[Box | None] = []
        for call in (*_OTHER_CLIPS, *_FILLS, "clip_text", "pop_clip"):
            getattr(self, f"use_virtual_{call}")()

    def clip_text(self, _: Any, text: Any, matrix: Any, *__: Any) -> None:
        bounds = mupdf.ll_fz_bound_text(text, None, matrix)
        self._stack.append(Box(bounds.x0, bounds.y0, bounds.x1, bounds.y1))

    def pop_clip(self, *_: Any) -> None:
        del self._stack[-1:]

    def _clip(self, *_: Any) -> None:
        self._stack.append(None)

    def _fill(self, *_: Any) -> None:
        self.painted.update(filter(None, self._stack))

    clip_path = clip_stroke_path = clip_stroke_text = clip_image_mask = begin_mask = _clip
    fill_path = stroke_path = fill_shade = fill_image = fill_image_mask = _fill


_OTHER_CLIPS = ("clip_path", "clip_stroke_path", "clip_stroke_text", "clip_image_mask", "begin_mask")
_FILLS = ("fill_path", "stroke_path", "fill_shade", "fill_image", "fill_image_mask")
