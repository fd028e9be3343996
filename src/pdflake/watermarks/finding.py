"""Finding the watermarks on a slice of pages, reading operators only where the runs leave a doubt."""

import contextlib
from collections import Counter, defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

from pdflake.errors import DocumentError
from pdflake.model import Box, Page
from pdflake.pdf.content import read_page
from pdflake.pdf.declarations import has_stamps, may_declare
from pdflake.pdf.document import Pdf
from pdflake.pdf.paint import Paint, Painting, Tone
from pdflake.settings.watermarks import WatermarkSettings
from pdflake.watermarks.scene import WHOLE_PAGE, Body, Scene
from pdflake.watermarks.sightings import COVERED_CHARACTERS, Sighting, among_operators, among_runs
from pdflake.watermarks.verdict import CENTRED, DOUBTFUL, IMAGE_AREA, TILES, Judge, decide

if TYPE_CHECKING:
    from pdflake.pdf.operators import OperatorReader

# Repetition cannot be judged on fewer pages than this, so neighbours are read to settle a doubt.
FEW_PAGES = 3


class Search:
    """`sightings` have their verdicts. `paintings` are the operators of the pages for which they were read.

    With `exact`, every watermark is tied to its operators, and operators that cannot be read are an error.
    """

    def __init__(self, pdf: Pdf, pages: list[Page], settings: WatermarkSettings, *, exact: bool = False) -> None:
        self.sightings: list[Sighting] = []
        self.paintings: dict[int, Painting] = {}
        self.stamps: dict[int, list[Paint]] = {}
        self._pdf, self._settings, self._exact = pdf, settings, exact
        self._body = Body.of(pages)
        self._scenes: dict[int, Scene] = {}
        self._seen: dict[int, list[Sighting]] = {}
        self._tones: dict[int, Tone] = {}
        self._reader: OperatorReader | None = None
        with contextlib.ExitStack() as self._open:
            self._search(pages)
        wanted = {page.number for page in pages}
        self.sightings = [each for each in self.sightings if each.scene.number in wanted]

    def _search(self, pages: list[Page]) -> None:
        for page in pages:
            self._add(page)
        self._decide()
        if len(pages) < min(FEW_PAGES, self._pdf.page_count) and any(map(_might_repeat, self.sightings)):
            first = max(1, min(pages[0].number - 1, self._pdf.page_count - FEW_PAGES + 1))
            for number in set(range(first, min(first + FEW_PAGES, self._pdf.page_count + 1))) - self._scenes.keys():
                self._add(read_page(self._pdf, number))
            self._decide()
        try:
            self._look_closer()
        except DocumentError:
            if self._exact:
                raise
            self._decide()

    def _look_closer(self) -> None:
        # A run does not show the opacity of the group that it is in, nor its layer, nor that it is only outlined.
        for number in sorted({s.scene.number for s in self.sightings if s.score >= DOUBTFUL and not s.is_mark}):
            self._read(number)
        self._seek_declared()
        self._seek_images()
        for number in self._scenes:
            if has_stamps(self._pdf, number):
                self.stamps[number] = self._operators().stamps(number)
        if self.paintings or self.stamps:
            self._decide()
        if self._exact and self._scenes.keys() - self.paintings and any(s.is_mark for s in self.sightings):
            for number in self._scenes:
                self._read(number)
            self._decide()

    def _seek_declared(self) -> None:
        """In ingest, one that looks like body text is sought on every page only if the first, middle or last has it."""
        numbers = list(self._scenes)
        likely = {numbers[0], numbers[len(numbers) // 2], numbers[-1]}
        likely |= {s.scene.number for s in self.sightings if (s.slanted or s.translucent or s.pale) and not s.is_mark}
        for first in numbers if self._exact else sorted(likely):
            if may_declare(self._pdf, first):
                self._read(first)
                if declared := [each for each in self._seen[first] if each.whole.declared or _is_veiled_image(each)]:
                    for number in numbers:
                        if not self._recognise(declared, number) and may_declare(self._pdf, number):
                            self._read(number)
                    return

    def _seek_images(self) -> None:
        """Images placed as watermarks are. Of the pages that have one of the same size, the first speaks for all."""
        alike: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
        found = set()
        for number, scene in self._scenes.items():
            images = scene.page.drawing.images
            sizes = Counter((round(box.width), round(box.height)) for box in images)
            for box in images:
                size, share = (round(box.width), round(box.height)), box.area / scene.area
                if (share < IMAGE_AREA and sizes[size] < TILES) or scene.in_margin(box):
                    continue
                if share > WHOLE_PAGE and len(images) == 1 and not scene.characters_in(box):
                    continue
                alike[size].add(number)
                placed = sizes[size] >= TILES or scene.off_centre(box) < CENTRED
                if placed and ((scene.is_scan and len(images) > 1) or scene.characters_in(box) >= COVERED_CHARACTERS):
                    found.add(size)
        judge = Judge([], 0, self._tones)
        for size, numbers in alike.items():
            if size in found or len(numbers) >= max(2, len(self._scenes) // 2):
                self._read(min(numbers))
                drawn = [each for each in self._seen[min(numbers)] if each.whole.kind == "image"]
                if faint := [each for each in drawn if _has_size(each, size) and judge.is_faint(each)]:
                    for number in numbers:
                        if not self._recognise(faint, number):
                            self._read(number)

    def _recognise(self, models: list[Sighting], number: int) -> bool:
        """Give a page what another's operators told, if it shows all the same things, to save reading its own."""
        if self._exact or number in self.paintings:
            return number in self.paintings
        scene, seen = self._scenes[number], self._seen[number]
        texts = {(model.look, model.wording): model for model in models if model.is_text}
        images = {_corner(model.whole.box, model.scene): model for model in models if not model.is_text}
        boxes = {_corner(box, scene): box for box in scene.page.drawing.images}
        if images.keys() - boxes.keys() or texts.keys() - {(each.look, each.wording) for each in seen}:
            return False
        for each in seen:
            if model := texts.get((each.look, each.wording)):
                each.whole.declared = model.whole.declared
        known = {each.whole.box for each in seen if not each.is_text}
        copies = [replace(model.whole, box=boxes[key]) for key, model in images.items() if boxes[key] not in known]
        seen += [Sighting(scene, copy, [copy]) for copy in copies]
        return True

    def _add(self, page: Page) -> None:
        scene = self._scenes[page.number] = Scene(self._pdf, page, self._body)
        self._seen[page.number] = among_runs(scene, every=bool(self._settings.text))

    def _read(self, number: int) -> None:
        scene = self._scenes[number]
        is_heavy = any(finding.check == "heavy_drawing" for finding in scene.page.findings)
        if number not in self.paintings and (self._exact or not is_heavy):
            painting = self.paintings[number] = self._operators().content(number)
            self._seen[number] = among_operators(scene, painting.paints, every=bool(self._settings.text))

    def _operators(self) -> "OperatorReader":
        if self._reader is None:
            from pdflake.pdf.operators import read_operators

            self._reader = self._open.enter_context(read_operators(self._pdf))
        return self._reader

    def _decide(self) -> None:
        self.sightings = []
        for number, scene in self._scenes.items():
            self.sightings += self._seen[number]
            if number in self.stamps:
                self.sightings += among_operators(scene, self.stamps[number], every=True)
        decide(self.sightings, len(self._scenes), self._settings, self._tones)


def _might_repeat(s: Sighting) -> bool:
    if s.is_mark or s.wordy or s.scene.in_margin(s.whole.box):
        return False
    return s.slanted or s.translucent or s.pale or s.across


def _is_veiled_image(s: Sighting) -> bool:
    return s.whole.kind == "image" and s.translucent and not s.scene.in_margin(s.whole.box)


def _has_size(s: Sighting, size: tuple[int, int]) -> bool:
    """At least that size, since the page may cut off a part of the image."""
    return s.whole.box.width > size[0] - 2 and s.whole.box.height > size[1] - 2


def _corner(box: Box, scene: Scene) -> tuple[int, ...]:
    """A box's size and its distance from the nearer edges, which stay the same when a page is turned on its side."""
    across, down = min(box.x0, scene.page.width - box.x1), min(box.y0, scene.page.height - box.y1)
    return round(box.width), round(box.height), round(across), round(down)
