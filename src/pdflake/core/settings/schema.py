"""Every setting, with its type and default."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from pdflake.core.cores import usable_cores
from pdflake.core.errors import UsageError
from pdflake.core.settings.base import Section
from pdflake.core.settings.checks import CheckSettings
from pdflake.core.settings.concepts import Concepts
from pdflake.core.settings.dashboard import DashboardSettings
from pdflake.core.settings.download import DownloadSettings
from pdflake.core.settings.facts import FactSettings
from pdflake.core.settings.functions import checked_name
from pdflake.core.settings.layout import LayoutSettings
from pdflake.core.settings.limits import LimitSettings
from pdflake.core.settings.serve import LoadSettings, NotifySettings, ServeSettings
from pdflake.core.settings.tables import TableSettings
from pdflake.core.settings.text_files import read_text
from pdflake.core.settings.watermarks import WatermarkSettings

AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
# Workers and scheduled runs start in other folders.
Absolute = AfterValidator(lambda path: path.expanduser().absolute())


class Settings(Section):
    lake: str | None = None
    """A folder or an `s3://` URL."""
    workers: int = Field(default_factory=usable_cores, ge=1)
    """Worker processes. By default, the usable cores, within a container's quota."""
    effort: Annotated[Literal["fast", "balanced", "thorough"], AnyCase] = "balanced"
    """`fast` uses no layout model. `thorough` uses a large one on every page, and checks every font."""
    ocr: Annotated[Literal["auto", "off", "force"], AnyCase] = "auto"
    """`off` reads no page by OCR. `force` reads them all, and ignores text layers."""
    ocr_engine: str = "auto"
    """`rapidocr`, `tesseract`, or [your own](../guides/python.md#your-own-ocr-engine)."""
    lang: str = "auto"
    """Tesseract's names for languages or scripts, such as `rus+eng`."""
    dpi: int = Field(default=300, ge=72, le=1200)
    """The resolution for OCR."""
    password_file: Annotated[Path, Absolute] | None = None
    """Passwords to try, one a line."""
    manifest_encoding: str | None = None
    """Of a CSV manifest. By default, it is detected."""
    images: bool = False
    """Also read the images in folders, as scans."""
    respect_permissions: bool = False
    """Skip files whose permissions forbid copying text."""
    timeout: float | None = Field(default=None, gt=0)
    """Seconds for one document. By default, a minute a step, plus 5 s a page to read, 20 to repair, 240 for OCR."""
    batch_size: int = Field(default=100, ge=1)
    """The most documents in a batch, which also ends at 10 MB for each worker, or 48 MB."""
    settle: float = Field(default=0, ge=0)
    """A file that changed fewer seconds ago may still be copying, and waits. 60 on a schedule."""
    direct: bool = False
    """Run with no Prefect server."""
    dask: str | None = None
    """A Dask scheduler's address."""
    allow_empty: bool = False
    """A source that has never held a document is no error. True on a schedule."""
    prune: bool = False
    """Remove the documents whose files have gone."""
    force_prune: bool = False
    """Prune even what looks like an outage."""
    max_prune_share: float = Field(default=0.5, ge=0, le=1)  # more is likelier an outage than a clean-up
    """The most of one source that a run prunes."""
    retry_failed: bool = False
    """Read failed and quarantined documents again."""
    reprocess: bool = False
    """Read every document again."""
    refresh_stale: bool = False
    """Also read what another version or other settings produced."""
    refresh_budget: float | None = Field(default=None, gt=0)
    """Seconds after which no more stale documents are begun."""
    work_dir: Annotated[Path, Absolute] | None = None
    """A local folder for batches, downloads and OCR. By default, `LAKE/_pdflake/work`."""
    concepts: Concepts = Field(default_factory=dict)
    """[Your own labels and concepts](../guides/financials.md#your-own-labels-and-concepts), as a TOML file."""

    layout: LayoutSettings = Field(default_factory=LayoutSettings)
    tables: TableSettings = Field(default_factory=TableSettings)
    facts: FactSettings = Field(default_factory=FactSettings)
    watermarks: WatermarkSettings = Field(default_factory=WatermarkSettings)
    checks: CheckSettings = Field(default_factory=CheckSettings)
    limits: LimitSettings = Field(default_factory=LimitSettings)
    download: DownloadSettings = Field(default_factory=DownloadSettings)
    dashboard: DashboardSettings = Field(default_factory=DashboardSettings)
    load: LoadSettings = Field(default_factory=LoadSettings)
    notify: NotifySettings = Field(default_factory=NotifySettings)
    serve: ServeSettings = Field(default_factory=ServeSettings)

    @field_validator("lake", mode="before")
    @classmethod
    def _absolute_lake(cls, value: Any) -> Any:
        if isinstance(value, str | Path) and "://" not in str(value):
            return str(Path(value).expanduser().absolute())
        return value

    @field_validator("ocr_engine")
    @classmethod
    def _known_engine(cls, value: str) -> str:
        if ":" in value:
            return checked_name(value)
        if value.strip().lower() not in ("auto", "tesseract", "rapidocr"):
            raise ValueError("should be auto, tesseract, rapidocr, or your own module:function or file.py:function")
        return value.strip().lower()

    @field_validator("lang", mode="before")
    @classmethod
    def _tesseract_codes(cls, value: Any) -> str:
        codes = re.split(r"[\s+,;]+", ("+".join(map(str, value)) if isinstance(value, list) else str(value)).strip())
        if not all(re.fullmatch(r"(script/)?[A-Za-z][A-Za-z0-9_-]{2,}", code) for code in codes):
            raise ValueError("should be auto, or Tesseract's names for languages, such as eng+rus or chi_sim")
        return "+".join(code.removeprefix("script/") for code in codes).lower()

    def lake_url(self) -> str:
        if not self.lake:
            raise UsageError("no lake was named: give --lake DIR, or set lake in pdflake.toml")
        return self.lake

    def without_secrets(self) -> "Settings":
        """For a batch, which goes to disk and to other machines."""
        return self.model_copy(update={"serve": ServeSettings(), "load": LoadSettings(), "notify": NotifySettings()})

    def passwords(self) -> list[str]:
        """The passwords to try. They are read when needed, so that the settings never hold one."""
        if self.password_file is None:
            return []
        lines = read_text(self.password_file).splitlines()
        return list(dict.fromkeys(filter(None, [*lines, *map(str.strip, lines)])))
