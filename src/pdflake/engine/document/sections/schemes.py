"""The numbers of headings: "Item 2.", "第三节", "Глава 4", "2.1", "(a)"."""

import functools
import re
from typing import NamedTuple

_HAN = "[一二三四五六七八九十百零〇]{1,4}"
_ROMAN = "(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_SPELLED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50}
_HAN_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")}
_CYRILLIC = "абвгдежиклмнпрстуфхцшщэюя"  # without the letters that are never used for counting

# How named divisions nest, from the outside in, unless the document shows otherwise.
_NAMES = {
    0: "part 篇 编 部 部分 часть teil partie",
    1: "раздел",
    2: "chapter 章 глава kapitel chapitre",
    3: "section item 节 節 подраздел abschnitt",
    4: "article 条 статья § artikel",
    5: "note примечание 附注",
}
ARTICLE = 4  # the ranks before this one divide a whole document
NOTE = 5
_APPENDICES = ("appendix", "annex", "приложение", "附录", "附件")
NAMED_RANKS = {name: rank for rank, names in _NAMES.items() for name in names.split()} | dict.fromkeys(_APPENDICES, 0)
_WORDS = "|".join(sorted(NAMED_RANKS, key=len, reverse=True))
_TITLE = r"(?=[^\W\d_a-zа-я]|[\"“«《(（]|(?:19|20)\d\d)"

NAMED = re.compile(
    rf"第\s?(?P<han>{_HAN}|\d{{1,3}})\s?(?P<unit>部分|[章节節篇编部条])"
    rf"|(?P<name>(?i:{_WORDS}))\s*(?:№\s*)?"
    rf"(?P<count>\d{{1,3}}(?:\.\d{{1,2}})?[A-C]?|{_ROMAN}|(?<![A-Za-zА-я])[A-ZА-Я]|{_HAN}|(?i:{'|'.join(_SPELLED)}))"
    rf"(?:\s*[.:：、–—-](?!\d)|\s*$|\s+{_TITLE})"
)
_DOTTED = re.compile(rf"(\d{{1,2}}|[A-ZА-Я])((?:\.\d{{1,2}})+)[.、]?\s*{_TITLE}")
# The other schemes, from the outside in.
_PLAIN = {
    "I.": rf"({_ROMAN})\.\s",
    "一、": rf"({_HAN})\s?[、.．]",
    "(一)": rf"[（(]\s?({_HAN})\s?[）)]",
    "A.": r"([A-Z])[.、]\s?(?![A-Z]\.)",
    "1.": rf"(\d{{1,3}})(?:\s?[、．]|\.(?!\d)|\.?\s+{_TITLE}|\.(?=(?:19|20)\d\d))",
    "(1)": r"[（(]\s?(\d{1,2})\s?[）)]",
    "1)": r"(\d{1,2})[）)]",
    "(a)": r"[（(]?([a-zа-я])[）)]",
    "(A)": r"[（(]([A-Z])[）)]",
    "(i)": r"\(([ivx]{2,4})\)",
    "①": "([①-⑳])",
}
_PATTERNS = {scheme: re.compile(pattern) for scheme, pattern in _PLAIN.items()}
_ANY_PLAIN = re.compile("|".join(_PLAIN.values()))
_FIRST_PLAIN_RANK = 10
_RANKS = NAMED_RANKS | {scheme: 10 * rank for rank, scheme in enumerate(_PLAIN, _FIRST_PLAIN_RANK)}
_NOT_LETTERS = re.compile(r"[\W_]+")


class Number(NamedTuple):
    scheme: str
    values: tuple[float, ...]  # several in "2.1.3"; a fraction in "Item 1A"
    end: int  # where the title begins

    @property
    def is_named(self) -> bool:
        return self.scheme in NAMED_RANKS

    @property
    def rank(self) -> int:
        """The lower, the further out such a scheme usually is."""
        return _RANKS.get(self.scheme, _RANKS["1."] + len(self.values) - 1)

    def after(self, other: "Number") -> float:
        """How many steps this comes after a number of its own series, or -1 if they are of different ones."""
        same = (self.scheme, self.values[:-1]) == (other.scheme, other.values[:-1])
        return self.values[-1] - other.values[-1] if same else -1


@functools.lru_cache(maxsize=4096)
def number_of(text: str) -> Number | None:
    if match := NAMED.match(text):
        return Number(match["unit"] or match["name"].lower(), (_value(match["han"] or match["count"]),), match.end())
    if match := _DOTTED.match(text):
        values = (_value(match[1], roman=False), *map(int, match[2][1:].split(".")))
        return Number(".".join("1" * len(values)), values, match.end())
    if _ANY_PLAIN.match(text):
        for scheme, pattern in _PATTERNS.items():
            if match := pattern.match(text):
                return Number(scheme, (_value(match[1], roman=scheme in ("I.", "(i)")),), match.end())
    return None


@functools.lru_cache(maxsize=4096)  # each step asks again
def keys_of(title: str) -> tuple[str, str]:
    """A title's letters and digits, with and without its number."""
    number = number_of(title)
    whole = _NOT_LETTERS.sub("", title).casefold() or title
    return whole, (number and _NOT_LETTERS.sub("", title[number.end :]).casefold()) or whole


def _value(count: str, *, roman: bool = True) -> float:
    if "①" <= count <= "⑳" and len(count) == 1:
        return ord(count) - ord("①") + 1
    if count[0].isdecimal():
        whole, _, part = count.rstrip("ABC").partition(".")
        return int(whole) + (int(part or 0) + "ABC".find(count[-1]) + 1) / 100
    if count.lower() in _SPELLED:
        return _SPELLED.index(count.lower()) + 1
    if roman and count != "L" and set(count.upper()) <= _ROMAN_DIGITS.keys():
        digits = [_ROMAN_DIGITS[char] for char in count.upper()]
        return sum(
            -digit if digit < following else digit for digit, following in zip(digits, [*digits[1:], 0], strict=True)
        )
    if count.isascii():
        return ord(count.lower()) - ord("a") + 1
    return _CYRILLIC.find(count.lower()) + 1 or _han_value(count)


def _han_value(count: str) -> int:
    total = digit = 0
    for char in count:
        if char in "十百":
            total, digit = total + (digit or 1) * (10 if char == "十" else 100), 0
        else:
            digit = _HAN_DIGITS.get(char, 0)
    return total + digit
