"""What the wording of a piece of text says about its part in a table."""

import re

from pdflake.core.text.marks import BULLETS

NOTE = re.compile(
    r"(?:(?:data )?sources?|notes?|abbreviations?|источник|примечани[ея]|注|备注|(?:资料|数据)来源)\s*\d?\s*[:：.—–]"
    r"|(?:exhibit|table) reads|[*†‡]+\s*\w",
    re.IGNORECASE,
)
UNIT = re.compile(
    r"(?:金额|货币)?单位\s*[:：].{1,24}|[(（](?:単位|单位).{1,16}[)）]|units?\s*:.{1,40}"
    r"|[(\[]?(?:[\w$€£.]+ ){0,3}in (?:[\w$€£.]+ )?(?:thousands|millions|billions|lakhs|lacs|crores|percent)\b.{0,70}"
    r"|\(?(?:в )?(?:тыс|млн|млрд)\.? ?(?:руб|долл).{0,20}",
    re.IGNORECASE,
)
CONTINUED = re.compile(
    r"\bcontinued\b|\bcont(?:'d|d|\.)|продолжение|окончание|续表|[续接]上[表页]|[(（]续[)）]", re.IGNORECASE
)
BULLET = re.compile(f"[{BULLETS}⇒√*§o]")
ENUMERATOR = re.compile(
    r"\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4}|[IVX]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.|\[\d{1,3}\]|（\d+）"
)
DATE = re.compile(r"\(?\d{1,2}([./-])\d{1,2}\1(?:19|20)?\d\d\)?")
SIGNATURE = "/s/"  # before a name, in place of its signature
TICK_BOX = re.compile(r"[□√☑☐✓\uf052\uf0a3]\s?\w")
YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?\W{0,2}")
# Looser than a number: anything that stands where a figure would, such as "<0.01", "12.5a", "3-5" or "n/a".
_FIGURE = re.compile(
    r"[-–—−+±<>≤≥~(\[$€£¥△▲*\s]*[.,]?\d[-–−\d.,\s/:±%$()\[\]]*(?:[eE][-+]?\d+)?[%*†‡§¶)\]]*[a-z]?[*†‡§¶⁰¹²³⁴-⁹⁽⁾]*"
    r"|[$€£(]?\s*[-–—−‡†#…]{1,3}\s*[%)]?|\.{1,3}|\(?[nN][./]?[aA]\.?\)?|\(X\)|[Nn]il|NIL"
)


def is_figure(text: str) -> bool:
    """Whether `text` is a number, or a sign that stands in for one."""
    return _FIGURE.fullmatch(text) is not None


def is_amount(text: str) -> bool:
    """Whether `text` is a figure of the kind found in a table's body, and not in its header."""
    if not is_figure(text) or YEAR.fullmatch(text) or DATE.fullmatch(text):
        return False
    return any(map(str.isdigit, text)) and text.strip("$€£'’() ") != "000"
