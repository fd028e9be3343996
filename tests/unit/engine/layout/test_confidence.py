from pdflake.core.settings import Settings
from pdflake.core.types import Block, Box
from pdflake.engine.layout.confidence import page_confidence

HALF = "the harbour board agreed that the eastern berth should be dredged before the winter storms come to close it"


def test_a_plain_page_is_trusted_and_one_of_scattered_half_sentences_is_not():
    plain = [Block("paragraph", HALF.capitalize() + ".", Box(50, y, 550, y + 40)) for y in range(100, 600, 50)]
    scattered = [Block("paragraph", HALF, Box(x, 600 - x, x + 200, 720 - x)) for x in range(50, 450, 40)]
    assert page_confidence(scattered) < Settings().checks.thresholds.page_confidence < 0.85 < page_confidence(plain)
