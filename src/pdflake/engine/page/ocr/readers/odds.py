"""The recogniser's odds for each character at each step along a picture, and what they say for a given text."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdflake.engine.page.ocr.readers.tokens import Token

NO_ODDS = 1e-4  # of a character that the recogniser did not think of
SURE_BLANK = 0.99
RIVAL_ODDS = 0.02  # a character with less is no other way of reading its step


@dataclass(frozen=True, slots=True)
class Odds:
    """`table` has a row for each step and a column for each of `chars`. The first is none, and the last a space."""

    chars: list[str]
    table: NDArray[np.float32]
    step: float  # pixels

    def tokens(self) -> list[Token]:
        """The likeliest characters, spaces too. Their edges are narrower than their ink, and near its middle."""
        best = self.table.argmax(1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        peaks = np.maximum.reduceat(self.table.max(1), starts).tolist()
        lows = np.minimum.reduceat(self.table[:, 0], starts).tolist()
        spaces = np.maximum.reduceat(self.table[:, -1], starts).tolist()
        labels, ends = best[starts].tolist(), [*starts[1:].tolist(), len(best)]
        tokens: list[Token] = []
        space, unseen = 0.0, 0.0
        for index, (label, start, end) in enumerate(zip(labels, starts.tolist(), ends, strict=True)):
            space = max(space, spaces[index])
            if char := self.chars[label]:
                sure = peaks[index] if char == " " else min(peaks[index], 1 - unseen)
                tokens.append(Token(char, start * self.step, end * self.step, sure, space))
                space, unseen = (space, unseen) if char == " " else (0.0, 0.0)
            elif lows[index] < SURE_BLANK:
                # A character that was nearly seen here, such as a faint point, puts its neighbour in doubt.
                known = list({0, len(self.chars) - 1, *labels[max(index - 1, 0) : index + 2]})
                unseen = max(unseen, 1 - float(self.table[start:end, known].sum(1).min()))
        if tokens and unseen:
            tokens[-1] = tokens[-1]._replace(confidence=min(tokens[-1].confidence, 1 - unseen))
        return tokens

    def rivals(self, ignored: str) -> Iterator[str]:
        """The texts, without spaces, that differ from the likeliest at one step."""
        table, best = self.table, self.table.argmax(1)
        for step, column in np.argwhere((table > RIVAL_ODDS) & (table < table.max(1, keepdims=True))).tolist():
            path = best.copy()
            path[step] = column
            chars = (self.chars[each] for each in path[np.diff(path, prepend=-1) != 0].tolist())
            yield "".join(char for char in chars if char not in ignored)

    def log_odds(self, texts: list[str], ignored: str) -> NDArray[Any]:
        """The log of each text's probability, over every way of placing it. `ignored` characters count as none."""
        columns = {char: index for index, char in enumerate(self.chars)}
        table = np.pad(self.table.astype(float), ((0, 0), (0, 1))) + NO_ODDS
        table[:, 0] = table[:, [index for char, index in columns.items() if char in ignored]].sum(1)
        # The states are a text's characters with a gap before and after each.
        states = np.zeros((len(texts), 2 * max(map(len, texts)) + 1), int)
        for row, text in zip(states, texts, strict=True):
            row[1 : 2 * len(text) : 2] = [columns.get(char, -1) for char in text]
        may_skip = (states[:, 2:] != 0) & (states[:, 2:] != states[:, :-2])
        reached = np.zeros(states.shape)
        reached[:, 0] = 1
        for odds in table[:, states]:
            moved = reached.copy()
            moved[:, 1:] += reached[:, :-1]
            moved[:, 2:] += reached[:, :-2] * may_skip
            reached = moved * odds
        ends = [
            row[max(2 * len(text) - 1, 0) : 2 * len(text) + 1].sum() for row, text in zip(reached, texts, strict=True)
        ]
        return np.array([math.log(end + 1e-300) for end in ends])
