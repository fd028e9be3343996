"""The three kinds of chart that the views draw."""

from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

HEIGHT = 220
LEGEND_HEIGHT = 60
BAR_STEP = 22
BLUE, GREEN, AMBER, RED, GREY = "#0072B2", "#009E73", "#E69F00", "#D55E00", "#7F7F7F"
DATE_OVER_TIME = "split(datum.label, ' ')"
COLORS = {
    "status": {"ok": GREEN, "review": AMBER, "quarantined": RED, "failed": GREY},
    "severity": {"critical": RED, "warning": AMBER, "info": BLUE},
    "kind": {"text": BLUE, "scanned": AMBER, "mixed": GREEN, "garbled": RED, "blank": GREY},
}


def bars(title: str, frame: pd.DataFrame, label: str, amount: str, color: str | None = None) -> None:
    """`amount` summed by `label`, largest first."""
    summed = frame.groupby(list(dict.fromkeys([label, color or label])), as_index=False)[amount].sum()
    chart = alt.Chart(summed, height=alt.Step(BAR_STEP)).mark_bar(color=BLUE)
    across = alt.X(f"{amount}:Q", axis=alt.Axis(tickMinStep=1, format=",d", tickCount=4))
    down = alt.Y(f"{label}:N", sort="-x", title=None, axis=alt.Axis(labelLimit=200, labelOverlap=False))
    _draw(title, summed, chart.encode(across, down, **_color(color, amount, legend=color != label)))


def histogram(title: str, frame: pd.DataFrame, start: str, step: int, amount: str) -> None:
    summed = frame.groupby(start, as_index=False)[amount].sum().assign(end=lambda bins: bins[start] + step)
    chart = alt.Chart(summed, height=HEIGHT).mark_bar(color=BLUE)
    _draw(title, summed, chart.encode(x=alt.X(f"{start}:Q", bin="binned", title=start), x2="end:Q", y=f"{amount}:Q"))


def by_run(title: str, frame: pd.DataFrame, amount: str, color: str | None = None, form: str = "~s") -> None:
    """Stacked bars where there is a `color`, and otherwise a line."""
    summed = frame.dropna(subset=amount).groupby(["run", *filter(None, [color])], as_index=False)[amount].sum()
    base = alt.Chart(summed, height=HEIGHT + LEGEND_HEIGHT)
    chart = base.mark_bar() if color else base.mark_line(point=True, color=BLUE)
    across = alt.X(
        "run:O",
        title=None,
        axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=12, labelExpr=DATE_OVER_TIME),
    )
    axis = alt.Axis(format=form, tickMinStep=1 if color else alt.Undefined)
    _draw(title, summed, chart.encode(across, alt.Y(f"{amount}:Q", title=None, axis=axis), **_color(color, amount)))


def _color(column: str | None, amount: str, legend: bool = True) -> dict[str, Any]:
    if column is None:
        return {}
    known = COLORS.get(column)
    scale = alt.Scale(domain=list(known), range=list(known.values())) if known else alt.Scale(scheme="tableau10")
    key = alt.Legend(orient="bottom", title=None, columns=5 if known else 3) if legend else None
    # The commonest value takes the scheme's first colour, a calm one.
    order = alt.Undefined if known else alt.EncodingSortField(amount, "sum", "descending")
    return {"color": alt.Color(f"{column}:N", scale=scale, legend=key, sort=order)}


def _draw(title: str, frame: pd.DataFrame, chart: Any) -> None:
    st.markdown(f"**{title}**")
    if frame.empty:
        st.caption("None")
    else:
        st.altair_chart(chart.encode(tooltip=list(frame.columns)), width="stretch")
