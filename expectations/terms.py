"""A text's commonest terms: words, and pairs of neighbouring Chinese characters."""

import re
from collections import Counter
from collections.abc import Iterable

WORD = re.compile(r"[^\W\d_\u2e80-\u9fff]{3,}")
HAN_PAIR = re.compile(r"(?=([\u3400-\u9fff]{2}))")
FUNCTION_WORDS = """
    the and for are was were with that this from has have had not but its any all can will which their they than then
    there these those been being into also such may our you your who what when where each per more other
    для что как или это при его все они она был была были быть также если так только может под над без том
"""
STOP_WORDS = frozenset(FUNCTION_WORDS.split())


def terms(text: str) -> list[str]:
    return [word for word in WORD.findall(text.lower()) if word not in STOP_WORDS] + HAN_PAIR.findall(text)


def top_terms(texts: Iterable[str], count: int) -> list[tuple[str, int]]:
    found: Counter[str] = Counter()
    for text in texts:
        found.update(terms(text))
    return found.most_common(count)
