"""Finding the watermarks on a slice of pages, reading operators only where the runs leave a doubt."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from pdflake.core.errors import DocumentError
from pdflake.core.settings.watermarks import WatermarkSettings
from pdflake.core.types import Box, Page
from pdflake.engine.page.watermarks.context import WHOLE_PAGE, Body, PageContext
from pdflake.engine.page.watermarks.elements import COVERED_CHARACTERS, Element, among_operators, among_runs
from pdflake.engine.page.watermarks.scoring import CENTRED, DOUBTFUL, IMAGE_AREA, TILES, Scorer
from pdflake.engine.page.watermarks.verdict import decide
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.content import read_page
from pdflake.engine.pdf.operators.declarations import has_stamps, may_declare
from pdflake.engine.pdf.operators.paint import Paint, Painting, Tone

if TYPE_CHECKING:
    from pdflake.engine.pdf.operators.reading import OperatorReader

# Repetition cannot be judged on fewer pages than this, so neighbours are read to settle a doubt.
FEW_PAGES = 3
# A watermark that is placed in more ways than this is placed anew on each page.
MOST_PLACINGS = 4


class Search:
    """`elements` have their verdicts. `paintings` are the operators of the pages for which they were read.

    With `exact`, every watermark is tied to its operators, and operators that cannot be read are an error.
    """

    def __init__(self, pdf: Pdf, pages: list[Page], settings: WatermarkSettings, *, exact: bool = False) -> None:
        self.elements: list[Element] = []
        self.paintings: dict[int, Painting] = {}
        self.stamps: dict[int, list[Paint]] = {}
        self._pdf, self._settings, self._exact = pdf, settings, exact
        self._body = Body.of(pages)
        self._contexts: dict[int, PageContext] = {}
        self._seen: dict[int, list[Element]] = {}
        self._tones: dict[int, Tone] = {}
        self._reader: OperatorReader | None = None
        with contextlib.ExitStack() as self._open:
            self._search(pages)
        wanted = {page.number for page in pages}
        self.elements = [each for each in self.elements if each.context.number in wanted]

    def _search(self, pages: list[Page]) -> None:
        for page in pages:
            self._add(page)
        self._decide()
        if len(pages) < min(FEW_PAGES, self._pdf.page_count) and any(map(_might_repeat, self.elements)):
            first = max(1, min(pages[0].number - 1, self._pdf.page_count - FEW_PAGES + 1))
            for number in set(range(first, min(first + FEW_PAGES, self._pdf.page_count + 1))) - self._contexts.keys():
                self._add(read_page(self._pdf, number))
            self._decide()
        try:
            self._look_closer()
        except DocumentError:
            if self._exact:
                raise
            self._decide()

    def _look_closer(self) -> None:
        self._seek_hidden_signs()
        self._seek_declared()
        self._seek_images()
        for number in self._contexts:
            if has_stamps(self._pdf, number):
                self.stamps[number] = self._operators().stamps(number)
        if self.paintings or self.stamps:
            self._decide()
        if self._exact and self._contexts.keys() - self.paintings and any(s.is_mark for s in self.elements):
            for number in self._contexts:
                self._read(number)
            self._decide()

    def _seek_hidden_signs(self) -> None:
        """A run does not show the opacity of the group that it is in, nor its layer, nor that it is only outlined.

        In ingest, if the first page with text of a doubtful style has none of those, it speaks for the rest.
        """
        doubted = defaultdict(set)
        for each in self.elements:
            if each.score >= DOUBTFUL and not each.is_mark:
                doubted[each.style].add(each.context.number)
        for first, *others in map(sorted, doubted.values()):
            self._read(first)
            if self._exact or any(s.whole.declared or s.whole.hollow or s.whole.opacity < 1 for s in self._seen[first]):
                for number in others:
                    self._read(number)

    def _seek_declared(self) -> None:
        """In ingest, one that looks like body text is sought on every page only if the first, middle or last has it."""
        numbers = list(self._contexts)
        likely = {numbers[0], numbers[len(numbers) // 2], numbers[-1]}
        likely |= {s.context.number for s in self.elements if (s.slanted or s.faint) and not s.is_mark}
        for first in numbers if self._exact else sorted(likely):
            if may_declare(self._pdf, first):
                self._read(first)
                if declared := self._declared(first):
                    known = [declared]  # a page that is turned, or of another size, has them in another place
                    for number in numbers:
                        if not any(self._recognise(models, number) for models in known) and may_declare(
                            self._pdf, number
                        ):
                            self._read(number)
                            known += filter(None, [self._declared(number)] if len(known) < MOST_PLACINGS else [])
                    return

    def _declared(self, number: int) -> list[Element]:
        return [each for each in self._seen[number] if each.whole.declared or _is_veiled_image(each)]

    def _seek_images(self) -> None:
        """Images placed as watermarks are. Of the pages that have one of the same size, the first speaks for all."""
        alike: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
        placed = set()
        for number, context in self._contexts.items():
            for size, is_placed in _image_sizes(context):
                alike[size].add(number)
                placed |= {size} if is_placed else set()
        for size, numbers in alike.items():
            if size in placed or len(numbers) >= max(2, len(self._contexts) // 2):
                self._seek_faint(size, numbers)

    def _seek_faint(self, size: tuple[int, int], numbers: set[int]) -> None:
        self._read(min(numbers))
        scorer = Scorer([], 0, self._tones)
        drawn = [each for each in self._seen[min(numbers)] if each.whole.kind == "image"]
        if faint := [each for each in drawn if _has_size(each, size) and scorer.is_faint(each)]:
            for number in numbers:
                if not self._recognise(faint, number):
                    self._read(number)

    def _recognise(self, models: list[Element], number: int) -> bool:
        """Give a page what another's operators told, if it shows all the same things, to save reading its own."""
        if self._exact or number in self.paintings:
            return number in self.paintings
        context, seen = self._contexts[number], self._seen[number]
        texts = {(model.style, model.wording): model for model in models if model.is_text}
        images = {_corner(model.whole.box, model.context): model for model in models if not model.is_text}
        boxes = {_corner(box, context): box for box in context.page.drawing.images}
        if images.keys() - boxes.keys() or texts.keys() - {(each.style, each.wording) for each in seen}:
            return False
        for each in seen:
            if model := texts.get((each.style, each.wording)):
                each.whole.declared = model.whole.declared
        known = {each.whole.box for each in seen if not each.is_text}
        copies = [replace(model.whole, box=boxes[key]) for key, model in images.items() if boxes[key] not in known]
        seen += [Element(context, copy, [copy]) for copy in copies]
        return True

    def _add(self, page: Page) -> None:
        context = self._contexts[page.number] = PageContext(self._pdf, page, self._body)
        self._seen[page.number] = among_runs(context, every=bool(self._settings.text))

    def _read(self, number: int) -> None:
        context = self._contexts[number]
        is_heavy = any(finding.check == "heavy_drawing" for finding in context.page.findings)
        if number not in self.paintings and (self._exact or not is_heavy):
            painting = self.paintings[number] = self._operators().content(number)
            self._seen[number] = among_operators(context, painting.paints, every=bool(self._settings.text))

    def _operators(self) -> "OperatorReader":
        if self._reader is None:
            from pdflake.engine.pdf.operators.reading import read_operators

            self._reader = self._open.enter_context(read_operators(self._pdf))
        return self._reader

    def _decide(self) -> None:
        self.elements = []
        for number, context in self._contexts.items():
            self.elements += self._seen[number]
            if number in self.stamps:
                self.elements += among_operators(context, self.stamps[number], every=True)
        decide(self.elements, len(self._contexts), self._settings, self._tones)


def _image_sizes(context: PageContext) -> Iterator[tuple[tuple[int, int], bool]]:
    """The size of each image that is no icon, logo or bare scan, and whether it is placed as a watermark would be."""
    images = context.page.drawing.images
    sizes = Counter((round(box.width), round(box.height)) for box in images)
    for box in images:
        size, share = (round(box.width), round(box.height)), box.area / context.area
        if (share < IMAGE_AREA and sizes[size] < TILES) or context.in_margin(box):
            continue
        if share > WHOLE_PAGE and len(images) == 1 and not context.characters_in(box):
            continue
        placed = sizes[size] >= TILES or context.off_centre(box) < CENTRED
        yield (
            size,
            placed and ((context.is_scan and len(images) > 1) or context.characters_in(box) >= COVERED_CHARACTERS),
        )


def _might_repeat(s: Element) -> bool:
    if s.is_mark or s.wordy or s.context.in_margin(s.whole.box):
        return False
    return s.slanted or s.faint or s.across


def _is_veiled_image(s: Element) -> bool:
    return s.whole.kind == "image" and s.translucent and not s.context.in_margin(s.whole.box)


def _has_size(s: Element, size: tuple[int, int]) -> bool:
    """At least that size, since the page may cut off a part of the image."""
    return s.whole.box.width > size[0] - 2 and s.whole.box.height > size[1] - 2


def _corner(box: Box, context: PageContext) -> tuple[int, ...]:
    """A box's size and its distance from the nearer edges, which stay the same when a page is turned on its side."""
    across, down = min(box.x0, context.page.width - box.x1), min(box.y0, context.page.height - box.y1)
    return round(box.width), round(box.height), round(across), round(down)
