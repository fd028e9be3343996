"""Random nights against a model of what the lake must hold. `SEQUENCES=1000 pytest THIS_FILE` is the long run.

The pipeline, its workers, the journal and the warehouse are real. Only the expectations are left out, for speed.
"""

import contextlib
import hashlib
import os
import random
import shutil
from itertools import count
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest
from support.pdfs import table_pdf

from pdflake.core.errors import UsageError
from pdflake.core.settings import parse_settings
from pdflake.lake import compaction
from pdflake.lake.inventory import DamagedLakeError
from pdflake.lake.part_cache import PartCache
from pdflake.lake.repair import repair
from pdflake.lake.storage import journal
from pdflake.lake.store import Lake
from pdflake.runs.executors.direct import direct_executor
from pdflake.runs.ingest import pipeline, stages
from pdflake.runs.loop import run_pipeline
from pdflake.runs.review.actions import Request, ReviewActions
from pdflake.runs.review.committing import commit_actions_if_free
from pdflake.runs.upkeep.forgetting import forget
from pdflake.warehouse.loading import load_warehouse

SEQUENCES, STEPS = int(os.environ.get("SEQUENCES", 6)), 12
FOLDERS, NAMES = ("share", "local"), ("a.pdf", "b.pdf", "c.pdf", "d.pdf")
CARGOES, UNREADABLE = ("Grain", "Timber", "Salt", "Coal", "Wool"), ("junk", "half")
SETTINGS = {"workers": 1, "effort": "fast", "batch_size": 2, "checks": {"severities": {"review_rate_drift": "off"}}}
STAGES = [stage for stage in pipeline.Ingest.stages if stage is not stages.validate]


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    path = tmp_path_factory.mktemp("pdfs") / "a.pdf"
    found = {cargo: table_pdf(path, [["Cargo", "Tonnes"], [cargo, "12"]]).read_bytes() for cargo in CARGOES}
    return found | {"junk": b"This is no PDF.", "half": found["Grain"][:700]}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """The same for every sequence, since workers are shared only among the runs on one lake."""
    return tmp_path_factory.mktemp("world")


@pytest.fixture(scope="module")
def executor(root):
    with direct_executor(parse_settings(SETTINGS | {"lake": root / "lake"})) as opened:
        yield opened


class World:
    """Each public method is a step, which does the same to the lake and to the model."""

    def __init__(self, root, chance, pdfs, executor):
        self.root, self.chance, self.pdfs, self.executor = root, chance, pdfs, executor
        self.url, self.clock, self.down = str(root / "lake"), count(1), set()
        self.kinds = {hashlib.sha256(data).hexdigest(): kind for kind, data in pdfs.items()}
        self.ids = {kind: doc_id for doc_id, kind in self.kinds.items()}
        self.disk, self.held = {}, {}  # by (folder, name): which of the files is there, and which the lake has
        self.rejected, self.barred = set(), set()
        for folder in FOLDERS:
            (root / folder).mkdir()
            for name in chance.sample(NAMES, chance.randint(1, 4)):
                self._write((folder, name), chance.choice(CARGOES))
        self._ingest(FOLDERS)
        self.held = dict(self.disk)

    def edit(self):
        if folders := self._up():
            self._write((self.chance.choice(folders), self.chance.choice(NAMES)), self.chance.choice(list(self.pdfs)))

    def delete(self):
        places = [place for place in sorted(self.disk) if place[0] not in self.down]
        for place in self.chance.sample(places, min(len(places), self.chance.choice([1, 1, 4]))):
            self.root.joinpath(*place).unlink()
            del self.disk[place]

    def outage(self):
        """A folder goes, leaving nothing or an empty mount point; or it comes back."""
        folder = self.chance.choice(FOLDERS)
        there, away = self.root / folder, self.root / f"{folder}-away"
        away.replace(there) if folder in self.down else there.rename(away)
        self.down ^= {folder}
        if folder in self.down and self.chance.random() < 0.5:
            there.mkdir()

    def ingest(self):
        folders = self.chance.choice([FOLDERS, FOLDERS, FOLDERS[:1], FOLDERS[1:]])
        flags = {"prune": self.chance.random() < 0.5, "reprocess": self.chance.random() < 0.15}
        if any(not self._listed(folder) and not _under(self.held, folder) for folder in folders):
            with pytest.raises(UsageError):
                self._ingest(folders, **flags)
            return
        before, self.held = self.held, self._after_ingest(folders, flags["prune"])
        if self._dies(lambda: self._ingest(folders, **flags)):
            found = self._documents()
            for place in {*before, *self.held, *found}:
                assert found.get(place) in (before.get(place), self.held.get(place)), place
            self.held = found

    def verdict(self):
        if cargoes := sorted(set(self.held.values()) - set(UNREADABLE)):
            cargo, lake = self.chance.choice(cargoes), Lake.open(self.url)
            ReviewActions(PartCache(lake)).give_verdict(
                Request(self.ids[cargo]), "accept" if cargo in self.rejected else "reject"
            )
            self.rejected ^= {cargo}
            if self._dies(lambda: commit_actions_if_free(lake, self._settings())):
                commit_actions_if_free(lake, self._settings())

    def forget(self):
        if cargoes := sorted(set(self.held.values()) - set(UNREADABLE)):
            cargo = self.chance.choice(cargoes)
            if self._dies(lambda: forget([self.ids[cargo]], self._settings())):
                forget([self.ids[cargo]], self._settings())
            self.held = {place: kind for place, kind in self.held.items() if kind != cargo}
            self.barred.add(cargo)
            self.rejected.discard(cargo)

    def damage(self):
        """Only while every document can be read again, since otherwise what is lost stays lost."""
        folders = sorted({folder for folder, _ in self.held})
        if folders and all(self._listed(place[0]).get(place) == kind for place, kind in self.held.items()):
            table = self.chance.choice(["documents", "pages", "cells", "quarantine/cells", "reviews"])
            # Parts have random names, so they are chosen by size, for the seed to choose the same one each time.
            parts = sorted((self.root / "lake" / table).iterdir(), key=lambda part: part.stat().st_size)
            part = parts[int(self.chance.random() * len(parts))]
            part.unlink() if self.chance.random() < 0.5 else part.write_bytes(part.read_bytes()[:50])
            with pytest.raises(DamagedLakeError, match=part.name):
                self._ingest(folders)
            if self._dies(lambda: repair(self.url)):
                repair(self.url)
            self._ingest(folders)
            self.held = self._after_ingest(folders, prune=False)

    def load(self):
        load_warehouse(self.url, f"duckdb:///{self.root}/warehouse.db")
        with duckdb.connect(self.root / "warehouse.db", config={"autoinstall_known_extensions": False}) as db:
            for table in "documents", "pages", "cells", "reviews":
                loaded = db.sql(f"SELECT * EXCLUDE (_part) FROM {table}").to_arrow_table()
                columns = [name for name in loaded.schema.names if not name.endswith("_at")]
                assert _sorted(loaded.select(columns).to_pylist()) == _sorted(self._plain(table, *columns)), table

    def check(self):
        Lake.open(self.url).check()
        assert self._documents() == self.held
        for row in self._plain("documents", "doc_id", "status"):
            kind = self.kinds[row["doc_id"]]
            assert row["status"] == (
                "failed" if kind in UNREADABLE else "quarantined" if kind in self.rejected else "ok"
            )
        cargoes = set(self.held.values()) - set(UNREADABLE)
        for place, wanted in ("", cargoes - self.rejected), ("quarantine/", cargoes & self.rejected):
            assert sorted(self.kinds[row["doc_id"]] for row in self._plain(f"{place}pages", "doc_id")) == sorted(wanted)
            cells = [(self.kinds[row["doc_id"]], row["text"]) for row in self._plain(f"{place}cells", "doc_id", "text")]
            assert sorted(cells) == sorted(
                (cargo, text) for cargo in wanted for text in ("Cargo", "Tonnes", cargo, "12")
            )

    def _after_ingest(self, folders, prune):
        held = dict(self.held)
        for folder in folders:
            listed, known = self._listed(folder), _under(self.held, folder)
            gone = known.keys() - listed.keys()
            if prune and listed and len(gone) <= max(2, len(known) / 2):
                held = {place: kind for place, kind in held.items() if place not in gone}
            for place, kind in listed.items():
                if kind in self.barred:
                    held.pop(place, None)
                elif not (kind == "half" and held.get(place) in CARGOES):
                    held[place] = kind
        return held

    def _dies(self, work):
        """Sometimes the work dies at a rename or a deletion, after which it can make no other. Says whether it did."""
        last, steps = self.chance.randint(1, 40) if self.chance.random() < 0.4 else None, count(1)

        def deadly(operation):
            def wrapped(path, *args, **options):
                if (
                    last
                    and str(path).startswith(self.url)
                    and "/_pdflake/work/" not in str(path)
                    and next(steps) >= last
                ):
                    raise Killed
                return operation(path, *args, **options)

            return wrapped

        with pytest.MonkeyPatch.context() as patch, contextlib.suppress(Killed):
            patch.setattr(Path, "replace", deadly(Path.replace))
            patch.setattr(Path, "unlink", deadly(Path.unlink))
            work()
            return False
        for table, key in ("documents", ["source"]), ("pages", ["doc_id"]), ("cells", ["doc_id", "row", "col"]):
            with contextlib.suppress(ValueError):  # the part that `damage` cut
                keys = _sorted(self._plain(table, *key))
                assert len(keys) == len(set(keys)), "a plain reader sees a row twice"
        Lake.open(self.url)
        return True

    def _ingest(self, folders, **flags):
        run = pipeline.Ingest([self.root / folder for folder in folders], self._settings(**flags))
        run_pipeline(run, self.executor, STAGES)

    def _settings(self, **flags):
        return parse_settings(SETTINGS | flags | {"lake": self.url})

    def _write(self, place, kind):
        (path := self.root.joinpath(*place)).write_bytes(self.pdfs[kind])
        os.utime(path, (second := next(self.clock), second))
        self.disk[place] = kind

    def _up(self):
        return [folder for folder in FOLDERS if folder not in self.down]

    def _listed(self, folder):
        return {} if folder in self.down else _under(self.disk, folder)

    def _documents(self):
        rows = self._plain("documents", "source", "doc_id")
        assert len({row["source"] for row in rows}) == len(rows)
        return {Path(row["source"]).parts[-2:]: self.kinds[row["doc_id"]] for row in rows}

    def _plain(self, table, *columns):
        parts = (self.root / "lake" / table).iterdir()
        return [row for part in parts for row in pq.ParquetFile(part).read(columns, use_threads=False).to_pylist()]


def _under(places, folder):
    return {place: kind for place, kind in places.items() if place[0] == folder}


def _sorted(rows):
    return sorted(map(repr, rows))


WEIGHTS = {"ingest": 8, "edit": 6, "delete": 3, "outage": 3, "verdict": 2, "load": 2, "forget": 0.5, "damage": 1}


@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_the_lake_holds_what_the_model_says(seed, pdfs, executor, root, monkeypatch):
    monkeypatch.setattr(compaction, "MOST_SMALL_PARTS", 3)
    monkeypatch.setattr(journal.os, "fsync", lambda descriptor: None)  # it matters only when the machine dies
    monkeypatch.setattr(pipeline, "warm_up", lambda: None)
    chance = random.Random(seed)
    shutil.rmtree(root), root.mkdir()
    world = World(root, chance, pdfs, executor)
    for step in chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        print(step)
        getattr(world, step)()
        if step not in ("edit", "delete", "outage", "load"):
            world.check()
