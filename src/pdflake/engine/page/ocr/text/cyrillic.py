"""Cyrillic letters that look like Latin ones, like digits, or like their own capitals."""

import re

from pdflake.engine.page.ocr.image.lines import Line
from pdflake.engine.page.ocr.readers.tokens import Token

CYRILLIC, LATIN = re.compile("[\u0400-\u04ff]"), re.compile("[A-Za-z]")
CASE_TWINS = frozenset("вгджзиклмнопстхцчшщъыьэюя")
TO_CYRILLIC = str.maketrans("ABCEHKMOPTXaceopxy", "АВСЕНКМОРТХасеорху")
TO_DIGITS = str.maketrans("ЗО", "30")
MISREAD_NUMBER = re.compile(r"\W*(?=.*\d)[\dЗО.,]+\W*")
LIST_MARK = re.compile(r"(\w)\)")
# For a digit that opens a list item: the letter that it may be, and the letters before and after that one.
LIST_LETTERS = {"6": ("б", "а", "в"), "3": ("з", "ж", "и")}


def cyrillic_share(text: str) -> float:
    return len(CYRILLIC.findall(text)) / max(sum(map(str.isalpha, text)), 1)


def one_alphabet(words: list[Token]) -> list[Token]:
    """Among Cyrillic words, one whose every letter has a Cyrillic twin is Cyrillic; and a number has no letters."""
    lettered = [index for index, word in enumerate(words) if any(map(str.isalpha, word.text))]
    cyrillic = [bool(CYRILLIC.search(words[index].text)) for index in lettered]
    mended = list(words)
    for place, index in enumerate(lettered):
        text = words[index].text
        beside = cyrillic[max(place - 1, 0) : place] + cyrillic[place + 1 : place + 2]
        roman = set(text) <= set("XC.,")
        if MISREAD_NUMBER.fullmatch(text):
            text = text.translate(TO_DIGITS)
        elif cyrillic[place] or (beside and all(beside) and not roman):
            text = text if LATIN.search(twin := text.translate(TO_CYRILLIC)) else twin
        mended[index] = words[index]._replace(text=text)
    return mended


def lone_letter(tokens: list[Token]) -> list[Token]:
    """On a Cyrillic page, a letter that stands alone and that both alphabets have is Cyrillic."""
    if sum(char.isalnum() for token in tokens for char in token.text) > 1:
        return tokens
    return [token._replace(text=token.text.translate(TO_CYRILLIC)) for token in tokens]


def mend_list_marks(lines: list[Line]) -> None:
    """In a list lettered а), б), в), the second item is not number 6."""
    items = [(line, hit[1]) for line in lines if line.tokens and (hit := LIST_MARK.fullmatch(line.tokens[0].text))]
    marks = ["", *(mark for _, mark in items), ""]
    for index, (line, mark) in enumerate(items):
        if mark in LIST_LETTERS:
            letter, before, after = LIST_LETTERS[mark]
            if marks[index] != str(int(mark) - 1) and (marks[index] == before or marks[index + 2] == after):
                line.tokens[0] = line.tokens[0]._replace(text=f"{letter})")
