import shutil

import pymupdf
import pytest
from support.browser import chromium, tab
from support.lakes import ingest
from support.pdfs import SENTENCE, draw_grid, table_pdf, text_pdf

MARKUP = "**bold** <b>tag</b> <img src=x> [y](/y)"
SUMS = [["Cargo", "Tons"], ["Grain", "10"], ["Coal", "30"], ["Total", "90"]]


def two_bad_sums(path):
    document = pymupdf.open()
    for cargo in ("Salt", "Ore"):
        page = document.new_page()
        page.insert_text((72, 150), SENTENCE)
        draw_grid(page, [SUMS[0], [cargo, "10"], *SUMS[2:]])
        page.insert_text((72, 400), SENTENCE)
    document.save(path)


def long_table(path):
    document = pymupdf.open()
    for top, rows in (
        (640, [["Grain", "12345678901234567890"], ["=1+1", "2"]] * 3),
        (60, [["Oil", "3"], ["Gas", "4"]]),
    ):
        draw_grid(document.new_page(), [["Cargo", "Code"], *rows], top, width=150)
    document.save(path)


def sideways(path):
    document = pymupdf.open(text_pdf(path, "Turned"))
    document[0].set_rotation(90)
    path.write_bytes(document.tobytes())


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A folder with `in`, and the `lake` that one run made of it."""
    folder = tmp_path_factory.mktemp("dashboard")
    inbox = folder / "in"
    text_pdf(inbox / "notes.pdf", "Alpha", MARKUP, "The owner's share")
    text_pdf(inbox / "moved.pdf", "Gamma")
    text_pdf(inbox / "many.pdf", *(f"Needle {'abcdefgh'[n % 8] * (1 + n // 8)}" for n in range(56)))
    table_pdf(inbox / "<i>sums.pdf", SUMS)
    two_bad_sums(inbox / "two.pdf")
    long_table(inbox / "long.pdf")
    sideways(inbox / "sideways.pdf")
    (inbox / "empty.pdf").touch()
    portfolio = pymupdf.open(text_pdf(folder / "cover.pdf", "Cover"))
    portfolio.embfile_add("packed.pdf", text_pdf(folder / "packed.pdf", "Delta").read_bytes())
    portfolio.save(inbox / "portfolio.pdf")
    (folder / "pdflake.toml").write_text("[checks.severities]\ntable_confidence = 'off'\npage_confidence = 'off'\n")
    ingest(inbox, folder / "lake", "--workers", "1", "--config", folder / "pdflake.toml")
    shutil.move(inbox / "moved.pdf", folder)
    return folder


@pytest.fixture
def lake(site, tmp_path):
    return shutil.copytree(site / "lake", tmp_path / "lake")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with tab(browser) as page:
        yield page
