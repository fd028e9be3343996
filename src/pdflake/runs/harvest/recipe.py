"""A recipe: where a table is and what its columns are, and the fields that each document has once."""

import difflib
import hashlib
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic import Field as Details

from pdflake.core.errors import UsageError
from pdflake.core.settings.base import Section
from pdflake.core.settings.concepts import as_name
from pdflake.core.settings.loading import read_toml
from pdflake.core.types import Scope, Statement
from pdflake.runs.harvest.wording import Wordings

BUNDLED = Path(__file__).with_name("recipes")
NAME = re.compile(r"[^\W_][\w-]{0,62}")
# Every harvested row has these, so a recipe cannot.
OWN_COLUMNS = ("doc_id", "source", "file_name", "page", "row", "run_id")
# The columns that `unpivot` adds, with their types.
UNPIVOTED = {
    "row_path": "text", "is_total": "boolean", "period": "text", "period_end": "date", "period_months": "integer",
    "value": "decimal", "scale": "integer", "unit": "text", "amount": "decimal",
}  # fmt: skip
# It adds these too, unless the recipe has a column or field of that name.
TRUST = {"confidence": "probability", "flagged": "boolean", "doubt": "text", "verified_by": "text"}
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
Type = Literal["text", "integer", "decimal", "date", "boolean", "currency"]
Lowered = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Value(Section):
    """What a column and a field have in common."""

    exclude: Words = Wordings()
    type: Annotated[Type, BeforeValidator(_type_name)] = "text"
    required: bool = True  # the table must have the column, or the document the field
    remove: Words = Wordings()
    formats: Annotated[tuple[str, ...], OneOrMany] = ()

    @field_validator("formats")
    @classmethod
    def _strptime(cls, formats: tuple[str, ...]) -> tuple[str, ...]:
        for form in formats:
            if not re.search("%[Yy]", form) or not re.fullmatch("(?:[^%]|%[YymdbBjaAHMS])+", form):
                raise ValueError(f"{form!r} is not a date format such as '%d/%m/%Y'")
        return formats


class Column(Value):
    headers: Words = Wordings()
    kind: Annotated[Literal["label", "text", "number", "date"] | None, Lowered] = None
    position: int | None = None  # from 1, or from -1 on the right, among the columns of its kind
    allow_blank: bool = True

    @model_validator(mode="after")
    def _named_once(self) -> "Column":
        is_placed = self.kind is not None or self.position is not None
        if not (self.headers or is_placed):
            raise ValueError("headers: is missing; give its wordings, or else the column's kind or position")
        if self.headers and is_placed:
            raise ValueError("headers: cannot be given with kind or position")
        if self.position == 0:
            raise ValueError("position: counts from 1, or from -1 on the right")
        return self


class Field(Value):
    labels: Words = Wordings()
    fallback_labels: Words = Wordings()
    where: Annotated[Literal["right", "below"] | None, Lowered] = None
    pattern: re.Pattern[str] | None = None
    pages: Annotated[int, Details(ge=1)] | None = None  # only so many of the first pages are searched
    of: str | None = None  # the field whose currency this is

    @model_validator(mode="after")
    def _labelled(self) -> "Field":
        if not (self.labels or self.of):
            raise ValueError("labels: is missing")
        if self.of and self.type != "currency":
            raise ValueError('of: goes with type = "currency"')
        return self


class Expectation(Section):
    """One of Great Expectations' own. Its arguments are the other keys."""

    model_config = ConfigDict(extra="allow")

    type: str
    severity: Literal["critical", "warning"] = "critical"


class Recipe(Section):
    name: str
    description: str = ""
    statement: Annotated[Statement | None, BeforeValidator(as_name)] = None
    scope: Annotated[Scope, Lowered] = "consolidated"
    chapter: Words = Wordings()
    section: Words = Wordings()
    start: Words = Wordings()
    end: Words = Wordings()
    first_rows: Words = Wordings()
    within_pages: int = Details(default=6, ge=1)
    sub_tables: bool = False
    skip_rows: Words = Wordings()
    min_cells: int = Details(default=1, ge=1)
    nulls: Words = NULL_MARKS
    decimal_mark: Literal[".", ","] | None = None
    unpivot: bool = False
    columns: dict[str, Column] = Details(default={})
    fields: dict[str, Field] = Details(default={})
    expectations: tuple[Expectation, ...] = ()
    _written: dict[str, Any] = PrivateAttr(default_factory=dict)

    @field_validator("name")
    @classmethod
    def _table_name(cls, name: str) -> str:
        if not NAME.fullmatch(name):
            raise ValueError(f"{name!r} names a table, so it takes up to 63 letters, digits, - and _")
        return name.lower()

    @field_validator("columns", "fields", mode="before")
    @classmethod
    def _sections(cls, sections: Any) -> Any:
        if not isinstance(sections, dict):
            raise ValueError("give each a section of its own, as in [columns.revenue] or [fields.total]")
        return sections

    @model_validator(mode="after")
    def _whole(self) -> "Recipe":
        if not (self.columns or self.fields):
            raise ValueError("columns: is missing; add a section such as [columns.revenue] or [fields.total]")
        self._check_names()
        for key, values in (("columns", self.columns), ("fields", {} if self.columns else self.fields)):
            if values and not any(value.required for value in values.values()):
                raise ValueError(f"{key}: at least one {key[:-1]} must be required, or any document would do")
        if self.scope != "consolidated" and not self.statement:
            raise ValueError('scope: goes with a statement, such as statement = "balance"')
        if self.columns and not (self.opening or self.statement):
            raise ValueError("section: is needed, or else start, since no required column has headers to search for")
        if self.unpivot and not self.columns:
            raise ValueError('unpivot: needs a column for the rows\' labels, such as one with kind = "label"')
        for name, field in self.fields.items():
            if field.of and (field.of not in self.fields or self.fields[field.of].of):
                raise ValueError(f"fields.{name}.of: the recipe has no field {field.of!r} with an amount")
        return self

    def _check_names(self) -> None:
        own = [*OWN_COLUMNS, *(UNPIVOTED if self.unpivot else ())]
        taken = set(own)
        for key, name in [("columns", name) for name in self.columns] + [("fields", name) for name in self.fields]:
            if not name.strip() or name.casefold() in taken:
                raise ValueError(f"{key}: the name {name!r} is taken; the table also has {', '.join(own)}")
            taken.add(name.casefold())

    @property
    def opening(self) -> Wordings:
        """What a page must have for the table to be sought from there."""
        headers = (column.headers for column in self.columns.values() if column.required and column.headers)
        return self.section or self.start or next(headers, Wordings())

    @property
    def types(self) -> dict[str, str]:
        """The columns of the result, in order."""
        fields, columns = ({name: each.type for name, each in group.items()} for group in (self.fields, self.columns))
        return fields | columns | self.unpivoted

    @property
    def unpivoted(self) -> dict[str, str]:
        """The columns that come from each figure's fact."""
        own = {name.casefold() for name in (*self.fields, *self.columns)}
        return {name: kind for name, kind in (UNPIVOTED | TRUST).items() if self.unpivot and name not in own}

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
    if isinstance(fields := values.get("fields"), dict):
        values["fields"] = {name: _plain_keys(field) for name, field in fields.items()}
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
    if problem["type"] == "extra_forbidden":
        return f"unknown key {key}{_advice(path)}"
    message = "is missing" if problem["type"] == "missing" else problem["msg"].removeprefix("Value error, ")
    # A check of a whole section starts its message with the key at fault.
    if re.match(r"[\w.]+: ", message):
        return f"{key}.{message}" if key else message
    return f"{key}: {message}"


def _advice(path: tuple[str, ...]) -> str:
    if len(path) > 1 and path[-1] in Recipe.model_fields and path[-1] != "name":
        return f" ({path[-1]} belongs above the first [{path[0]}] section)"
    section = Recipe if len(path) == 1 else Field if path[0] == "fields" else Column
    near = difflib.get_close_matches(path[-1], list(section.model_fields), 1)
    return f" (did you mean {near[0]}?)" if near else ""


def _meaning(value: Any) -> Any:
    if isinstance(value, Section):
        fields = type(value).model_fields
        differ = [(key, each) for key, each in value if key not in fields or each != fields[key].default]
        return sorted((key, _meaning(each)) for key, each in differ if key != "description")
    if isinstance(value, Wordings):
        return value.texts, value.regexes
    if isinstance(value, re.Pattern):
        return value.pattern
    if isinstance(value, dict):
        return [(key, _meaning(each)) for key, each in value.items()]
    return list(map(_meaning, value)) if isinstance(value, tuple) else value
