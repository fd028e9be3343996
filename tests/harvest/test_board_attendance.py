"""The exchanges' templates, old and new, with made-up directors."""
# ruff: noqa: E501

import pytest
from support.reports import Report, harvested, values

from pdflake.harvest.recipe import load_recipe

RECIPE = load_recipe("board-attendance")
PEOPLE = [["张三", "9", "6", "3", "0", "0", "否"], ["李四", "9", "2", "5", "", "2", "是"]]
EXPECTED = [[text or None for text in row] for row in PEOPLE]
WITH_ROLE = [[name, "否", *rest] for name, *rest in PEOPLE]


def cells(line):
    return [text.replace("/", "\n") for text in line.split()]


SHANGHAI = [
    cells("董事/姓名 是否/独立/董事 参加董事会情况 < < < < < 参加股东/大会情况"),
    cells("^ ^ 本年应参/加董事会/次数 亲自出/席次数 以通讯/方式参/加次数 委托出/席次数 缺席/次数 是否连续两/次未亲自参/加会议 出席股东/大会的次/数"),
    *([*row, "2"] for row in WITH_ROLE),
]  # fmt: skip
TEMPLATES = {
    "shanghai": (["六、董事履行职责情况", "(一)董事参加董事会和股东大会的情况"], SHANGHAI),
    "shanghai-2025": (
        ["四、董事履行职责情况", "(一)董事参加董事会和股东会的情况"],
        [[text.replace("大会", "会") for text in row] for row in SHANGHAI],
    ),
    "shanghai-2010": (
        ["(二)董事履行职责情况", "1、董事参加董事会的情况"],
        [cells("董事姓名 是否独立/董事 本年应参加/董事会次数 亲自出席/次数 以通讯方式/参加次数 委托出席/次数 缺席次数 是否连续两次/未亲自参加/会议"), *WITH_ROLE],
    ),
    "shenzhen-2010": (
        ["二、董事长、独立董事及其他董事履行职责情况", "报告期内董事出席董事会会议情况"],
        [cells("董事姓名 具体职务 应出席次数 现场出席/次数 以通讯方式/参加会议次数 委托出席/次数 缺席次数 是否连续两次/未亲自出席/会议"), *WITH_ROLE],
    ),
    "shenzhen-2014": (
        ["三、报告期内独立董事履行职责的情况", "1、独立董事出席董事会及股东大会的情况"],
        [
            cells("独立董事出席董事会情况 < < < < < <"),
            cells("独立董事姓名 本报告期应参加/董事会次数 现场出席次数 以通讯方式参加/次数 委托出席次数 缺席次数 是否连续两次未/亲自参加会议"),
            *PEOPLE,
            cells("独立董事列席股东大会次数 < 3 < < < <"),
        ],
    ),
    "shenzhen-2025": (
        ["五、报告期内董事履行职责的情况", "1、董事出席董事会及股东会的情况"],
        [
            cells("董事出席董事会及股东会的情况 < < < < < < <"),
            cells("董事姓名 本报告期应参/加董事会次数 现场出席董事/会次数 以通讯方式参/加董事会次数 委托出席董事/会次数 缺席董事会次/数 是否连续两次/未亲自参加董/事会会议 出席股东会次/数"),
            *([*row, "1"] for row in PEOPLE),
        ],
    ),
}  # fmt: skip


def report(titles, rows, lines_left=None):
    made = Report().filler(1).title(titles[0]).text(titles[1])
    if lines_left is not None:
        made.leave(lines_left)
    made.table(rows).text("连续两次未亲自出席董事会会议的说明", "不适用")
    return made.table([["年内召开董事会会议次数", "9"], ["其中：现场会议次数", "4"]])


@pytest.mark.parametrize("name", TEMPLATES)
def test_each_template(name):
    assert values(harvested(report(*TEMPLATES[name]), RECIPE)) == EXPECTED


@pytest.mark.parametrize("name", ["shanghai", "shenzhen-2014", "shenzhen-2025"])
@pytest.mark.parametrize("lines_left", range(7))
def test_the_page_may_end_on_any_line(name, lines_left):
    assert values(harvested(report(*TEMPLATES[name], lines_left), RECIPE, outline=[])) == EXPECTED


def test_an_old_table_has_no_remote_column():
    rows = [
        cells("独立董事姓名 本年应参加/董事会次数 亲自出席(次) 委托出席(次) 缺席(次) 备注"),
        ["王五", "8次", "7", "1", "-", "出差"],
    ]
    outcome = harvested(report(["(二)独立董事履行职责情况", "1、独立董事参加董事会的出席情况"], rows), RECIPE)
    assert values(outcome) == [["王五", "8", "7", None, "1", None, None]]
