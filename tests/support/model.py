"""What a lake must hold, given the files on disk and what people have done. `world.py` compares a real one with it."""

import io
import zipfile
from collections import defaultdict
from typing import NamedTuple

from support.pdfs import table_pdf

FOLDERS, NAMES = ("share", "local"), ("a.pdf", "b.pdf", "c.pdf")
TONNES = {"Grain": "11", "Timber": "22", "Salt": "33", "Coal": "44", "Wool": "55"}
PACKS, UNREADABLE = ("Grain+Timber", "Timber+Salt"), ("junk", "half")
RIGHT_TONNES = "99"


class File(NamedTuple):
    """A cargo's PDF, a zip of two or an unreadable file, and how often it has been saved again."""

    kind: str
    saves: int = 0

    @property
    def content(self):
        """What verdicts, corrections and erasure belong to. A zip has no text by which to know it again."""
        return self if self.kind in PACKS else self.kind

    @property
    def members(self):
        return [File(cargo) for cargo in self.kind.split("+")] if self.kind in PACKS else []


def make_files(folder):
    """The bytes of each file."""
    found = {c: table_pdf(folder / c, [["Cargo", "Tonnes"], [c, tonnes]]).read_bytes() for c, tonnes in TONNES.items()}
    for kind in PACKS:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as pack:
            for member in File(kind).members:
                pack.writestr(zipfile.ZipInfo("inside.pdf" if member.kind == "Timber" else "x.pdf"), found[member.kind])
        found[kind] = data.getvalue()
    files = {File(kind, saves): data + b"\n" * saves for kind, data in found.items() for saves in range(3)}
    return files | {File("junk"): b"This is no PDF.", File("half"): found["Grain"][:700]}


class Model:
    def __init__(self):
        self.down = set()  # folders
        self.disk, self.held = {}, {}  # by (folder, name): which of the files is there, and which the lake has
        self.ever = defaultdict(set)  # by the same, the contents that have been there or inside what was
        self.rejected, self.corrected, self.reviewed, self.barred = set(), set(), set(), set()  # contents

    def _after_ingest(self, folders, prune):
        held = dict(self.held)
        for folder in folders:
            listed, known = self._listed(folder), under(self.held, folder)
            gone = known.keys() - listed.keys()
            if prune and listed and len(gone) <= max(2, len(known) / 2):
                held = {place: file for place, file in held.items() if place not in gone}
            for place, file in listed.items():
                if file.content in self.barred:
                    held.pop(place, None)
                elif not (file.kind == "half" and place in held and held[place].kind not in UNREADABLE):
                    held[place] = file
        return held

    def _inside(self, packs=None):
        packs = self.held.values() if packs is None else packs
        return {member for pack in packs for member in pack.members if member.kind not in self.barred}

    def _only_inside(self, contents):
        others = [file for file in self.held.values() if file.content not in contents]
        return {file.kind for file in self._inside()} - {file.kind for file in (*others, *self._inside(others))}

    def _readable(self):
        return {file for file in self.held.values() if file.kind not in UNREADABLE} | self._inside()

    def _published(self):
        named = {file for file in self._readable() & set(self.held.values()) if file.content not in self.rejected}
        return named | {member for member in self._inside(named) if member.kind not in self.rejected}

    def _tonnes(self, file):
        return RIGHT_TONNES if file.kind in self.corrected else TONNES[file.kind]

    def _shared_a_place(self, content, others):
        return any(content in contents and contents & others - {content} for contents in self.ever.values())

    def _places_up(self):
        return [place for place in sorted(self.disk) if place[0] not in self.down]

    def _listed(self, folder):
        return {} if folder in self.down else under(self.disk, folder)


def under(places, folder):
    return {place: file for place, file in places.items() if place[0] == folder}
