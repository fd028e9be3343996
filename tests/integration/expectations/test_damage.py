"""Good documents are damaged at random, before they become rows, so that their tables stay consistent."""

import random
from collections import Counter

from support.batches import PROSE, faults_by_name, sound_document, summed_rows, table_block

TRIALS = 60
ALPHABETS = ("abcdefghijklmnopqrstuvwxyz", "абвгдежзийклмнопрстуфхцчшщъыьэюя")


def drop_a_page(rng, document, rows):
    del document.pages[rng.randrange(1, len(document.pages))]


def scramble_a_font(rng, document, rows):
    """Letters trade places within their alphabet, and each hanzi becomes another of the block."""
    key = {ord(char): chr(rng.randrange(0x4E00, 0xA000)) for char in "".join(PROSE["zh"]) if char.isalpha()}
    for alphabet in ALPHABETS:
        shuffled = "".join(rng.sample(alphabet, len(alphabet)))
        key |= str.maketrans(alphabet + alphabet.upper(), shuffled + shuffled.upper())
    font = rng.choice(["Serif", "Sans"])
    for block in document.blocks:
        if block.font == font:
            block.text = block.text.translate(key)


def shift_a_column(rng, document, rows):
    """Its cells move a row up or down, or into the cells on their left."""
    col, way = rng.randrange(2, len(rows[0])), rng.choice(["up", "down", "left"])
    texts = [row[col] for row in rows]
    moved = {"up": [*texts[1:], ""], "down": ["", *texts[:-1]], "left": [""] * len(rows)}[way]
    for row, text in zip(rows, moved, strict=True):
        if way == "left":
            row[col - 1] += " " + row[col]
        row[col] = text


def lose_a_row(rng, document, rows):
    del rows[rng.randrange(1, len(rows) - 1)]


def leave_alone(rng, document, rows):
    pass


def test_nearly_all_damage_is_caught_and_nothing_sound_is_flagged():
    rng, documents = random.Random(8), {}
    kinds = drop_a_page, scramble_a_font, shift_a_column, lose_a_row
    for damage in (*kinds, leave_alone):
        for trial in range(TRIALS):
            name, language = f"{damage.__name__} {trial}", rng.choice(list(PROSE))
            documents[name], rows = sound_document(name, language, rng.randint(2, 6)), summed_rows(rng, language)
            damage(rng, documents[name], rows)
            documents[name].pages[0].blocks.append(table_block(rows))
    caught = Counter(
        name.split()[0]
        for name, faults in faults_by_name(documents).items()
        if any(fault["severity"] != "info" for fault in faults)
    )
    print(caught)
    assert caught["leave_alone"] == 0
    assert all(caught[damage.__name__] >= 0.95 * TRIALS for damage in kinds), caught
