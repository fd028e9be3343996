"""Random source code, commands and their output, with indents and aligned comments."""

from training.generator.dice import Dice
from training.generator.vocabulary import ENGLISH

# A line that ends in a brace or a colon opens a block.
LANGUAGES = (
    ("#", "", "def {f}({a}, {b}):", "for {a} in {b}:", "if {a} > {n}:", "{a} = {f}({b})", "return {a}", "{a}.{f}({n})"),
    ("//", "}", "int {f}(char *{a}) {{", "while ({a} < {n}) {{", "{a} += {b}[{n}];", "{f}(&{a}, {n});", "int {a};"),
    ("--", "", "SELECT {a}, {b}", "FROM {f}", "WHERE {a} = {n}", "{a:<14} INTEGER   NOT NULL,", "{a:<14} TEXT,"),
    (
        "--",
        ");",
        "CREATE TABLE {f} (",
        "{a:<14} CHAR({n})  DEFAULT {b}(),",
        "{f:<22} BIGINT   NOT NULL,",
        "{a:<14} DATE,",
    ),
    (
        "/*",
        "};",
        "struct {a} {{",
        "uint32_t  {f};",
        "char     *{a};",
        "return -{n};",
        "#define {f} {n}",
        "if ({a}->{b})",
    ),
    ("#", "", "import {a}", "from {a} import {b}", "print('{a} and {b}')", "{f} <- {a}({b}, {n})", ">>> {a}[{n}]"),
    ("#", "", "$ {a} --{b} {n}", "$ cd /{a}/{b}", "export {f}={n}", "{a} -f {b}.txt | sort"),
    ("#", "", "{a}:", "{f}: {n}", "{a}: {b}", "- {a}", "{f:<22} = {n}"),
    ("//", "},", '"{a}": {{', '"{f}": {n},', '"{a}": "{b}",', '<{a} id="{n}">{b}</{a}>'),
    ("#", "", "set {a} {b} {n}", "{a} {b}", "make {a}", "sudo {a} install {b} {f}", "unset {a}", "{a} {b} --{f}"),
    ("%", "", "{n}> {a}:{b}({n}).", "{{ok,{a}}}", "> {a} <- c({n}, {n}, {n})", '[1] "{a}" "{b}"', "{n}", "ok"),
    ("#", "", "{A}: {b}", "{A}-{b}: {a} (>= {n}.0)", "{A} = {n}", "[{a}]", "{A} {b} is not set.", "/usr/{a}/{b}"),
    ("#", "", "% {a} -Q", "Reading {a} {b}...", "{a}: done building {b}", "cc -o {a}.o -c {a}.c", "{a} [{b}] <{f}>"),
)


def listing(dice: Dice, columns: int) -> str:
    comment, closer, *forms = dice.choice(LANGUAGES)
    step, commented, depth, lines = dice.pick(2, 4, 4), dice.pick(0, 0, 0.3, 0.9), 0, []
    for _ in range(dice.few(1, dice.pick(5, 24))):
        a, b, c = dice.sample(ENGLISH.nouns[:90], 3)
        line = dice.choice(forms).format(a=a, A=a.title(), b=b, f=f"{c}_{a}", n=dice.few(0, 500))
        opens, line = line[-1] in "{:(", " " * step * depth + line
        lines.append(f"{line:<36} {comment} {b} of {c}" if dice.chance(commented) else line)
        if opens and depth < 3:
            depth += 1
        elif depth and dice.chance(0.35):
            depth -= 1
            lines.append(" " * step * depth + closer)
        if dice.chance(0.07):
            lines.append(dice.pick("", "", " " * step * depth + f"{comment} {a} for the {b}"))
    return "\n".join(line[:columns].rstrip() for line in lines).strip().replace(" ", "\xa0")
