import pytest

from pdflake.cleaning.hyphens import Joiner


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("inter-\nnational", "international"),
        ("well-\nknown", "well-known"),
        ("INTER-\nNATIONAL", "INTERNATIONAL"),
        ("oligonucleo-\ntide", "oligonucleotide"),
        ("non-\nEuropean", "non-European"),
        ("COVID-\n19", "COVID-19"),
        ("x-\nray", "x-ray"),
        ("short-\nand long-term", "short- and long-term"),
        ("thous-\nand", "thousand"),
        ("www.harbour-\nmaster.org", "www.harbour-master.org"),
        ("1990–\n1995", "1990–1995"),
        ("a dash -\nthen more", "a dash - then more"),
        ("между-\nнародный", "международный"),
        ("иссле-\nдовательский", "исследовательский"),
        ("научно-\nисследовательской", "научно-исследовательской"),
        ("какой-\nлибо", "какой-либо"),
        ("из-\nза", "из-за"),
        ("董事会\n出席情况", "董事会出席情况"),
    ],
)
def test_with_only_the_word_lists(printed, expected):
    assert Joiner([printed]).join(printed) == expected


@pytest.mark.parametrize("spelling", ["co-operate", "cooperate", "data-set", "dataset"])
def test_the_documents_own_spelling_comes_first(spelling):
    broken = "co-\noperate" if spelling[0] == "c" else "data-\nset"
    assert Joiner([broken, f"We {spelling.title()} here."]).join(broken) == spelling
