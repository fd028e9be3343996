"""Statements under IFRS and under the Chinese and Russian standards."""

from support.filings import filing_of, kinds, latest


def has(document, scope="consolidated", **expected):
    assert {concept: latest(document, scope).get(concept) for concept in expected} == expected
    assert not [figure for figure in document.financials if figure.failed_check]


def test_ifrs():
    years = "|Note|Year ended 31 March 2024|Year ended 31 March 2023\n---\n"
    document = filing_of(
        ["Northquay Ports plc", "Annual report and accounts for the year ended 31 March 2024"],
        ["Consolidated statement of comprehensive income", "£ million", years + """Revenue|3|820|760
Cost of sales||(510)|(480)
Gross profit||310|280
Other operating income|4|12|9
Administrative expenses||(140)|(131)
Operating profit||182|158
Finance costs|6|(22)|(25)
Profit before taxation||160|133
Taxation|7|(38)|(29)
Profit for the year||122|104
Attributable to:|||
  Owners of the parent||115|99
  Non-controlling interests||7|5
Other comprehensive income||18|(6)
Total comprehensive income for the year||140|98
Attributable to:|||
  Owners of the parent||132|94
  Non-controlling interests||8|4"""],
        ["Statements of financial position", "£ million", """|Group|<|Company|<
|31 March 2024|31 March 2023|31 March 2024|31 March 2023
---
Non-current assets||||
  Property, plant and equipment|900|860|40|42
  Investments|60|55|500|500
|960|915|540|542
Current assets||||
  Inventories|75|70|5|6
  Cash and cash equivalents|145|110|25|12
|220|180|30|18
Total assets|1,180|1,095|570|560
Total liabilities|(480)|(505)|(120)|(135)
Net assets|700|590|450|425
Equity attributable to owners of the parent|660|557|450|425
Non-controlling interests|40|33|–|–
Total equity|700|590|450|425"""],
        ["Consolidated cash flow statement", "£ million", years + """Cash generated from operations|20|250|221
Income tax paid||(35)|(30)
Net cash inflow from operating activities||215|191
Purchase of property, plant and equipment||(105)|(98)
Net cash outflow from investing activities||(105)|(98)
Net cash outflow from financing activities||(75)|(70)
Cash and cash equivalents at 1 April||110|87
Cash and cash equivalents at 31 March||145|110"""],
    )  # fmt: skip
    has(document, revenue=820, operating_income=182, income_tax=38, net_income=115, net_income_including_minorities=122)
    has(document, current_assets=220, total_assets=1180, total_liabilities=480, equity=660, cash=145)
    has(document, operating_cash_flow=215, investing_cash_flow=-105, capital_expenditure=105)
    has(document, "parent", total_assets=570, equity=450)


CHINESE_INCOME = """项目|附注|2024 年度|2023 年度
---
一、营业总收入||9,900.00|8,800.00
其中：营业收入|七、61|{revenue}|8,500.00
利息收入||400.00|300.00
二、营业总成本||7,700.00|7,000.00
三、营业利润（亏损以“－”号填列）||2,200.00|1,800.00
四、利润总额（亏损总额以“－”号填列）||2,150.00|1,790.00
减：所得税费用|七、76|450.00|390.00
五、净利润（净亏损以“－”号填列）||1,700.00|1,400.00
1.持续经营净利润（净亏损以“－”号填列）||1,700.00|1,400.00
"""
CHINESE_SHARES = """1.归属于母公司股东的净利润（净亏损以“-”号填列）||1,620.00|1,350.00
2.少数股东损益||80.00|50.00
六、其他综合收益的税后净额||30.00|10.00
归属于母公司所有者的其他综合收益的税后净额||30.00|10.00
八、每股收益：|||
（一）基本每股收益(元/股)||1.62|1.35
（二）稀释每股收益(元/股)||1.60|1.33"""
CHINESE_BALANCE = """项目|2024 年 12 月 31 日|2023 年 12 月 31 日
---
货币资金|3,100.00|2,500.00
流动资产合计|6,000.00|5,000.00
资产总计|{assets}|12,000.00
负债合计|5,000.00|4,700.00
归属于母公司所有者权益（或股东权益）合计|8,600.00|6,980.00
少数股东权益|400.00|320.00
所有者权益（或股东权益）合计|9,000.00|7,300.00
负债和所有者权益（或股东权益）总计|14,000.00|12,000.00"""
CHINESE_CASH = """项目|2024 年度|2023 年度
---
经营活动现金流入小计|9,000.00|8,000.00
经营活动产生的现金流量净额|2,100.00|1,700.00
购建固定资产、无形资产和其他长期资产支付的现金|900.00|800.00
投资活动产生的现金流量净额|-950.00|-820.00
筹资活动产生的现金流量净额|-500.00|-400.00
加：期初现金及现金等价物余额|2,200.00|1,720.00
六、期末现金及现金等价物余额|2,850.00|2,200.00"""


def test_the_chinese_standards():
    unit = "单位：万元 币种：人民币"
    document = filing_of(
        ["公司代码：600999", "东港航运股份有限公司 2024 年年度报告"],
        ["1、合并资产负债表", "编制单位：东港航运股份有限公司", unit, CHINESE_BALANCE.format(assets="14,000.00")],
        ["3、合并利润表", unit, CHINESE_INCOME.format(revenue="9,500.00") + CHINESE_SHARES],
        ["4、母公司利润表", unit, CHINESE_INCOME.format(revenue="660.00")],
        ["5、合并现金流量表", unit, CHINESE_CASH],
        *[["公司的会计政策没有变更。"]] * 4,
        ["首次执行新准则", "合并资产负债表", unit, CHINESE_BALANCE.format(assets="1.00")],
    )
    assert [(page, scope) for page, _, scope in kinds(document)] == [
        (2, "consolidated"), (3, "consolidated"), (4, "parent"), (5, "consolidated"),
    ]  # fmt: skip
    has(document, revenue=9500, operating_income=2200, income_tax=450, net_income=1620, eps_diluted=1.6)
    has(document, total_assets=14000, equity=8600, monetary_funds=3100, cash=2850, capital_expenditure=900)
    has(document, "parent", revenue=660, net_income=1700)


def test_liabilities_beside_assets():
    table = """资产|2024年12月31日|2023年12月31日|负债和所有者权益|2024年12月31日|2023年12月31日
---
货币资金|3,100.00|2,500.00|负债合计|5,000.00|4,700.00
固定资产|10,900.00|9,500.00|所有者权益合计|9,000.00|7,300.00
资产总计|14,000.00|12,000.00|负债和所有者权益总计|14,000.00|12,000.00"""
    has(filing_of(["资产负债表", "单位：元", table]), total_assets=14000, total_liabilities=5000, equity=9000)


def test_ifrs_in_traditional_chinese():
    table = """|截至2024年12月31日止年度|截至2023年12月31日止年度
---
收益|820|760
毛利|310|280
除稅前溢利|160|133
所得稅開支|(38)|(29)
年內溢利|122|104
本公司擁有人|115|99
非控股權益|7|5"""
    has(filing_of(["綜合損益表", "人民幣千元", table]), revenue=820, income_tax=38, net_income=115)


def test_the_russian_forms_are_read_by_their_line_codes():
    dates = "Наименование показателя|Код|На 31 декабря 2024 г.|На 31 декабря 2023 г.\n---\n"
    head = ["Организация ООО «Северный порт» по ОКПО", "Единица измерения: тыс. руб. по ОКЕИ 384"]
    document = filing_of(
        ["Бухгалтерский баланс на 31 декабря 2024 г.", *head, dates + """\
Основные средства|1150|7 000|6 500
Итого по разделу I|1100|7 000|6 500
Денежные средства и денежные эквиваленты|1250|1 200|900
Итого по разделу II|1200|1 200|900
БАЛАНС|1600|8 200|7 400"""],
        ["Единица измерения: тыс. руб.", dates + """\
Итого по разделу III|1300|5 000|4 100
Итого по разделу IV|1400|2 000|2 200
Итого по разделу V|1500|1 200|1 100
БАЛАНС|1700|8 200|7 400"""],
        ["Отчет о финансовых результатах за 2024 г.", *head, """Наименование показателя|Код|За 2024 г.|За 2023 г.
---
Выручка от перевозок|2110|9 400|8 700
Себестоимость продаж|2120|(6 100)|(5 800)
Валовая прибыль (убыток)|2100|3 300|2 900
Прибыль (убыток) от продаж|2200|1 550|1 260
Прибыль (убыток) до налогообложения|2300|1 420|1 115
Налог на прибыль|2410|(310)|(240)
в т.ч. текущий налог на прибыль|2411|(280)|(200)
отложенный налог на прибыль|2412|(30)|(40)
Чистая прибыль (убыток)|2400|1 110|875"""],
    )  # fmt: skip
    assert (document.filing.entity, document.filing.period_end.year) == ("ООО «Северный порт»", 2024)
    has(document, total_assets=8200, cash=1200, equity=5000, current_liabilities=1200, total_liabilities=None)
    has(document, revenue=9400, cost_of_revenue=6100, operating_income=1550, income_tax=310, net_income=1110)
    assert {figure.unit for figure in document.financials} == {"RUB"}


def test_ifrs_in_russian():
    table = """|Прим.|2024 год|2023 год
---
Выручка от реализации|5|820|760
Операционная прибыль||182|158
Прибыль до налогообложения||160|133
Расход по налогу на прибыль|9|(38)|(29)
Прибыль за год||122|104
Прибыль, относящаяся к:|||
  Акционерам ПАО «Северный порт»||115|99
  Неконтролирующим долям||7|5
Базовая и разводненная прибыль на акцию (в рублях)||1,15|0,99"""
    title = "Консолидированный отчет о прибыли или убытке за год, закончившийся 31 декабря 2024 года"
    has(filing_of([title, "(в миллионах рублей)", table]), revenue=820, income_tax=38, net_income=115, eps_basic=1.15)
