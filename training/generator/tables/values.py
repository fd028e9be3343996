"""What a column's cells say. Each maker settles a format once, and returns what writes one cell in it."""

from collections.abc import Callable
from typing import NamedTuple

from training.generator.document import marked
from training.generator.writer import MEASURES, Writer, capital

Value = Callable[[], str]


class Column(NamedTuple):
    kind: str  # label, number, word or prose
    value: Value


def number(writer: Writer, digits: float | None = None, places: int | None = None) -> Value:
    dice = writer.dice
    scale = dice.pick(0, 0, 1, 2, 2, 2, 3, 4, 6) if digits is None else digits
    shown = (dice.pick(2, 3, 3, 4) if scale == 0 else dice.pick(0, 0, 1, 1, 2, 2)) if places is None else places
    spread, grouping = dice.pick(0.3, 0.6, 1.0, 2.0), dice.pick(",", ",", ",", "")
    continental = writer.language == "ru" or dice.chance(0.03)

    def value() -> str:
        text = f"{10 ** (scale - dice.uniform(0, spread)):{grouping}.{shown}f}"
        return text.replace(",", "\xa0").replace(".", ",") if continental else text

    return value


def _signed(writer: Writer) -> Value:
    value, minus, plus = number(writer), writer.dice.pick("-", "−", "−"), writer.dice.pick("", "", "", "+")
    return lambda: writer.dice.pick(minus, plus) + value()


def _compound(writer: Writer) -> Value:
    """Two or three numbers that are one value."""
    dice = writer.dice
    first = number(writer, dice.pick(0, 1, 2, 2), dice.pick(1, 2, 2))
    second, count = number(writer, dice.pick(0, 1), dice.pick(1, 2)), number(writer, dice.pick(1, 2, 3), 0)
    forms = ["{a} ± {b}"] * 5 + ["{a}±{b}", "{a} ±{b}", "{a} ({b})", "{a} ({b})", "{a}\n({b})", "{a} / {c}"]
    forms += ["{n} ({a})", "{n} ({a})", "{n} ({a}%)", "{n} ({a}%)", "{n}/{m}", "{n}/{m} ({a})", "{a}–{c}", "{a} to {c}"]
    forms += ["{a} ({b}–{c})", "{a} ({b}, {c})", "{a} [{b}, {c}]", "{a}\n({b}-{c})", "({b}, {c})", "{a} (+{b})"]
    form = dice.choice([*forms, "{a} × 10⟦^−3⟧", "{n} × {m}", "{a} (−{b} to {c})", "{a}e-0{n:.1}"])
    return lambda: form.format(a=first(), b=second(), c=first(), n=count(), m=count())


def p_value(writer: Writer) -> Value:
    dice, small = writer.dice, writer.dice.pick("<0.001", "< 0.001", "<.001", "0.000")
    star = dice.pick("", "", "*", "**", marked("^", "a"))
    return lambda: small + star if dice.chance(0.3) else f"{dice.random():.3f}"


def _measured(writer: Writer) -> Value:
    value = number(writer, writer.dice.pick(1, 2, 2, 3))
    form = writer.dice.pick("{}%", "{}%", "{}%", "{} %", "${}", "$ {}", "{}M", "{}K", "{} ms", "{} kg", "{}×", "{} €")
    return lambda: form.format(value())


def _starred(writer: Writer) -> Value:
    value = _signed(writer)
    return lambda: value() + writer.dice.pick("", "", "*", "**", "***", marked("^", "b"), marked("^", "†"))


def numbers(writer: Writer, compound: float = 0.25) -> Column:
    makers = {number: 0.5, _signed: 0.1, _measured: 0.15, _starred: 0.04, p_value: 0.04, _compound: compound}
    return Column("number", writer.dice.weighted(makers)(writer))


def words(writer: Writer) -> Column:
    dice, form = writer.dice, writer.dice.randrange(6)
    marks = dice.pick(("✓", "✗"), ("✓", ""), ("✓", "–"), ("X", ""), ("+", "−"), ("•", ""))
    answers = dice.sample(writer.words.answers, 3)
    options: list[Value] = [lambda: dice.choice(marks), lambda: dice.choice(answers), lambda: dice.choice(answers)]
    options += [lambda: writer.label(1, 2), lambda: writer.label(1, 3), lambda: writer.phrase(dice.few(1, 3))]
    options += [lambda: writer.date(form), writer.identifier, writer.acronym, writer.person, writer.name]
    return Column("word", dice.choice([*options, lambda: str(writer.year()), lambda: f"[{dice.randint(1, 80)}]"]))


def prose(writer: Writer) -> Column:
    dice, bullet = writer.dice, writer.dice.pick("• ", "• ", "- ", "– ", "")
    options: list[Value] = [lambda: writer.label(2, 9), lambda: writer.label(1, 14), lambda: capital(writer.clause())]
    options += [lambda: writer.phrase(dice.few(2, 10)), lambda: writer.prose(1, 2), writer.sentence]
    options.append(lambda: "\n".join(bullet + writer.label(2, 8) for _ in range(dice.few(1, 4))))
    options.append(lambda: ", ".join(dice.pick(writer.acronym, writer.label)() for _ in range(dice.few(1, 7))))
    return Column("prose", dice.choice(options))


def method(writer: Writer) -> str:
    dice = writer.dice
    name = dice.pick(writer.acronym(), writer.label(1, 2), writer.label(1, 1) + writer.acronym()[:2])
    endings = ["", "", "", f"-{dice.randint(1, 70)}B", f" [{dice.randint(1, 60)}]", " (ours)", f" + {writer.acronym()}"]
    return dice.pick("", "", "", "", "", "w/o ", "+ ") + name + dice.choice(endings)


def labels(writer: Writer, family: str) -> Column:
    dice, counter = writer.dice, iter(range(writer.dice.pick(1, 1, 1, 1990, 2005), 9999))
    longest = dice.pick(2, 3, 4, 4, 6, 10)

    def label() -> str:
        unit = f" ({dice.choice(MEASURES)})" if dice.chance(0.15) else ""
        return writer.label(1, longest) + unit + (marked("^", dice.choice("abc12*")) if dice.chance(0.04) else "")

    def span() -> str:
        low = dice.randint(1, 70)
        return dice.pick(f"{low}–{low + 9}", f"≥ {low}", f"<{low}", dice.choice(writer.words.answers), writer.label())

    options: dict[Value, float] = {label: 6, span: 0.7, lambda: str(next(counter)): 1.2, writer.acronym: 0.7}
    options |= {writer.name: 0.6, lambda: method(writer): 7 if family == "paper" else 0.2}
    options[lambda: f"{writer.name()} et al. ({writer.year()})"] = 0.4
    return Column("label", dice.weighted(options))


def headings(writer: Writer, longest: int) -> Value:
    """What writes the headings of a table's columns."""
    dice, years = writer.dice, iter(range(writer.year(), 9999))
    case, gap = dice.pick("title", "title", "sentence", "sentence", "sentence", "upper"), dice.pick(" ", " ", "\n")
    units, suffix = dice.pick(0, 0, 0.3, 0.8), dice.pick("", "", "", "E", "年" if writer.language == "zh" else "")

    def heading() -> str:
        return writer.title(1, longest, case) + (f"{gap}({dice.choice(MEASURES)})" if dice.chance(units) else "")

    def short() -> str:
        return dice.pick(writer.acronym(), writer.label(1, 1), "n", "%", "p", "F1", "95% CI", "Mean ± SD", "Acc. ↑")

    options: dict[Value, float] = {heading: 6, short: 2, lambda: f"{next(years)}{suffix}": 0.8}
    return dice.weighted(options | {lambda: f"{dice.pick('k = ', '', '')}{2 ** dice.randint(0, 9)}": 0.3})
