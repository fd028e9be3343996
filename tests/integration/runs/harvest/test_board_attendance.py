"""The exchanges' templates, old and new, with made-up directors."""
# ruff: noqa: E501

import pytest
from support.reports import Report, harvested, values

from pdflake.runs.harvest.recipe import load_recipe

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


SHENZHEN = TEMPLATES["shenzhen-2014"][1][1]
ROLES = TEMPLATES["shenzhen-2010"][1][0]
LAYOUTS = {
    "a column of roles": [ROLES, *([name, "独立董事", *rest] for name, *rest in PEOPLE)],
    "a column headed like the names": [[ROLES[0], "独立董事", *ROLES[2:]], *WITH_ROLE],
    "labels among the rows": [SHENZHEN, ["第八届董事会", *[""] * 6], PEOPLE[0], ["报告期内\n离任董事", *[""] * 6], PEOPLE[1]],
    "a second header in the grid": [["董事姓名", *SHENZHEN[1:]], PEOPLE[0], SHENZHEN, PEOPLE[1]],
    "trailing rows": [SHENZHEN, *PEOPLE, cells("连续两次未亲自出席董事会的说明 < < 不适用 < < <")],
    "shareholders' meetings counted alike": [
        cells("董事/姓名 参加董事会情况 < < < < < 参加股东大会情况 <"),
        cells("^ 应参加/次数 亲自出/席次数 通讯参/加次数 委托出/席次数 缺席/次数 是否连续两/次未亲自参/加会议 应参加/次数 实际出/席次数"),
        *([*row, "3", "2"] for row in PEOPLE),
    ],
    "on site and remote under one header": [
        cells("董事/姓名 应参加/次数 亲自出席次数 < 委托出/席次数 缺席/次数 是否连续两/次未亲自参/加会议"),
        cells("^ ^ 现场 通讯 ^ ^ ^"),
        *PEOPLE,
    ],
}  # fmt: skip


@pytest.mark.parametrize("name", LAYOUTS)
def test_what_companies_make_of_the_templates(name):
    assert values(harvested(report(TEMPLATES["shanghai"][0], LAYOUTS[name]), RECIPE)) == EXPECTED


@pytest.mark.parametrize("first", [PEOPLE[:1], PEOPLE])
@pytest.mark.parametrize("lines_left", [30, 5])
def test_a_sub_table_adds_the_directors_that_are_not_yet_listed(first, lines_left):
    made = Report().title("六、董事履行职责情况").text("1、董事出席董事会情况").leave(lines_left)
    made.table([["董事姓名", *SHENZHEN[1:]], *first]).text("2、独立董事出席董事会情况").table([SHENZHEN, PEOPLE[1]])
    made.text("3、审计委员会").table([["姓名", "应参加次数", *SHENZHEN[2:]], ["王五", *PEOPLE[0][1:]]])
    assert values(harvested(made, RECIPE)) == EXPECTED


def test_a_director_with_no_meetings_may_have_blanks_but_a_bare_label_is_no_director():
    titles = TEMPLATES["shenzhen-2014"][0]
    outcome = harvested(report(titles, [SHENZHEN, *PEOPLE, ["王五", *[""] * 5, "否"]]), RECIPE)
    assert values(outcome) == [*EXPECTED, ["王五", *[None] * 5, "否"]]
    outcome = harvested(report(titles, [SHENZHEN, PEOPLE[0], ["换届之后", *[""] * 6], PEOPLE[1]]), RECIPE)
    assert (outcome.kind, outcome.rows) == ("bad_value", [])


@pytest.mark.parametrize("lines_left", [2, 3])
def test_a_name_that_the_page_cuts_is_one_director(lines_left):
    rows = [SHENZHEN, ["ZHANG\nSAN", *PEOPLE[0][1:]], PEOPLE[1]]
    outcome = harvested(report(TEMPLATES["shenzhen-2014"][0], rows, lines_left), RECIPE)
    assert values(outcome) == [["ZHANG SAN", *EXPECTED[0][1:]], EXPECTED[1]]


def test_a_first_row_that_ran_into_the_header_is_a_miss():
    header = [f"{title}\n{text}" for title, text in zip(SHENZHEN, PEOPLE[0], strict=True)]
    outcome = harvested(report(TEMPLATES["shenzhen-2014"][0], [header, PEOPLE[1]]), RECIPE)
    assert (outcome.kind, outcome.detail) == ("bad_value", "page 2: the first row seems to have run into the header")
