"""Reading a doubtful word again: larger, both as it was scanned and as it was cleaned. The readings then vote."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby, takewhile

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from pdflake.core.text.numbers import is_number
from pdflake.engine.page.ocr.image.lines import Line
from pdflake.engine.page.ocr.readers import rapid
from pdflake.engine.page.ocr.readers.odds import Odds
from pdflake.engine.page.ocr.readers.tokens import Token, mean_confidence
from pdflake.engine.page.ocr.text.spelling import Spelling
from pdflake.engine.pdf.render import Pixels

# A word is read again if its least sure character is under one of these: a known word, any other, and one with digits.
KNOWN_DOUBT, DOUBT, NUMBER_DOUBT = 0.7, 0.93, 0.97
LEGIBLE, SHORTEST = 0.8, 2  # the mean confidence of a line that needs no last try; and the heights that it must span
CASE_SURE = 0.8  # a word alone does not show its case, so a first reading this sure keeps it
AGREED = 0.9  # a second reading that is the same, and this sure, ends the doubt
FIRST_WEIGHT = 0.7  # of the quick reading, against the close ones together
SMOOTH = 0.022  # line heights of blur
MOST_TEXTS = 12
LONGEST = 16  # line heights; a longer stretch without a space is a Chinese clause, and costs too much to read again
WIDE_GAP, LEAST_GAP = 1.2, 0.1  # line heights: a gap that plainly parts two words, and the least that a space is
RULE_MARKS = " |_"  # what the recogniser makes of spaces and of rules


@dataclass(slots=True)
class Vote:
    """The texts that a stretch of a line may be, without their spaces, each with its log odds by the pictures alone."""

    scores: dict[str, float]
    tokens: list[list[Token]]  # of each reading that was made

    def chances(self, gains: dict[str, float]) -> dict[str, float]:
        """The probability of each text, the likeliest first, once `gains` are added to the log odds."""
        total = {text: score + gains.get(text, 0) for text, score in self.scores.items()}
        top = max(total.values())
        odds = {text: math.exp(total[text] - top) for text in sorted(total, key=lambda text: -total[text])}
        return {text: each / sum(odds.values()) for text, each in odds.items()}


def reread(lines: list[Line]) -> list[Line]:
    """The lines of a picture, which RapidOCR has read, with their doubtful words read again."""
    words = (list(word) for line in lines for _, word in groupby(line.tokens, lambda token: token.text == " "))
    spelling = Spelling(_text(word) for word in words if _least(word) > DOUBT)
    return [line if line.strip.guess else _or_whole(_reread(line, spelling)) for line in lines]


def _or_whole(line: Line) -> Line:
    """A line that stays illegible may have been trimmed wrongly, so it is read once more as it was detected."""
    aspect = line.strip.length / line.strip.height
    if line.scan is None or mean_confidence(line.tokens) > LEGIBLE or not SHORTEST < aspect < LONGEST:
        return line
    found = rapid.read_closely(line.strip.cut_out(line.scan)).tokens()
    found = [t._replace(x0=t.x0 - line.left, x1=t.x1 - line.left) for t in found if t.text not in RULE_MARKS[1:]]
    is_better = mean_confidence(found) > LEGIBLE and len(_text(found)) >= len(_text(line.tokens))
    return replace(line, tokens=found) if is_better else line


def _reread(line: Line, spelling: Spelling) -> Line:
    tokens: list[Token] = []
    for word, x0, x1 in _words(line):
        if _is_doubtful(word, line, (x0, x1), spelling) and x1 - x0 < LONGEST * len(line.pixels):
            lead = list(takewhile(lambda token: token.text == " ", word))
            space = word[len(lead)].space if word[len(lead) :] else 0.0
            found = vote(line, word, x0, x1, spelling.near(_text(word)))
            best = list(dropwhile(lambda token: token.text == " ", _best(found, spelling)))
            word = [*lead, *(first._replace(space=space) for first in best[:1]), *best[1:]]
        tokens += word
    return line if tokens == line.tokens else replace(line, tokens=tokens)


def vote(line: Line, first: list[Token], x0: float, x1: float, also: Sequence[str]) -> Vote:
    """`first` is the reading so far of the line's columns from `x0` to `x1`. The texts in `also` are scored too."""
    left, right, text = max(round(x0), 0), round(x1), _text(first)
    ignored = "".join(mark for mark in RULE_MARKS if mark not in text)
    views: list[Odds] = []
    readings = [first]
    for pixels in _views(line, left, max(right, left + 1)):
        views.append(rapid.read_closely(pixels))
        found = [t._replace(x0=t.x0 + left, x1=t.x1 + left) for t in views[-1].tokens() if t.text not in ignored[1:]]
        readings.append(found)
        if _text(found) == text and _least(found) > AGREED:
            break
    rivals = (rival for view in views for rival in view.rivals(ignored))
    texts = list(dict.fromkeys([*map(_text, readings), *also, *rivals]))[: MOST_TEXTS + len(also)]
    if _least(first) > CASE_SURE:
        texts = [each for each in texts if each == text or each.lower() != text.lower()]
    sure = min(max(_least(first), 0.01), 0.99)
    by_first = np.log([sure if each == text else min(1 - sure, sure) for each in texts]) * FIRST_WEIGHT
    # The first reading alone saw the words around. The others are of nearly one picture, so they share a vote.
    scores = by_first + np.mean([view.log_odds(texts, ignored) for view in views], axis=0)
    return Vote(dict(zip(texts, scores.tolist(), strict=True)), readings)


def _views(line: Line, left: int, right: int) -> Iterator[Pixels]:
    """As it was scanned, and then smoothed, which mends broken strokes."""
    yield (scanned := line.as_scanned()[:, left:right])
    # Rubbing out a rule that crosses letters harms them more than the rule does.
    smooth = cv2.GaussianBlur(scanned if line.is_crossed else line.pixels[:, left:right], (0, 0), SMOOTH * len(scanned))
    yield np.asarray(cv2.normalize(smooth, smooth, 0, 255, cv2.NORM_MINMAX), np.uint8)


def _words(line: Line) -> Iterator[tuple[list[Token], float, float]]:
    """The characters between each two spaces, and the columns that they take up."""
    gaps, height, word, start = line.gaps, len(line.pixels), line.tokens[:1], 0.0
    for before, token, after in zip(line.tokens, line.tokens[1:], [*line.tokens[2:], *line.tokens[-1:]], strict=False):
        after = after if token.text == " " else token
        if token.text == " " or token.x0 - before.x1 > WIDE_GAP * height:
            inside = gaps[(gaps[:, 1] > before.x0) & (gaps[:, 0] < after.x1)]
            low, high = inside[(inside[:, 1] - inside[:, 0]).argmax()].tolist() if len(inside) else (0, 0)
            if high - low > LEAST_GAP * height and _text(word):
                yield word, start, min(high, low + height / 3)
                word, start = [], max(low, high - height / 3)
        word.append(token)
    yield word, start, line.pixels.shape[1]


def _is_doubtful(word: list[Token], line: Line, span: tuple[float, float], spelling: Spelling) -> bool:
    text, least = _text(word), _least(word)
    if not any(map(str.isalnum, text)):
        return not text  # a mark means nothing without the words beside it
    if is_number(text) and _has_more_ink(text, line, *span):
        return True
    if any(map(str.isdigit, text)):
        return least < NUMBER_DOUBT
    return least < KNOWN_DOUBT or (least < DOUBT and not spelling.is_known(text))


def _has_more_ink(number: str, line: Line, x0: float, x1: float) -> bool:
    """Whether there are more blots than characters. A reading that skips a 1 or a point may be sure."""
    left = line.blots[:, 0]
    return int(((left >= x0) & (left < x1)).sum()) > len(number) + 2 * number.count("%")


def _best(found: Vote, spelling: Spelling) -> list[Token]:
    chances = found.chances({text: spelling.gain(text) for text in found.scores})
    text, chance = next(iter(chances.items()))
    nearest = min(found.tokens, key=lambda tokens: (Levenshtein.distance(_text(tokens), text), -_least(tokens)))
    tokens = _respelled(nearest, text) if _text(nearest) else []
    others = tuple(other for other in chances if other != text and chances[other] > 0.01)
    return [token._replace(share=chance, others=others) for token in tokens]


def _respelled(tokens: list[Token], text: str) -> list[Token]:
    """The tokens of a reading, changed to spell `text`. Its spaces stay."""
    places = [index for index, token in enumerate(tokens) if token.text != " "]
    changed = [[token] for token in tokens]
    for kind, source, target, *_ in reversed(Levenshtein.editops(_text(tokens), text).as_list()):
        token = tokens[at := places[min(source, len(places) - 1)]]
        if kind == "insert":
            x, index = (token.x0, 0) if source < len(places) else (token.x1, 1)
            changed[at].insert(index, Token(text[target], x, x, 1.0))
        else:
            changed[at][:1] = [token._replace(text=text[target])] if kind == "replace" else []
    return [token for group in changed for token in group]


def _text(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens).replace(" ", "")


def _least(tokens: list[Token]) -> float:
    return min((token.confidence for token in tokens if token.text != " "), default=0.0)
