import copy
import unicodedata
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from support.sheets import PROSE, column, laid_out, run

from pdflake.core.types import Box

WORDS = st.sampled_from(
    [*PROSE.split(), "12.5", "(a)", "•", "Figure 1.", "Page 3", "董事会", "Отчёт", "7", "Ltd", "I", "N"]
)
TEXT = st.lists(WORDS, min_size=1, max_size=40).map(" ".join)
IMAGES = st.lists(
    st.tuples(st.integers(0, 500), st.integers(0, 700)).map(lambda at: Box(*at, at[0] + 99, at[1] + 99)), max_size=3
)


@st.composite
def pages(draw):
    """Paragraphs of any size and width, anywhere, that do not print over each other."""
    runs = []
    for _ in range(draw(st.integers(1, 10))):
        x, y = draw(st.integers(10, 400)), draw(st.integers(30, 700))
        size, chars = draw(st.sampled_from([6, 8, 10, 10, 10, 14, 24])), draw(st.integers(8, 70))
        for line in column(draw(TEXT), x, y, chars, size, bold=draw(st.booleans())):
            if not any(line.box.overlap(other.box) for other in runs):
                runs.append(line)
    return runs


def shown(page):
    return [(block.kind, block.text, block.box) for block in page.blocks]


@settings(max_examples=80)
@given(pages(), IMAGES, st.randoms(use_true_random=False))
def test_drawing_order_changes_nothing(runs, images, random):
    shuffled = random.sample(copy.deepcopy(runs), len(runs))
    assert shown(laid_out(shuffled, images=images[::-1])) == shown(laid_out(runs, images=images))


@given(TEXT, st.randoms(use_true_random=True))
def test_glyphs_drawn_one_by_one_in_any_order_read_the_same(text, random):
    runs = column(text, 50, 300) + column(text, 320, 300)
    glyphs = [run(char, *at) for line in runs for char, at in zip(line.text, line.origins, strict=True) if char != " "]
    random.shuffle(glyphs)
    assert laid_out(glyphs).text == laid_out(runs).text


@settings(max_examples=120)
@given(pages(), IMAGES)
def test_every_character_lands_in_exactly_one_block(runs, images):
    blocks = laid_out(runs, images=images).blocks
    texts = [
        text for block in blocks for text in ([c.text for c in block.table.cells] if block.table else [block.text])
    ]
    found = unicodedata.normalize("NFKC", "".join(texts))
    assert Counter("".join(found.split())) == Counter("".join("".join(line.text for line in runs).split()))
