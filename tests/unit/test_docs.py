import re
import runpy
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = [child.attrs.get("href") or child.attrs.get("src") for child in inline]
    return [target.partition("#")[::2] for target in targets if target and "://" not in target]


def anchors(page):
    """As GitHub makes them."""
    parsed = tokens(page)
    titles = [parsed[at + 1].content for at, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_anchor_resolves(page):
    for path, anchor in links(page):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = {ROOT / path for path, _ in links(ROOT / "README.md")}
    assert set(PAGES) - listed == {ROOT / "README.md"}


def test_the_reference_is_as_the_code_gives_it():
    script = runpy.run_path(str(ROOT / "docs" / "generate.py"))
    for page in script["PAGES"]:
        assert page.read_text(encoding="utf-8") == script["generated"](page), "run: python docs/generate.py"
