"""Folders of files, a real lake, and a model of what the lake must hold, for random sequences of steps."""

import contextlib
import hashlib
import os
from itertools import count
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from pdflake.core.errors import UsageError
from pdflake.core.settings import parse_settings
from pdflake.engine.document.corrections.drafting import Edit
from pdflake.export import from_lake
from pdflake.lake.part_cache import PartCache
from pdflake.lake.parts.inventory import DamagedLakeError
from pdflake.lake.parts.repair import repair
from pdflake.lake.store import Lake
from pdflake.runs.harvest.pipeline import Harvest
from pdflake.runs.ingest import pipeline, stages
from pdflake.runs.loop import run_pipeline
from pdflake.runs.review.actions import Request, ReviewActions
from pdflake.runs.review.committing import commit_actions_if_free
from pdflake.runs.upkeep.forgetting import forget
from pdflake.warehouse.loading import load_warehouse
from support.model import FOLDERS, NAMES, PACKS, RIGHT_TONNES, TONNES, UNREADABLE, File, Model, under

SETTINGS = {"workers": 1, "effort": "fast", "batch_size": 3, "checks": {"severities": {"review_rate_drift": "off"}}}
STAGES = [stage for stage in pipeline.Ingest.stages if stage is not stages.validate]
RECIPE = 'name = "cargo"\n[columns.cargo]\nheaders = "Cargo"\n[columns.tonnes]\nheaders = "Tonnes"\n'


class Killed(BaseException):
    pass


class World(Model):
    """Each public method is a step, which does the same to the lake and to the model."""

    def __init__(self, root, chance, files, executor):
        super().__init__()
        self.root, self.chance, self.bytes, self.executor = root, chance, files, executor
        self.url, self.clock = str(root / "lake"), count(1)
        self.ids = {file: hashlib.sha256(data).hexdigest() for file, data in files.items()}
        self.files = {doc_id: file for file, doc_id in self.ids.items()}
        (root / "cargo.toml").write_text(RECIPE)
        for folder in FOLDERS:
            (root / folder).mkdir()
            for name in chance.sample(NAMES, chance.randint(1, 2)):
                self._write((folder, name), File(chance.choice([*TONNES, *PACKS])))
        self._ingest(FOLDERS)
        self.held = dict(self.disk)
        self.seen = {file.content for file in self._readable()}

    def edit(self):
        if folders := [folder for folder in FOLDERS if folder not in self.down]:
            place = self.chance.choice(folders), self.chance.choice(NAMES)
            self._write(place, self.chance.choice([*self.bytes, *map(File, UNREADABLE)]))

    def save_again(self):
        """Mostly a file that people have acted on."""
        places = [place for place in self._places_up() if self.disk[place].kind not in UNREADABLE]
        for place in places:
            if self.chance.random() < (0.8 if self.disk[place].content in self.reviewed else 0.3):
                self._write(place, self.disk[place]._replace(saves=(self.disk[place].saves + 1) % 3))

    def delete(self):
        places = self._places_up()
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
        if any(not self._listed(folder) and not under(self.held, folder) for folder in folders):
            with pytest.raises(UsageError):
                self._ingest(folders, **flags)
            return
        before, self.held = self.held, self._after_ingest(folders, flags["prune"])
        if self._dies(lambda: self._ingest(folders, **flags)):
            found = self._documents()
            for place in {*before, *self.held, *found}:
                assert found.get(place) in (before.get(place), self.held.get(place)), place
            assert not {self.files[row["doc_id"]].content for row in self._plain("pages", "doc_id")} & self.rejected
            self.held = found
            folders = [folder for folder in folders if self._listed(folder) or under(found, folder)]
            if folders:
                self.held = self._after_ingest(folders, flags["prune"])
                self._ingest(folders, prune=flags["prune"])
        self._review_changes(before)

    def harvest(self):
        """It may come before the ingest of what it reads."""
        if not (folders := [self.root / folder for folder in FOLDERS if self._listed(folder)]):
            return
        settings = self._settings(prune=self.chance.random() < 0.5)
        run_pipeline(Harvest(self.root / "cargo.toml", folders, settings), self.executor)
        rows = {row["source"]: row["tonnes"] for row in self._plain("cargo", "source", "tonnes")}
        published = self._published()
        for place in self._places_up():
            file, source, earlier = self.disk[place], str(self.root.joinpath(*place)), self.held.get(place)
            if file.kind in PACKS and file == earlier:
                found = sorted(tonnes for key, tonnes in rows.items() if key.startswith(source + "!/"))
                assert found == sorted(self._tonnes(member) for member in file.members if member in published)
            elif (
                file.kind in TONNES
                and earlier
                and earlier.kind == file.kind
                and (file == earlier or file not in self._inside())
            ):
                assert rows.get(source) == (None if file.kind in self.rejected else self._tonnes(file))

    def verdict(self):
        if files := sorted(self._readable()):
            content = self.chance.choice(files).content
            self._give("accept" if content in self.rejected else "reject", content)

    def correct(self):
        if cargoes := sorted({file.kind for file in self._readable()} & TONNES.keys() - self.corrected):
            cargo, actions = self.chance.choice(cargoes), ReviewActions(PartCache(Lake.open(self.url)))
            tables = self._plain("tables", "doc_id", "table_id") + self._plain(
                "quarantine/tables", "doc_id", "table_id"
            )
            for table in tables:
                if self.files[table["doc_id"]].kind == cargo:
                    actions.correct(Request(table["doc_id"]), Edit.of_cell(table["table_id"], 1, 1, RIGHT_TONNES))
            self.corrected.add(cargo)
            self._commit_actions(cargo)

    def forget(self):
        if files := sorted(self._readable()):
            self._forget(self.chance.choice(files))

    def damage(self):
        """Only while every document can be read again, since otherwise what is lost stays lost."""
        folders = sorted({folder for folder, _ in self.held})
        if folders and all(self._listed(place[0]).get(place) == file for place, file in self.held.items()):
            table = self.chance.choice(["documents", "pages", "cells", "quarantine/cells", "reviews", "versions"])
            # Parts have random names, so they are chosen by size, for the seed to choose the same one each time.
            parts = sorted((self.root / "lake" / table).iterdir(), key=lambda part: part.stat().st_size)
            part = parts[int(self.chance.random() * len(parts))]
            part.unlink() if self.chance.random() < 0.5 else part.write_bytes(part.read_bytes()[:50])
            with pytest.raises(DamagedLakeError, match=part.name):
                self._ingest(folders)
            if self._dies(lambda: repair(self.url)):
                repair(self.url)
            self._ingest(folders)
            before, self.held = self.held, self._after_ingest(folders, prune=False)
            self._review_changes(before)

    def load(self):
        load_warehouse(self.url, f"duckdb:///{self.root}/warehouse.db")
        with duckdb.connect(self.root / "warehouse.db", config={"autoinstall_known_extensions": False}) as db:
            for table in "documents", "pages", "cells", "reviews", "corrections", "versions":
                loaded = db.sql(f"SELECT * EXCLUDE (_part) FROM {table}").to_arrow_table()
                columns = [name for name in loaded.schema.names if not name.endswith("_at")]
                assert _sorted(loaded.select(columns).to_pylist()) == _sorted(self._plain(table, *columns)), table

    def export(self):
        (out := self.root / "out").mkdir(exist_ok=True)
        (out / "mine.csv").write_text("Mine")
        from_lake.export(Lake.open(self.url), from_lake.Request("csv", out))
        published = self._published()
        named = [file for each in self.held.values() for file in (each, *each.members) if file.kind in TONNES]
        wanted = [f"{file.kind},{self._tonnes(file)}" for file in named if file in published]
        assert sorted(path.read_text().split()[-1] for path in out.iterdir()) == sorted(["Mine", *wanted])

    def check(self):
        Lake.open(self.url).check()
        assert self._documents() == self.held
        readable, published = self._readable(), self._published()
        statuses = {(self.files[row["doc_id"]], row["status"]) for row in self._plain("documents", "doc_id", "status")}
        assert statuses == {(file, "ok" if file in published else "quarantined") for file in readable} | {
            (file, "failed") for file in self.held.values() if file.kind in UNREADABLE
        }
        for place, files in ("", published), ("quarantine/", readable - published):
            wanted = sorted(file for file in files if file.kind in TONNES)
            assert sorted(self.files[row["doc_id"]] for row in self._plain(f"{place}pages", "doc_id")) == wanted
            cells = [(self.files[row["doc_id"]], row["text"]) for row in self._plain(f"{place}cells", "doc_id", "text")]
            assert sorted(cells) == sorted(
                (file, text) for file in wanted for text in ("Cargo", "Tonnes", file.kind, self._tonnes(file))
            )
        for row in self._plain("cargo", "doc_id", "tonnes"):
            if (file := self.files[row["doc_id"]]) in readable:
                assert (file in published, row["tonnes"]) == (True, self._tonnes(file))

    def _forget(self, file):
        live = {each.content for each in self._readable()}
        if self._dies(lambda: forget([self.ids[file]], self._settings())):
            forget([self.ids[file]], self._settings())
        # Its earlier versions go with it, but no other document that the lake has.
        barred = {self.files[row["doc_id"]] for row in self._plain("forgotten", "doc_id")}
        erased = {each.content for each in barred} - self.barred
        assert file.content in erased
        members = {member.kind for each in barred if each.content in erased for member in each.members}
        assert all(self._shared_a_place(content, erased) for content in erased - members - {file.content})
        assert {content for content in erased & live if content not in self._only_inside(erased)} <= {file.content}
        self.barred |= erased
        self.held = {place: each for place, each in self.held.items() if each.content not in erased}
        # A member stays if the lake has it from elsewhere, though only a harvest may still know that place.
        rows = [row for row in self._plain("harvests", "doc_id", "parent_id") if row["doc_id"]]
        elsewhere = {self.files[row["doc_id"]] for row in rows if self.files.get(row["parent_id"]) not in barred}
        assert members <= self.barred | {each.kind for each in self._readable() | elsewhere}
        for kind in erased & TONNES.keys():
            for path in filter(Path.is_file, (self.root / "lake").rglob("*")):
                text = (
                    repr(pq.ParquetFile(path).read().to_pydict())
                    if path.suffix == ".parquet"
                    else repr(path.read_bytes())
                )
                assert kind not in text, path

    def _review_changes(self, before):
        """A file is flagged when, and only when, it has replaced one that was reviewed. A reviewer then decides."""
        statuses = {self.files[row["doc_id"]]: row["status"] for row in self._plain("documents", "doc_id", "status")}
        places = [place for place, file in self.held.items() if place in before and file.kind not in UNREADABLE]
        for place in places:
            is_new = sum(self.held[place].content in contents for contents in self.ever.values()) == 1
            if is_new and self.held[place].content not in self.seen and before[place].content in self.rejected:
                assert statuses[self.held[place]] == "quarantined"
        self.seen |= {file.content for file in statuses}
        actions = ReviewActions(PartCache(Lake.open(self.url)))
        marked = {row["doc_id"] for row in self._plain("checks", "doc_id", "check") if "changed_since" in row["check"]}
        for file in sorted(map(self.files.get, marked)):
            if any("changed_since" in flag["check"] for flag in actions.case(self.ids[file]).flags):
                assert self._shared_a_place(file.content, self.reviewed)
                self._give(self.chance.choice(["accept", "reject"]), file.content, clear_first=True)

    def _give(self, verdict, content, *, clear_first=False):
        actions = ReviewActions(PartCache(Lake.open(self.url)))
        own = ["rejected", "changed_since_review", "changed_since_rejection"]
        for doc_id in (self.ids[file] for file in self._readable() if file.content == content):
            seen = own + [f"correction {row['correction_id'][:8]}" for row in actions.case(doc_id).corrections]
            for each in dict.fromkeys(["accept"] * clear_first + [verdict]):
                actions.give_verdict(Request(doc_id), each, flags_seen=seen)
        (self.rejected.add if verdict == "reject" else self.rejected.discard)(content)
        self._commit_actions(content)

    def _commit_actions(self, content):
        self.reviewed.add(content)
        lake = Lake.open(self.url)
        if self._dies(lambda: commit_actions_if_free(lake, self._settings())):
            commit_actions_if_free(lake, self._settings())

    def _dies(self, work):
        """Sometimes the work dies at a rename or a deletion, after which it can make no other. Says whether it did."""
        last, steps = self.chance.randint(1, 60) if self.chance.random() < 0.3 else None, count(1)

        def deadly(operation):
            def wrapped(path, *args, **options):
                is_lakes = str(path).startswith(self.url) and "/_pdflake/work/" not in str(path)
                if last and is_lakes and next(steps) >= last:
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

    def _write(self, place, file):
        (path := self.root.joinpath(*place)).write_bytes(self.bytes[file])
        os.utime(path, (second := next(self.clock), second))
        self.disk[place] = file
        self.ever[place] |= {file.content, *(member.kind for member in file.members)}

    def _documents(self):
        rows = self._plain("documents", "source", "doc_id", "parent_id")
        assert len({row["source"] for row in rows}) == len(rows)
        return {Path(row["source"]).parts[-2:]: self.files[row["doc_id"]] for row in rows if not row["parent_id"]}

    def _plain(self, table, *columns):
        parts = (self.root / "lake" / table).glob("*")
        return [row for part in parts for row in pq.ParquetFile(part).read(columns, use_threads=False).to_pylist()]


def _sorted(rows):
    return sorted(map(repr, rows))
