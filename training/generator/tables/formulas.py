"""Formulas in cells, as LaTeX: their indices stand off the line and their signs have spaces of their own."""

from training.generator.document import marked
from training.generator.tables.values import Column, Value, number
from training.generator.writer import Writer

GREEK = ("alpha", "beta", "gamma", "delta", "sigma", "mu", "lambda", "theta", "Omega", "Delta", "chi", "rho", "tau")
NUMBER_FORMS = (
    "A^{+B}_{-C}",
    "A^{+B}_{-C}",
    r"A\pm{B}",
    r"-A\pm{B}",
    r"A_{\pm{B}}",
    r"A{\scriptstyle\pm{B}}",
    r"A\times10^{-N}",
    r"A\cdot10^{N}",
    "10^{-N}",
    r"\sim{A}",
    "<A",
    r"A\to{B}",
    "[A,B]",
    r"(-A,\,B)",
    "A(N)",
    "A-B",
    "N/N",
    r"\frac{N}{N}",
    r"N\times{N}",
    r"A\,\mathrm{GeV}",
    r"A\;(\pm{B})",
    r"A_{\uparrow{B}}",
)


def symbol(writer: Writer) -> str:
    dice = writer.dice
    base = dice.pick("{\\" + dice.choice(GREEK) + "}", dice.choice("xyznkpTNMRLEf"), r"\mathcal{L}", r"\hat{y}")
    index = dice.pick(str(dice.randrange(13)), dice.choice("ijktb"), r"\mathrm{" + writer.phrase(1)[:4] + "}")
    return base + dice.pick("", "", f"_{{{index}}}", f"_{{{index}}}", "^{2}", f"_{{{index}}}^{{2}}", "(x)", "^{*}")


def expression(writer: Writer) -> str:
    dice = writer.dice
    text = symbol(writer)
    for _ in range(dice.few(0, 4)):
        term = dice.pick(symbol(writer), symbol(writer), str(dice.randint(1, 64)))
        text += dice.pick("+", "-", "=", "/", r"\times", r"\,", r"\leq", ",") + f"{{{term}}}"
    fraction = dice.pick(r"\frac", r"\displaystyle\frac") + f"{{{text}}}{{{symbol(writer)}}}"
    return dice.pick(text, text, text, text, f"O({text})", f"({text})", rf"\log({text})", fraction)


def names(writer: Writer) -> Value:
    """What writes headings or row labels that are symbols, with or without words and units."""
    dice = writer.dice
    unit, setting = dice.pick("", "", " [km]", " (mm)", " (%)"), dice.chance(0.2)

    def name() -> str:
        body = marked("m", f"{symbol(writer)}={dice.randint(1, 200)}" if setting else symbol(writer))
        return dice.pick(body, body, body + unit, f"{writer.label(1, 2)} {body}", marked("m", expression(writer)))

    return name


def column(writer: Writer) -> Column:
    dice = writer.dice
    if dice.chance(0.2):
        return Column("number", lambda: marked("m", expression(writer)))
    form, large, small = dice.choice(NUMBER_FORMS), number(writer, dice.pick(0, 1, 2), 2), number(writer, 0, 2)

    def value() -> str:
        parts = {"A": large, "B": small, "C": small, "N": lambda: str(dice.randint(1, 16))}
        return marked("m", "".join(parts[char]() if char in parts else char for char in form))

    return Column("number", value)
