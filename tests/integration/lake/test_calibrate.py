"""Confidences against a user's own grades, and the flags that they lead to."""

import json
import random
import tomllib

import pytest
from support.batches import faults_by_name, sound_document, table_block
from support.lakes import cli

from pdflake.core.settings import parse_settings
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.transactions import Change, writing


def graded_lake(lake, count, truth, **cell):
    """Tables of every confidence, each right with the probability that `truth` gives for it."""
    rng = random.Random(0)
    tables = [{"doc_id": "d", "table_id": str(n), "base_confidence": (n + 0.5) / count} for n in range(count)]
    grades = [table | cell | {"right": rng.random() < truth(table["base_confidence"])} for table in tables]
    with writing(str(lake)) as writer:
        writer.commit(
            Change(
                add={name: from_records(SCHEMAS[name], rows) for name, rows in (("tables", tables), ("grades", grades))}
            )
        )


def test_too_few_grades_are_counted(lake):
    graded_lake(lake, 12, lambda confidence: confidence)
    status, out, _ = cli("calibrate", "--lake", lake)
    assert status == 3 and "28 more" in out


def test_true_confidences_lie_within_their_intervals(lake):
    graded_lake(lake, 500, lambda confidence: confidence)
    status, out, _ = cli("calibrate", "--lake", lake, "--json")
    result = json.loads(out)
    assert status == 0 and result["error"] < 0.05 and [band["graded"] for band in result["bands"]] == [100] * 5
    assert all(band["least"] <= band["confidence"] <= band["most"] for band in result["bands"])


def test_a_refit_mends_confidences_that_are_too_high(lake, tmp_path):
    graded_lake(lake, 500, lambda confidence: confidence**3)
    out = cli("calibrate", "--lake", lake, "--refit")[1]
    printed = out[out.index("[tables]") : out.index("It applies")]
    assert parse_settings(tomllib.loads(printed)).checks.thresholds.table_confidence > 0.5
    before = json.loads(cli("calibrate", "--lake", lake, "--json")[1])["error"]
    (tmp_path / "pdflake.toml").write_text(printed)
    after = json.loads(cli("calibrate", "--lake", lake, "--json")[1])["error"]
    assert before > 0.2 and after < 0.06


def test_grades_of_numbers_calibrate_numbers_alone(lake):
    graded_lake(lake, 500, lambda confidence: confidence**3, row=1, col=1)
    assert "Tables graded: 0" in cli("calibrate", "--lake", lake)[1]
    out = cli("calibrate", "--lake", lake, "--numbers", "--refit")[1]
    slope, shift = parse_settings(tomllib.loads(out[out.index("[facts]") : out.index("It applies")])).facts.calibration
    assert slope > 1 and shift < -1


@pytest.mark.parametrize(
    ("settings", "flagged"),
    [
        ({"table_accuracy": 0.5}, []),
        ({}, [0.3]),
        ({"table_accuracy": 0.99}, [0.3, 0.93]),
        ({"table_accuracy": 0.99, "thresholds": {"table_confidence": 0.2}}, []),
    ],
)
def test_a_flag_follows_the_accuracy_wanted_and_says_where_and_why(settings, flagged):
    document = sound_document("report")
    for page, confidence in enumerate((0.3, 0.93), 1):
        rows = [["Cargo", "Tonnes", "Value"], ["Grain", "10", "4"], ["Coal", "30", "7"]]
        block = table_block(rows, page, confidence=confidence, doubt="columns 2 and 3 may be one")
        block.table.cells[4].confidence = block.table.cells[5].confidence = confidence
        document.pages[page - 1].blocks.append(block)
    checks = faults_by_name({"report": document}, **settings)["report"]
    assert [check["message"] for check in checks] == [
        f"the table is doubtful (confidence {confidence:.2f}): columns 2 and 3 may be one" for confidence in flagged
    ]
    assert all([check[edge] for edge in ("x0", "y0", "x1", "y1")] == [162, 420, 342, 440] for check in checks)
