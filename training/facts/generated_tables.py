"""Tables of the sorts that reports have, as cells whose numbers are labelled. No page is typeset."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from pdflake.engine.facts.fields.kinds import MONEY, OTHER, PERCENT, PRICE, SHARES
from pdflake.engine.facts.fields.period import INSTANT
from training.facts.house_style import HouseStyle


class Axis(NamedTuple):
    """A row or a column. What a row says of its figures wins over what their column says, but for a column's kind."""

    text: str
    kind: int = 0
    end: date | None = None
    months: int = 0
    group: str = ""  # the header cell above a column's own
    sort: str = (
        ""  # how its numbers look: count, ratio, code, signed, bare, opening, closing, total, heading or comparison
    )


@dataclass
class Sketch:
    lead: list[str]
    columns: list[Axis]
    rows: list[Axis]
    kind: int = MONEY
    end: date | None = None
    months: int = 0
    is_whole: bool = False  # its money is in whole units, whatever the document's scale
    is_repeat: bool = False  # of the figures of the table before, with no unit line of its own
    corner: str = ""


def by_period(style: HouseStyle) -> Sketch:
    """Flows or balances, with a column for this period and one for the last."""
    is_flow = style.chance(0.5)
    columns, lead = _periods(style, is_flow)
    nature = "flow" if is_flow else "stock"
    rows = [Axis(text) for text in style.some(style.dice.choice([nature, "neutral"]), style.dice.randint(2, 7))]
    if style.chance(0.25):
        parts = (
            [Axis(style.pick("amount")), _percent_column(style)]
            if style.chance(0.6)
            else [*map(Axis, style.some("amount", 2))]
        )
        columns = [
            each._replace(text=part.text, kind=part.kind, sort=part.sort, group=each.text)
            for each in columns
            for part in parts
        ]
    elif style.chance(0.12):  # a share of the total, which names no period, follows each period's amounts
        share = _percent_column(style)
        columns = [own for each in columns for own in (each, share._replace(end=each.end, months=each.months))]
    elif style.chance(0.08):  # one rate for the present stands after all the periods
        columns.append(columns[0]._replace(text=style.pick("rates"), kind=PERCENT))
    elif style.chance(0.25):
        is_percent = style.chance(0.7)
        text = style.pick("change_percent" if is_percent else "change")
        is_bare = is_percent and style.chance(0.5)
        columns.append(
            Axis(
                text,
                PERCENT if is_percent or "%" in text or style.language == "zh" else MONEY,
                sort="comparison" + " bare" * is_bare,
            )
        )
    if style.chance(0.25):
        columns.insert(0, Axis(style.pick("note"), OTHER, sort="code"))
    rows += _total(style)
    if is_flow and style.chance(0.5):
        rows += style.dice.sample(_odd_rows(style), style.dice.randint(1, 4))
    elif style.chance(0.2):
        rows.append(Axis(style.pick(style.dice.choice(["neutral", "ratios"])), OTHER, sort="ratio"))
    if is_flow and style.chance(0.3):
        for name in style.dice.sample(["price", "shares", "percent"], style.dice.randint(1, 2)):
            kind = {"price": PRICE, "shares": SHARES, "percent": PERCENT}[name]
            rows.append(Axis(style.dice.choice(style.words["sections"][name]), sort="heading"))
            rows += [Axis(f"  {text}", kind, sort="bare") for text in style.some("classes", style.dice.randint(1, 3))]
        rows += style.dice.sample(_odd_rows(style), style.dice.randint(0, 2))
        rows += [Axis(style.pick("counts"), OTHER, sort="count")] * style.chance(0.6)
    elif is_flow and len(rows) < 8 and style.chance(0.25):
        rows = [_edge(style, "opening"), *rows, _edge(style, "closing")]
    if style.chance(0.15):
        rows.insert(
            style.dice.randint(1, len(rows)), Axis(style.fill("mention", style.before(style.dice.randint(-40, 40))))
        )
    if is_flow and style.chance(0.05):
        day = style.before(3)
        rows.append(Axis(style.fill("balance_at", day), end=day, months=INSTANT))
    return Sketch([style.pick(f"{nature}_title"), *lead] if style.chance(0.8) else lead, columns, rows)


def movements_across(style: HouseStyle) -> Sketch:
    opening, closing = Axis(style.words["opening"][0]), Axis(style.words["closing"][0])
    if "held" in style.words and style.is_relative:
        closing, opening = map(Axis, style.pick("held"))
    elif style.chance(0.7) or not style.has_cover:
        opening, closing = (Axis(style.fill("balance_at", day)) for day in (style.before(style.months), style.end))
    moves = [
        Axis(text, end=style.end, months=style.months) for text in style.some("movement", style.dice.randint(1, 4))
    ]
    opening, closing = (
        opening._replace(end=style.before(style.months), months=INSTANT),
        closing._replace(end=style.end, months=INSTANT),
    )
    columns = [opening, *moves, closing] + [
        _percent_column(style)._replace(end=style.end, months=INSTANT)
    ] * style.chance(0.15)
    rows = [
        Axis(text) for text in style.some(style.dice.choice(["neutral", "stock", "flow"]), style.dice.randint(1, 6))
    ]
    return Sketch([style.pick("stock_title")], columns, rows + _total(style))


def movements_down(style: HouseStyle) -> Sketch:
    columns = [Axis(text) for text in style.some("component", style.dice.randint(1, 5)) + style.words["total"][:1]]
    if has_shares := style.language == "en" and style.chance(0.4):
        prices = [Axis(style.pick("price_columns"), PRICE)] * style.chance(0.5)
        columns = [Axis(style.pick("share_columns"), SHARES), *prices, *columns[: 1 if prices else None]]
    is_dated, rows = style.chance(0.4) or not style.has_cover, []
    back = 12 * (style.is_relative and not is_dated and style.chance(0.25))
    for shift in (
        (12, 0) if is_dated and style.months == 12 and style.chance(0.5) else (back,) * style.dice.randint(1, 2)
    ):
        start, end = style.before(style.months + shift), style.before(shift)
        printed = style.first_day(style.months + shift) if style.chance(0.5) else start
        texts = [style.fill("balance_at", day) for day in (printed, end)]
        texts = texts if is_dated else [style.words[edge][style.dice.randrange(2)] for edge in ("opening", "closing")]
        rows.append(Axis(texts[0], end=start, months=INSTANT))
        rows += [Axis(text, end=end, months=style.months) for text in style.some("movement", style.dice.randint(1, 5))]
        rows.append(Axis(texts[1], end=end, months=INSTANT))
    if style.is_relative and not is_dated and (back or style.chance(0.25)):
        group = style.pick("current")[bool(back)]
        columns = [column._replace(group=group) for column in columns]
    if is_dated and style.chance(0.3) and rows[1].end == rows[-1].end:
        rows.insert(0, Axis(style.flow_header(style.end), sort="heading"))
    title = style.pick("award_title") if has_shares and style.chance(0.6) else style.some("component", 1)[0]
    return Sketch([title], columns, rows)


def by_blocks(style: HouseStyle) -> Sketch:
    """Columns of segments, and a block of rows for each period. The first period may stand in the corner."""
    is_flow = style.chance(0.6)
    names = style.some(style.dice.choice(["flow" if is_flow else "stock", "neutral"]), style.dice.randint(1, 4))
    rows = []
    is_year = (
        style.language == "en" and style.end.month > 2 and style.months == 12 and style.has_cover and style.chance(0.3)
    )
    for end in (style.end, style.before(12)):
        text = str(end.year) + ":" * is_flow if is_year else style.flow_header(end) if is_flow else style.date(end)
        rows += [
            Axis(text, sort="heading"),
            *(Axis(name, end=end, months=style.months if is_flow else INSTANT) for name in names),
        ]
    corner = rows.pop(0).text if style.chance(0.5) else ""
    title = style.pick("flow_title" if is_flow else "stock_title")
    return Sketch([title], [Axis(text) for text in style.some("neutral", 3)], rows, corner=corner)


def vintages(style: HouseStyle) -> Sketch:
    """Years that group the balances of one date, and are no periods."""
    years = [Axis(str(style.end.year - back)) for back in range(style.dice.randint(3, 5))]
    others, title = [Axis(text) for text in style.some("neutral", 3)], style.fill("as_of", title=style.pick("stock"))
    if style.chance(0.6):
        columns, rows = [year._replace(group=style.words["vintage"][0]) for year in years], others
        if style.has_cover and style.chance(0.5):
            columns.append(Axis(style.pick("total"), group=style.date(style.end)))
            title = style.pick("stock")
    else:
        columns, rows = others, [Axis(style.pick("vintage"), sort="heading"), *years, *_total(style)]
    return Sketch([title], columns, rows, end=style.end, months=INSTANT)


def acquisition(style: HouseStyle) -> Sketch:
    """Balances at the date of an event, which only the text above gives."""
    if "event" not in style.words:
        return undated(style)
    day = style.end - timedelta(style.dice.randint(20, 500))
    story, title = style.words["event"]
    is_told = style.chance(0.7)
    lead = [story.format(date=style.date(day))] * is_told + [title]
    rows = [Axis(text) for text in style.some("stock", 5)] + _total(style)
    return Sketch(lead, [Axis(style.dice.choice(["", "Amount"]))], rows, end=day if is_told else None, months=INSTANT)


def schedule(style: HouseStyle) -> Sketch:
    """A row or a block for each period, and columns from its opening balance to its closing one."""
    moves = [Axis(text) for text in style.some("movement", 2)]
    rows = []
    for end in (style.end, style.before(12)):
        rows.append(Axis(style.flow_header(end), end=end, months=style.months))
        if style.size > 9.5:
            rows[-1:] = [
                rows[-1]._replace(sort="heading"),
                *(rows[-1]._replace(text=text) for text in style.some("stock", 2)),
            ]
    return Sketch([style.pick("stock_title")], [_edge(style, "opening"), *moves, _edge(style, "closing")], rows)


def per_share(style: HouseStyle) -> Sketch:
    """A title about prices, over prices alone or over the money and shares that give them."""
    if "price_title" not in style.words:
        return by_period(style)
    columns, lead = _periods(style, True)
    if style.chance(0.2):
        title, group = style.fill("as_of", title=style.pick("price_title")), style.pick("price")
        kinds = {style.pick("flow"): 0, style.pick("shares"): SHARES, style.pick("price"): PRICE}
        columns = [Axis(text, kind, group=group) for text, kind in kinds.items()]
        return Sketch([title], columns, [*map(Axis, style.some("classes", 3))], end=style.end, months=INSTANT)
    if style.chance(0.3):
        rows = [Axis(text, PRICE) for text in style.some("neutral", 3)]
    else:
        rows = [*map(Axis, style.some("flow", 2)), Axis(style.pick("shares"), SHARES), Axis(style.pick("price"), PRICE)]
        rows[3:3] = [Axis(text, SHARES) for text in style.some("neutral", style.dice.randint(0, 2))]
    return Sketch([style.pick("price_title"), *lead], columns, rows)


def unsettled_period(style: HouseStyle) -> Sketch:
    """A line above that names a period, though not this table's or not only it."""
    rows = [Axis(text) for text in style.some(style.dice.choice(["flow", "stock", "neutral"]), 3)]
    if style.language == "en" and not style.has_cover and style.chance(0.5):
        lead = style.flow_header(style.end - timedelta(style.dice.randint(1, 4)))
        return Sketch([lead], [Axis(str(style.end.year - 1))], rows)
    ends = [style.end, style.before(style.dice.choice([9, 12]))]
    lead = style.fill("as_of", title=style.pick("stock")).replace(
        style.date(ends[0]), " and ".join(map(style.date, ends))
    )
    return Sketch([lead], [Axis(style.pick("amount"))], rows, end=style.dice.choice([*ends, None]), months=INSTANT)


def lost_header(style: HouseStyle) -> Sketch:
    """Two periods whose header was left outside the table. The lines above may hold any part of it."""
    sketch = by_period(style)
    texts = list(dict.fromkeys(column.group or column.text for column in sketch.columns if column.end))
    if len(texts) < 2:
        return sketch
    sketch.lead += style.dice.choice([[], texts, texts[:1], texts[1:]])
    sketch.columns = [
        Axis(column.text * bool(column.group), column.kind, sort=column.sort) for column in sketch.columns if column.end
    ]
    return sketch


def undated(style: HouseStyle) -> Sketch:
    """Its period is in the line above, or else is the document's own."""
    is_flow = style.chance(0.35)
    title, end = style.pick("flow_title" if is_flow else "stock_title"), style.end
    months = style.months if is_flow else INSTANT
    if style.chance(0.35):
        end = style.before(12 * style.chance(0.3))
        title = f"{title} {style.flow_header(end)}" if is_flow else style.fill("as_of", end, title=title)
    columns = [Axis(text) for text in style.some("flow" if is_flow else "amount", style.dice.randint(1, 3))]
    if style.chance(0.25):  # by segment or region, so that no header speaks of money
        columns = [Axis(text) for text in style.some("neutral", style.dice.randint(2, 4))]
    if style.is_relative and end == style.end and style.chance(0.3):
        columns[0] = Axis(style.pick("current" if is_flow else "held")[0])
    columns += [_percent_column(style)] * style.chance(0.4) + [
        Axis(style.pick("counts"), OTHER, sort="count")
    ] * style.chance(0.15)
    rows = [Axis(text) for text in style.some("neutral", style.dice.randint(1, 6))] + _total(style)
    is_whole = style.language == "en" and style.prints_signs and style.chance(0.15)
    return Sketch([title], columns, rows, end=end, months=months, is_whole=is_whole)


def maturities(style: HouseStyle) -> Sketch:
    suffix = {"zh": "年", "ru": " г."}.get(style.language, "")
    years = [Axis(f"{style.end.year + ahead}{suffix}") for ahead in range(1, style.dice.randint(3, 6))] + [
        Axis(style.pick("later"))
    ]
    others = [Axis(text) for text in style.some("amount", 2)]
    if style.is_relative:
        others = [
            Axis(text, end=style.before(at * style.months), months=INSTANT)
            for at, text in enumerate(style.pick("held"))
        ]
    if style.language == "en" and style.has_cover and style.chance(0.3):
        years = [year._replace(group="Year ended December 31,") for year in years[:-1]] + years[-1:]
        lead = style.fill("as_of", title=style.words["due_title"][1])
        return Sketch(
            [lead], years + _total(style), [*map(Axis, style.some("stock", 3))], end=style.end, months=INSTANT
        )
    rows, columns = (years + _total(style), others) if style.is_relative or style.chance(0.6) else (others, years)
    return Sketch([style.pick("due_title")], columns, rows, end=style.end if style.has_cover else None, months=INSTANT)


def foreign_currency(style: HouseStyle) -> Sketch:
    corner, held, rate, worth = style.words["foreign"]
    columns = [Axis(held, OTHER, sort="large"), Axis(rate, OTHER, sort="ratio"), Axis(worth)]
    rows = [Axis(text) for text in style.some("stock", 3)]
    return Sketch([style.pick("stock_title")], columns, rows, end=style.end, months=INSTANT, corner=corner)


def counts(style: HouseStyle) -> Sketch:
    """Numbers that are no money, though they may stand among the accounts and be headed by the same periods."""
    sort = style.dice.choice(["count", "count", "ratio"])
    names = "counts" if sort == "count" else "ratios"
    lead, rows = (
        [style.pick("neutral_title")],
        style.some(style.dice.choice([names, "neutral"]), style.dice.randint(2, 7)),
    )
    if style.genre != "plain" and style.chance(0.5):
        columns, more = _periods(style, style.chance(0.5))
        lead += more
    elif style.chance(0.1):
        columns = [Axis(f"{style.end.year + ahead}{'年' * (style.language == 'zh')}") for ahead in range(3, 6)]
    else:
        columns = [Axis(text) for text in style.some(style.dice.choice([names, "neutral"]), style.dice.randint(1, 5))]
        columns = [each._replace(sort=style.dice.choice([sort, sort, "ratio"])) for each in columns]
        columns += [_percent_column(style)] * style.chance(0.25)
    if style.chance(0.35):
        measure = style.pick("measures")
        lead.append(f"单位：{measure}" if style.language == "zh" else f"({measure})")
        rows = style.some("flow", 3) if style.chance(0.5) else rows
        sort = style.dice.choice([sort, "large"]) if sort == "count" and style.chance(0.3) else sort
    return Sketch(lead, columns, [Axis(text, sort=sort) for text in rows] + _total(style)[: sort == "count"], OTHER)


def measurements(style: HouseStyle) -> Sketch:
    """A study's results: no money and no period, under stacked headers, in rows that may be named by a number."""
    dice, looks = style.dice, ["score", "score", "fraction", "ratio", "count"]
    usual = dice.choice(looks)
    names = style.some("readings", dice.randint(1, 5))
    sorts = [usual if style.chance(0.7) else dice.choice(looks) for _ in names]
    groups = style.some(dice.choice(["trials", "neutral"]), dice.randint(2, 3)) if style.chance(0.5) else [""]
    columns = [Axis(name, group=group, sort=sort) for group in groups for name, sort in zip(names, sorts, strict=True)]
    columns += [_percent_column(style)] * style.chance(0.15)
    label = dice.choice(["{trial} {number}", "{trial}-{letter}", "{trial}", "{number}", "0.{number}"])
    rows = [
        Axis(label.format(trial=style.pick("trials"), number=number + 1, letter=chr(ord("A") + number)))
        for number in range(dice.randint(2, 12))
    ]
    return Sketch([style.pick("neutral_title")] * style.chance(0.7), columns, rows, OTHER, corner=style.pick("trials"))


def shareholders(style: HouseStyle) -> Sketch:
    is_stated = style.language == "zh" and style.chance(0.7)
    names = style.some("neutral" if is_stated and style.chance(0.5) else "shares", 2)
    columns = [*(Axis(text, SHARES, sort="whole") for text in names), _percent_column(style)]
    rows = [Axis(text) for text in style.some("flow" if is_stated and style.chance(0.3) else "neutral", 5)]
    if is_stated and style.chance(0.4):
        columns = _periods(style, style.chance(0.5))[0]
    return Sketch([style.pick("neutral_title"), *["单位：股"] * is_stated], columns, rows, SHARES, is_whole=True)


def bill(style: HouseStyle) -> Sketch:
    corner, quantity, price, amount = (style.dice.choice(each) for each in style.words["bill"])
    sort = "cents" + " signed" * style.chance(0.6)
    columns = [Axis(quantity, OTHER, sort="code"), Axis(price, MONEY, sort=sort), Axis(amount, MONEY, sort=sort)]
    rows = [Axis(text) for text in style.some("neutral", style.dice.randint(2, 6))]
    return Sketch(
        [],
        columns[:: style.dice.choice([1, 1, 2])] if style.chance(0.7) else columns[:2],
        rows,
        is_whole=True,
        corner=corner,
    )


def _periods(style: HouseStyle, is_flow: bool) -> tuple[list[Axis], list[str]]:
    """The columns, and any line above the table that they need."""
    ends = [style.end, style.before(12 if is_flow else style.months)][: 1 + style.chance(0.8)]
    months, lead = style.months if is_flow else INSTANT, []
    if style.is_relative:
        texts = style.pick("current" if is_flow else "held")
    elif style.language == "en" and is_flow and style.genre == "filing" and style.months == 6 and style.chance(0.4):
        # Its year is named for the calendar year in which it ends, or else is not known.
        last = style.before(-6)
        texts = [f"First half {last.year - back}" for back in range(2)]
        if last.month < 3:
            return [Axis(text) for text in texts], []
    elif style.language == "en" and (is_flow or style.months == 12) and style.chance(0.6):
        texts = [f"{style.year_prefix * is_flow}{end.year - style.year_lag}" for end in ends]
        if style.chance(0.5) and not style.year_lag:
            lead = [f"For the {style.flow_header(style.end).lower()}" if is_flow else f"As at {style.date(style.end)}"]
        elif not style.has_cover or (style.months != 12 and len(ends) < 2) or (style.end.month < 3 and len(ends) < 2):
            return [Axis(text) for text in texts], []
    elif is_flow:
        texts = [style.flow_header(end) for end in ends]
    else:
        texts = [{"ru": "На "}.get(style.language, "") + style.date(end) for end in ends]
    return [Axis(text, end=end, months=months) for text, end in zip(texts, ends, strict=False)], lead


def _odd_rows(style: HouseStyle) -> list[Axis]:
    """Rows among amounts that the table's unit line does not cover."""
    return [
        Axis(style.pick("price"), PRICE),
        Axis(style.pick("coin_price"), PRICE, sort="coins"),
        Axis(style.pick("shares"), SHARES),
        Axis(
            style.pick("neutral") + {"zh": "（股）", "en": " (shares)", "ru": " (акций)"}[style.language],
            SHARES,
            sort="whole",
        ),
        Axis(style.pick("rates"), PERCENT),
        Axis(style.pick("rates") + " (%)", PERCENT, sort="bare"),
        Axis(style.pick("ratios"), OTHER, sort="ratio"),
        Axis(style.pick("neutral"), OTHER, sort="ratio"),
        Axis(style.pick("counts"), OTHER, sort="count"),
        Axis(f"{style.pick('neutral')} ({style.pick('measures')})", OTHER, sort="count"),
        Axis(style.pick("neutral"), MONEY, sort="own_scale"),
    ]


def _percent_column(style: HouseStyle) -> Axis:
    text = style.pick("percent")
    return Axis(text, PERCENT, sort="bare" if "%" in text and style.chance(0.8) else "first" * style.chance(0.5))


def _edge(style: HouseStyle, edge: str) -> Axis:
    return Axis(style.words[edge][style.dice.randrange(3 if style.language == "en" else 2)], sort=edge)


def _total(style: HouseStyle) -> list[Axis]:
    return [Axis(style.pick("total"), sort="total")] * style.chance(0.6)
