"""The type of a NumPy array, and rows of one that can stand in for a list of tuples."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Row = TypeVar("Row", bound=tuple[float, ...])


class Rows(Sequence[Row]):
    """Some neighbouring rows of an array. They become tuples only if they are looked at one by one."""

    __slots__ = ("array", "start", "stop", "tuples")

    def __init__(self, array: Array, start: int, stop: int) -> None:
        self.array = array
        self.start = start
        self.stop = stop
        self.tuples: list[Any] | None = None

    def __len__(self) -> int:
        return self.stop - self.start

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if self.tuples is None and index in (0, -1) and self.start < self.stop:  # the ends are often all that is wanted
            return tuple(self.array[self.stop - 1 if index else self.start].tolist())
        return self._listed()[index]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._listed())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def _listed(self) -> list[Row]:
        if self.tuples is None:
            self.tuples = list(zip(*self.array[self.start : self.stop].T.tolist(), strict=True))
        return self.tuples


def stacked(parts: Sequence[Sequence[Any]], width: int) -> Array:
    """All the rows of all the parts, as one array."""
    pieces = []
    array, start, stop = np.empty((0, width)), 0, 0
    for part in parts:
        if type(part) is not Rows:
            part = Rows(np.array(part, float).reshape(-1, width), 0, len(part))
        if part.start != stop or part.array is not array:
            pieces.append(array[start:stop])
            array, start = part.array, part.start
        stop = part.stop
    return np.concatenate([*pieces, array[start:stop]])
