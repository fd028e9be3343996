"""A recipe: where a table is, and what its columns are."""

import difflib
import hashlib
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, PlainValidator, PrivateAttr, ValidationError, field_validator

from pdflake.errors import UsageError
from pdflake.harvest.wording import Wordings
from pdflake.settings.base import Section
from pdflake.settings.loading import read_toml

BUNDLED = Path(__file__).parent
NAME = re.compile(r"[^\W_][\w-]{0,62}")
# Every harvested row has these, so a recipe cannot.
OWN_COLUMNS = ("doc_id", "source", "file_name", "page", "row", "run_id")
TYPE_SPELLINGS = {
    "string": "text",
    "str": "text",
    "int": "integer",
    "number": "decimal",
    "float": "decimal",
    "bool": "boolean",
}
NULL_MARKS = Wordings.parse([{"regex": "^[-−―_/]+$"}, "n/a", "n.a."])


def _type_name(value: Any) -> Any:
    return TYPE_SPELLINGS.get(value.strip().lower(), value.strip().lower()) if isinstance(value, str) else value


Words = Annotated[Wordings, PlainValidator(Wordings.parse)]
OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Column(Section):
    headers: Words
    exclude: Words = Wordings()
    type: Annotated[Literal["text", "integer", "decimal", "date", "boolean"], BeforeValidator(_type_name)] = "text"
    required: bool = True  # the table must have the column
    allow_blank: bool = True
    remove: Words = Wordings()
    formats: Annotated[tuple[str, ...], OneOrMany] = ()

    @field_validator("headers")
    @classmethod
    def _some(cls, headers: Wordings) -> Wordings:
        if not headers:
            raise ValueError("needs at least one wording")
        return headers

    @field_validator("formats")
    @classmethod
    def _strptime(cls, formats: tuple[str, ...]) -> tuple[str, ...]:
        for form in formats:
            if not re.search("%[Yy]", form) or not re.fullmatch("(?:[^%]|%[YymdbBjaAHMS])+", form):
                raise ValueError(f"{form!r} is not a date format such as '%d/%m/%Y'")
        return formats


class Expectation(Section):
    """One of Great Expectations' own. Its arguments are the other keys."""

    model_config = ConfigDict(extra="allow")

    type: str
    severity: Literal["critical", "warning"] = "critical"


class Recipe(Section):
    name: str
    description: str = ""
    chapter: Words = Wordings()
    section: Words = Wordings()
    start: Words = Wordings()
    end: Words = Wordings()
    within_pages: int = Field(default=6, ge=1)
    sub_tables: bool = False
    skip_rows: Words = Wordings()
    min_cells: int = Field(default=1, ge=1)
    nulls: Words = NULL_MARKS
    decimal_mark: Literal[".", ","] | None = None
    columns: dict[str, Column]
    expectations: tuple[Expectation, ...] = ()
    _written: dict[str, Any] = PrivateAttr(default_factory=dict)

    @field_validator("name")
    @classmethod
    def _table_name(cls, name: str) -> str:
        if not NAME.fullmatch(name):
            raise ValueError(f"{name!r} names a table, so it takes up to 63 letters, digits, - and _")
        return name.lower()

    @field_validator("columns", mode="before")
    @classmethod
    def _sections(cls, columns: Any) -> Any:
        if not isinstance(columns, dict) or not columns:
            raise ValueError("give each column a section of its own, as in [columns.revenue]")
        return columns

    @field_validator("columns")
    @classmethod
    def _distinct(cls, columns: dict[str, Column]) -> dict[str, Column]:
        taken = set(OWN_COLUMNS)
        for name in columns:
            if not name.strip() or name.casefold() in taken:
                raise ValueError(f"the name {name!r} is taken; every table has {', '.join(OWN_COLUMNS)}")
            taken.add(name.casefold())
        if not any(column.required for column in columns.values()):
            raise ValueError("at least one column must be required, or any table would do")
        return columns

    @property
    def written(self) -> dict[str, Any]:
        """The values from which `parse_recipe` made it."""
        return self._written

    @property
    def fingerprint(self) -> str:
        """Changes with what the recipe means, but not with its comments, or with keys that later releases add."""
        return hashlib.sha256(repr(_meaning(self)).encode()).hexdigest()[:16]


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED.glob("*.toml"))}


def load_recipe(name: str | Path) -> Recipe:
    """From a TOML file, or the bundled recipe of that name. Raises `UsageError`, naming the key."""
    path = Path(name).expanduser()
    if not path.is_file():
        if (known := str(name).lower().replace("_", "-")) not in bundled():
            raise UsageError(f"{name}: no such recipe file; the bundled recipes are {', '.join(bundled())}")
        path = bundled()[known]
    if path.suffix.lower() == ".pdf":
        raise UsageError(f"{path}: the recipe comes first, then the PDFs")
    return parse_recipe({"name": name_from(path.stem)} | read_toml(path), str(path))


def name_from(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text).strip("-_")[:63].lower()


def parse_recipe(values: dict[str, Any], origin: str = "recipe") -> Recipe:
    from pdflake.lake.schemas import REFUSED_NAMES

    values = _plain_keys(values)
    if isinstance(columns := values.get("columns"), dict):
        values["columns"] = {name: _plain_keys(column) for name, column in columns.items()}
    try:
        recipe = Recipe.model_validate(values)
    except ValidationError as error:
        raise UsageError(f"{origin}: " + "; ".join(map(_explain, error.errors()))) from None
    if recipe.name in REFUSED_NAMES:
        raise UsageError(f"{origin}: name: the lake has a table of its own called {recipe.name}; choose another name")
    recipe.written.update(values)
    return recipe


def _plain_keys(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    return {key.lower().replace("-", "_"): value for key, value in values.items()}


def _explain(problem: Any) -> str:
    path = problem["loc"]
    key = ".".join(map(str, path))
    if problem["type"] != "extra_forbidden":
        return (
            f"{key}: {'is missing' if problem['type'] == 'missing' else problem['msg'].removeprefix('Value error, ')}"
        )
    if len(path) > 1 and path[-1] in Recipe.model_fields and path[-1] != "name":
        return f"unknown key {key} ({path[-1]} belongs above the first [columns] section)"
    near = difflib.get_close_matches(path[-1], list((Column if len(path) > 1 else Recipe).model_fields), 1)
    return f"unknown key {key}" + (f" (did you mean {near[0]}?)" if near else "")


def _meaning(value: Any) -> Any:
    if isinstance(value, Section):
        fields = type(value).model_fields
        differ = [(key, each) for key, each in value if key not in fields or each != fields[key].default]
        return sorted((key, _meaning(each)) for key, each in differ if key != "description")
    if isinstance(value, Wordings):
        return value.texts, value.regexes
    if isinstance(value, dict):
        return [(key, _meaning(each)) for key, each in value.items()]
    return list(map(_meaning, value)) if isinstance(value, tuple) else value
