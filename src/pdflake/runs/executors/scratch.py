"""Values kept on disk between the stages of one run. No later run reads them."""

import pickle
from pathlib import Path
from typing import Any


def save(path: Path, value: object) -> None:
    with path.open("wb") as file:
        pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)


def load(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)
