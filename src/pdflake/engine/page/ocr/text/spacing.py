"""Where the spaces are in a line that was read character by character: a fitted model of each gap."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdflake.core.text.lines import is_cjk
from pdflake.engine.models.trees import Features, probability
from pdflake.engine.page.ocr.image.lines import Line
from pdflake.engine.page.ocr.readers.tokens import Token

# In font sizes: a gap that parts two words whatever was read, two Chinese characters, and one that a space may fill.
WIDE_GAP, CHINESE_GAP, LEAST_SPACE = 1.0, 0.75, 0.24
KINDS = {"one": "1", "stop": ".,", "colon": ":;", "dash": "-–—/", "opening": '([“‘"$', "closing": ")]”’%*'"}


@dataclass(slots=True)
class Gaps:
    """What lies between each two of a line's `tokens`, which are not spaces."""

    tokens: list[Token]
    read: list[bool]  # whether the engine read a space there
    edges: list[tuple[float, float] | None]  # of the widest stretch with no ink
    widths: NDArray[Any]  # of that stretch, in font sizes

    @property
    def usual_space(self) -> float:
        """In font sizes; 0 if the line has too few spaces to tell."""
        spaces = self.widths[np.array(self.read, bool) & (self.widths > 0)]
        return float(np.median(spaces)) if len(spaces) >= 3 else 0.0


def gaps_of(line: Line, size: float) -> Gaps:
    kept = [index for index, token in enumerate(line.tokens) if token.text.strip()]
    tokens = [line.tokens[index] for index in kept]
    read = [not line.is_by_char or not line.tokens[index - 1].text.strip() for index in kept[1:]]
    edges = _edges(tokens, read, line.gaps, size)
    return Gaps(tokens, read, edges, np.array([(gap[1] - gap[0]) / size if gap else 0.0 for gap in edges]))


def spaces(line: Line, gaps: Gaps, size: float) -> list[float]:
    """The probability that each gap is a space."""
    if not gaps.read:
        return []
    found = np.where(gaps.widths > WIDE_GAP, 1.0, probability("ocr_spaces", gap_features(gaps, size))).tolist()
    for index, (read, width) in enumerate(zip(gaps.read, gaps.widths.tolist(), strict=True)):
        before, after = gaps.tokens[index].text, gaps.tokens[index + 1].text
        if is_cjk(before) or is_cjk(after):
            plain = before.isalnum() and after.isalnum()  # Chinese punctuation fills only a corner of its square
            found[index] = float(width > (1 if plain else 2) * CHINESE_GAP or (read and plain and width > LEAST_SPACE))
        elif (
            line.is_crossed
            and not read
            and (before in ".," or after in ".,")
            and (before + after).strip(".,").isdigit()
        ):
            found[index] = 0.0  # the point was rubbed out with the rule, and its place is no gap
    return list(found)


def gap_features(gaps: Gaps, size: float) -> Features:
    """The model is told kinds of character, and never words."""
    tokens, widths = gaps.tokens, gaps.widths
    steps = np.diff([(token.x0 + token.x1) / 2 for token in tokens]) / size
    usual, pitch = float(np.median(widths)), float(np.median(steps))
    around = np.pad(widths, 1, constant_values=usual)
    digits = [token.text.isdecimal() for token in tokens]
    features: dict[str, Any] = {
        "read": np.array(gaps.read),
        "odds": np.array([token.space for token in tokens[1:]]),
        "width": widths,
        "over_usual": widths - usual,
        "over_neighbours": widths - np.maximum(around[:-2], around[2:]),
        "share_of_space": widths / (gaps.usual_space or np.inf),
        "usual": usual,
        "step": steps,
        "step_ratio": steps / max(pitch, 0.01),
        "pitch": pitch,
        "count": len(widths),
        "digits_before": np.array(_run_lengths(digits)[:-1]),
        "digits_after": np.array(_run_lengths(digits[::-1])[::-1][1:]),
        "digit_before_last": np.array([False, *digits[:-2]]),
    }
    kinds = {name: [token.text in chars for token in tokens] for name, chars in KINDS.items()}
    kinds |= {"small": [t.text.islower() for t in tokens], "capital": [t.text.isupper() for t in tokens]}
    for name, flags in kinds.items():
        features |= {f"{name}_before": flags[:-1], f"{name}_after": flags[1:]}
    return features


def _run_lengths(flags: list[bool]) -> list[int]:
    return list(accumulate(map(int, flags), lambda count, flag: (count + 1) * flag))


def _edges(tokens: list[Token], read: list[bool], gaps: NDArray[Any], size: float) -> list[tuple[float, float] | None]:
    """Spaces choose first and look further, since a narrow letter may be seen a little after its ink."""
    middles, free = gaps.mean(1), gaps[:, 1] - gaps[:, 0]
    seen = [(token.x0 + token.x1) / 2 for token in tokens]
    found: list[tuple[float, float] | None] = [None] * len(read)
    for index in sorted(range(len(found)), key=lambda index: not read[index]):
        slack = size / 5 if read[index] else 0
        first, last = np.searchsorted(middles, (seen[index] - slack, seen[index + 1] + slack))
        if free[first:last].any():
            widest = first + free[first:last].argmax()
            found[index], free[widest] = (float(gaps[widest, 0]), float(gaps[widest, 1])), 0
    return found
