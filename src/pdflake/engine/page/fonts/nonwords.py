"""Stretches of text that no language has. They show a little bad text among much good.

Statistics of a whole font miss that, as where two fonts share a name and only one is broken.
"""

import functools
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Replacement marks, control codes and private use: characters that mean nothing outside their font.
UNDECODED = re.compile("[\ufffd\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\U000f0000-\U0010ffff]")
# Each letter, and those that hardly ever follow it: one pair in 200 of real text, and two in five of a cipher.
RARE_AFTER = (
    "a:q b:cfghkmnpqvwxz c:bdfgjmnpvwxz d:kqtxz e: f:bcdghjkmnpqvwxz g:bcdfjkpqvwxz h:cfghjkpqvxz i:hiwy "
    "j:bcdfghjklmnpqrstvwxyz k:cdfgjkmpqvxz l:hjqxz m:cdghjkqrtvwxz n:x o:q p:bcfgjkmnqvwxz "
    "q:abcdefghijklmnopqrstvwxyz r:jqxz s:jvxz t:dgjkqvx u:hjquw v:bcdfghjklmnpqrstvwxz w:cfgjkmpqtuvxyz "
    "x:bdfgjklmnqrsvwz y:fhjkquvxyz z:bcdfghjkmnpqrstvwx "
    "а:ъыьэ б:гджзйптфцчшю в:бгжйфцщъэю г:бвжзймпстфхцчшщъыьэюя д:бзйфщ е:ъыьэ ж:вгжзйлпрстфхцшщъыэюя "
    "з:йпстфхцчшщэю и:ъыь й:бгежзийпруфхщъыьэюя к:бгдзймпфхчшщъыьюя л:бвзймпрфхцшщъ м:вгджзйхцчшщъ н:бжйлмпхшъэ "
    "о:ъыь п:бвгджзймфхцчшщъю р:йщъ с:гжзйщ т:гжзйхшщъ у:уъыь ф:бвгджзйкмнпстхцчшщъьэюя х:бгджзйкмпстфхцчшщъыьюя "
    "ц:бгджзйлмнпрстфхцчшщъьэюя ч:бвгдзймпрсфцчщъыэюя ш:бвгджзймпрсфхцчшщъыэюя щ:бвгджзйклмопрстфхцчшщъыэюя "
    "ъ:абвгджзийклмнопрстуфхцчшщъыьэю ы:аоуфцщъыьэюя ь:авжйлпрухщъыьэ э:абгежзиопуцчшщъыьэюя "
    "ю:авгеиймопуфхшъыьэюя я:аиоуфшъыьэ"
)
# The commonest pairs of letters make up over half of all pairs in English and Russian, and a tenth in a cipher.
COMMON_PAIRS = frozenset(
    re.findall(
        r"\w\w",
        "th he in er an re on at en nd ti es or te of ed is it al ar st to nt ng se ha as ou io le ve co me de hi ri "
        "ro ic ne ea ra ce li ch ll be ma si om ur ca el ta la ns di fo ho pe ec pr no ct us ac ot il tr ly nc et ut "
        "ss so rs un lo wa ge ie em ol rt po na ni ts mo pa im mi "
        "ст но то на ен ов ни ра во ко ро ан по ре ер пр ос ал го ли ол ка ет ор не ло ть та от ом ва ат он те ел ит "
        "ри ле ес ти ин ны ла де ве ис ск ие од ия ль ме об ед да ак тв ии нн за ем ой ци че до ог ас тр ав ар ма мо",
    )
)
# What a pair counts towards nonsense. Abbreviations have rare pairs of capitals, and names with no space between
# them have a capital after a small letter.
RARE, RARE_CAPITALS, CASE_CHANGE, PLAIN, COMMON = 3.0, 0.5, 1.5, -0.5, -2.5
ENOUGH = 10.0  # a few words of a cipher come to this
WORD, ADDRESS = re.compile("[!-~\u0401-\u0451]+"), re.compile(r"://|(?i:www)\.|\w@[\w-]+\.[a-z]")
UNDECODED_RUN = re.compile(f"{UNDECODED.pattern}(?: ?{UNDECODED.pattern}){{2}}")


def nonsense(text: str) -> float:
    """How bad the worst stretch of `text` is: at least 1 if no language would have it."""
    if (worst := _worst(text)) >= ENOUGH:  # an abbreviation is no odder for being repeated, and an address is no word
        worst = _worst(" ".join(word for word in dict.fromkeys(WORD.findall(text)) if not ADDRESS.search(word)))
    return worst / ENOUGH + len(UNDECODED_RUN.findall(text))


def _worst(text: str) -> float:
    """The greatest sum of the weights of pairs in a row."""
    places, weights = _tables()
    found = places.take(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32), mode="clip")
    sums = weights[found[:-1], found[1:]].cumsum()
    return float((sums - np.minimum.accumulate(sums.clip(max=0))).max(initial=0))


@functools.cache
def _tables() -> tuple[NDArray[Any], NDArray[Any]]:
    """For each code point its place among the letters, or 0; and the weight of each pair of places."""
    after = dict(entry.split(":") for entry in RARE_AFTER.split())
    codes = list(map(ord, "".join(after) + "".join(after).upper()))
    places = np.zeros(max(codes) + 2, np.uint8)
    places[codes] = range(1, len(codes) + 1)
    small = np.array(
        [
            [RARE if two in after[one] else COMMON if one + two in COMMON_PAIRS else PLAIN for two in after]
            for one in after
        ]
    )
    weights = np.block([[small, np.where(small == RARE, RARE, CASE_CHANGE)], [small, small.clip(max=RARE_CAPITALS)]])
    return places, np.pad(weights, (1, 0))
