"""How lines begin and end: the marks of lists, headings, notes and page numbers."""

import re

from pdflake.core.text.marks import BULLETS

_CJK_NUMBER = "[一二三四五六七八九十百零〇]{1,4}"
_ROMAN = "(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_COUNTER = rf"(?:\d{{1,3}}|[a-zA-Zа-я]|{_ROMAN}|{_ROMAN.upper()}|{_CJK_NUMBER})"

BULLET = re.compile(rf"[{BULLETS}]|[-–—*](?:\s|$)|[−∗→⇒]\s(?=[^\W\d]{2})")
ENUMERATOR = re.compile(
    rf"\(?{_COUNTER}[.)](?:\s|$|(?=[\u4e00-\u9fff]))|\[\d{{1,3}}\]|[（(]?{_COUNTER}\s?[）、．]|\({_COUNTER}\)|[①-⒛]"
)
# All that stands before the text of a list item, a footnote or a numbered heading.
MARKER = re.compile(rf"[{BULLETS}o§*†‡−∗→⇒–—-]|[(\[（]?(?:{_COUNTER}(?:\.\d{{1,2}})*)[.)\]）、．]{{0,2}}|[①-⒛]")
SECTION_NUMBER = re.compile(
    rf"(?P<dotted>(?:\d{{1,2}}|[A-Z])(?:\.\d{{1,2}})+)\.?\s*(?=[^\W\d_a-zа-я])"
    rf"|(?P<part>第\s?(?:{_CJK_NUMBER}|\d+)\s?[章节節篇部]|(?i:chapter|part|appendix|annex|глава|раздел|приложение)\s+[\dA-ZА-Я]+\b)"
    rf"|(?P<cjk>{_CJK_NUMBER}\s?、)|(?P<cjk_bracket>[（(]{_CJK_NUMBER}[）)])"
    rf"|(?P<roman>{_ROMAN.upper()})\.\s|(?P<plain>\d{{1,2}})(?:[.、．]\s*|\s+)(?=[^\W\d_a-zа-я])"
    rf"|(?P<bracket>[（(]\d{{1,2}}[）)]|[①-⒛])"
)
SOURCE = re.compile(
    r"(?i:sources?|notes?|источник|примечани[ея]|资料来源|数据来源|注)\s?[:：]|(?i:photo|image)(?: by| credit|:)"
)
SALUTATION = re.compile(r"(?i)(?:dear\s|(?:ladies and )?gentlemen|уважаем|尊敬的|各位).{0,50}[:,!：，]$")
NOTE_MARK = re.compile(r"\d{1,3}(?!(?i:st|nd|rd|th)\b)\.?\s*(?=[^\d\s.,%)])|[*†‡§¹²³⁴-⁹]")
PAGE_NUMBER = re.compile(
    rf"(?i)[-–—|•·(\[\s]*(?:(?:page|pg?\.|стр\.?|страница|seite|第)\s*)?(?:[A-Z]{{1,2}}\s?-\s?)?(?:\d{{1,4}}|{_ROMAN})\s*页?"
    r"(?:[\s,，]*(?:of|/|из|von|共|/\s*共)\s*\d{1,4}\s*页?)?(?:\s*\|\s*page)?[-–—|•·)\]\s]*"
)
# What running heads and feet say, and headings seldom do.
RUNNING = re.compile(
    r"(?i)\b(?:annual|interim|quarterly)\s+report\b|\bcontinued\)?$|\(con(?:tinued|cluded|t'd|t\.|td\.?)\)"
    r"|©|\bcopyright\b|\bwww\."
    r"|\bdoi\b|\bissn\b|\bvol(?:\.|ume)\s*\d|\bpage\s+\d+|\bback to\b|\.com\b"
    r"|年度报告|季度报告|годовой\s+отч[её]т"
    r"|\b(?:limited|ltd|inc|plc|llc|corporation|gmbh|[оп]ао|ооо)\b|有限公司"
)
SENTENCE_END = re.compile(r"[.!?。！？:：;；][\"'”’»)\]）]*[\d¹²³⁰⁴-⁹]{0,3}$(?<!\d\.\d)(?<!\d\.\d\d)")
LEADER = re.compile(r"(?:[.·…] ?){4}")


def is_numeric(text: str) -> bool:
    """Whether `text` is more figures than words."""
    return sum(map(str.isalpha, text)) <= sum(map(str.isdigit, text))


def ends_sentence(text: str) -> bool:
    return bool(SENTENCE_END.search(text[-12:]))
