"""Random nights against a model of what the lake must hold. `SEQUENCES=1000 pytest THIS_FILE` is the long run.

The pipelines, their workers, the journal and the warehouse are real. Only the expectations are left out, for speed.
"""

import contextlib
import os
import random
import shutil

import pytest
from support.model import make_files
from support.world import SETTINGS, World

from pdflake.core.settings import parse_settings
from pdflake.expectations import running
from pdflake.lake.parts import compaction
from pdflake.lake.storage import journal
from pdflake.lake.transactions import writing
from pdflake.runs.executors.direct import direct_executor
from pdflake.runs.ingest import pipeline
from pdflake.runs.review import committing, publishing

SEQUENCES, STEPS = int(os.environ.get("SEQUENCES", 6)), 12
WEIGHTS = {
    "ingest": 8, "harvest": 3, "edit": 4, "save_again": 4, "delete": 2, "outage": 1.5, "verdict": 4, "correct": 3,
    "load": 1, "export": 2, "forget": 1, "damage": 0.7,
}  # fmt: skip
CHANGING_THE_LAKE = ("ingest", "harvest", "verdict", "correct", "forget", "damage")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return make_files(tmp_path_factory.mktemp("files"))


@pytest.fixture(scope="module")
def empty_lake(tmp_path_factory):
    with writing(str(lake := tmp_path_factory.mktemp("empty"))):
        return lake


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """The same for every sequence, since workers are shared only among the runs on one lake."""
    return tmp_path_factory.mktemp("world")


@pytest.fixture(scope="module")
def executor(root):
    with direct_executor(parse_settings(SETTINGS | {"lake": root / "lake"})) as opened:
        yield opened


@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_the_lake_holds_what_the_model_says(seed, files, empty_lake, executor, root, monkeypatch):
    monkeypatch.setattr(compaction, "MOST_SMALL_PARTS", 3)
    monkeypatch.setattr(journal.os, "fsync", lambda descriptor: None)  # it matters only when the machine dies
    monkeypatch.setattr(pipeline, "warm_up", lambda: None)
    monkeypatch.setattr(running, "great_expectations", contextlib.nullcontext)
    for module in committing, publishing:
        monkeypatch.setattr(module, "rechecked", lambda documents, rows, *_: rows["checks"])
    chance = random.Random(seed)
    shutil.rmtree(root), shutil.copytree(empty_lake, root / "lake")
    world = World(root, chance, files, executor)
    for step in [*chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS - 1), "ingest"]:
        print(step)
        getattr(world, step)()
        if step in CHANGING_THE_LAKE:
            world.check()
