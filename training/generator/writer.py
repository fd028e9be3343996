"""Random phrases, sentences and names in one language."""

from string import ascii_uppercase

from training.generator.dice import Dice
from training.generator.document import marked
from training.generator.vocabulary import VOCABULARIES

MEASURES = ("%", "%", "n", "kg", "mg/L", "years", "ms", "$", "mm", "°C", "95% CI", "SD", "kWh", "n = 48", "M")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class Writer:
    def __init__(self, dice: Dice, language: str) -> None:
        self.dice, self.language, self.words = dice, language, VOCABULARIES[language]
        self.space, self.comma, self.stop, self.colon = ("", *"，。：") if language == "zh" else (" ", *",.:")
        self.formulas = False  # whether its tables may hold LaTeX

    def phrase(self, length: int) -> str:
        """A noun phrase of so many words."""
        dice, words, chosen = self.dice, self.words, []
        for left in range(length, 0, -1):
            if left > 1 and chosen and chosen[-1] in words.nouns and dice.chance(0.6):
                chosen.append(dice.choice(words.links))
            else:
                chosen.append(dice.choice(words.adjectives if left > 1 and dice.chance(0.45) else words.nouns))
        return self.space.join(chosen)

    def label(self, least: int = 1, most: int = 4) -> str:
        return capital(self.phrase(self.dice.few(least, most)))

    def title(self, least: int = 1, most: int = 7, case: str = "") -> str:
        text = self.label(least, most)
        case = case or self.dice.pick("title", "title", "sentence", "sentence", "upper")
        if case == "title" and self.language == "en":
            return " ".join(word if word in self.words.links else capital(word) for word in text.split())
        return text.upper() if case == "upper" else text

    def headline(self, least: int = 1, most: int = 7, case: str = "") -> str:
        """A title, at times with the dates, acronyms and punctuation that real ones have."""
        dice, text = self.dice, self.title(least, most, case)
        if not dice.chance(0.3):
            return text
        forms = [
            "{t} {year}",
            "{t} ({short})",
            "{short} {t}",
            "{t} ({date})",
            "{t}, {more}",
            "{t} & {more}",
            "{t}: {more}",
        ]
        forms += [
            "{t} – {more}",
            "{t} ({more})",
            "{n} {t}",
            "{t} {n}%",
            "{short}{n} {t}",
            "{t}, {more}, {short}",
            "{t}/{more}",
        ]
        fields = {"year": self.year(), "short": self.acronym(), "date": self.date(0), "n": dice.few(2, 99)}
        return dice.choice(forms).format(t=text, more=self.title(1, 3, case), **fields)

    def clause(self) -> str:
        dice, parts = self.dice, []
        for last in (False, True):
            if self.language == "en" and dice.chance(0.65):
                parts.append(dice.pick("the", "the", "the", "a", "our", "this", "each", "its", "all"))
            parts.append(self.phrase(dice.few(1, 6)))
            if dice.chance(0.17):
                parts.append(self._aside())
            if not last:
                parts.append(dice.choice(self.words.verbs))
        return self.space.join(parts)

    def _aside(self) -> str:
        dice = self.dice
        return dice.pick(
            lambda: f"[{dice.randint(1, 60)}]",
            lambda: f"({self.acronym()})",
            lambda: f"{dice.uniform(0, 99):.1f}%",
            lambda: f"({self.name()}, {self.year()})",
            lambda: f"{dice.choice(self.words.links)} {self.date()}",
            lambda: f"{dice.choice(self.words.links)} {self.name()}",
            lambda: f"{dice.randint(2, 9000):,}",
            lambda: f"({dice.choice(self.words.tables)} {dice.randint(1, 9)})",
            lambda: marked(dice.pick("i", "i", "b"), self.phrase(dice.few(1, 3))),
        )()

    def sentence(self) -> str:
        clauses = [self.clause() for _ in range(self.dice.few(1, 3))]
        return capital((self.comma + self.space).join(clauses)) + self.stop

    def prose(self, least: int = 1, most: int = 6) -> str:
        return self.space.join(self.sentence() for _ in range(self.dice.few(least, most)))

    def acronym(self) -> str:
        return "".join(self.dice.choices(ascii_uppercase, k=self.dice.randint(2, 5)))

    def name(self) -> str:
        return self.dice.choice(self.words.names)

    def person(self) -> str:
        if self.language == "zh":
            return self.name()
        return f"{self.dice.pick(self.name(), self.name()[0] + '.')} {self.name()}"

    def company(self) -> str:
        if self.language == "zh":
            return f"{self.name()}{self.phrase(2)}股份有限公司"
        if self.language == "ru":
            return f"{self.dice.pick('ООО', 'ПАО', 'АО')} «{self.name()}»"
        ending = self.dice.pick("Inc.", "Ltd", "Corporation", "Group", "University", "Council", "LLC")
        return f"{self.name()} {self.title(1, 2, 'title')} {ending}"

    def year(self) -> int:
        return self.dice.randint(1995, 2026)

    def date(self, form: int | None = None) -> str:
        day, month, year = self.dice.randint(1, 28), self.dice.randint(1, 12), self.year()
        name = self.words.months[month - 1]
        spelt = {"en": f"{name} {day}, {year}", "ru": f"{day} {name} {year} г.", "zh": f"{year}年{name}{day}日"}
        forms = [spelt[self.language]] * 2 + [f"{year}-{month:02}-{day:02}", f"{day:02}.{month:02}.{year}"]
        forms += [f"{month}/{day}/{year}", f"{day:02} {name[:3]}"]
        return self.dice.choice(forms) if form is None else forms[form % len(forms)]

    def site(self) -> str:
        host = self.dice.choice(VOCABULARIES["en"].names).lower()
        return self.dice.pick(f"www.{host}.example", f"https://{host}.example/{self.year()}", f"info@{host}.example")

    def phone(self) -> str:
        first, second, third = self.dice.randint(200, 999), self.dice.randint(200, 999), self.dice.randint(1000, 9999)
        return self.dice.pick(f"({first}) {second}-{third}", f"Tel: +1 {first} {second} {third}", f"{first}-{third}")

    def address(self) -> list[str]:
        street = f"{self.dice.randint(1, 900)} {self.name()} {self.label(1, 1)}"
        lines = [
            self.dice.pick(self.company, self.person)(),
            street,
            f"{self.name()}, {self.dice.randint(10000, 99999)}",
        ]
        return [*lines, self.phone(), self.site()][: self.dice.randint(3, 5)]

    def identifier(self) -> str:
        return f"{self.acronym()[:3]}{self.dice.pick('-', '', ' ', '/')}{self.dice.randint(1, 99999)}"
