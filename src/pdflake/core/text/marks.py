"""What opens a list's item or a caption. Shared by layout, tables and export."""

import re

# Shapes that say nothing but that an item begins.
PLAIN_BULLETS = "•·●○◦▪▫■◆◇►▶▸➢➤⮚❖‣⁃∙♦◊"
# With them ticks, boxes and the signs of symbol fonts, which may be an answer too. For use in a character class.
BULLETS = PLAIN_BULLETS + "□✓✔\ue000-\uf8ff"

_TABLE = r"(?i:(?:(?:appendix|annex|supplementary) )?(?:tab(?:le|la|elle|leau)?|exhibit)|табл(?:ица)?|附?表)"
_FIGURE = r"(?i:fig(?:ure|ura)?|chart|diagram|graph|scheme|plate|photo|map|abb(?:ildung)?|рис(?:унок)?|附?[图圖])"
_NUMBER = (
    r"s?\.?\s*(?:[:№]|[A-ZА-Я]{0,3}[-. ]?\d+(?:[.\-–]\d+)*[a-z]?|[IVX]+\b|(?<=\s)[A-Z][.:]|[一二三四五六七八九十]+)"
)
# "Table 2 shows" and "Fig. 3)" only mention one.
_NO_MENTION = r"(?!\d|[.\-–]\d|\)|,|\s+[a-zа-я]|[所显中为])"

# A schedule is a table's caption only where a table is known to follow. Elsewhere it is a part of a contract.
TABLE_CAPTION = re.compile(rf"(?:{_TABLE}|(?i:schedule)){_NUMBER}")
FIGURE_CAPTION = re.compile(_FIGURE + _NUMBER)
CAPTION = re.compile(rf"(?:{_TABLE}|{_FIGURE}){_NUMBER}(?:(?<=[:№])|{_NO_MENTION})")
