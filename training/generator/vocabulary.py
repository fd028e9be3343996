"""The words that random text is made of. Models see only their shapes, so the sense does not matter."""

from typing import NamedTuple


class Vocabulary(NamedTuple):
    nouns: list[str]
    adjectives: list[str]
    verbs: list[str]
    links: list[str]
    names: list[str]
    months: list[str]
    answers: list[str]
    totals: list[str]
    tables: list[str]
    figures: list[str]
    notes: list[str]
    units: list[str]
    pages: list[str]
    reports: list[str]
    links_back: list[str]


def _vocabulary(*lists: str) -> Vocabulary:
    return Vocabulary(*([word.replace("_", " ") for word in text.split()] for text in lists))


ENGLISH = _vocabulary(
    """age rate cost tax fee use risk data type size time year site loss gain debt cash unit area item code test plan
    term base mean level group model value score ratio index range error price stock share sales goods trade water
    study trial field layer input class stage grade state county region sample method result effect factor change
    income assets equity margin volume weight height length period source status system policy market energy health
    tablet dosage school budget credit return amount number balance revenue expense service product control patient
    outcome network dataset quality support project program payment benefit account segment capital vehicle harvest
    interest accuracy baseline variable category duration pressure exposure response analysis estimate contract
    property coverage schedule function training securities operations investment population assessment efficiency
    treatment inventory equipment education frequency precision parameter component reference provision procedure
    liabilities description temperature performance maintenance information development requirement measurement
    depreciation compensation distribution intervention participants concentration administration characteristics
    oats orders members teachers children hospitals households materials licences buildings receivables goodwill""",
    """net new low high raw full other total gross daily local basic prior final large small early rural urban annual
    public common normal active direct global current average general primary foreign federal diluted accrued medical
    overall initial minimum maximum deferred adjusted expected relative standard clinical proposed combined scheduled
    operating financial effective long-term short-term additional restricted commercial cumulative non-current
    statistical independent significant comprehensive international consolidated self-reported environmental""",
    """is are was were has have shows gives takes makes uses needs includes provides reduces reports follows remains
    increased improved required measured received compared described supports affects may_change will_cover
    can_be_seen_in is_based_on should_reflect depends_on did_not_alter must_keep was_linked_to""",
    "of of of of and and and in in for for to to with on by from at or per under after between without",
    """Adler Baptiste Chen Dunmore Eriksen Farrow Gupta Hale Ibarra Jensen Kowal Lund Moreau Nakano Okafor Price Quill
    Rossi Stone Tran Ulmer Vance Wu Yilmaz Northfield Lakeview Ashby Westport Redwood Millbrook Eastgate Fairhaven""",
    "January February March April May June July August September October November December",
    "Yes No N/A High Low None Required Optional Male Female Positive Negative Medium NR Ref Pass Open",
    "Total Total Total Average Overall Subtotal All Net Mean",
    "Table Table Table Table Table TABLE Exhibit Tab. Schedule",
    "Figure Figure Figure Fig. Fig. Fig FIGURE Chart",
    "Note: Notes: Source: Sources: Abbreviations: Note. NOTE:",
    """(In_millions) (in_thousands,_except_per_share_amounts) (Unaudited) (Dollars_in_millions) [Percent]
    (Numbers_in_thousands) Amounts_in_EUR""",
    "Page_{n} Page_{n}_of_{m} page_{n} {n}_of_{m} Page_{n}/{m} {n}_|_Page Page_|_{n} p._{n}",
    "Annual_Report Annual_Report Interim_Report Sustainability_Report Form_10-K Vol._12,",
    "Table_of_Contents Back_to_contents Contents Confidential (continued)",
)
RUSSIAN = _vocabulary(
    """год срок вид код цена доля план счет риск доход налог объем район отчет рынок сумма масса метод запас актив
    работа группа период оценка расход услуга основа режим уровень прибыль выручка капитал договор система процесс
    продукция стоимость показатель количество результат население программа изменение значение развитие контроль
    организация предприятие образование обязательства наименование оборудование производство задолженность
    исследование деятельность использование характеристика температура давление участок средства материалы""",
    """общий новый чистый прочие средний годовой основной текущий местный валовой отчетный плановый налоговый
    финансовый денежные технический федеральный долгосрочные краткосрочные государственный нематериальные""",
    "составляет включает показывает является требует имеет снижает определяет обеспечивает был может_изменить",
    "и и и в в на по по для с от за при из к без после",
    "Орлов Белова Громов Зимина Лебедев Мирный Сосновка Заречье Новиков Ершова Тихонов Каменск",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "Да Нет н/д Высокий Низкий шт. кг руб.",
    "Итого Всего ИТОГО Среднее",
    "Таблица Таблица Табл.",
    "Рисунок Рис. Рис.",
    "Примечание: Источник: Примечание.",
    "(в_тысячах_рублей) тыс._руб. (млн_руб.) в_процентах",
    "Страница_{n}_из_{m} стр._{n} Стр._{n}_из_{m} Лист_{n}",
    "Годовой_отчет Бюллетень",
    "Содержание Конфиденциально",
)
CHINESE = _vocabulary(
    """项目 金额 比例 收入 成本 利润 资产 负债 费用 现金 股份 公司 产品 市场 行业 客户 技术 业务 风险 投资 数量 单位
    名称 类别 地区 余额 账款 资金 价值 变动 情况 原因 方法 结果 指标 水平 质量 设备 材料 人员 合同 计划 标准 系统
    服务 管理 销售 研发 生产 经营 税率 权益 准备 折旧 存货 借款 毛利率 净利润 增长率 现金流量 所得税 子公司 董事会""",
    "主要 其他 本期 上期 期末 期初 长期 短期 流动 固定 累计 年度 合并 基本 平均 重大 相关 应收 应付 营业 非经常性",
    "为 是 增加 减少 包括 达到 实现 提高 保持 采用 导致 完成 属于 推动 符合",
    "的 的 的 及 和 与 对 在 中",
    "王立新 李文 张海 陈思远 刘芳 赵明 东川 南岭 华远 北湖 新港 青山",
    "1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月",
    "是 否 不适用 无 男 女 高 低 适用",
    "合计 合计 小计 总计",
    "表 表 图表",
    "图 图 图表",
    "注： 资料来源： 数据来源： 说明：",
    "单位：元 单位：万元_币种：人民币 单位：百万元 （单位：%）",
    "第_{n}_页 第{n}页_共{m}页 第_{n}_页，共_{m}_页 {n}_/_{m}",
    "年度报告 年度报告全文 半年度报告 招股说明书",
    "目录 证券研究报告",
)
VOCABULARIES = {"en": ENGLISH, "ru": RUSSIAN, "zh": CHINESE}
