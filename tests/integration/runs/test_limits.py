import pytest
from support import hostile
from support.lakes import by_name, ingest, rows
from support.pdfs import EXAMPLES, SENTENCE, text_pdf

import pdflake


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: hostile.inflating(20_000), "drawing_mb"),
        (lambda: hostile.nested_forms(12, 10), "drawing_mb"),
        (lambda: hostile.nested_forms(200, 1), "form_depth"),
        (lambda: hostile.huge_image(100_000), "image_pixels"),
    ],
)
def test_a_page_past_a_limit_is_refused_by_name(tmp_path, make, limit):
    (tmp_path / "a.pdf").write_bytes(make())
    with pytest.raises(pdflake.DocumentError, match=rf"a\.pdf: page 1 .*limits\.{limit}"):
        pdflake.extract(tmp_path / "a.pdf")


def test_too_many_pages_or_bytes_are_refused(tmp_path):
    path = text_pdf(tmp_path / "a.pdf", "One", "Two")
    with pytest.raises(pdflake.DocumentError, match=r"2 pages, past limits\.pages"):
        pdflake.extract(path, limits={"pages": 1})
    path.write_bytes(path.read_bytes() + b"\n" * (1 << 20))
    with pytest.raises(pdflake.DocumentError, match=r"limits\.file_mb"):
        pdflake.extract(path, limits={"file_mb": 1})


@pytest.mark.parametrize(
    "make", [lambda: hostile.segments(1_000_000), lambda: hostile.huge_page(200), lambda: hostile.nested_forms(5, 2)]
)
def test_a_large_page_within_the_limits_keeps_its_text(tmp_path, make):
    (tmp_path / "a.pdf").write_bytes(make())
    assert SENTENCE in [block.text for block in pdflake.extract(tmp_path / "a.pdf").blocks]


def test_every_damaged_file_ends_in_a_stated_outcome(inbox, lake):
    originals = [(EXAMPLES / name).read_bytes() for name in ("columns.pdf", "form.pdf", "russian.pdf")]
    for seed in range(48):
        (inbox / f"{seed}.pdf").write_bytes(hostile.mutated(originals[seed % 3], seed))
    ingest(inbox, lake, "--ocr", "off")
    documents = by_name(lake).values()
    assert len(documents) == 48
    assert all(row["error"] for row in documents if row["status"] in ("failed", "quarantined"))
    published = {row["doc_id"] for row in documents if row["status"] in ("ok", "review")}
    assert published
    assert published == {row["doc_id"] for row in rows(lake, "pages")}


def test_a_page_whose_stream_breaks_off_is_flagged(tmp_path):
    (tmp_path / "a.pdf").write_bytes(hostile.broken_stream())
    page = pdflake.extract(tmp_path / "a.pdf").pages[0]
    assert SENTENCE in page.text
    assert [(finding.check, finding.severity) for finding in page.findings] == [("damaged_part", "warning")]


def test_a_page_with_garbage_among_its_operators_is_flagged(tmp_path):
    (tmp_path / "a.pdf").write_bytes(hostile.garbage_operators())
    assert [finding.check for finding in pdflake.extract(tmp_path / "a.pdf").pages[0].findings] == ["damaged_part"]


def test_a_file_that_counts_too_few_of_its_pages_is_flagged(tmp_path):
    path = text_pdf(tmp_path / "a.pdf", "One", "Two", "Three")
    assert not pdflake.extract(path).findings
    path.write_bytes(path.read_bytes().replace(b"/Count 3", b"/Count 2"))
    assert "pages may be missing" in pdflake.extract(path).findings[0].message


def test_a_cycle_in_the_page_tree_is_called_damage(tmp_path):
    (tmp_path / "a.pdf").write_bytes(hostile.mutated((EXAMPLES / "columns.pdf").read_bytes(), 3))
    with pytest.raises(pdflake.DocumentError, match=r"damaged.*cycle in page tree"):
        pdflake.extract(tmp_path / "a.pdf")
