"""What the golden documents say. The company and its figures are made up."""

COMPANY = "Northgate Harbour Company"
PROSE = [
    "The harbour handled more cargo this year than in any year before. Most of the growth came from grain and timber, "
    "while the trade in machinery held steady. A new crane on the north quay cut the time that a ship waits by a day.",
    "Dredging of the outer channel ended in June, two months early. Larger ships can now enter at any state of the "
    "tide, and three shipping lines have added weekly calls. The board expects a fourth to follow in the spring.",
    "Costs rose more slowly than revenue. Fuel was the largest change, and the move to electric tractors in the yard "
    "offset about half of it. Spending on safety and training was protected, and no serious accident was recorded.",
    "Next year the company will rebuild the rail spur and open a cold store for fruit. Both projects are paid for from "
    "earnings, so no new debt is planned. The dividend is unchanged, and will be paid at the end of March.",
    "Pilots boarded 2,140 vessels, of which 312 arrived at night. Fog closed the approaches on nine days, against "
    "fourteen a year earlier. A second launch was ordered in October and should be in service before the winter.",
    "Water samples were taken each week at six points in the basin. All but two met the standard for bathing, and both "
    "exceptions followed heavy rain. The findings are sent to the county and published on the notice board.",
    "Forty apprentices joined the workshops, the largest intake for a decade. They spend two days a week at college "
    "and the rest beside a fitter or an electrician. Nearly all of the last intake have stayed with the company.",
    "Tenants of the old warehouses were consulted about the flood wall. Their chief concern was access for lorries "
    "during the works, so the wall will be built in three stages, with one gate always open.",
]
RUSSIAN = [
    "В этом году порт обработал больше грузов, чем когда-либо прежде. Рост обеспечили зерно и древесина, а объём "
    "перевозок оборудования не изменился. Новый кран на северном причале сократил ожидание судов на сутки.",
    "Дноуглубительные работы завершились в июне, на два месяца раньше срока. Теперь крупные суда могут заходить в "
    "порт при любом уровне воды, и три судоходные линии открыли еженедельные рейсы.",
    "Расходы росли медленнее выручки. Больше всего подорожало топливо, однако переход на электрические тягачи "
    "возместил около половины этого роста. Затраты на обучение и охрану труда сохранены.",
]
CHINESE = [
    "本年度港口货物吞吐量创历史新高，增长主要来自粮食和木材，机械设备运输保持稳定。北码头新起重机投入使用后，"
    "船舶等待时间缩短了一天，客户满意度明显提高。",
    "外航道疏浚工程于六月完工，比计划提前两个月。大型船舶现在可以全天候进港，已有三家航运公司增开每周班轮，"
    "董事会预计明年春季还将增加一家。",
    "报告期内，公司成本增幅低于收入增幅。燃料支出变动最大，堆场改用电动牵引车抵消了其中约一半。"
    "安全和培训支出得到保障，全年未发生重大事故。",
]
CARGO = [
    ["Cargo", "Ships", "Tonnes", "Revenue", "Change"],
    ["Grain", "412", "1,204,300", "5,400.50", "12.4%"],
    ["Timber", "268", "815,020", "3,197.00", "8.1%"],
    ["Machinery", "97", "120,455", "2,640.75", "0.2%"],
    ["Fruit", "143", "96,310", "1,088.20", "(3.5%)"],
    ["Steel", "75", "402,900", "1,730.05", "(0.9%)"],
    ["Total", "995", "2,638,985", "14,056.50", "5.6%"],
]
CARGO_SHARES = [3, 2, 2, 2, 2]
PORTS = ["Aberlow", "Brinsea", "Calder", "Dunmere", "Eastholm", "Farrow", "Glenwick", "Harlow Bay", "Inchmoor"]


def voyages(count):
    rows = [
        [f"V{101 + n}", PORTS[n * 4 % 9], f"{1200 + n * 7919 % 8000:,}", f"{540.5 + n * 6007 % 9000 / 4:,.2f}"]
        for n in range(count)
    ]
    return [["Voyage", "Last port", "Tonnes", "Dues"], *rows]
